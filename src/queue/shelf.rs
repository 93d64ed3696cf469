//! Where an ordered queue keeps its tasks, so that ordering them moves only small entries.

use super::index::{Index, SHORT_SCAN};
use crate::runtime::Runtime;
use crate::{Task, Ticket};

/// Below this many slots, giving memory back costs more than it saves.
const SMALL_SHELF: usize = 256;

/// The address of a task on a [`Shelf`].
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Slot(u32);

/// Tasks by slot and by ticket. The owner has one entry for each slot that it has been given.
///
/// Removing a task by its ticket leaves that entry stale. The owner passes over it when it comes
/// up, or drops it when the shelf is [compacted](Self::compact).
pub(super) struct Shelf<R: Runtime> {
    slots: Vec<Option<Task<R>>>,
    /// The empty slots for which there is no entry.
    free: Vec<Slot>,
    len: usize,
    index: Index<R>,
}

impl<R: Runtime> Shelf<R> {
    pub(super) fn new() -> Self {
        Self { slots: Vec::new(), free: Vec::new(), len: 0, index: Index::UNBUILT }
    }

    pub(super) fn len(&self) -> usize {
        self.len
    }

    pub(super) fn get(&self, slot: Slot) -> Option<&Task<R>> {
        self.slots[slot.place()].as_ref()
    }

    pub(super) fn put(&mut self, task: Task<R>) -> Slot {
        let slot = self.free.pop().unwrap_or_else(|| {
            let slot = Slot::at(self.slots.len());
            self.slots.push(None);
            slot
        });
        self.index.added(task.ticket(), slot.place());
        self.slots[slot.place()] = Some(task);
        self.len += 1;
        slot
    }

    /// The owner has dropped its entry. Returns the task, unless the entry was stale.
    pub(super) fn release(&mut self, slot: Slot) -> Option<Task<R>> {
        self.free.push(slot);
        let task = self.slots[slot.place()].take()?;
        self.index.removed(task.ticket());
        self.len -= 1;
        Some(task)
    }

    pub(super) fn remove(&mut self, ticket: Ticket<R>) -> Option<Task<R>> {
        let slots = self.slots.iter().enumerate();
        let mut all = slots.filter_map(|(place, task)| Some((task.as_ref()?.ticket(), place)));
        let place = if self.slots.len() <= SHORT_SCAN {
            all.find(|&(other, _)| other == ticket)?.1
        } else {
            self.index.take(ticket, self.len, all)?
        };
        self.len -= 1;
        self.slots[place].take()
    }

    /// Whether so few slots hold a task that it is time to compact.
    pub(super) fn is_sparse(&self) -> bool {
        self.slots.len() > SMALL_SHELF && self.len < self.slots.len() / 4
    }

    /// Returns what moves a task to a new slot, or tells that the entry is stale. The owner must
    /// pass every entry through it.
    pub(super) fn compact(&mut self) -> impl FnMut(&mut Slot) -> bool {
        let fresh = Self { slots: Vec::with_capacity(self.len), ..Self::new() };
        let mut old = std::mem::replace(self, fresh).slots;
        move |slot| old[slot.place()].take().map(|task| *slot = self.put(task)).is_some()
    }
}

impl Slot {
    fn at(place: usize) -> Self {
        Self(place.try_into().expect("an ordered queue holds fewer than 2^32 tasks"))
    }

    fn place(self) -> usize {
        self.0 as usize
    }
}
