use super::Ctl;
use crate::runtime::{Os, Runtime};
use crate::{DropReason, Limit, Task};
use std::error::Error;
use std::hash::{Hash, Hasher};
use std::sync::Arc;
use std::{fmt, io};

/// The pool did not take a task, and will not run it: Java's `RejectedExecutionException`.
///
/// ```
/// use juc::{ThreadPoolExecutor, pool::Reason};
///
/// let pool = ThreadPoolExecutor::builder().build()?;
/// pool.shutdown();
/// let rejected = pool.execute(|| println!("not lost")).unwrap_err();
/// assert!(matches!(rejected.reason(), Reason::ShutDown));
/// rejected.into_task().run();
/// # Ok::<(), juc::ConfigError>(())
/// ```
#[derive(Hash)]
// Boxed, so that the result of each `execute` that succeeds is two words.
pub struct Rejected<R: Runtime = Os>(Box<Refusal<R>>);

#[derive(Hash)]
struct Refusal<R: Runtime> {
    task: Task<R>,
    reason: Reason,
}

impl<R: Runtime> Rejected<R> {
    /// The error with which an [`Executor`](crate::Executor) gives `task` back to its submitter.
    pub fn new(task: Task<R>, reason: Reason) -> Self {
        Self(Box::new(Refusal { task: task.kept_back(DropReason::Rejected), reason }))
    }

    /// For a task that was accepted, and whose submitter still waits for it.
    pub(crate) fn abandoned(task: Task<R>, reason: Reason) -> Self {
        Self(Box::new(Refusal { task: task.kept_back(DropReason::NoThread), reason }))
    }

    /// Why the task was not taken.
    pub fn reason(&self) -> &Reason {
        &self.0.reason
    }

    /// The task, to run or to hand in again.
    pub fn into_task(self) -> Task<R> {
        self.0.task
    }
}

impl<R: Runtime> fmt::Debug for Rejected<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Refusal { task, reason } = &*self.0;
        f.debug_struct("Rejected").field("task", task).field("reason", reason).finish()
    }
}

impl<R: Runtime> fmt::Display for Rejected<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the task was rejected: {}", self.0.reason)
    }
}

impl<R: Runtime> Error for Rejected<R> {}

/// Why a pool could not take a task.
#[derive(Clone, Debug, Hash)]
#[non_exhaustive]
pub enum Reason {
    /// The pool has been shut down.
    ShutDown,
    /// The queue had no room, and the pool had all the workers that it may have.
    Saturated,
    /// The task needed a new worker, and there was no thread for it.
    NoThread(SpawnError),
    /// The task is periodic, with a period of zero: Java's `IllegalArgumentException`.
    ZeroPeriod,
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::ShutDown => f.write_str("the pool has been shut down"),
            Self::Saturated => f.write_str("the queue is full and the pool is at its maximum size"),
            Self::NoThread(error) => error.fmt(f),
            Self::ZeroPeriod => f.write_str("the period of a periodic task must be above zero"),
        }
    }
}

/// Why a worker got no thread.
#[derive(Clone, Debug)]
pub enum SpawnError {
    /// The thread factory chose not to make one, as a Java factory does by returning null.
    Declined,
    /// The factory or the operating system failed, where Java would throw.
    Failed(Arc<io::Error>),
}

impl From<io::Error> for SpawnError {
    fn from(error: io::Error) -> Self {
        Self::Failed(Arc::new(error))
    }
}

impl Hash for SpawnError {
    fn hash<H: Hasher>(&self, state: &mut H) {
        format!("{self:?}").hash(state);
    }
}

impl fmt::Display for SpawnError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Declined => f.write_str("the thread factory declined to make a thread"),
            Self::Failed(error) => write!(f, "a thread could not be started: {error}"),
        }
    }
}

impl Error for SpawnError {}

/// A builder or a setter was given settings that make no sense: Java's `IllegalArgumentException`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ConfigError {
    /// The maximum size is 0.
    ZeroMaximum,
    /// The core size is above the maximum size.
    CoreAboveMaximum {
        /// The core size.
        core: usize,
        /// The maximum size.
        maximum: Limit,
    },
    /// A size is more than the pool can count.
    TooLarge(usize),
    /// Core workers may time out, and the keep-alive time is zero.
    ZeroKeepAlive,
    /// A queue's capacity is 0.
    ZeroCapacity,
    /// The queue's capacity cannot be changed.
    FixedCapacity,
    /// Only under [`Semantics::Jdk`](crate::Semantics::Jdk): the core size was set, and then a
    /// thread for it failed to start. Java throws here.
    ThreadFailed,
}

impl fmt::Display for ConfigError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::ZeroMaximum => f.write_str("the maximum pool size must be at least 1"),
            Self::CoreAboveMaximum { core, maximum } => {
                write!(f, "the core pool size, {core}, is above the maximum pool size, {maximum}")
            }
            Self::TooLarge(size) => write!(
                f,
                "a pool size of {size} is above the {} workers that a pool can count",
                Ctl::COUNT_MASK
            ),
            Self::ThreadFailed => f.write_str("the size was set, but a thread failed to start"),
            Self::ZeroCapacity => f.write_str("a queue's capacity must be at least 1"),
            Self::FixedCapacity => f.write_str("this kind of queue has a fixed capacity"),
            Self::ZeroKeepAlive => {
                f.write_str("core workers can time out only if the keep-alive time is above zero")
            }
        }
    }
}

impl Error for ConfigError {}
