//! The order of a delay queue.

use super::shelf::{Shelf, Slot};
use super::state::{NotReady, Store};
use crate::runtime::Runtime;
use crate::{Task, Ticket};
use std::cmp::{Ordering, Reverse};
use std::collections::{BinaryHeap, VecDeque};
use std::hash::{Hash, Hasher};
use std::time::Duration;

/// Among tasks that are due together, those with no sequence number come after those with one.
const FIRST_ARRIVAL: u64 = 1 << 63;

/// Tasks by due time, and in the order of their submission among equals.
pub struct TimerHeap<R: Runtime> {
    /// Entries that came in order, as timeouts of one length do, and so need no sifting.
    sorted: VecDeque<Entry>,
    heap: BinaryHeap<Reverse<Entry>>,
    tasks: Shelf<R>,
    arrivals: u64,
}

/// The due time is in two fields because a `Duration` has padding, which the slot can use.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Entry {
    seconds: u64,
    nanos: u32,
    sequence: u64,
    slot: Slot,
}

impl<R: Runtime> TimerHeap<R> {
    pub(super) fn new() -> Self {
        let (sorted, heap) = Default::default();
        Self { sorted, heap, tasks: Shelf::new(), arrivals: FIRST_ARRIVAL }
    }

    /// The task that is due first.
    pub(super) fn head(&mut self) -> Option<&Task<R>> {
        let least = self.least()?;
        self.tasks.get(least.slot)
    }

    pub(super) fn remove_if(&mut self, unwanted: impl Fn(&Task<R>) -> bool) -> Vec<Task<R>> {
        let tickets: Vec<_> =
            self.in_order().filter(|task| unwanted(task)).map(Task::ticket).collect();
        tickets.into_iter().filter_map(|ticket| self.remove(ticket)).collect()
    }

    fn in_order(&self) -> impl Iterator<Item = &Task<R>> {
        let mut entries: Vec<_> = self.heap.iter().map(|entry| entry.0).collect();
        entries.extend(&self.sorted);
        entries.sort_unstable();
        entries.into_iter().filter_map(|entry| self.tasks.get(entry.slot))
    }

    fn push(&mut self, task: Task<R>) {
        self.arrivals += 1;
        let order = task.order();
        let due = order.due.unwrap_or_default();
        let entry = Entry {
            seconds: due.as_secs(),
            nanos: due.subsec_nanos(),
            sequence: order.sequence.unwrap_or(self.arrivals),
            slot: self.tasks.put(task),
        };
        if self.sorted.back().is_none_or(|last| *last < entry) {
            self.sorted.push_back(entry);
        } else {
            self.heap.push(Reverse(entry));
        }
    }

    /// Stale entries are passed over only here. Many that are cancelled together are then
    /// compacted away, and never sifted.
    fn least(&mut self) -> Option<Entry> {
        loop {
            let top = self.heap.peek().map(|entry| &entry.0);
            let least = *self.sorted.front().into_iter().chain(top).min()?;
            if self.tasks.get(least.slot).is_some() {
                return Some(least);
            }
            self.release(least);
        }
    }

    fn release(&mut self, least: Entry) -> Option<Task<R>> {
        if self.sorted.pop_front_if(|first| first.slot == least.slot).is_none() {
            self.heap.pop();
        }
        self.tasks.release(least.slot)
    }

    fn compact_if_sparse(&mut self) {
        if self.tasks.is_sparse() {
            let mut rehouse = self.tasks.compact();
            let mut heap = std::mem::take(&mut self.heap).into_vec();
            heap.retain_mut(|entry| rehouse(&mut entry.0.slot));
            heap.shrink_to_fit();
            self.heap = heap.into();
            self.sorted.retain_mut(|entry| rehouse(&mut entry.slot));
            self.sorted.shrink_to_fit();
        }
    }
}

impl<R: Runtime> Store<R> for TimerHeap<R> {
    const HOLDS_BACK: bool = true;

    fn make_place_for<'a>(&'a mut self, _: &Task<R>) -> impl FnOnce(Task<R>) + use<'a, R> {
        |task| self.push(task)
    }

    fn is_news(&mut self, ticket: Ticket<R>) -> bool {
        self.head().is_some_and(|head| head.ticket() == ticket)
    }

    fn readiness(&mut self) -> Result<(), NotReady> {
        let least = self.least().ok_or(NotReady::Empty)?;
        let due = Duration::new(least.seconds, least.nanos);
        let delay = if due.is_zero() { due } else { due.saturating_sub(R::now()) };
        if delay.is_zero() { Ok(()) } else { Err(NotReady::DueIn(delay)) }
    }

    fn pop(&mut self) -> Task<R> {
        let task = self.least().and_then(|least| self.release(least));
        self.compact_if_sparse();
        task.expect("the queue is not empty")
    }

    fn remove(&mut self, ticket: Ticket<R>) -> Option<Task<R>> {
        let task = self.tasks.remove(ticket)?;
        self.compact_if_sparse();
        Some(task)
    }

    fn remove_cancelled(&mut self) -> Vec<Task<R>> {
        self.remove_if(Task::is_cancelled)
    }

    fn tickets(&self) -> Vec<Ticket<R>> {
        self.in_order().map(Task::ticket).collect()
    }

    fn len(&self) -> usize {
        self.tasks.len()
    }
}

/// All that it will ever do follows from its tasks and their order, whatever the heap's shape.
impl<R: Runtime> Hash for TimerHeap<R> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.len().hash(state);
        self.in_order().for_each(|task| task.hash(state));
    }
}

impl Ord for Entry {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        // One wide comparison has no branch to mispredict.
        let due = |entry: &Self| u128::from(entry.seconds) << 64 | u128::from(entry.nanos);
        match due(self).cmp(&due(other)) {
            Ordering::Equal => (self.sequence, self.slot).cmp(&(other.sequence, other.slot)),
            unequal => unequal,
        }
    }
}

impl PartialOrd for Entry {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
