//! An executor that holds each task back for a while.

use super::timer::{Timer, after};
use crate::executor::{Origin, Supervisor};
use crate::fork_join::{ForkJoinHandle, common_pool};
use crate::runtime::{Mutex, Opaque, Os, Runtime, calling};
use crate::{Admission, Executor, Failure, Rejected, Repair, Semantics, Task, Ticket};
use std::fmt;
use std::sync::Arc;
use std::time::Duration;

/// A [`DelayedExecutor`] in front of the [common pool](common_pool).
///
/// ```
/// use juc::completable::{CompletableFuture, delayed_executor};
/// use std::time::Duration;
///
/// let later = delayed_executor(Duration::from_millis(1));
/// assert_eq!(CompletableFuture::supply_async_on(later, || "at last").join()?, "at last");
/// # Ok::<(), juc::completable::CompletionError>(())
/// ```
pub fn delayed_executor(delay: Duration) -> DelayedExecutor<ForkJoinHandle> {
    DelayedExecutor::new(delay, common_pool())
}

/// Passes each task to another executor after a delay, during which it takes up no thread.
///
/// A task whose future is cancelled is freed at once. One that the other executor rejects goes to
/// that one's failure handler as [`Failure::Abandoned`], and its future fails.
pub struct DelayedExecutor<E, R: Runtime = Os>(Arc<Shared<E, R>>);

struct Shared<E, R: Runtime> {
    delay: Duration,
    target: E,
    origin: Origin<R>,
    /// `None` while there are none.
    waiting: R::Mutex<Option<Opaque<Waiting<R>, R>>>,
}

#[allow(clippy::disallowed_types, reason = "it is never iterated")]
type Waiting<R> = std::collections::HashMap<Ticket<R>, (Task<R>, Timer<R>)>;

impl<E: Executor<R> + Send + Sync + 'static, R: Runtime> DelayedExecutor<E, R> {
    /// One that passes each task to `target`, `delay` after it was handed in.
    pub fn new(delay: Duration, target: E) -> Self {
        let origin = calling::<R, E, _>(|| target.origin());
        Self(Arc::new(Shared { delay, target, origin, waiting: Mutex::new("delayed", None) }))
    }
}

impl<E: Executor<R>, R: Runtime> Shared<E, R> {
    fn change<T>(&self, change: impl FnOnce(&mut Waiting<R>) -> T) -> T {
        let mut guard = self.waiting.lock();
        let mut waiting = guard.take().map(Opaque::into_inner).unwrap_or_default();
        let result = change(&mut waiting);
        *guard = (!waiting.is_empty()).then(|| Opaque::new(waiting));
        result
    }

    fn pass_on(&self, ticket: Ticket<R>) {
        let Some((task, _)) = self.change(|waiting| waiting.remove(&ticket)) else { return };
        if let Err(rejected) = calling::<R, E, _>(|| self.target.execute_task(task.accepted())) {
            self.origin.report(Failure::Abandoned(rejected));
        }
    }
}

impl<E: Executor<R> + Send + Sync + 'static, R: Runtime> Executor<R> for DelayedExecutor<E, R> {
    fn execute_task(&self, task: Task<R>) -> Result<Admission<R>, Rejected<R>> {
        let (shared, ticket) = (Arc::clone(&self.0), task.ticket());
        R::scope("delay", (shared, task), |(shared, task)| {
            // Under the lock, so that the timer cannot look for the task before it is there.
            self.0.change(|waiting| match after(shared.delay, move || shared.pass_on(ticket)) {
                Ok(timer) => {
                    waiting.insert(ticket, (task, timer));
                    Ok(Admission::Queued(ticket))
                }
                Err(reason) => Err(Rejected::new(task, reason)),
            })
        })
    }

    fn origin(&self) -> Origin<R> {
        Origin::of(Arc::clone(&self.0) as _)
    }
}

impl<E: Executor<R> + Send + Sync, R: Runtime> Supervisor<R> for Shared<E, R> {
    fn semantics(&self) -> Semantics {
        if self.origin.repairs(Repair::DroppedFutureHangs) {
            Semantics::Juc
        } else {
            Semantics::Jdk
        }
    }

    fn withdraw(self: Arc<Self>, ticket: Ticket<R>) -> Option<Task<R>> {
        let Some((task, timer)) = self.change(|waiting| waiting.remove(&ticket)) else {
            return self.origin.withdraw_cancelled(ticket);
        };
        timer.cancel();
        Some(task)
    }

    fn report(&self, failure: Failure<R>) {
        self.origin.report(failure);
    }
}

impl<E, R: Runtime> Clone for DelayedExecutor<E, R> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

impl<E, R: Runtime> fmt::Debug for DelayedExecutor<E, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("DelayedExecutor").field("delay", &self.0.delay).finish_non_exhaustive()
    }
}
