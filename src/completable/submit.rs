//! A stage as an executor's task.

use super::CompletionError;
use super::handle::Handle;
use super::node::Input;
use super::outcome::discard;
use super::producer::Producer;
use super::steps::{Attempt, Next, Steps, attempt};
use super::trampoline::drive;
use crate::executor::Origin;
use crate::failure::{catch_own, dismiss};
use crate::runtime::{Opaque, Runtime, calling};
use crate::task::Body;
use crate::{DropReason, Executor, Repair, Task, Ticket};
use std::hash::{Hash, Hasher};
use std::mem;
use sync_wrapper::SyncWrapper;

impl<R: Runtime> Handle<R> {
    /// A new future, which is fed as by [`Producer::submit`].
    pub(super) fn supplied_by<E: Executor<R>, F>(executor: &E, body: F) -> Self
    where
        F: FnOnce() -> Attempt<R> + Send + 'static,
    {
        let (origin, ticket) = (origin_of(executor), Ticket::new());
        let (future, producer) = Self::fed_from(Input::Queued(ticket), origin, Steps::none());
        producer.hand_in(executor, body, ticket);
        future
    }
}

impl<R: Runtime> Producer<R> {
    /// Has `executor` run `body`, and feeds the node what that gives. If the executor refuses the
    /// task, drops it or panics, the task's own drop feeds the node a failure.
    pub(super) fn submit<E: Executor<R>, F>(self, executor: &E, body: F)
    where
        F: FnOnce() -> Attempt<R> + Send + 'static,
    {
        let (origin, ticket) = (Opaque::new(origin_of(executor)), Ticket::new());
        let mut cells = self.0.lock();
        cells.input = Input::Queued(ticket);
        let _earlier = mem::replace(&mut cells.origin, origin);
        drop(cells);
        self.hand_in(executor, body, ticket);
    }

    #[inline]
    fn hand_in<E: Executor<R>, F>(self, executor: &E, body: F, ticket: Ticket<R>)
    where
        F: FnOnce() -> Attempt<R> + Send + 'static,
    {
        let work = Some((self, SyncWrapper::new(body)));
        let task = Task::of(AsyncStage { work, reason: DropReason::Unknown }, ticket);
        guarded::<R, E, _>(|| drop(executor.execute_task(task)));
    }

    /// Notes that the task has left the executor, and tells whether its body is still to run.
    fn leave_queue(&self) -> bool {
        let mut cells = self.0.lock();
        cells.input = Input::Expected;
        cells.wants_current_stage()
    }
}

#[inline]
fn origin_of<R: Runtime, E: Executor<R>>(executor: &E) -> Origin<R> {
    guarded::<R, E, _>(|| executor.origin()).unwrap_or_default()
}

/// Calls an `E`. Its panic must not reach a thread that may have other dependents to run.
#[inline]
fn guarded<R: Runtime, E, T>(call: impl FnOnce() -> T) -> Option<T> {
    catch_own(|| calling::<R, E, _>(call)).map_err(dismiss).ok()
}

struct AsyncStage<F, R: Runtime> {
    /// `None` once it has been run.
    work: Option<(Producer<R>, SyncWrapper<F>)>,
    reason: DropReason,
}

impl<F: FnOnce() -> Attempt<R> + Send, R: Runtime> Body for AsyncStage<F, R> {
    fn call(&mut self) {
        let Some((producer, body)) = self.work.take() else { return };
        if producer.leave_queue() {
            let next = attempt(&producer.0, body.into_inner());
            drive(producer.go_on(next));
        } else {
            discard::<R>(body);
        }
    }

    fn hash_state(&self, mut state: &mut dyn Hasher) {
        // The ticket may be older than the node.
        (self.work.as_ref().map(|(producer, _)| producer), self.reason).hash(&mut state);
    }

    fn keep_back(&mut self, reason: DropReason) {
        self.reason = self.reason.then(reason);
    }
}

impl<F, R: Runtime> Drop for AsyncStage<F, R> {
    fn drop(&mut self) {
        let Some((producer, body)) = self.work.take() else { return };
        discard::<R>(body);
        if !R::is_running() || !producer.leave_queue() {
            return;
        }
        // Java, too, fails a stage that is rejected.
        if self.reason == DropReason::Rejected
            || producer.0.origin().repairs(Repair::DroppedFutureHangs)
        {
            let dropped = Next::Ready(Err(producer.0.fault(CompletionError::Dropped(self.reason))));
            drive(producer.go_on(dropped));
        }
    }
}
