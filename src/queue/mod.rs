//! The queues in which tasks wait for a worker.
//!
//! They behave as the JDK's do, but are not ports of their insides.

mod fifo;
mod handoff;

pub use fifo::{ArrayBlockingQueue, FifoQueue, LinkedBlockingQueue, OnDemand, UpFront};
pub use handoff::SynchronousQueue;

use crate::runtime::{Os, Runtime};
use crate::sync::{Timeout, WaitError};
use crate::{Limit, Task, Ticket};

/// Java's `BlockingQueue<Runnable>`, as far as a pool needs it.
///
/// Each method takes effect in one atomic step. To write another kind, keep its state and a
/// [`Condition`](crate::sync::Condition) under one mutex, and wait with
/// [`wait_until`](crate::sync::wait_until): a pool relies on interrupts ending a `take`.
///
/// ```
/// use juc::queue::{BlockingQueue, LinkedBlockingQueue};
/// use juc::Task;
///
/// let queue = LinkedBlockingQueue::new(1);
/// let ticket = queue.offer(Task::new(|| {})).unwrap();
/// assert!(queue.offer(Task::new(|| {})).is_err());
/// assert!(queue.remove(ticket).is_some());
/// assert!(queue.is_empty());
/// ```
pub trait BlockingQueue<R: Runtime = Os>: Send + Sync + 'static {
    /// Adds `task` without waiting, and returns its [`ticket`](Task::ticket).
    ///
    /// # Errors
    /// There is no room. The task comes back.
    fn offer(&self, task: Task<R>) -> Result<Ticket<R>, Task<R>>;

    /// Takes the next task, if one is ready.
    fn poll(&self) -> Option<Task<R>>;

    /// Waits for the next task: Java's `take` and timed `poll`.
    ///
    /// # Errors
    /// The time ran out, or the thread was interrupted before or during the wait.
    fn take(&self, timeout: Timeout) -> Result<Task<R>, WaitError>;

    /// Takes out the task with this ticket, if it is still queued.
    fn remove(&self, ticket: Ticket<R>) -> Option<Task<R>>;

    /// Takes every task that is ready, in order.
    fn drain(&self) -> Vec<Task<R>>;

    /// The tickets of all queued tasks, ready or not.
    fn tickets(&self) -> Vec<Ticket<R>>;

    /// How many tasks are queued.
    fn len(&self) -> usize;

    /// Whether no task is queued.
    fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// How many tasks it can hold. A queue that may refuse a task while empty must say 0.
    fn capacity(&self) -> Limit;
}
