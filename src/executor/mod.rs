//! What every executor offers, written once on top of `execute`.

mod completion;
mod invoke;
mod origin;
mod presets;

pub use completion::ExecutorCompletionService;
pub use invoke::InvokeError;
pub use origin::Origin;
pub(crate) use origin::Supervisor;
pub use presets::{
    new_cached_thread_pool, new_fixed_thread_pool, new_scheduled_thread_pool,
    new_single_thread_executor, threads_for_computing, threads_for_waiting,
};

use crate::future::{TaskHandle, future_task};
use crate::runtime::{Os, Runtime};
use crate::sync::{Timeout, WaitError};
use crate::thread::{Interrupted, Thread};
use crate::{Admission, Rejected, Task};
use std::convert::identity;
use std::sync::Arc;
use std::time::Duration;

/// Something that runs tasks.
///
/// ```
/// use juc::{Admission, Executor, Rejected, Task};
///
/// struct Direct;
///
/// impl Executor for Direct {
///     fn execute_task(&self, task: Task) -> Result<Admission, Rejected> {
///         task.run();
///         Ok(Admission::RanOnCaller)
///     }
/// }
///
/// Direct.execute(|| println!("at once"))?;
/// # Ok::<(), Rejected>(())
/// ```
pub trait Executor<R: Runtime = Os> {
    /// Hands in a task.
    ///
    /// # Errors
    /// The task will not run, and is in the error.
    #[track_caller]
    fn execute_task(&self, task: Task<R>) -> Result<Admission<R>, Rejected<R>>;

    /// [`execute_task`](Self::execute_task), for a closure too.
    ///
    /// # Errors
    /// The task will not run, and is in the error.
    #[track_caller]
    fn execute(&self, task: impl Into<Task<R>>) -> Result<Admission<R>, Rejected<R>>
    where
        Self: Sized,
    {
        self.execute_task(task.into())
    }

    /// The pool behind this executor, for its futures. A wrapper passes on that of what it wraps.
    fn origin(&self) -> Origin<R> {
        Origin::default()
    }
}

/// An [`Executor`] that gives results and can be shut down.
///
/// ```
/// use juc::{ExecutorService, ThreadPoolExecutor};
///
/// let pool = ThreadPoolExecutor::builder().build()?;
/// let answer = pool.submit(|| 6 * 7)?;
/// assert_eq!(answer.get()?, 42);
///
/// let squares = pool.invoke_all((1..=3).map(|n| move || n * n))?;
/// assert_eq!(squares.iter().map(|square| square.get()).sum::<Result<i32, _>>()?, 14);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait ExecutorService<R: Runtime = Os>: Executor<R> {
    /// Stops accepting tasks, and lets running and queued ones finish. It does not wait for them.
    #[track_caller]
    fn shutdown(&self);

    /// Stops accepting tasks, interrupts the running ones, and returns the queued ones.
    #[must_use = "these tasks will not run unless you run them"]
    #[track_caller]
    fn shutdown_now(&self) -> Vec<Task<R>>;

    /// Whether either kind of shutdown has been called.
    fn is_shutdown(&self) -> bool;

    /// Whether it is shut down and all its work is over.
    fn is_terminated(&self) -> bool;

    /// Waits until it has terminated.
    ///
    /// # Errors
    /// The time ran out, or the calling thread was interrupted.
    #[track_caller]
    fn wait_terminated(&self, timeout: Timeout) -> Result<(), WaitError>;

    /// Waits until it has terminated, which it does only after a shutdown.
    ///
    /// # Errors
    /// The calling thread was interrupted.
    #[track_caller]
    fn await_termination(&self) -> Result<(), Interrupted> {
        self.wait_terminated(Timeout::Never).map_err(|_| Interrupted)
    }

    /// Waits at most `timeout` for it to terminate, and tells whether it has.
    ///
    /// # Errors
    /// The calling thread was interrupted.
    #[track_caller]
    fn await_termination_timeout(&self, timeout: Duration) -> Result<bool, Interrupted> {
        match self.wait_terminated(timeout.into()) {
            Ok(()) => Ok(true),
            Err(WaitError::TimedOut) => Ok(false),
            Err(WaitError::Interrupted) => Err(Interrupted),
        }
    }

    /// Shuts down and waits up to `grace`; if that is not enough, forces it and waits up to
    /// `after_force`. An interrupt ends the waiting, forces it, and is kept.
    ///
    /// ```
    /// use juc::{ExecutorService, ThreadPoolExecutor, executor::ShutdownOutcome};
    /// use std::time::Duration;
    ///
    /// let pool = ThreadPoolExecutor::builder().core_pool_size(1).build()?;
    /// pool.execute(|| _ = juc::thread::sleep(Duration::from_secs(3600)))?;
    /// pool.execute(|| println!("never started"))?;
    /// let report = pool.shutdown_gracefully(Duration::from_millis(1), Duration::from_secs(60));
    /// assert_eq!((report.outcome, report.unstarted.len()), (ShutdownOutcome::Forced, 1));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[track_caller]
    fn shutdown_gracefully(&self, grace: Duration, after_force: Duration) -> ShutdownReport<R> {
        self.shutdown();
        let graceful = self.wait_terminated(grace.into());
        if graceful.is_ok() {
            return ShutdownReport { outcome: ShutdownOutcome::Finished, unstarted: Vec::new() };
        }
        let unstarted = self.shutdown_now();
        let forced = match graceful {
            Err(WaitError::TimedOut) => self.wait_terminated(after_force.into()),
            interrupted => interrupted,
        };
        if forced == Err(WaitError::Interrupted) {
            Thread::<R>::current().interrupt();
        }
        let outcome = forced.map_or(ShutdownOutcome::StillRunning, |()| ShutdownOutcome::Forced);
        ShutdownReport { outcome, unstarted }
    }

    /// Hands in `callable`, and returns the handle to its result. A panic in it becomes the result.
    ///
    /// # Errors
    /// The task was rejected, and is in the error.
    #[track_caller]
    fn submit<T: Send + 'static>(
        &self,
        callable: impl FnOnce() -> T + Send + 'static,
    ) -> Result<TaskHandle<T, R>, Rejected<R>>
    where
        Self: Sized,
    {
        self.submit_with(callable, identity)
    }

    /// [`submit`](Self::submit), with a say in the task: `|task| task.with_priority(1)`.
    ///
    /// # Errors
    /// The task was rejected, and is in the error.
    #[track_caller]
    fn submit_with<T: Send + 'static>(
        &self,
        callable: impl FnOnce() -> T + Send + 'static,
        adjust: impl FnOnce(Task<R>) -> Task<R>,
    ) -> Result<TaskHandle<T, R>, Rejected<R>>
    where
        Self: Sized,
    {
        let (task, handle) = future_task(callable, self.origin());
        self.execute_task(adjust(task)).map(|_| handle)
    }

    /// Runs every callable, and waits until all are done. The handles are in the same order.
    ///
    /// # Errors
    /// One was rejected, or the calling thread was interrupted. The unfinished ones are cancelled.
    fn invoke_all<T: Send + 'static>(
        &self,
        callables: impl IntoIterator<Item: FnOnce() -> T + Send + 'static>,
    ) -> Result<Vec<TaskHandle<T, R>>, InvokeError<R>>
    where
        Self: Sized,
    {
        invoke::all(self, callables, Timeout::Never)
    }

    /// [`invoke_all`](Self::invoke_all), which cancels those that are not done within `timeout`.
    ///
    /// # Errors
    /// One was rejected, or the calling thread was interrupted. Running out of time is no error.
    fn invoke_all_timeout<T: Send + 'static>(
        &self,
        callables: impl IntoIterator<Item: FnOnce() -> T + Send + 'static>,
        timeout: Duration,
    ) -> Result<Vec<TaskHandle<T, R>>, InvokeError<R>>
    where
        Self: Sized,
    {
        invoke::all(self, callables, timeout.into())
    }

    /// Returns the result of the first callable to end without a panic, and cancels the others.
    ///
    /// # Errors
    /// There were none, all failed, one was rejected, or the calling thread was interrupted.
    fn invoke_any<T: Send + 'static>(
        &self,
        callables: impl IntoIterator<Item: FnOnce() -> T + Send + 'static>,
    ) -> Result<T, InvokeError<R>>
    where
        Self: Sized,
    {
        invoke::any(self, callables, Timeout::Never)
    }

    /// [`invoke_any`](Self::invoke_any), which waits for at most `timeout`. As in Java, it first
    /// hands in every task that is needed, which takes longer if they run on the caller.
    ///
    /// # Errors
    /// As for `invoke_any`, or the time ran out.
    fn invoke_any_timeout<T: Send + 'static>(
        &self,
        callables: impl IntoIterator<Item: FnOnce() -> T + Send + 'static>,
        timeout: Duration,
    ) -> Result<T, InvokeError<R>>
    where
        Self: Sized,
    {
        invoke::any(self, callables, timeout.into())
    }
}

