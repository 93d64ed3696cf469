use super::{Fault, QueueCall, QueueReply};
use crate::scenario::{ConditionId, Fate, Hook, TaskId};
use crate::sim::ObjectId;
use juc::RunState;
use juc::future::State;
use std::time::Duration;

/// One submission of a task: `A#2` has number 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Instance {
    /// The task.
    pub task: TaskId,
    /// Which of its submissions, from 0.
    pub number: usize,
}

/// Something that a property cares about.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Event {
    /// A call of `execute` begins.
    Submitting(Instance),
    /// `execute` has returned, and the pool has the task.
    Accepted(Instance),
    /// `execute` has thrown, and the pool has the task all the same.
    Disowned(Instance),
    /// A task's body begins.
    Started(Start, Runner),
    /// A task has met its fate. A body that ends off a worker is [`Fate::RanOnCaller`].
    Settled(Instance, Fate),
    /// A run of a periodic task has ended, and another is to come.
    Paused(Instance),
    /// A task that is being handed in, or has paused, is not due until this time.
    Due(Instance, Duration),
    /// This object is the state of this task's future.
    FutureMade(ObjectId, Instance),
    /// The future with this object moves to this state.
    FutureMoved(ObjectId, State),
    /// A call that hands a task in has failed, so no one has its future.
    NoHandleGiven(Instance),
    /// The failure handler is called.
    Reported,
    /// The thread with this interrupt flag calls the queue, no earlier than this time.
    QueueCalled(ObjectId, QueueCall, Duration),
    /// That thread has had its reply, no later than this time.
    QueueReplied(ObjectId, QueueReply, Duration),
    /// The state in ctl changes, from the first to the second.
    StateChanged(RunState, RunState),
    /// `shutdown` has returned.
    ShutdownReturned,
    /// `shutdown_now` has returned.
    ShutdownNowReturned,
    /// A call that sets a size begins.
    SetterCalled,
    /// Such a call has returned.
    SetterReturned,
    /// The core size is written.
    CoreSet(u32),
    /// The maximum size is written.
    MaximumSet(u32),
    /// A call was refused for its arguments.
    Refused,
    /// A hook is called.
    HookCalled(Hook),
    /// A thread's interrupt flag is set.
    Interrupted(ObjectId, InterruptCause),
    /// A thread's interrupt flag is clear.
    FlagCleared(ObjectId),
    /// An `expect` step found its condition false.
    Unexpected(ConditionId),
    /// A thread's own steps show a fault.
    Fault(Fault),
    /// The library calls a program's own code, such as a task. A search has no need of it.
    CalledOut,
    /// A program has panicked, as this says. That ends its run.
    Panicked(Box<str>),
}

impl Event {
    /// Whether it shows that a run is not going round in circles.
    pub(crate) fn is_progress(&self) -> bool {
        matches!(self, Self::Submitting(_) | Self::Settled(..) | Self::Paused(_) | Self::CalledOut)
    }
}

/// The start of a task's body. It says no more than some condition asks, as all of it is state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Start {
    /// What starts.
    pub instance: Instance,
    /// When, if a condition asks.
    pub at: Option<Duration>,
    /// Whether a condition asks about its place in the order of starts.
    pub ranked: bool,
}

/// Where a task runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Runner {
    /// On the worker that has this interrupt flag.
    Worker(ObjectId),
    /// On the thread that handed it in.
    Caller,
}

/// Why a thread is interrupted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum InterruptCause {
    /// The pool takes it for an idle worker.
    WakeIdle,
    /// The future with this object is being cancelled.
    Cancel(ObjectId),
    /// The pool is stopping, or a step says so.
    Intended,
}

/// What the monitors know an object to be, from its label.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Role {
    /// A pool's control word.
    Ctl,
    /// A pool's core size.
    CoreSize,
    /// A pool's maximum size.
    MaximumSize,
    /// A thread's interrupt flag.
    InterruptFlag,
    /// A future's state.
    FutureState,
    /// Where a thread parks.
    Parker,
    /// The time.
    Clock,
    /// Anything else.
    #[default]
    Other,
}

impl Role {
    /// The role of the objects that have `label`.
    pub fn of(label: &str) -> Self {
        match label {
            "ctl" => Self::Ctl,
            "core_pool_size" => Self::CoreSize,
            "maximum_pool_size" => Self::MaximumSize,
            "interrupted" => Self::InterruptFlag,
            "future_state" => Self::FutureState,
            "parker" => Self::Parker,
            _ => Self::Other,
        }
    }

    /// Whether a [`Watcher`](super::Watcher) needs to see accesses to it.
    pub fn is_watched(self) -> bool {
        !matches!(self, Self::Parker | Self::Clock | Self::Other)
    }
}

/// One operation on a shared word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "the fields are the word before and after")]
pub enum Access {
    /// The object is made, with this word.
    Create(u64),
    /// A read of this word.
    Read(u64),
    /// A plain write.
    Set { old: u64, new: u64 },
    /// An update that cannot fail, such as an addition.
    Update { old: u64, new: u64 },
    /// A compare-and-set that succeeds.
    Swapped { old: u64, new: u64 },
    /// A compare-and-set that fails.
    NotSwapped { expected: u64, found: u64 },
    /// A spin ends on this word.
    Spin(u64),
    /// A lock is taken.
    Lock,
    /// A lock is released.
    Unlock,
    /// A timed park begins, and leaves this word.
    Arm(u64),
    /// A park ends on this word.
    Wake(u64),
    /// A permit is given, which leaves this word.
    Unpark(u64),
}

impl Access {
    /// The word that it leaves, if it writes.
    pub fn written(self) -> Option<u64> {
        match self {
            Self::Create(new)
            | Self::Set { new, .. }
            | Self::Update { new, .. }
            | Self::Swapped { new, .. }
            | Self::Arm(new)
            | Self::Unpark(new) => Some(new),
            Self::Lock => Some(1),
            Self::Unlock | Self::Wake(_) => Some(0),
            Self::Read(_) | Self::NotSwapped { .. } | Self::Spin(_) => None,
        }
    }

    /// The word before and after, if it is a write to an atomic.
    pub fn change(self) -> Option<(u64, u64)> {
        match self {
            Self::Set { old, new } | Self::Update { old, new } | Self::Swapped { old, new } => {
                Some((old, new))
            }
            _ => None,
        }
    }
}
