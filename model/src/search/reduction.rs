use crate::worded::worded;

worded! {
    /// A way in which the search saves work.
    Reduction {
        /// A state that was seen before is not explored again.
        StateCaching = "state-caching",
        /// `scope` and `repeat` drop from a thread's state what it can no longer use.
        Forgetting = "forgetting",
        /// A transition that was seen before is looked up, not run.
        Memoisation = "memoisation",
        /// Steps of one thread that no other can come between to any effect are taken as one.
        Fusion = "fusion",
        /// Of two orders of strides that commute, only one is taken. Every state is still seen.
        SleepSets = "sleep-sets",
        /// States that differ only in which worker is which are one.
        Symmetry = "symmetry",
        /// Objects that nothing can reach leave the state, and their ids are used again.
        Collection = "collection",
        /// Counters and the absolute time stay out of the state until something reads them.
        Omission = "omission",
        /// A large search moves whole sets of states at a time, as decision diagrams.
        Diagrams = "diagrams",
    }
}

/// The reductions that are on, a bit each.
#[derive(Clone, Copy)]
pub(super) struct Reductions(u16);

impl Reductions {
    pub(super) const ALL: Self = Self(u16::MAX);

    pub(super) fn without(self, reduction: Reduction) -> Self {
        Self(self.0 & !(1 << reduction as u8))
    }

    #[inline]
    pub(super) fn has(self, reduction: Reduction) -> bool {
        self.0 & (1 << reduction as u8) != 0
    }
}
