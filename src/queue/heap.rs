//! The order of a delay queue: a binary min-heap from which any task can be taken by its ticket.

use super::buffered::{NotReady, Store};
use crate::runtime::Runtime;
use crate::{Task, Ticket};
use std::hash::{BuildHasherDefault, Hash, Hasher};
use std::time::Duration;

/// Below this many tasks, giving memory back costs more than it saves.
const SMALL_HEAP: usize = 256;

/// Among tasks that are due together, those with no sequence number come after those with one.
const FIRST_ARRIVAL: u64 = 1 << 63;

#[allow(clippy::disallowed_types, reason = "it is never iterated")]
type Index<R> = std::collections::HashMap<Ticket<R>, usize, BuildHasherDefault<Spread>>;

/// Tasks by due time, and in the order of their submission among equals.
pub struct TimerHeap<R: Runtime> {
    /// Small, so that sifting moves no task and touches few cache lines.
    heap: Vec<Entry>,
    slots: Vec<Slot<R>>,
    /// The place in `slots` of each task.
    index: Index<R>,
    arrivals: u64,
}

#[derive(Clone, Copy)]
struct Entry {
    key: (Duration, u64),
    slot: usize,
}

struct Slot<R: Runtime> {
    task: Task<R>,
    /// The JDK's `heapIndex`.
    place: usize,
}

impl<R: Runtime> TimerHeap<R> {
    pub(super) fn new() -> Self {
        Self {
            heap: Vec::new(),
            slots: Vec::new(),
            index: Index::default(),
            arrivals: FIRST_ARRIVAL,
        }
    }

    /// The task that is due first.
    pub(super) fn head(&self) -> Option<&Task<R>> {
        self.heap.first().map(|entry| &self.slots[entry.slot].task)
    }

    pub(super) fn remove_if(&mut self, unwanted: impl Fn(&Task<R>) -> bool) -> Vec<Task<R>> {
        let tickets: Vec<_> =
            self.in_order().filter(|task| unwanted(task)).map(Task::ticket).collect();
        tickets.into_iter().filter_map(|ticket| self.remove(ticket)).collect()
    }

    fn in_order(&self) -> impl ExactSizeIterator<Item = &Task<R>> {
        let mut entries = self.heap.clone();
        entries.sort_unstable_by_key(|entry| entry.key);
        entries.into_iter().map(|entry| &self.slots[entry.slot].task)
    }

    fn push(&mut self, task: Task<R>) {
        self.arrivals += 1;
        let order = task.order();
        let key = (order.due.unwrap_or_default(), order.sequence.unwrap_or(self.arrivals));
        let (entry, place) = (Entry { key, slot: self.slots.len() }, self.heap.len());
        self.index.insert(task.ticket(), entry.slot);
        self.slots.push(Slot { task, place });
        self.heap.push(entry);
        self.sift_up(place, entry);
    }

    /// The caller has taken the task out of the index.
    fn take_out(&mut self, slot: usize) -> Task<R> {
        let Slot { task, place } = self.slots.swap_remove(slot);
        if let Some(moved) = self.slots.get(slot) {
            self.heap[moved.place].slot = slot;
            self.index.insert(moved.task.ticket(), slot);
        }
        self.heap.swap_remove(place);
        if let Some(&last) = self.heap.get(place) {
            let place = self.sift_down(place, last);
            self.sift_up(place, last);
        }
        self.trim();
        task
    }

    fn sift_up(&mut self, mut place: usize, entry: Entry) {
        while place > 0 && entry.key < self.heap[(place - 1) / 2].key {
            self.put(place, self.heap[(place - 1) / 2]);
            place = (place - 1) / 2;
        }
        self.put(place, entry);
    }

    /// Returns the place that it has cleared for `entry`.
    fn sift_down(&mut self, mut place: usize, entry: Entry) -> usize {
        loop {
            let children = 2 * place + 1..self.heap.len().min(2 * place + 3);
            match children.min_by_key(|&child| self.heap[child].key) {
                Some(child) if self.heap[child].key < entry.key => {
                    self.put(place, self.heap[child]);
                    place = child;
                }
                _ => return place,
            }
        }
    }

    fn put(&mut self, place: usize, entry: Entry) {
        self.heap[place] = entry;
        self.slots[entry.slot].place = place;
    }

    /// Gives back memory that a burst has left unused.
    fn trim(&mut self) {
        if self.heap.capacity() > SMALL_HEAP && self.heap.len() < self.heap.capacity() / 8 {
            let room = SMALL_HEAP.max(self.heap.len() * 2);
            self.heap.shrink_to(room);
            self.slots.shrink_to(room);
            self.index.shrink_to(room);
        }
    }
}

impl<R: Runtime> Store<R> for TimerHeap<R> {
    const HOLDS_BACK: bool = true;

    fn make_place_for<'a>(&'a mut self, _: &Task<R>) -> impl FnOnce(Task<R>) + use<'a, R> {
        |task| self.push(task)
    }

    fn is_news(&self, ticket: Ticket<R>) -> bool {
        self.head().is_some_and(|head| head.ticket() == ticket)
    }

    fn pop(&mut self) -> Result<Task<R>, NotReady> {
        let &Entry { key: (due, _), slot } = self.heap.first().ok_or(NotReady::Empty)?;
        let delay = if due.is_zero() { due } else { due.saturating_sub(R::now()) };
        if !delay.is_zero() {
            return Err(NotReady::DueIn(delay));
        }
        self.index.remove(&self.slots[slot].task.ticket());
        Ok(self.take_out(slot))
    }

    fn remove(&mut self, ticket: Ticket<R>) -> Option<Task<R>> {
        self.index.remove(&ticket).map(|slot| self.take_out(slot))
    }

    fn remove_cancelled(&mut self) -> Vec<Task<R>> {
        self.remove_if(Task::is_cancelled)
    }

    fn tickets(&self) -> Vec<Ticket<R>> {
        self.in_order().map(Task::ticket).collect()
    }

    fn len(&self) -> usize {
        self.heap.len()
    }
}

/// All that it will ever do follows from its tasks and their order, whatever the heap's shape.
impl<R: Runtime> Hash for TimerHeap<R> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.heap.len().hash(state);
        self.in_order().for_each(|task| task.hash(state));
    }
}

/// Fibonacci hashing. Tickets are made by the runtime, so no one can choose ones that collide.
#[derive(Default)]
struct Spread(u64);

impl Hasher for Spread {
    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.write_u64(byte.into()));
    }

    fn write_u64(&mut self, word: u64) {
        self.0 = (self.0 ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    }

    fn finish(&self) -> u64 {
        self.0.rotate_left(26)
    }
}
