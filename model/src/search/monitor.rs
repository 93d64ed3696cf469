//! The properties' [`History`] as one more component of the state, with its transitions memoised.

use super::registry::Registry;
use super::state::ValueId;
use super::symmetry::Images;
use crate::properties::{Event, History, Judge, Violation};
use crate::sim::Seats;
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

/// The events of one transition.
pub(super) type BatchId = u32;

/// The history after a batch, and what the batch violates, boxed to keep the table small.
type Effect = (ValueId, Option<Box<Vec<Violation>>>);

pub(super) struct Monitor {
    registry: Registry,
    seats: Seats,
    seatings: usize,
    histories: FxHashMap<ValueId, History>,
    /// Of each history, with gaps for those that only other threads have come upon.
    images: Vec<Images>,
    batches: IndexSet<Vec<Event>, FxBuildHasher>,
    known: FxHashMap<(ValueId, BatchId), Effect>,
}

impl Monitor {
    /// `initial` gets the id 0.
    pub(super) fn new(initial: History, registry: Registry, seats: Seats, seatings: usize) -> Self {
        let (histories, images, batches, known) = Default::default();
        let mut monitor = Self { registry, seats, seatings, histories, images, batches, known };
        monitor.id_of(initial);
        monitor
    }

    #[inline]
    pub(super) fn images(&self, id: ValueId) -> Images {
        self.images[id as usize]
    }

    pub(super) fn history(&self, id: ValueId) -> &History {
        &self.histories[&id]
    }

    pub(super) fn batch(&mut self, events: &[Event]) -> Option<BatchId> {
        (!events.is_empty()).then(|| self.batches.insert_full(events.to_vec()).0 as BatchId)
    }

    pub(super) fn events_of(&self, batches: &[BatchId]) -> Vec<Event> {
        batches.iter().flat_map(|&batch| self.batches[batch as usize].clone()).collect()
    }

    /// The events of `batches`, as one.
    pub(super) fn joined(&mut self, batches: &[BatchId]) -> Option<BatchId> {
        self.batch(&self.events_of(batches))
    }

    /// The history after `batch`, if that has been seen and violates nothing.
    #[inline]
    pub(super) fn quietly_after(&self, history: ValueId, batch: BatchId) -> Option<ValueId> {
        self.known.get(&(history, batch)).filter(|effect| effect.1.is_none()).map(|effect| effect.0)
    }

    pub(super) fn after(
        &mut self,
        history: ValueId,
        batch: BatchId,
        judge: &Judge<'_>,
    ) -> (ValueId, &[Violation]) {
        if !self.known.contains_key(&(history, batch)) {
            let mut next = self.histories[&history].clone();
            let events = self.batches[batch as usize].iter();
            let violations: Vec<_> =
                events.filter_map(|event| judge.on_event(&mut next, event)).collect();
            let effect = (self.id_of(next), (!violations.is_empty()).then(|| Box::new(violations)));
            self.known.insert((history, batch), effect);
        }
        let (next, violations) = &self.known[&(history, batch)];
        (*next, violations.as_deref().map_or(&[], Vec::as_slice))
    }

    fn id_of(&mut self, history: History) -> ValueId {
        let id = self.registry.history_id(&history);
        self.histories.entry(id).or_insert_with(|| {
            self.images.resize(self.images.len().max(id as usize + 1), Images::default());
            let seatings = if history.names_a_flag() { self.seatings } else { 1 };
            self.images[id as usize] = Images::of(seatings, |seating| {
                history.renamed(|flag| self.seats.moved(flag, seating))
            });
            history
        });
        id
    }
}
