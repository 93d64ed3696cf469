//! Which forks a joiner may help with: those that descend from the one it waits for.
//!
//! It has to wait for these anyway. Any other task could hold up the one beneath it on the stack
//! for any time, or wait for what that one does after its join.

/// Names a shared fork within its pool. The default names none.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct ForkId(u64);

const SEAT_BITS: u32 = 15;

impl ForkId {
    /// Comes before the first fork of this seat.
    pub(super) fn origin(seat: usize) -> Self {
        Self(seat as u64)
    }

    pub(super) fn next(self) -> Self {
        Self(self.0 + (1 << SEAT_BITS))
    }
}

/// The nearest stolen forks from which a task descends. A joiner further up passes it by.
#[derive(Clone, Copy, Default, Hash)]
pub(super) struct Lineage([ForkId; 4]);

impl Lineage {
    /// That of the forks which `stolen` makes, where `self` is its own.
    pub(super) fn through(self, stolen: ForkId) -> Self {
        let [a, b, c, _] = self.0;
        Self([stolen, a, b, c])
    }

    pub(super) fn includes(self, fork: ForkId) -> bool {
        self.0.contains(&fork)
    }
}
