//! The half of a future that goes to the executor.

use super::promise::{Outcome, Promise, State};
use crate::failure::{catch, contain};
use crate::runtime::{Atomic, Opaque, Runtime};
use crate::task::Body;
use crate::thread::Thread;
use crate::{DropReason, Panic, Repair};
use std::sync::Arc;
use sync_wrapper::SyncWrapper;

pub(super) struct Runnable<F, Then: FnOnce(), T: Send + 'static, R: Runtime> {
    /// `None` once it has been run.
    callable: SyncWrapper<Option<F>>,
    then: SyncWrapper<Option<Then>>,
    promise: Arc<Promise<T, R>>,
    reason: DropReason,
}

impl<F, Then: FnOnce(), T: Send + 'static, R: Runtime> Runnable<F, Then, T, R> {
    pub(super) fn new(callable: F, promise: Arc<Promise<T, R>>, then: Option<Then>) -> Self {
        let (callable, then) = (SyncWrapper::new(Some(callable)), SyncWrapper::new(then));
        Self { callable, then, promise, reason: DropReason::Unknown }
    }

    fn finish(&mut self) {
        if let Some(then) = self.then.get_mut().take() {
            then();
        }
    }
}

impl<T: Send + 'static, R: Runtime> Promise<T, R> {
    /// `FutureTask.run`. A task is moved into its runner, so there is no second one to shut out.
    fn run(&self, callable: impl FnOnce() -> T + Send + 'static) {
        R::scope("run", callable, |callable| {
            if self.state.get() != State::New {
                return contain::<R>(|| drop(callable));
            }
            self.set_runner(Some(Thread::current()));
            R::scope("", callable, |callable| {
                if self.state.get() != State::New {
                    return contain::<R>(|| drop(callable));
                }
                let unwanted = self.set(match catch::<R, _>(callable) {
                    Ok(value) => Outcome::Value(Opaque::new(value)),
                    Err(payload) => Outcome::Panicked(Opaque::new(Box::new(Panic::new(payload)))),
                });
                contain::<R>(|| drop(unwanted));
            });
            self.set_runner(None);
            // A canceller that saw this runner has yet to interrupt it. Left to land later, that
            // interrupt would hit the thread's next task.
            if self.state.get() == State::Interrupting {
                self.state.spin_while(State::Interrupting);
            }
        });
    }
}

impl<F, Then, T, R> Body for Runnable<F, Then, T, R>
where
    F: FnOnce() -> T + Send + 'static,
    Then: FnOnce() + Send,
    T: Send + 'static,
    R: Runtime,
{
    fn call(&mut self) {
        if let Some(callable) = self.callable.get_mut().take() {
            self.promise.run(callable);
            self.finish();
        }
    }

    fn is_cancelled(&self) -> bool {
        R::scope("", (), |()| self.promise.state.get() >= State::Cancelled)
    }

    fn drop_reason(&self) -> Option<DropReason> {
        Some(self.reason)
    }

    fn keep_back(&mut self, reason: DropReason) {
        // Its submitter has had an error, and so does not expect to hear of it again.
        if self.reason != DropReason::Rejected {
            self.reason = reason;
        }
        if reason == DropReason::Rejected {
            *self.then.get_mut() = None;
        }
    }
}

impl<F, Then: FnOnce(), T: Send + 'static, R: Runtime> Drop for Runnable<F, Then, T, R> {
    fn drop(&mut self) {
        let Some(callable) = self.callable.get_mut().take() else { return };
        contain::<R>(|| drop(callable));
        if self.promise.origin.repairs(Repair::DroppedFutureHangs) && R::is_running() {
            self.promise.set(Outcome::Dropped(self.reason));
            self.finish();
        }
    }
}
