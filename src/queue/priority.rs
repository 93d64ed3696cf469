use super::buffered::BufferedQueue;
use super::sorted::{Sorted, Sorting};
use crate::runtime::{Os, Runtime};
use crate::{Limit, Task};
use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

/// A queue that gives the task with the least [priority](Task::with_priority) first, and the oldest
/// among equals. Unlike Java's, it can be bounded, and works with `submit`.
///
/// ```
/// use juc::queue::{BlockingQueue, PriorityBlockingQueue};
/// use juc::Task;
///
/// let queue = PriorityBlockingQueue::new(10);
/// for priority in [9, 1, 5] {
///     queue.offer(Task::new(|| {}).with_priority(priority)).unwrap();
/// }
/// assert_eq!(queue.drain().iter().map(Task::priority).collect::<Vec<_>>(), [1, 5, 9]);
/// ```
pub type PriorityBlockingQueue<R = Os> = BufferedQueue<Sorted<ByPriority, R>, R>;

type Comparator = dyn Fn(&i64, &i64) -> Ordering + Send + Sync;

/// The order of a [`PriorityBlockingQueue`].
#[derive(Clone)]
pub struct ByPriority(Option<Arc<Comparator>>);

/// A priority that compares as its queue says.
#[derive(Hash)]
#[allow(clippy::derived_hash_with_manual_eq, reason = "the hash is a model's, not a map's")]
pub struct Rank(i64, ByPriority);

impl<R: Runtime> PriorityBlockingQueue<R> {
    /// A queue for at most `capacity` tasks.
    ///
    /// # Panics
    /// If `capacity` is 0.
    pub fn new(capacity: impl Into<Limit>) -> Self {
        Self::of(Sorted::by(ByPriority(None)), capacity.into())
    }

    /// A queue that gives first the priority that `compare` finds least. `|a, b| b.cmp(a)` gives
    /// the greatest. If `compare` panics, so does the call that adds a task, and the queue is intact.
    ///
    /// # Panics
    /// If `capacity` is 0.
    pub fn with_comparator(
        capacity: impl Into<Limit>,
        compare: impl Fn(&i64, &i64) -> Ordering + Send + Sync + 'static,
    ) -> Self {
        let compare = move |one: &i64, other: &i64| R::call_out(|| compare(one, other));
        Self::of(Sorted::by(ByPriority(Some(Arc::new(compare)))), capacity.into())
    }
}

impl<R: Runtime> Sorting<R> for ByPriority {
    const HOLDS_BACK: bool = false;
    type Key = Rank;

    fn key(&self, task: &Task<R>) -> Rank {
        Rank(task.priority(), self.clone())
    }
}

/// A queue's comparator never changes.
impl Hash for ByPriority {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

impl Ord for Rank {
    fn cmp(&self, other: &Self) -> Ordering {
        self.1.0.as_ref().map_or(self.0.cmp(&other.0), |compare| compare(&self.0, &other.0))
    }
}

impl PartialOrd for Rank {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Rank {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Rank {}
