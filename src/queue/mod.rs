//! The queues in which tasks wait for a worker.
//!
//! They behave as the JDK's do, but are not ports of their insides.

mod buffered;
mod chunked;
mod contents;
mod delay;
mod fifo;
mod guest;
mod handoff;
mod heap;
mod index;
mod priority;
mod shelf;
mod state;

pub use buffered::BufferedQueue;
pub use delay::DelayQueue;
pub use fifo::{ArrayBlockingQueue, Fifo, LinkedBlockingQueue, OnDemand, UpFront};
pub(crate) use guest::Guest;
pub use handoff::SynchronousQueue;
pub use heap::TimerHeap;
pub use priority::{ByPriority, PriorityBlockingQueue};
pub(crate) use state::Store;

use crate::runtime::{Os, Runtime};
use crate::sync::{Timeout, WaitError};
use crate::{ConfigError, Limit, Task, Ticket};

/// Java's `BlockingQueue<Runnable>`.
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
    #[track_caller]
    fn offer(&self, task: Task<R>) -> Result<Ticket<R>, Task<R>>;

    /// Waits for room, and adds `task`: Java's `put` and timed `offer`.
    ///
    /// # Errors
    /// The time ran out, or the thread was interrupted before or during the wait. The task comes back.
    #[track_caller]
    fn put(&self, task: Task<R>, timeout: Timeout) -> Result<Ticket<R>, (Task<R>, WaitError)>;

    /// Takes the next task, if one is ready.
    #[track_caller]
    fn poll(&self) -> Option<Task<R>>;

    /// Waits for the next task: Java's `take` and timed `poll`.
    ///
    /// # Errors
    /// The time ran out, or the thread was interrupted before or during the wait.
    #[track_caller]
    fn take(&self, timeout: Timeout) -> Result<Task<R>, WaitError>;

    /// Takes out the task with this ticket, if it is still queued.
    #[track_caller]
    fn remove(&self, ticket: Ticket<R>) -> Option<Task<R>>;

    /// Takes out every task that has been [cancelled](Task::is_cancelled).
    fn remove_cancelled(&self) -> Vec<Task<R>>;

    /// Takes every task that is ready, in order.
    fn drain(&self) -> Vec<Task<R>>;

    /// The tickets of all queued tasks, ready or not, in order.
    fn tickets(&self) -> Vec<Ticket<R>>;

    /// How many tasks are queued.
    fn len(&self) -> usize;

    /// Whether no task is queued.
    fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// How many tasks it can hold. A queue that may refuse a task while empty must say 0.
    fn capacity(&self) -> Limit;

    /// Changes the capacity. Below the current length, nothing is dropped: offers fail until the
    /// queue has shrunk.
    ///
    /// # Errors
    /// `capacity` is 0, or this kind of queue has a fixed one.
    fn set_capacity(&self, capacity: Limit) -> Result<(), ConfigError> {
        let _ = capacity;
        Err(ConfigError::FixedCapacity)
    }
}
