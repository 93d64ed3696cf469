//! Scenarios: a pool, the threads that use it, and what must be true. `docs/scenarios.md` is the
//! manual for their files.

mod condition;
mod parse;
mod step;

pub use condition::{Atom, Comparison, Condition, Fate, Gauge, Quantity, StepResult};
pub use parse::ScenarioError;
pub use step::{Cadence, FutureRef, Repetition, Step, Submission, Target};

use crate::Code;
use crate::properties::BuiltIn;
use crate::worded::worded;
use juc::{Limit, Semantics};
use std::time::Duration;

/// A scenario that has been read and found sound. Make one with [`Scenario::parse`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Scenario {
    /// The name of its file, for messages.
    pub name: String,
    /// The text that it was read from, which saved traces carry.
    pub text: String,
    /// What it asks.
    pub about: String,
    /// The semantics that it is about: one, or both with `jdk` first.
    pub semantics: Vec<Semantics>,
    /// When time passes. Left out, each command has its own default.
    pub clock: Option<Clock>,
    /// Where the clock stops.
    pub until: Option<Duration>,
    /// The pool.
    pub pool: PoolSettings,
    /// The threads, in the order of the file.
    pub threads: Vec<Script>,
    /// Every task that some step submits. [`TaskId`] indexes it.
    pub tasks: Vec<TaskScript>,
    /// The names of the gates. [`GateId`] indexes it.
    pub gates: Vec<String>,
    /// The steps of each hook, in the order of [`Hook::ALL`].
    pub hooks: [Vec<Step>; 4],
    /// Every condition in the steps and checks. [`ConditionId`] indexes it.
    pub conditions: Vec<Condition>,
    /// What to check besides the built-in properties, and which of those to leave out.
    pub checks: Checks,
    /// The closure of a [`Program`](crate::Program), which takes the place of the pool and the steps.
    pub code: Option<Code>,
}

impl Scenario {
    /// The steps of every thread, task and hook, with that of an `if` in its place.
    pub fn actions(&self) -> impl Iterator<Item = &Step> {
        let threads = self.threads.iter().map(|thread| &thread.steps);
        let lists = threads.chain(self.tasks.iter().map(|task| &task.steps)).chain(&self.hooks);
        lists.flatten().map(|step| if let Step::If(_, action) = step { action } else { step })
    }

    /// Whether some step schedules a periodic task.
    pub fn has_periodic_task(&self) -> bool {
        self.actions().any(|step| matches!(step, Step::Schedule(_, Some(_))))
    }

    pub(crate) fn of_code(name: &str, code: Code) -> Self {
        let text = "pool = { core = 1, capacity = 1 }\nthreads.main = []";
        let empty = Self::parse(name, text).expect("an empty scenario is sound");
        Self { text: String::new(), semantics: vec![Semantics::Juc], code: Some(code), ..empty }
    }
}

/// A place in [`Scenario::tasks`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TaskId(pub usize);

/// A place in [`Scenario::gates`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct GateId(pub usize);

/// A place in [`Scenario::conditions`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ConditionId(pub usize);

/// One task's instances, or one of them: `A` or `A#2`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TaskRef {
    /// The task.
    pub task: TaskId,
    /// The instance, from 0 (`A#1`). `None` means all of them.
    pub instance: Option<usize>,
}

worded! {
    /// When virtual time passes.
    Clock {
        /// The next deadline may arrive between any two steps.
        Racing = "racing",
        /// Time passes only when no thread can move.
        Patient = "patient",
    }
}

/// The `[pool]` table.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PoolSettings {
    /// Which executor it is.
    pub kind: PoolKind,
    /// The core size.
    pub core: usize,
    /// The maximum size.
    pub max: Limit,
    /// The queue.
    pub queue: QueueKind,
    /// Whether that has its [inbox](juc::queue::BufferedQueue::with_inbox), as on real threads.
    pub inbox: bool,
    /// How long a worker above core size stays idle.
    pub keep_alive: Duration,
    /// Whether workers within core size time out too.
    pub core_timeout: bool,
    /// What becomes of a task that the pool cannot take.
    pub reject: Policy,
}

/// Which executor a scenario is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PoolKind {
    /// `ThreadPoolExecutor`.
    Plain,
    /// `ScheduledThreadPoolExecutor`, with what the file says of each of [`TimerPolicy::ALL`]. Its
    /// queue is a delay queue, and neither that nor its size has a bound.
    Scheduled([Option<bool>; 3]),
}

worded! {
    /// A switch of a scheduled pool.
    TimerPolicy {
        /// A task that is not yet due at `shutdown` still runs.
        DelayedAfterShutdown = "delayed-after-shutdown",
        /// Periodic tasks go on after `shutdown`.
        PeriodicAfterShutdown = "periodic-after-shutdown",
        /// A cancelled task leaves the queue at once.
        RemoveOnCancel = "remove-on-cancel",
    }
}

/// A queue and its capacity, which is at least 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum QueueKind {
    /// `LinkedBlockingQueue`.
    Linked(Limit),
    /// `ArrayBlockingQueue`.
    Array(usize),
    /// `SynchronousQueue`.
    Handoff,
    /// `SynchronousQueue`, serving the thread that has waited longest.
    FairHandoff,
    /// `PriorityBlockingQueue`.
    Priority(Limit),
    /// `DelayQueue`.
    Delay(Limit),
}

impl QueueKind {
    /// How many tasks it can hold at first.
    pub fn capacity(self) -> Limit {
        match self {
            Self::Linked(limit) | Self::Priority(limit) | Self::Delay(limit) => limit,
            Self::Array(slots) => slots.into(),
            Self::Handoff | Self::FairHandoff => 0.into(),
        }
    }

    /// Whether it holds no tasks.
    pub fn is_handoff(self) -> bool {
        self.capacity() == 0.into()
    }
}

/// A built-in rejection policy.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Policy {
    /// The caller gets an error.
    Abort,
    /// The caller runs the task.
    CallerRuns,
    /// The task is dropped.
    Discard,
    /// The head of the queue is dropped and the task is tried again.
    DiscardOldest,
}

/// A thread's name and steps.
#[derive(Clone, Debug, PartialEq)]
pub struct Script {
    /// The name.
    pub name: String,
    /// The steps.
    pub steps: Vec<Step>,
}

/// A task's name and body.
#[derive(Clone, Debug, PartialEq)]
pub struct TaskScript {
    /// The name.
    pub name: String,
    /// The body. A task that `[tasks]` does not list has none.
    pub steps: Vec<Step>,
    /// How many instances the steps of `[threads]` submit. Those from tasks and hooks come after.
    pub planned: usize,
}

/// A point at which the pool calls out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Hook {
    /// On a worker, before each task.
    Before,
    /// On a worker, after each task.
    After,
    /// In `TIDYING`.
    Terminated,
    /// On the submitter, before the rejection policy acts.
    Rejected,
}

impl Hook {
    /// Every hook, each at the place of its discriminant.
    pub const ALL: [Self; 4] = [Self::Before, Self::After, Self::Terminated, Self::Rejected];

    /// Its key in `[hooks]`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Before => "before",
            Self::After => "after",
            Self::Terminated => "terminated",
            Self::Rejected => "rejected",
        }
    }
}

/// The `[check]` table.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Checks {
    /// True in every state.
    pub always: Vec<ConditionId>,
    /// True when nothing can move any more.
    pub finally: Vec<ConditionId>,
    /// True in some state of some schedule.
    pub sometimes: Vec<ConditionId>,
    /// The built-in properties to leave out.
    pub skip: Vec<BuiltIn>,
}
