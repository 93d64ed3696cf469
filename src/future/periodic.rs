//! The half of a periodic task's future that goes to the executor.

use super::promise::{Cancellable, Outcome, Promise, State};
use crate::failure::{catch, contain};
use crate::runtime::{Atomic, Opaque, Runtime};
use crate::scheduled::{AfterFailure, Periodic};
use crate::task::Body;
use crate::thread::Thread;
use crate::{DropReason, Failure, Panic, Repair};
use std::hash::{Hash, Hasher};
use std::sync::Arc;
use std::time::Duration;
use sync_wrapper::SyncWrapper;

pub(super) struct Repeating<F, R: Runtime> {
    /// `None` once it will not run again. It is made opaque afresh after each run, which may have
    /// changed what it captures.
    pub(super) command: Option<Opaque<SyncWrapper<F>, R>>,
    pub(super) promise: Arc<Promise<(), R>>,
    pub(super) plan: Periodic,
    /// When it is next due, in nanoseconds, for its handle: the JDK's `time`.
    pub(super) time: Arc<R::Atomic<u64>>,
    pub(super) reason: DropReason,
}

impl<R: Runtime> Promise<(), R> {
    /// `FutureTask.runAndReset`. Gives the command back if it is to run again.
    fn run_and_reset<F: FnMut() + Send + 'static>(
        &self,
        command: Opaque<SyncWrapper<F>, R>,
        after_failure: AfterFailure,
    ) -> Option<Opaque<SyncWrapper<F>, R>> {
        let give_up = |command| {
            contain::<R>(|| drop(command));
            None
        };
        R::scope("run_and_reset", command, |command| {
            if self.state.get() != State::New {
                return give_up(command);
            }
            self.set_runner(Some(Thread::current()));
            let command = R::scope("", command, |command| {
                if self.state.get() != State::New {
                    return command;
                }
                let mut command = command.into_inner();
                if let Err(payload) = catch::<R, _>(command.get_mut()) {
                    self.failed(Panic::new(payload), after_failure);
                }
                Opaque::new(command)
            });
            if self.release_runner() == State::New { Some(command) } else { give_up(command) }
        })
    }

    /// A periodic task's handle is kept to cancel it, and seldom read, so a failure is told at once.
    fn failed(&self, panic: Panic, after_failure: AfterFailure) {
        let stop_with = |panic| {
            let unwanted = self.set(Outcome::Panicked(Opaque::new(Box::new(panic))));
            contain::<R>(|| drop(unwanted));
        };
        if after_failure == AfterFailure::Stop {
            if !self.origin.repairs(Repair::FailureUnseen) {
                return stop_with(panic);
            }
            self.will_be_reported();
            stop_with(panic.echo());
        }
        self.origin.report(Failure::Periodic(panic));
    }
}

impl<F: FnMut() + Send + 'static, R: Runtime> Body for Repeating<F, R> {
    /// Outside a scheduled pool, it runs once.
    fn call(&mut self) {
        self.run_and_reset(Duration::ZERO);
    }

    fn run_and_reset(&mut self, due: Duration) -> Option<Duration> {
        let command = self.command.take()?;
        self.command = Some(self.promise.run_and_reset(command, self.plan.after_failure)?);
        let next = self.plan.next_run_time::<R>(due);
        self.time.set(crate::pool::stored_time(next));
        Some(next)
    }

    fn is_periodic(&self) -> bool {
        true
    }

    fn is_cancelled(&self) -> bool {
        self.promise.is_cancelled()
    }

    fn future(&self) -> Option<Arc<dyn Cancellable>> {
        Some(Arc::clone(&self.promise) as _)
    }

    fn hash_state(&self, mut state: &mut dyn Hasher) {
        (&self.command, self.reason).hash(&mut state);
    }

    fn keep_back(&mut self, reason: DropReason) {
        self.reason = self.reason.then(reason);
    }
}

impl<F, R: Runtime> Drop for Repeating<F, R> {
    fn drop(&mut self) {
        if let Some(command) = self.command.take() {
            contain::<R>(|| drop(command));
            self.promise.dropped(self.reason);
        }
    }
}
