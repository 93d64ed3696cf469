//! Forks that own their data, and are joined through a handle.

use super::lineage::ForkId;
use super::managed::uninterruptibly;
use super::slot::{Slot, Status};
use super::{ForkJoinPool, Forks, Local};
use crate::runtime::{Atomic, Os, Runtime};
use crate::sync::Timeout;
use crate::{DropReason, ExecutorService, TaskError, TaskHandle};
use std::marker::PhantomData;
use std::sync::Arc;
use std::{fmt, mem, panic};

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
    Forks::fork(task)
}

/// A task that has been [forked](fork).
///
/// It cannot be sent to another thread. For a result that others wait for, use
/// [`submit`](ExecutorService::submit).
///
/// Dropping it does not cancel the task. If the task then panics, that goes to the pool's
/// [failure handler](super::Builder::on_failure).
pub struct ForkJoinTask<T: Send + 'static, R: Runtime = Os> {
    slot: Arc<Slot<T, R>>,
    place: Place<R>,
    on_this_thread: PhantomData<*const ()>,
}

/// Where to look for a fork.
enum Place<R: Runtime> {
    OwnDeque(ForkId),
    /// With the submission that carries it.
    CommonPool(TaskHandle<(), R>),
    /// No thread could be started for the common pool, so the forker ran it.
    RanOnCaller,
    Joined,
}

impl<R: Runtime> Forks<R> {
    /// [`fork`] on any runtime.
    pub fn fork<T: Send + 'static>(
        task: impl FnOnce() -> T + Send + 'static,
    ) -> ForkJoinTask<T, R> {
        let (slot, task) = Slot::with_task(task);
        let place = Local::<R>::with(|local| match local.busy_worker() {
            Some(worker) => {
                worker.share_all();
                Place::OwnDeque(worker.push(task))
            }
            None => match ForkJoinPool::<R>::common().submit(|| task.run()) {
                Ok(carrier) => Place::CommonPool(carrier),
                Err(rejected) => {
                    rejected.into_task().run();
                    Place::RanOnCaller
                }
            },
        });
        ForkJoinTask { slot, place, on_this_thread: PhantomData }
    }
}

impl<T: Send + 'static, R: Runtime> ForkJoinTask<T, R> {
    /// Waits for the task and returns its value. A worker runs the task itself if no one has stolen
    /// it, and otherwise helps with that task's forks. An interrupt does not end the wait, and is kept.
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
    pub fn try_join(mut self) -> Result<T, TaskError> {
        let slot = &*self.slot;
        let is_done = || !slot.is(Status::Pending);
        let reason_if_dropped = match mem::replace(&mut self.place, Place::Joined) {
            Place::OwnDeque(id) => {
                Local::<R>::with(|local| match local.busy_worker() {
                    Some(worker) => worker.join(id, is_done),
                    // The handle has outlived its worker, whose last forks a thief may be running.
                    None => slot.status.spin_while(Status::Pending),
                });
                DropReason::ShutDown
            }
            Place::CommonPool(carrier) if !is_done() => {
                uninterruptibly::<R>(|| carrier.wait(Timeout::Never));
                DropReason::NoThread
            }
            _ => DropReason::NoThread,
        };
        slot.report(reason_if_dropped)
    }

    /// Keeps the task from starting. If it has started, it runs on and its value is dropped.
    /// Returns false if it was done already.
    #[track_caller]
    pub fn cancel(&self) -> bool {
        let status = &self.slot.status;
        R::scope("cancel", (), |()| status.compare_and_set(Status::Pending, Status::Cancelled))
    }

    /// Whether it has ended in any way. A cancelled task is done even while its body runs on.
    pub fn is_done(&self) -> bool {
        !self.slot.is(Status::Pending)
    }

    /// Whether it was cancelled.
    pub fn is_cancelled(&self) -> bool {
        self.slot.is(Status::Cancelled)
    }
}

impl<T: Send + 'static, R: Runtime> Drop for ForkJoinTask<T, R> {
    fn drop(&mut self) {
        if !matches!(self.place, Place::Joined) && R::is_running() {
            self.slot.disown();
        }
    }
}

impl<T: Send + 'static, R: Runtime> fmt::Debug for ForkJoinTask<T, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("ForkJoinTask").field(&self.slot.status.get()).finish()
    }
}

/// A task that splits itself, as a type. With `Output = ()` it is Java's `RecursiveAction`.
///
/// ```
/// use juc::fork_join::{RecursiveTask, common_pool};
///
/// struct Double<'a>(&'a mut [u32]);
///
/// impl RecursiveTask for Double<'_> {
///     type Output = ();
///
///     fn compute(self) {
///         if self.0.len() <= 2 {
///             return self.0.iter_mut().for_each(|number| *number *= 2);
///         }
///         let (left, right) = self.0.split_at_mut(self.0.len() / 2);
///         Self::invoke_all([Double(left), Double(right)]);
///     }
/// }
///
/// let mut numbers = [1, 2, 3, 4, 5];
/// common_pool().invoke(|| Double(&mut numbers).compute())?;
/// assert_eq!(numbers, [2, 4, 6, 8, 10]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait RecursiveTask<R: Runtime = Os>: Send + Sized {
    /// Its result.
    type Output: Send;

    /// Does the work on this thread: Java's `compute` and `invoke`.
    fn compute(self) -> Self::Output;

    /// [Forks](fork) it.
    fn fork(self) -> ForkJoinTask<Self::Output, R>
    where
        Self: 'static,
    {
        Forks::fork(|| self.compute())
    }

    /// Computes them all, as [`invoke_all`](super::invoke_all) does.
    fn invoke_all(tasks: impl IntoIterator<Item = Self>) -> Vec<Self::Output> {
        Forks::<R>::invoke_all(tasks.into_iter().map(|task| || task.compute()))
    }
}