/// What [`shutdown_gracefully`](ExecutorService::shutdown_gracefully) achieved, and what was left.
#[derive(Debug)]
#[must_use = "it may hold tasks that have not run"]
#[non_exhaustive]
pub struct ShutdownReport<R: Runtime = Os> {
    /// How far it got.
    pub outcome: ShutdownOutcome,
    /// The tasks that were still queued when it was forced. Their futures are done only once these
    /// are run or dropped, so do one or the other before you wait for any.
    pub unstarted: Vec<Task<R>>,
}

/// How far a graceful shutdown got.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ShutdownOutcome {
    /// All the work was done within the grace period.
    Finished,
    /// It terminated once its tasks were interrupted.
    Forced,
    /// It was not seen to terminate: some task may still be running.
    StillRunning,
}

/// Implements both traits for a type that dereferences to a service.
macro_rules! forward_service {
    ([$($generics:tt)*] $outer:ty => $inner:ty) => {
        impl<$($generics)*> Executor<R> for $outer
        where
            $inner: Executor<R>,
        {
            fn execute_task(&self, task: Task<R>) -> Result<Admission<R>, Rejected<R>> {
                <$inner as Executor<R>>::execute_task(self, task)
            }
            fn origin(&self) -> Origin<R> {
                <$inner as Executor<R>>::origin(self)
            }
        }

        impl<$($generics)*> ExecutorService<R> for $outer
        where
            $inner: ExecutorService<R>,
        {
            fn shutdown(&self) {
                <$inner as ExecutorService<R>>::shutdown(self);
            }
            fn shutdown_now(&self) -> Vec<Task<R>> {
                <$inner as ExecutorService<R>>::shutdown_now(self)
            }
            fn is_shutdown(&self) -> bool {
                <$inner as ExecutorService<R>>::is_shutdown(self)
            }
            fn is_terminated(&self) -> bool {
                <$inner as ExecutorService<R>>::is_terminated(self)
            }
            fn wait_terminated(&self, timeout: Timeout) -> Result<(), WaitError> {
                <$inner as ExecutorService<R>>::wait_terminated(self, timeout)
            }
        }
    };
}
pub(crate) use forward_service;

forward_service!([R: Runtime, E: ?Sized] &E => E);
forward_service!([R: Runtime, E: ?Sized] Box<E> => E);
forward_service!([R: Runtime, E: ?Sized] Arc<E> => E);
