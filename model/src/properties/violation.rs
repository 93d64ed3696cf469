use super::{BuiltIn, Instance};
use crate::scenario::{ConditionId, Scenario};
use juc::RunState;
use juc::future::State;
use juc::pool::Ctl;

/// Anything that can be violated. Where several are at once, a report leads with the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Property {
    /// Nothing in a program panics, so each of its assertions holds.
    NoPanic,
    /// One that every scenario has.
    BuiltIn(BuiltIn),
    /// An `expect` step.
    Expect(ConditionId),
    /// An entry of `always`.
    Always(ConditionId),
    /// An entry of `finally`.
    Finally(ConditionId),
    /// An entry of `sometimes`.
    Sometimes(ConditionId),
}

impl Property {
    /// Its name in reports, such as `terminates` or `always: workers <= 2`.
    pub fn name(self, scenario: &Scenario) -> String {
        let (kind, condition) = match self {
            Self::NoPanic => return "no-panic".to_owned(),
            Self::BuiltIn(built_in) => return built_in.name().to_owned(),
            Self::Expect(condition) => ("expect", condition),
            Self::Always(condition) => ("always", condition),
            Self::Finally(condition) => ("finally", condition),
            Self::Sometimes(condition) => ("sometimes", condition),
        };
        format!("{kind}: {}", scenario.conditions[condition.0].text)
    }
}

/// A property that does not hold, and how it fails.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Violation {
    /// The property.
    pub property: Property,
    /// One sentence on what went wrong.
    pub explanation: String,
}

/// One way to break a built-in property.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fault {
    /// The state moved from the first to the second.
    WrongEdge(RunState, RunState),
    /// One write changed ctl from the first to the second, which no single step may.
    CtlJumped(Ctl, Ctl),
    /// The count was raised to the first, with the second read as its bound, or none.
    PastBound(u32, Option<u32>),
    /// A thread gave back a slot that it did not hold.
    SlotNotHeld,
    /// A thread kept a slot that it should have used or given back.
    SlotLeaked,
    /// The pool went to `TIDYING` with this many workers counted.
    TidiedWithWorkers(u32),
    /// The pool went to `TIDYING` while a worker ran this.
    TidiedWhileRunning(Instance),
    /// The terminated hook did not run exactly once in `TIDYING`.
    HookOutOfTurn,
    /// This started a second time, or after it had met its fate.
    RanAgain(Instance),
    /// This started before it was due.
    StartedEarly(Instance),
    /// This ran although `execute` threw.
    RanThoughDisowned(Instance),
    /// A task was rejected with no cause seen.
    CauselessRejection,
    /// This was accepted although a shutdown call had returned before it was handed in.
    AcceptedWhenClosed(Instance),
    /// This was interrupted as if its worker were idle.
    InterruptedAsIdle(Instance),
    /// This was running, not interrupted, after `shutdown_now` had returned.
    NotInterruptedByStop(Instance),
    /// This started with its worker's flag set, before `STOP`.
    StartedInterrupted(Instance),
    /// This was hit by the interrupt with which another task was cancelled.
    HitByCancel(Instance),
    /// A future moved from the first state to the second.
    FutureChanged(State, State),
    /// No sequential queue would have given the replies so far.
    QueueNotSequential,
    /// The setters left this core size and this maximum.
    SizesCrossed(u32, u32),
}

impl Fault {
    /// The property that it breaks.
    pub fn property(self) -> BuiltIn {
        match self {
            Self::WrongEdge(..) => BuiltIn::LifecycleOrder,
            Self::CtlJumped(..) | Self::PastBound(..) | Self::SlotNotHeld | Self::SlotLeaked => {
                BuiltIn::CtlCount
            }
            Self::TidiedWithWorkers(_) | Self::TidiedWhileRunning(_) | Self::HookOutOfTurn => {
                BuiltIn::TidyingEmpty
            }
            Self::RanAgain(_) | Self::RanThoughDisowned(_) => BuiltIn::RunAtMostOnce,
            Self::StartedEarly(_) => BuiltIn::NeverEarly,
            Self::CauselessRejection => BuiltIn::RejectionHasCause,
            Self::AcceptedWhenClosed(_) => BuiltIn::ClosedAfterShutdown,
            Self::InterruptedAsIdle(_) => BuiltIn::ShutdownSparesRunning,
            Self::NotInterruptedByStop(_) => BuiltIn::StopInterruptsRunning,
            Self::StartedInterrupted(_) | Self::HitByCancel(_) => BuiltIn::NoStrayInterrupt,
            Self::FutureChanged(..) => BuiltIn::FutureSettles,
            Self::QueueNotSequential => BuiltIn::QueueLinearizable,
            Self::SizesCrossed(..) => BuiltIn::CoreWithinMax,
        }
    }

    pub(super) fn explain(self, scenario: &Scenario) -> String {
        let name = |instance: Instance| instance.name(scenario);
        match self {
            Self::WrongEdge(from, to) => format!("The state moved from {from} to {to}."),
            Self::CtlJumped(from, to) => format!("One write took ctl from {from} to {to}."),
            Self::PastBound(count, Some(bound)) => {
                format!("The count was raised to {count}, past the bound of {bound} that was read.")
            }
            Self::PastBound(count, None) => {
                format!("The count was raised to {count} with no bound read.")
            }
            Self::SlotNotHeld => "A thread gave back a slot that it did not hold.".to_owned(),
            Self::SlotLeaked => "A slot was reserved, and no worker has it.".to_owned(),
            Self::TidiedWithWorkers(count) => {
                format!("The pool went to TIDYING with a count of {count}.")
            }
            Self::TidiedWhileRunning(task) => {
                format!("The pool went to TIDYING while {} was running.", name(task))
            }
            Self::HookOutOfTurn => {
                "The terminated hook did not run exactly once in TIDYING.".to_owned()
            }
            Self::RanAgain(task) => format!("{} started, though it was not pending.", name(task)),
            Self::StartedEarly(task) => format!("{} started before it was due.", name(task)),
            Self::RanThoughDisowned(task) => {
                format!("{} ran, though execute threw: a retry would run it twice.", name(task))
            }
            Self::CauselessRejection => {
                "A task was rejected by a pool that was not seen closed or full.".to_owned()
            }
            Self::AcceptedWhenClosed(task) => {
                format!("{} was accepted after a shutdown call had returned.", name(task))
            }
            Self::InterruptedAsIdle(task) => {
                format!("{} was interrupted as if its worker were idle.", name(task))
            }
            Self::NotInterruptedByStop(task) => {
                format!("{} runs uninterrupted after shutdown-now has returned.", name(task))
            }
            Self::StartedInterrupted(task) => {
                format!("{} started with an interrupt that was not meant for it.", name(task))
            }
            Self::HitByCancel(task) => {
                format!("{} got the interrupt that was to cancel another task.", name(task))
            }
            Self::FutureChanged(from, to) => format!("A future moved from {from:?} to {to:?}."),
            Self::QueueNotSequential => {
                "No order of the calls to the queue explains the replies that they got.".to_owned()
            }
            Self::SizesCrossed(core, maximum) => {
                format!("The setters have returned, and left core {core} above max {maximum}.")
            }
        }
    }
}
