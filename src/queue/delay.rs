use super::buffered::{BufferedQueue, NotReady};
use super::sorted::{Sorted, Sorting};
use crate::runtime::{Os, Runtime};
use crate::{Limit, Task};
use std::time::Duration;

/// A queue that holds each task back until it is [due](Task::with_delay), and gives the earliest
/// first. Unlike Java's, it can be bounded.
///
/// A pool gives a task straight to a new worker while it is below core size or the queue is full.
/// So for every delay to count, prestart the core workers and keep the maximum at the core size.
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
pub type DelayQueue<R = Os> = BufferedQueue<Sorted<ByDueTime, R>, R>;

/// The order of a [`DelayQueue`].
#[derive(Hash)]
pub struct ByDueTime(());

impl<R: Runtime> DelayQueue<R> {
    /// A queue for at most `capacity` tasks.
    ///
    /// # Panics
    /// If `capacity` is 0.
    pub fn new(capacity: impl Into<Limit>) -> Self {
        Self::of(Sorted::by(ByDueTime(())), capacity.into())
    }
}

impl<R: Runtime> Sorting<R> for ByDueTime {
    const HOLDS_BACK: bool = true;
    type Key = Duration;

    fn key(&self, task: &Task<R>) -> Duration {
        task.due()
    }

    fn release(&due: &Duration) -> Result<(), NotReady> {
        let delay = if due.is_zero() { due } else { due.saturating_sub(R::now()) };
        if delay.is_zero() { Ok(()) } else { Err(NotReady::DueIn(delay)) }
    }
}
