use super::buffered::BufferedQueue;
use super::heap::TimerHeap;
use crate::runtime::{Os, Runtime};
use crate::{Limit, Semantics, Task, Ticket};
use std::time::Duration;

/// A queue that holds each task back until it is [due](Task::with_delay), and gives the earliest
/// first. Unlike Java's, it can be bounded.
///
/// Of the threads that wait for a task, one holds a timer and the others wait for that one.
///
/// A plain pool gives a task straight to a new worker while it is below core size or the queue is
/// full. In a [scheduled pool](crate::scheduled), every delay counts.
///
/// ```
/// use juc::queue::{BlockingQueue, DelayQueue};
/// use juc::Task;
/// use std::time::Duration;
///
/// let queue = DelayQueue::new(10);
/// queue.offer(Task::new(|| {}).with_delay(Duration::from_secs(3600))).unwrap();
/// assert!(queue.poll().is_none() && queue.len() == 1);
/// ```
pub type DelayQueue<R = Os> = BufferedQueue<TimerHeap<R>, R>;

impl<R: Runtime> DelayQueue<R> {
    /// A queue for at most `capacity` tasks.
    ///
    /// # Panics
    /// If `capacity` is 0.
    pub fn new(capacity: impl Into<Limit>) -> Self {
        Self::of(TimerHeap::new(), capacity.into())
    }

    /// A scheduled pool's: the JDK's `DelayedWorkQueue`.
    pub(crate) fn for_timers(semantics: Semantics) -> Self {
        Self::under(semantics, TimerHeap::new(), Limit::Unbounded)
    }

    /// The task that is due first, and when.
    pub(crate) fn head(&self) -> Option<(Ticket<R>, Duration)> {
        self.look("queue.head", |tasks| tasks.head().map(|task| (task.ticket(), task.due())))
    }

    pub(crate) fn remove_if(&self, unwanted: impl Fn(&Task<R>) -> bool + Sync) -> Vec<Task<R>> {
        self.take_out("queue.remove_if", |tasks| tasks.remove_if(&unwanted))
    }
}
