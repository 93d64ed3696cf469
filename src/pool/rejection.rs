//! What becomes of a task that the pool cannot take.

use super::{PoolHandle, Reason};
use crate::failure::contain;
use crate::runtime::{Os, Runtime};
use crate::{DropReason, Limit, Repair, Task};

/// Java's `RejectedExecutionHandler`. It runs on the thread that called `execute`.
///
/// [`Builder::on_rejection`](super::Builder::on_rejection) makes one from a closure.
pub trait RejectionHandler<R: Runtime = Os>: Send + Sync + 'static {
    /// Decides what becomes of `task`.
    fn rejected_execution(
        &self,
        task: Task<R>,
        reason: &Reason,
        pool: &PoolHandle<R>,
    ) -> Decision<R>;
}

impl<R: Runtime, F> RejectionHandler<R> for F
where
    F: Fn(Task<R>, &Reason, &PoolHandle<R>) -> Decision<R> + Send + Sync + 'static,
{
    fn rejected_execution(
        &self,
        task: Task<R>,
        reason: &Reason,
        pool: &PoolHandle<R>,
    ) -> Decision<R> {
        self(task, reason, pool)
    }
}

/// A [`RejectionHandler`]'s answer, which tells `execute` what to return.
#[derive(Debug, Hash)]
pub enum Decision<R: Runtime = Os> {
    /// Give the task back to the caller, in an error with this reason.
    Refuse(Task<R>, Reason),
    /// Hand the task in again. If it is rejected again, so is the handler called again.
    Retry(Task<R>),
    /// The handler has run the task.
    RanOnCaller,
    /// The handler has dropped the task.
    Discarded,
    /// The handler has passed the task on.
    Handled,
}

/// The JDK's four handlers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum RejectionPolicy {
    /// The task comes back in an error.
    #[default]
    Abort,
    /// The caller runs the task, which slows it down. After shutdown, as `Abort`.
    CallerRuns,
    /// The task is dropped.
    Discard,
    /// The head of the queue is dropped and the task is handed in again. After shutdown, or with
    /// a queue that holds nothing, as `Abort`.
    DiscardOldest,
}

impl<R: Runtime> RejectionHandler<R> for RejectionPolicy {
    fn rejected_execution(
        &self,
        task: Task<R>,
        reason: &Reason,
        pool: &PoolHandle<R>,
    ) -> Decision<R> {
        let semantics = pool.semantics();
        match self {
            Self::Abort => Decision::Refuse(task, reason.clone()),
            Self::Discard => {
                contain::<R>(|| drop(task));
                Decision::Discarded
            }
            Self::CallerRuns | Self::DiscardOldest if pool.is_shutdown() => {
                if semantics.repairs(Repair::SilentDropAfterShutdown) {
                    return Decision::Refuse(task, Reason::ShutDown);
                }
                contain::<R>(|| drop(task));
                Decision::Discarded
            }
            Self::CallerRuns => {
                task.run();
                Decision::RanOnCaller
            }
            Self::DiscardOldest => {
                let queue = pool.queue();
                let mut oldest = queue.poll();
                if oldest.is_none() && semantics.repairs(Repair::DiscardOldestRecurses) {
                    if queue.capacity() == Limit::AtMost(0) {
                        return Decision::Refuse(task, reason.clone());
                    }
                    oldest = pool.take_held_back().map(|task| queue.taken_out(task));
                }
                // The newer task must not go down with a panic in the older one's `Drop`.
                contain::<R>(|| drop(oldest.map(|task| task.kept_back(DropReason::Discarded))));
                Decision::Retry(task)
            }
        }
    }
}
