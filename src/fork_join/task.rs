//! Forks that own their data, and are joined through a handle.

use super::blocking::uninterruptibly;
use super::{ForkJoinPool, Local};
use crate::executor::{Executor, Origin};
use crate::failure::contain;
use crate::future::future_task;
use crate::runtime::{Os, Runtime};
use crate::sync::Timeout;
use crate::{TaskError, TaskHandle};
use std::marker::PhantomData;
use std::sync::Arc;
use std::{fmt, panic};

/// Arranges for `task` to run in the current pool, or in the common pool if there is none.
///
/// ```
/// use juc::fork_join::fork;
///
/// fn fibonacci(n: u32) -> u64 {
///     if n < 2 {
///         return n.into();
///     }
///     let first = fork(move || fibonacci(n - 1));
///     fibonacci(n - 2) + first.join()
/// }
/// assert_eq!(fibonacci(10), 55);
/// ```
pub fn fork<T: Send + 'static>(task: impl FnOnce() -> T + Send + 'static) -> ForkJoinTask<T> {
    ForkJoinTask::fork(task)
}

/// A task that has been [forked](fork).
///
/// It cannot be sent to another thread. So a task waits only for its own forks, and a joiner that
/// runs other forks meanwhile cannot end up beneath one that waits for it.
///
/// Dropping it does not cancel the task. If the task then panics, that goes to the pool's
/// [failure handler](super::Builder::on_failure).
pub struct ForkJoinTask<T: Send + 'static, R: Runtime = Os> {
    handle: TaskHandle<T, R>,
    place: Place,
    on_this_thread: PhantomData<*const ()>,
}

/// Where a fork was queued.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    OwnDeque,
    CommonPool,
}

impl<T: Send + 'static, R: Runtime> ForkJoinTask<T, R> {
    /// [`fork`] on any runtime.
    pub fn fork(task: impl FnOnce() -> T + Send + 'static) -> Self {
        let (handle, place) = Local::<R>::with(|local| match local.busy_worker() {
            Some(worker) => {
                let (task, handle) = future_task(task, Origin::of(Arc::new(worker.clone())));
                worker.push(task.in_current_span());
                (handle, Place::OwnDeque)
            }
            None => {
                let common = ForkJoinPool::<R>::common();
                let (task, handle) = future_task(task, common.origin());
                // With no thread to be had, the caller is the only one who can run it.
                if let Err(rejected) = common.execute(task) {
                    contain::<R>(|| rejected.into_task().run());
                }
                (handle, Place::CommonPool)
            }
        });
        Self { handle, place, on_this_thread: PhantomData }
    }

    /// Waits for the task and returns its value. A worker runs the task itself if no one has stolen
    /// it, and otherwise helps with related forks. An interrupt does not end the wait, and is kept.
    ///
    /// # Panics
    /// With the task's own payload if it panicked; or if it was cancelled or never ran.
    #[track_caller]
    pub fn join(self) -> T {
        match self.try_join() {
            Ok(value) => value,
            Err(TaskError::Panicked(panic)) => panic::resume_unwind(panic.into_payload()),
            Err(error) => panic!("a joined task has no value: {error}"),
        }
    }

    /// [`join`](Self::join), with a failure as a value.
    ///
    /// # Errors
    /// The task panicked, was cancelled, or was dropped by `shutdown_now`.
    pub fn try_join(self) -> Result<T, TaskError> {
        let handle = &self.handle;
        Local::<R>::with(|local| match local.busy_worker() {
            Some(worker) if self.place == Place::OwnDeque => {
                worker.help_until(Some(handle.ticket()), || handle.is_done());
            }
            _ => uninterruptibly::<R>(|| handle.wait(Timeout::Never)),
        });
        handle.get()
    }

    /// Keeps the task from starting. If it has started, it runs on and its result is dropped.
    /// Returns false if it was done already.
    pub fn cancel(&self) -> bool {
        self.handle.cancel()
    }

    /// Whether it has ended in any way.
    pub fn is_done(&self) -> bool {
        self.handle.is_done()
    }

    /// Whether it was cancelled.
    pub fn is_cancelled(&self) -> bool {
        self.handle.is_cancelled()
    }
}

impl<T: Send + 'static, R: Runtime> fmt::Debug for ForkJoinTask<T, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("ForkJoinTask").field(&self.handle.state()).finish()
    }
}

/// A task that splits itself.
pub trait RecursiveTask<R: Runtime = Os>: Send + Sized {
    /// Its result.
    type Output: Send;

    /// Does the work.
    fn compute(self) -> Self::Output;
}
