//! The half of a future that goes to the executor.

use super::promise::{Cancellable, Outcome, Promise, State};
use crate::failure::{catch, contain};
use crate::runtime::{Atomic, Opaque, Runtime};
use crate::task::Body;
use crate::thread::Thread;
use crate::{DropReason, Panic};
use std::hash::{Hash, Hasher};
use std::sync::Arc;
use sync_wrapper::SyncWrapper;

pub(super) struct Runnable<F, Then: FnOnce(), T: Send + 'static, R: Runtime> {
    /// `None` once it has been run.
    callable: SyncWrapper<Option<F>>,
    then: SyncWrapper<Option<Then>>,
    promise: Arc<Promise<T, R>>,
    reason: DropReason,
    is_accepted: bool,
}

impl<F, Then: FnOnce(), T: Send + 'static, R: Runtime> Runnable<F, Then, T, R> {
    pub(super) fn new(callable: F, promise: Arc<Promise<T, R>>, then: Then) -> Self {
        let (callable, then) = (SyncWrapper::new(Some(callable)), SyncWrapper::new(Some(then)));
        Self { callable, then, promise, reason: DropReason::Unknown, is_accepted: false }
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
            self.release_runner();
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
        self.promise.is_cancelled()
    }

    fn future(&self) -> Option<Arc<dyn Cancellable>> {
        Some(Arc::clone(&self.promise) as _)
    }

    fn hash_state(&self, mut state: &mut dyn Hasher) {
        (self.reason, self.is_accepted).hash(&mut state);
    }

    fn keep_back(&mut self, reason: DropReason) {
        self.reason = self.reason.then(reason);
        if reason == DropReason::Rejected && !self.is_accepted {
            *self.then.get_mut() = None;
        }
    }

    fn mark_accepted(&mut self) {
        self.is_accepted = true;
    }
}

impl<F, Then: FnOnce(), T: Send + 'static, R: Runtime> Drop for Runnable<F, Then, T, R> {
    fn drop(&mut self) {
        let Some(callable) = self.callable.get_mut().take() else { return };
        contain::<R>(|| drop(callable));
        if self.promise.dropped(self.reason) {
            self.finish();
        }
    }
}
