//! Running a closure that borrows in a pool, from outside it.

use super::frame::{Fate, Unshared};
use super::lineage::ForkId;
use super::managed::uninterruptibly;
use super::{ForkJoinHandle, Local};
use crate::pool::Reason;
use crate::runtime::{Atomic, Runtime};
use crate::sync::Timeout;
use crate::{DropReason, ExecutorService, Task, TaskError};
use std::convert::identity;
use std::error::Error;
use std::{fmt, panic};

/// The pool did not run the closure of an [`invoke`](ForkJoinHandle::invoke), which is in here.
///
/// The closure may borrow, so this is not an [`Error`] that could outlive the call. `?` drops the
/// closure, and gives a [`TaskError`] or a boxed one.
pub struct NotRun<F> {
    task: F,
    reason: DropReason,
}

impl<R: Runtime> ForkJoinHandle<R> {
    /// Runs `task` in this pool, so that its forks go there too, and returns its result. It may
    /// borrow. An interrupt does not end the wait, and is kept.
    ///
    /// ```
    /// use juc::fork_join::{ForkJoinPool, join};
    ///
    /// let pool = ForkJoinPool::builder().parallelism(2).build()?;
    /// let numbers = vec![3, 1, 2];
    /// let ends = pool.invoke(|| join(|| numbers.iter().min(), || numbers.iter().max()))?;
    /// assert_eq!(ends, (Some(&1), Some(&3)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// The pool was shut down before `task` started, or had no worker and could start none.
    ///
    /// # Panics
    /// With the payload of `task`, if that panics.
    pub fn invoke<F: FnOnce() -> T + Send, T: Send>(&self, task: F) -> Result<T, NotRun<F>> {
        if Local::<R>::with(|local| local.busy_worker().is_some_and(|it| it.pool.is(self))) {
            return Ok(R::call_out(task));
        }
        let frames = Unshared::<R>::default();
        let hand_in = || {
            let mut reason = DropReason::Unknown;
            frames.share(|lent| {
                reason = self.see_through(lent).err().unwrap_or(reason);
                ForkId::default()
            });
            reason
        };
        // By the time that `hand_in` returns, the frame has been released.
        let (reason, fate) = frames
            .offer(task, hand_in, |_, released| released.spin_while(false))
            .map_or_else(identity, |(reason, task)| (Ok(reason), Fate::Unrun(task)));
        let reason = reason.unwrap_or_else(|panic| panic::resume_unwind(panic));
        match fate {
            Fate::Ran(result) => Ok(result.unwrap_or_else(|panic| panic::resume_unwind(panic))),
            Fate::Unrun(task) => Err(NotRun { task, reason }),
        }
    }

    /// Submits `task`, and returns once it has been run or dropped.
    fn see_through(&self, task: Task<R>) -> Result<(), DropReason> {
        let handle = self.submit(|| task.run()).map_err(|rejected| match rejected.reason() {
            Reason::NoThread(_) => DropReason::NoThread,
            _ => DropReason::Rejected,
        })?;
        uninterruptibly::<R>(|| handle.wait(Timeout::Never));
        match handle.get() {
            Err(TaskError::Dropped(reason)) => Err(reason),
            _ => Ok(()),
        }
    }
}

impl<F> NotRun<F> {
    /// What kept it from running.
    pub fn reason(&self) -> DropReason {
        self.reason
    }

    /// The closure, to run or to hand in again.
    pub fn into_task(self) -> F {
        self.task
    }
}

impl<F> fmt::Debug for NotRun<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("NotRun").field(&self.reason).finish()
    }
}

impl<F> fmt::Display for NotRun<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        TaskError::Dropped(self.reason).fmt(f)
    }
}

impl<F> From<NotRun<F>> for TaskError {
    fn from(not_run: NotRun<F>) -> Self {
        Self::Dropped(not_run.reason)
    }
}

impl<F> From<NotRun<F>> for Box<dyn Error> {
    fn from(not_run: NotRun<F>) -> Self {
        TaskError::from(not_run).into()
    }
}

impl<F> From<NotRun<F>> for Box<dyn Error + Send + Sync> {
    fn from(not_run: NotRun<F>) -> Self {
        TaskError::from(not_run).into()
    }
}
