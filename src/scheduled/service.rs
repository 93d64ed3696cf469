use super::handle::Due;
use super::{Periodic, ScheduledHandle};
use crate::future::{future_task, periodic_task};
use crate::pool::{Reason, stored_time};
use crate::runtime::{Atomic, Os, Runtime};
use crate::{ExecutorService, Rejected};
use std::sync::Arc;
use std::time::Duration;

/// An [`ExecutorService`] that holds each task back until it is [due](crate::Task::due).
///
/// A wrapper around a scheduled pool gets these methods by an empty `impl`.
pub trait ScheduledExecutorService<R: Runtime = Os>: ExecutorService<R> {
    /// Runs `callable` once, no sooner than `delay` from now. Tasks that are due together start in
    /// the order of their submission.
    ///
    /// # Errors
    /// The task was rejected, and is in the error.
    #[track_caller]
    fn schedule<T: Send + 'static>(
        &self,
        delay: Duration,
        callable: impl FnOnce() -> T + Send + 'static,
    ) -> Result<ScheduledHandle<T, R>, Rejected<R>>
    where
        Self: Sized,
    {
        let (task, handle) = future_task(callable, self.origin());
        let task = task.with_delay(delay);
        let due = Due::Fixed(task.due());
        self.execute_task(task).map(|_| ScheduledHandle { handle, due })
    }

    /// Runs `command` after `initial_delay`, and then once in each `period`. See
    /// [`Periodic::at_fixed_rate`].
    ///
    /// # Errors
    /// The task was rejected or `period` is zero. The task is in the error.
    #[track_caller]
    fn schedule_at_fixed_rate(
        &self,
        initial_delay: Duration,
        period: Duration,
        command: impl FnMut() + Send + 'static,
    ) -> Result<ScheduledHandle<(), R>, Rejected<R>>
    where
        Self: Sized,
    {
        self.schedule_periodic(Periodic::at_fixed_rate(initial_delay, period), command)
    }

    /// Runs `command` after `initial_delay`, and then `delay` after the end of each run.
    ///
    /// # Errors
    /// The task was rejected or `delay` is zero. The task is in the error.
    #[track_caller]
    fn schedule_with_fixed_delay(
        &self,
        initial_delay: Duration,
        delay: Duration,
        command: impl FnMut() + Send + 'static,
    ) -> Result<ScheduledHandle<(), R>, Rejected<R>>
    where
        Self: Sized,
    {
        self.schedule_periodic(Periodic::with_fixed_delay(initial_delay, delay), command)
    }

    /// Runs `command` as `plan` says, until it is cancelled, fails or the pool shuts down.
    ///
    /// # Errors
    /// The task was rejected or its period is zero. It is in the error, and runs once if you run it.
    #[track_caller]
    fn schedule_periodic(
        &self,
        plan: Periodic,
        command: impl FnMut() + Send + 'static,
    ) -> Result<ScheduledHandle<(), R>, Rejected<R>>
    where
        Self: Sized,
    {
        let first = R::now().saturating_add(plan.initial_delay);
        let time = Arc::new(Atomic::new("time", stored_time(first)));
        let (task, handle) = periodic_task(command, plan, Arc::clone(&time), self.origin());
        if plan.period.is_zero() {
            return Err(Rejected::new(task, Reason::ZeroPeriod));
        }
        let due = Due::Moving(time);
        self.execute_task(task.due_at(first)).map(|_| ScheduledHandle { handle, due })
    }
}

impl<R: Runtime, E: ScheduledExecutorService<R> + ?Sized> ScheduledExecutorService<R> for &E {}
impl<R: Runtime, E: ScheduledExecutorService<R> + ?Sized> ScheduledExecutorService<R> for Box<E> {}
impl<R: Runtime, E: ScheduledExecutorService<R> + ?Sized> ScheduledExecutorService<R> for Arc<E> {}
