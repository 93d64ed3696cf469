//! A global state: a value for each object and thread, and the properties' history.

use crate::sim::ObjectId;

/// A place in the table of values, or, in the history's slot, in that of histories.
pub(super) type ValueId = u32;

/// The value of a slot that no object has.
pub(super) const FREE: ValueId = 0;

/// A slot and a value for it.
pub(super) type Change = (u32, ValueId);

pub(super) const HISTORY_SLOT: u32 = 0;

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
        self.at(slot_of(object))
    }

    #[inline]
    pub(super) fn at(&self, slot: u32) -> ValueId {
        self.slots.get(slot as usize).copied().unwrap_or(FREE)
    }

    #[inline]
    pub(super) fn set(&mut self, object: ObjectId, value: ValueId) {
        self.change((slot_of(object), value));
    }

    pub(super) fn slots(&self) -> impl Iterator<Item = Change> {
        (0..).zip(self.slots.iter().copied())
    }

    pub(super) fn history(&self) -> ValueId {
        self.slots[HISTORY_SLOT as usize]
    }

    pub(super) fn set_history(&mut self, history: ValueId) {
        self.change((HISTORY_SLOT, history));
    }

    #[inline]
    pub(super) fn change(&mut self, (slot, value): Change) {
        let old = std::mem::replace(self.slot(slot), value);
        if old != value {
            self.fingerprint ^= difference(slot, old, value);
            self.journal.push((slot, old));
        }
    }

    #[inline]
    fn slot(&mut self, slot: u32) -> &mut ValueId {
        if self.slots.len() <= slot as usize {
            self.slots.resize(slot as usize + 1, FREE);
        }
        &mut self.slots[slot as usize]
    }

    pub(super) fn mark(&self) -> Mark {
        Mark { length: self.journal.len(), fingerprint: self.fingerprint }
    }

    /// Makes changes that [`take_back`](Self::take_back) has listed, which lead to `fingerprint`.
    #[inline]
    pub(super) fn apply(&mut self, changes: &[Change], fingerprint: u64) {
        for &(slot, value) in changes {
            let old = std::mem::replace(self.slot(slot), value);
            self.journal.push((slot, old));
        }
        self.fingerprint = fingerprint;
    }

    /// [`undo`](Self::undo), which adds to `changes` what would make the same difference again, with
    /// no slot twice.
    #[inline]
    pub(super) fn take_back(&mut self, mark: Mark, changes: &mut Vec<Change>) {
        let (first, journal) = (changes.len(), &self.journal[mark.length..]);
        changes.extend(journal.iter().map(|&(slot, _)| (slot, self.slots[slot as usize])));
        self.undo(mark);
        let mut kept = first;
        for place in first..changes.len() {
            let (slot, value) = changes[place];
            changes[kept] = (slot, value);
            kept += usize::from(
                self.slots[slot as usize] != value
                    && !changes[first..kept].contains(&(slot, value)),
            );
        }
        changes.truncate(kept);
    }

    #[inline]
    pub(super) fn undo(&mut self, mark: Mark) {
        for &(slot, old) in self.journal[mark.length..].iter().rev() {
            self.slots[slot as usize] = old;
        }
        self.journal.truncate(mark.length);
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

#[inline]
pub(super) fn slot_of(object: ObjectId) -> u32 {
    object.0 + 1
}

/// `None` for the history's slot.
#[inline]
pub(super) fn object_of(slot: u32) -> Option<ObjectId> {
    slot.checked_sub(1).map(ObjectId)
}

/// What a change of `slot` from `old` to `new` does to a fingerprint.
#[inline]
pub(super) fn difference(slot: u32, old: ValueId, new: ValueId) -> u64 {
    let of = |value| scramble(u64::from(slot) << 32 | u64::from(value));
    of(old) ^ of(new)
}

/// The output function of SplitMix64, a bijection in which each input bit moves every output bit.
#[inline]
pub(super) fn scramble(bits: u64) -> u64 {
    let mut bits = bits.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}
