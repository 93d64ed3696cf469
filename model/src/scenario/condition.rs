use super::{Hook, TaskRef};
use crate::worded::worded;
use juc::RunState;
use std::time::Duration;

/// Atoms joined by `and` and `or`.
#[derive(Clone, Debug, PartialEq)]
pub struct Condition {
    /// The words as written, with single spaces.
    pub text: String,
    /// It is true if all the atoms of any one list are.
    pub any_of: Vec<Vec<Atom>>,
}

impl Condition {
    /// Every atom.
    pub fn atoms(&self) -> impl Iterator<Item = &Atom> {
        self.any_of.iter().flatten()
    }
}

/// The smallest part of a condition.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Atom {
    /// `X == Y` and the like. Both sides are numbers, or both are times.
    Compare(Quantity, Comparison, Quantity),
    /// `state is running`, or with [`Comparison::NotEqual`], `state is not running`.
    State(Comparison, RunState),
    /// `T is FATE` or `T is not FATE`, said of each instance.
    Fate(TaskRef, Comparison, Fate),
    /// `T before U`.
    Before(TaskRef, TaskRef),
    /// `last is RESULT` or `last is not RESULT`. Only in a step, never in `[check]`.
    Last(Comparison, StepResult),
}

/// `==`, `!=`, `<`, `<=`, `>` or `>=`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

impl Comparison {
    /// Whether `left` and `right` compare so.
    pub fn holds<T: Ord>(self, left: T, right: T) -> bool {
        match self {
            Self::Equal => left == right,
            Self::NotEqual => left != right,
            Self::Less => left < right,
            Self::LessOrEqual => left <= right,
            Self::Greater => left > right,
            Self::GreaterOrEqual => left >= right,
        }
    }
}

/// One side of a comparison.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Quantity {
    /// A whole number.
    Number(u64),
    /// A time, such as `10ms`.
    Time(Duration),
    /// A figure that the pool reports.
    Gauge(Gauge),
    /// `rejected` or `discarded`: how many instances of any task have this fate.
    Total(Fate),
    /// `refused`: how many calls were refused for their arguments.
    Refused,
    /// `reported`: how many failures the failure handler has had.
    Reported,
    /// `calls after`: how often a hook was called.
    Calls(Hook),
    /// `runs T`: how often the body started.
    Runs(TaskRef),
    /// `count T FATE`.
    Count(TaskRef, Fate),
    /// `timers`: how many idle workers wait with a timer.
    Timers,
    /// The time `now`.
    Now,
    /// The time `started T`.
    Started(TaskRef),
}

worded! {
    /// A figure that the pool reports.
    Gauge {
        /// The count in ctl.
        Workers = "workers",
        /// The top three bits of ctl, as a number from 0 to 7.
        StateBits = "state-bits",
        /// The size of the worker set.
        PoolSize = "pool-size",
        /// The greatest size of the worker set so far.
        Largest = "largest",
        /// The workers whose lock is held.
        Active = "active",
        /// The tasks in the queue.
        Queued = "queued",
        /// The tasks that workers have finished with.
        Completed = "completed",
        /// Completed, active and queued together.
        TaskCount = "task-count",
        /// The core size.
        Core = "core",
        /// The maximum size.
        Max = "max",
    }
}

worded! {
    /// What has become of one instance of a task.
    Fate {
        /// No step has handed it in yet.
        Unsubmitted = "unsubmitted",
        /// Handed in and not started, or periodic and between runs.
        Pending = "pending",
        /// Started, and not ended.
        Running = "running",
        /// Ran to its end on a worker.
        Ran = "ran",
        /// Ran to its end on the thread that handed it in.
        RanOnCaller = "ran-on-caller",
        /// Panicked, or was given up by a pool that could not run it.
        Failed = "failed",
        /// One of its waiting steps was cut short.
        Interrupted = "interrupted",
        /// Came back to its caller with an error.
        Rejected = "rejected",
        /// Was dropped by a rejection policy.
        Discarded = "discarded",
        /// Was in the list that `shutdown-now` returned.
        Returned = "returned",
        /// Was taken out of the queue by a step.
        Removed = "removed",
        /// Its future was cancelled before it had another fate.
        Cancelled = "cancelled",
    }
}

worded! {
    /// How a step ended.
    StepResult {
        /// It did what it says.
        Ok = "ok",
        /// The pool did not take the task.
        Rejected = "rejected",
        /// The pool did not accept the arguments.
        Refused = "refused",
        /// Its wait ran out of time.
        TimedOut = "timed-out",
        /// Its wait was cut short.
        Interrupted = "interrupted",
        /// It panicked, could not start a thread, found nothing to act on, or got no value.
        Failed = "failed",
    }
}
