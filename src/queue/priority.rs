use super::buffered::BufferedQueue;
use super::shelf::{Shelf, Slot};
use super::state::Store;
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
pub struct ByPriority<R: Runtime> {
    ranking: Ranking,
    /// No run is empty.
    runs: BTreeMap<Rank, VecDeque<Slot>>,
    tasks: Shelf<R>,
}

#[derive(Clone)]
struct Ranking(Option<Arc<Comparator>>);

/// A priority that compares as its queue says.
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
        Self { ranking: Ranking(comparator), runs: BTreeMap::new(), tasks: Shelf::new() }
    }

    fn in_order(&self) -> impl Iterator<Item = &Task<R>> {
        self.runs.values().flatten().filter_map(|&slot| self.tasks.get(slot))
    }

    fn compact_if_sparse(&mut self) {
        if self.tasks.is_sparse() {
            let mut rehouse = self.tasks.compact();
            self.runs.retain(|_, run| {
                run.retain_mut(&mut rehouse);
                run.shrink_to_fit();
                !run.is_empty()
            });
        }
    }
}

impl<R: Runtime> Store<R> for ByPriority<R> {
    fn make_place_for<'a>(&'a mut self, task: &Task<R>) -> impl FnOnce(Task<R>) + use<'a, R> {
        let run = self.runs.entry(Rank(task.priority(), self.ranking.clone()));
        |task| run.or_default().push_back(self.tasks.put(task))
    }

    fn pop(&mut self) -> Task<R> {
        self.compact_if_sparse();
        loop {
            let mut run = self.runs.first_entry().expect("the queue is not empty");
            let slot = run.get_mut().pop_front();
            if run.get().is_empty() {
                run.remove();
            }
            if let Some(task) = slot.and_then(|slot| self.tasks.release(slot)) {
                return task;
            }
        }
    }

    fn remove(&mut self, ticket: Ticket<R>) -> Option<Task<R>> {
        self.compact_if_sparse();
        self.tasks.remove(ticket)
    }

    fn remove_cancelled(&mut self) -> Vec<Task<R>> {
        let tickets: Vec<_> =
            self.in_order().filter(|task| task.is_cancelled()).map(Task::ticket).collect();
        tickets.into_iter().filter_map(|ticket| self.remove(ticket)).collect()
    }

    fn tickets(&self) -> Vec<Ticket<R>> {
        self.in_order().map(Task::ticket).collect()
    }

    fn len(&self) -> usize {
        self.tasks.len()
    }
}

/// Each task has its priority, and a queue's comparator never changes.
impl<R: Runtime> Hash for ByPriority<R> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.len().hash(state);
        self.in_order().for_each(|task| task.hash(state));
    }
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
