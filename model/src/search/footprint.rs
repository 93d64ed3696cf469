//! What a stride reads and changes. Two strides commute unless one changes what the other uses.

use super::state::slot_of;
use crate::sim::ObjectId;

/// A set of a state's slots. Two slots may share a bit, which only makes more strides conflict.
pub(super) type Places = u64;

/// Every parker and the clock at once, as a tick uses those that are yet to be made too.
pub(super) const TIME: Places = 1 << 63;

/// Which ids are free. Letting go of an object may free one, and making one takes one.
pub(super) const IDS: Places = 1 << 62;

#[derive(Clone, Copy, Default)]
pub(super) struct Footprint {
    pub(super) reads: Places,
    pub(super) writes: Places,
}

impl Footprint {
    /// That of a step which looks at the whole state.
    pub(super) const EVERYTHING: Self = Self { reads: Places::MAX, writes: Places::MAX };

    #[inline]
    pub(super) fn commutes_with(self, other: Self) -> bool {
        self.writes & (other.reads | other.writes) | other.writes & self.reads == 0
    }

    #[inline]
    pub(super) fn add(&mut self, other: Self) {
        self.reads |= other.reads;
        self.writes |= other.writes;
    }
}

#[inline]
pub(super) fn place_of_slot(slot: u32) -> Places {
    1 << (slot % IDS.trailing_zeros())
}

#[inline]
pub(super) fn place_of(object: ObjectId) -> Places {
    place_of_slot(slot_of(object))
}
