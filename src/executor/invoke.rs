//! `invokeAll` and `invokeAny`, as in the JDK's `AbstractExecutorService`.

use super::{Executor, ExecutorCompletionService};
use crate::future::{SharedHandle, TaskError, TaskHandle, future_task};
use crate::runtime::{Os, Runtime};
use crate::sync::{Timeout, WaitError};
use crate::thread::Interrupted;
use crate::{Admission, Rejected, Task};
use std::error::Error;
use std::fmt;
use std::time::Duration;

/// Why `invoke_all` or `invoke_any` gave no result. Whatever it had started is cancelled.
#[derive(Debug)]
#[non_exhaustive]
pub enum InvokeError<R: Runtime = Os> {
    /// A task was rejected.
    Rejected {
        /// That task, and the reason.
        rejected: Rejected<R>,
        /// The tasks after it, which were not handed in.
        unsubmitted: Vec<Task<R>>,
    },
    /// Only under [`Semantics::Jdk`](crate::Semantics::Jdk): a task met with
    /// [`Admission::QueuedAndThrew`]. As in Java, `invoke_any` does not cancel that one.
    QueuedAndThrew {
        /// The tasks after it, which were not handed in.
        unsubmitted: Vec<Task<R>>,
    },
    /// The calling thread was interrupted.
    Interrupted,
    /// No task of `invoke_any` succeeded in time.
    TimedOut,
    /// `invoke_any` was given no task.
    NoTasks,
    /// Every task of `invoke_any` failed, the last of them so.
    AllFailed(TaskError),
}

/// When a timed call must end.
struct Deadline(Option<Duration>);

pub(super) fn all<R: Runtime, T: Send + 'static>(
    executor: &impl Executor<R>,
    callables: impl IntoIterator<Item: FnOnce() -> T + Send + 'static>,
    timeout: Timeout,
) -> Result<Vec<TaskHandle<T, R>>, InvokeError<R>> {
    let deadline = Deadline::after::<R>(timeout);
    let (mut callables, mut handles) = (callables.into_iter(), Vec::new());
    let mut out_of_time = timeout.has_expired();
    let origin = executor.origin();
    while let Some(callable) = callables.next() {
        let (task, handle) = future_task(callable, origin.clone());
        // An executor that runs tasks on the caller can use the time up here.
        out_of_time = out_of_time || (!handles.is_empty() && deadline.left::<R>().has_expired());
        if out_of_time {
            handle.cancel();
            handles.push(handle);
            continue;
        }
        let task = if origin.is_scheduled() { origin.wrap_as_java_does(task) } else { task };
        let rejected = match executor.execute_task(task) {
            Ok(admission) => {
                handles.push(handle);
                let Admission::QueuedAndThrew(_) = admission else { continue };
                None
            }
            Err(rejected) => Some(rejected),
        };
        cancel_all(handles.iter().map(|handle: &TaskHandle<T, R>| &**handle));
        return Err(InvokeError::cut_short(rejected, callables));
    }
    let mut unfinished = handles.iter().filter(|handle| !handle.is_done());
    let waited = match out_of_time {
        true => Err(WaitError::TimedOut),
        false => unfinished.try_for_each(|handle| handle.wait(deadline.left::<R>())),
    };
    if waited.is_err() {
        cancel_all(handles.iter().map(|handle| &**handle));
    }
    if waited == Err(WaitError::Interrupted) { Err(InvokeError::Interrupted) } else { Ok(handles) }
}

pub(super) fn any<R: Runtime, T: Send + 'static>(
    executor: &impl Executor<R>,
    callables: impl IntoIterator<Item: FnOnce() -> T + Send + 'static>,
    timeout: Timeout,
) -> Result<T, InvokeError<R>> {
    let deadline = Deadline::after::<R>(timeout);
    let service = ExecutorCompletionService::new(executor);
    let (mut callables, mut started) = (callables.into_iter().fuse(), Vec::new());
    let (mut active, mut failure) = (0, InvokeError::NoTasks);
    let result = loop {
        // A result that is already there saves starting another task.
        let finished = match if started.is_empty() { None } else { service.poll() } {
            Some(finished) => finished,
            None => match callables.next().map(|callable| service.hand_in(callable)) {
                Some(Ok((Admission::QueuedAndThrew(_), _))) => {
                    break Err(InvokeError::cut_short(None, callables));
                }
                Some(Ok((_, handle))) => {
                    started.push(handle);
                    active += 1;
                    continue;
                }
                Some(Err(rejected)) => {
                    break Err(InvokeError::cut_short(Some(rejected), callables));
                }
                None if active == 0 => break Err(failure),
                None => match service.next(deadline.left::<R>()) {
                    Ok(finished) => finished,
                    Err(WaitError::TimedOut) => break Err(InvokeError::TimedOut),
                    Err(WaitError::Interrupted) => break Err(InvokeError::Interrupted),
                },
            },
        };
        active -= 1;
        match finished.get() {
            Ok(value) => break Ok(value),
            Err(error) => failure = InvokeError::AllFailed(error),
        }
    };
    cancel_all(&started);
    result
}

fn cancel_all<'a, T: Send + 'static, R: Runtime>(
    handles: impl IntoIterator<Item = &'a SharedHandle<T, R>>,
) {
    for handle in handles {
        handle.cancel_and_interrupt();
    }
}

impl Deadline {
    fn after<R: Runtime>(timeout: Timeout) -> Self {
        Self(match timeout {
            Timeout::After(duration) => Some(R::now().saturating_add(duration)),
            Timeout::Never => None,
        })
    }

    fn left<R: Runtime>(&self) -> Timeout {
        self.0.map_or(Timeout::Never, |end| end.saturating_sub(R::now()).into())
    }
}

impl<R: Runtime> InvokeError<R> {
    /// A task was rejected, or else queued by a call that threw.
    fn cut_short<T>(
        rejected: Option<Rejected<R>>,
        rest: impl Iterator<Item: FnOnce() -> T + Send + 'static>,
    ) -> Self {
        let unsubmitted = rest.map(|callable| Task::from(|| drop(callable()))).collect();
        match rejected {
            Some(rejected) => Self::Rejected { rejected, unsubmitted },
            None => Self::QueuedAndThrew { unsubmitted },
        }
    }
}

impl<R: Runtime> fmt::Display for InvokeError<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Rejected { rejected, .. } => rejected.fmt(f),
            Self::QueuedAndThrew { .. } => f.write_str("a thread failed to start"),
            Self::Interrupted => Interrupted.fmt(f),
            Self::TimedOut => f.write_str("no task succeeded in time"),
            Self::NoTasks => f.write_str("there was no task to invoke"),
            Self::AllFailed(last) => write!(f, "every task failed, the last of them so: {last}"),
        }
    }
}

impl<R: Runtime> Error for InvokeError<R> {}
