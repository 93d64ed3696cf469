//! A global state: a value for each object and thread, and the properties' history.

use crate::sim::ObjectId;

/// A place in the table of values, or, in the history's slot, in that of histories.
pub(super) type ValueId = u32;

/// The value of a slot that no object has.
pub(super) const FREE: ValueId = 0;

/// A slot and a value for it.
pub(super) type Change = (u32, ValueId);

const HISTORY_SLOT: u32 = 0;

/// It keeps a journal, so that a successor is made in place and undone.
#[derive(Clone, Default)]
pub(super) struct State {
    slots: Vec<ValueId>,
    /// The XOR of a hash for each slot and its value, so a change costs two hashes.
    fingerprint: u64,
    journal: Vec<Change>,
}

/// A point in a state's journal.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    length: usize,
    fingerprint: u64,
}

impl State {
    pub(super) fn fingerprint(&self) -> u64 {
        self.fingerprint
    }

    #[inline]
    pub(super) fn get(&self, object: ObjectId) -> ValueId {
        self.slots.get(object.index() + 1).copied().unwrap_or(FREE)
    }

    #[inline]
    pub(super) fn set(&mut self, object: ObjectId, value: ValueId) {
        self.change((object.0 + 1, value));
    }

    pub(super) fn history(&self) -> ValueId {
        self.slots[HISTORY_SLOT as usize]
    }

    pub(super) fn set_history(&mut self, history: ValueId) {
        self.change((HISTORY_SLOT, history));
    }

    #[inline]
    pub(super) fn change(&mut self, (slot, value): Change) {
        if self.slots.len() <= slot as usize {
            self.slots.resize(slot as usize + 1, FREE);
        }
        let old = std::mem::replace(&mut self.slots[slot as usize], value);
        if old != value {
            self.fingerprint ^= scramble(slot, old) ^ scramble(slot, value);
            self.journal.push((slot, old));
        }
    }

    pub(super) fn mark(&self) -> Mark {
        Mark { length: self.journal.len(), fingerprint: self.fingerprint }
    }

    /// What would take the state at `mark` to this one.
    pub(super) fn changes_since(&self, mark: Mark) -> impl Iterator<Item = Change> {
        self.journal[mark.length..].iter().map(|&(slot, _)| (slot, self.slots[slot as usize]))
    }

    pub(super) fn undo(&mut self, mark: Mark) {
        for (slot, old) in self.journal.drain(mark.length..).rev() {
            self.slots[slot as usize] = old;
        }
        self.fingerprint = mark.fingerprint;
    }

    /// A copy with `changes` made and an empty journal.
    pub(super) fn with(&self, changes: &[Change]) -> Self {
        let (slots, fingerprint) = (self.slots.clone(), self.fingerprint);
        let mut copy = Self { slots, fingerprint, journal: Vec::new() };
        changes.iter().for_each(|&change| copy.change(change));
        copy.journal = Vec::new();
        copy
    }
}

/// The output function of SplitMix64, a bijection in which each input bit moves every output bit.
#[inline]
fn scramble(slot: u32, value: ValueId) -> u64 {
    let mut bits = (u64::from(slot) << 32 | u64::from(value)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}
