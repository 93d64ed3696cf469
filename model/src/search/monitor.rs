//! The properties' [`History`] as one more component of the state, with its transitions memoised.

use super::state::ValueId;
use crate::properties::{Event, History, Judge, Violation};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

/// The events of one transition.
pub(super) type BatchId = u32;

/// The history after a batch, and what the batch violates.
type Effect = (ValueId, Box<[Violation]>);

pub(super) struct Monitor {
    histories: IndexSet<History, FxBuildHasher>,
    batches: IndexSet<Vec<Event>, FxBuildHasher>,
    known: FxHashMap<(ValueId, BatchId), Effect>,
}

impl Monitor {
    /// `initial` gets the id 0.
    pub(super) fn new(initial: History) -> Self {
        let histories = std::iter::once(initial).collect();
        Self { histories, batches: IndexSet::default(), known: FxHashMap::default() }
    }

    pub(super) fn history(&self, id: ValueId) -> &History {
        &self.histories[id as usize]
    }

    pub(super) fn batch(&mut self, events: &[Event]) -> Option<BatchId> {
        (!events.is_empty()).then(|| self.batches.insert_full(events.to_vec()).0 as BatchId)
    }

    #[inline]
    pub(super) fn after(
        &mut self,
        history: ValueId,
        batch: BatchId,
        judge: &Judge<'_>,
    ) -> (ValueId, &[Violation]) {
        let (next, violations) = self.known.entry((history, batch)).or_insert_with(|| {
            let mut next = self.histories[history as usize].clone();
            let events = self.batches[batch as usize].iter();
            let violations = events.filter_map(|event| judge.on_event(&mut next, event)).collect();
            (self.histories.insert_full(next).0 as ValueId, violations)
        });
        (*next, violations)
    }
}
