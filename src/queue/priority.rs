use super::buffered::{BufferedQueue, NotReady, Store};
use super::fifo::{move_cancelled, remove_from};
use crate::runtime::{Os, Runtime};
use crate::{Limit, Task, Ticket};
use std::cmp::Ordering;
use std::collections::{BTreeMap, VecDeque};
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
pub type PriorityBlockingQueue<R = Os> = BufferedQueue<ByPriority<R>, R>;

type Comparator = dyn Fn(&i64, &i64) -> Ordering + Send + Sync;

/// The order of a [`PriorityBlockingQueue`].
// Only `make_place_for` compares ranks, and before it changes anything. So a comparison that panics
// leaves the tasks as they were.
#[derive(Hash)]
pub struct ByPriority<R: Runtime> {
    ranking: Ranking,
    /// No run is empty.
    runs: BTreeMap<Rank, VecDeque<Task<R>>>,
    len: usize,
}

#[derive(Clone)]
struct Ranking(Option<Arc<Comparator>>);

/// A priority that compares as its queue says.
#[derive(Hash)]
#[allow(clippy::derived_hash_with_manual_eq, reason = "the hash is a model's, not a map's")]
struct Rank(i64, Ranking);

impl<R: Runtime> PriorityBlockingQueue<R> {
    /// A queue for at most `capacity` tasks.
    ///
    /// # Panics
    /// If `capacity` is 0.
    pub fn new(capacity: impl Into<Limit>) -> Self {
        Self::of(ByPriority::new(None), capacity.into())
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
        Self::of(ByPriority::new(Some(Arc::new(compare))), capacity.into())
    }
}

impl<R: Runtime> ByPriority<R> {
    fn new(comparator: Option<Arc<Comparator>>) -> Self {
        Self { ranking: Ranking(comparator), runs: BTreeMap::new(), len: 0 }
    }
}

impl<R: Runtime> Store<R> for ByPriority<R> {
    fn make_place_for<'a>(&'a mut self, task: &Task<R>) -> impl FnOnce(Task<R>) + use<'a, R> {
        let run = self.runs.entry(Rank(task.priority(), self.ranking.clone()));
        self.len += 1;
        |task| run.or_insert_with(|| VecDeque::with_capacity(1)).push_back(task)
    }

    fn pop(&mut self) -> Result<Task<R>, NotReady> {
        let mut run = self.runs.first_entry().ok_or(NotReady::Empty)?;
        let task = run.get_mut().pop_front().ok_or(NotReady::Empty)?;
        if run.get().is_empty() {
            run.remove();
        }
        self.len -= 1;
        Ok(task)
    }

    fn remove(&mut self, ticket: Ticket<R>) -> Option<Task<R>> {
        let (task, emptied) = self
            .runs
            .values_mut()
            .find_map(|run| Some((remove_from(run, ticket)?, run.is_empty())))?;
        if emptied {
            self.runs.extract_if(.., |_, run| run.is_empty()).next();
        }
        self.len -= 1;
        Some(task)
    }

    fn remove_cancelled(&mut self) -> Vec<Task<R>> {
        let mut cancelled = Vec::new();
        self.runs.retain(|_, run| {
            move_cancelled(run, &mut cancelled);
            !run.is_empty()
        });
        self.len -= cancelled.len();
        cancelled
    }

    fn tickets(&self) -> Vec<Ticket<R>> {
        self.runs.values().flatten().map(Task::ticket).collect()
    }

    fn len(&self) -> usize {
        self.len
    }
}

/// A queue's comparator never changes.
impl Hash for Ranking {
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
