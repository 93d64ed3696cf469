use std::fmt;

/// Whether a pool keeps the JDK's defects or repairs them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Semantics {
    /// JDK 25 step for step, defects included. It can lose tasks and hang: use it to answer
    /// questions about Java, not to run work.
    Jdk,
    /// The same steps, plus every [`Repair`].
    #[default]
    Juc,
}

impl Semantics {
    /// Both semantics.
    pub const ALL: [Self; 2] = [Self::Jdk, Self::Juc];

    /// `jdk` or `juc`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Jdk => "jdk",
            Self::Juc => "juc",
        }
    }

    /// Every branch on the semantics goes through here, so each names the repair it belongs to.
    #[inline]
    pub(crate) fn repairs(self, _: Repair) -> bool {
        self == Self::Juc
    }
}

impl fmt::Display for Semantics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// A defect of the JDK that [`Semantics::Juc`] mends. `SPEC.md` describes each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Repair {
    /// A worker that backs out at shutdown leaves another submitter's task with no worker.
    BackoutStrandsTask,
    /// A task is scheduled as the pool terminates, and its future never settles.
    ScheduleRacesShutdown,
    /// A scheduled pool that stops cancels a task which has no future, and tells no one.
    StopLosesTask,
    /// A worker that no longer leads a delay queue's waiters keeps its timer.
    DeposedLeaderKeepsTimer,
    /// A worker retires as a task is queued, which then waits though the pool is below core size.
    RetireStrandsTask,
    /// The last worker polls, with no keep-alive time without pause, for a task that is not yet due.
    LastWorkerSpins,
    /// Two setters each pass their check, and together leave settings that contradict.
    SettersCross,
    /// A task that is dropped before it has run leaves its future pending for good.
    DroppedFutureHangs,
    /// Caller-runs and discard-oldest drop a task after shutdown and report success.
    SilentDropAfterShutdown,
    /// Discard-oldest retries without end on a queue that holds nothing.
    DiscardOldestRecurses,
    /// Discard-oldest empties the queue of a pool that has just shut down, and a worker waits on.
    DiscardOldestStrandsWorker,
    /// A thread that fails to start leaves tasks stuck, or fails a call whose task still runs.
    SpawnFailure,
    /// An after hook that panics is called a second time.
    AfterExecuteTwice,
    /// A size of 2^29 or more silently loses its high bits.
    SizeMasked,
    /// A cancelled task keeps its place in the queue: others are rejected, and termination waits.
    CancelledHoldsSlot,
    /// A failure in a future that no one reads is never reported.
    FailureUnseen,
    /// A terminated hook that panics takes with it the tasks that were on their way to a caller.
    TerminatedHookLosesTasks,
}

impl Repair {
    /// Every repair.
    pub const ALL: &[Self] = &[
        Self::BackoutStrandsTask,
        Self::ScheduleRacesShutdown,
        Self::StopLosesTask,
        Self::DeposedLeaderKeepsTimer,
        Self::RetireStrandsTask,
        Self::LastWorkerSpins,
        Self::SettersCross,
        Self::DroppedFutureHangs,
        Self::SilentDropAfterShutdown,
        Self::DiscardOldestRecurses,
        Self::DiscardOldestStrandsWorker,
        Self::SpawnFailure,
        Self::AfterExecuteTwice,
        Self::SizeMasked,
        Self::CancelledHoldsSlot,
        Self::FailureUnseen,
        Self::TerminatedHookLosesTasks,
    ];

    /// The repair's name in `SPEC.md`.
    pub const fn id(self) -> &'static str {
        match self {
            Self::BackoutStrandsTask => "backout-strands-task",
            Self::ScheduleRacesShutdown => "schedule-races-shutdown",
            Self::StopLosesTask => "stop-loses-task",
            Self::DeposedLeaderKeepsTimer => "deposed-leader-keeps-timer",
            Self::RetireStrandsTask => "retire-strands-task",
            Self::LastWorkerSpins => "last-worker-spins",
            Self::SettersCross => "setters-cross",
            Self::DroppedFutureHangs => "dropped-future-hangs",
            Self::SilentDropAfterShutdown => "silent-drop-after-shutdown",
            Self::DiscardOldestRecurses => "discard-oldest-recurses",
            Self::DiscardOldestStrandsWorker => "discard-oldest-strands-worker",
            Self::SpawnFailure => "spawn-failure",
            Self::AfterExecuteTwice => "after-execute-twice",
            Self::SizeMasked => "size-masked",
            Self::CancelledHoldsSlot => "cancelled-holds-slot",
            Self::FailureUnseen => "failure-unseen",
            Self::TerminatedHookLosesTasks => "terminated-hook-loses-tasks",
        }
    }
}
