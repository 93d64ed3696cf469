//! Runs a scenario's steps against the shipped pool, through its public interface, on any runtime
//! that can report to the properties.

mod caller;
mod futures;
mod plan;
mod queue;
mod stage;
mod steps;
mod submit;
mod timers;

pub(crate) use plan::Plan;
pub(crate) use stage::Stage;

use crate::properties::{Event, Instance, QueueCall, QueueReply, Start};
use crate::scenario::{ConditionId, StepResult};
use crate::trace::Remark;
use juc::runtime::Runtime;
use std::time::Duration;

/// No thread can be started with a stack of this many bytes.
pub(crate) const UNOBTAINABLE_STACK: usize = usize::MAX / 4;

/// The payload of a `panic` step. It bypasses the panic hook, so nothing is printed.
pub(crate) struct ScriptedPanic;

/// A runtime that a scenario can run on.
pub(crate) trait Instrumented: Runtime {
    /// Tells this thread's watcher `note`, in a step of its own unless it is immediate.
    fn note(placement: Placement, note: Note);

    /// Adds to the trace, if one is being made.
    fn remark(remark: impl FnOnce() -> Remark);

    /// Waits until no other thread can move without time passing.
    fn settle();

    /// Evaluates a condition in one instant.
    fn ask(question: Question) -> bool;

    /// A number from 0 to `most`. A search tries only those two.
    fn draw(most: u64) -> u64;

    /// Tells the properties `event`.
    fn report(placement: Placement, event: Event) {
        Self::note(placement, Note::Event(event));
    }
}

/// With which of its thread's operations a search may join an event, as long as no condition asks
/// about the order of events.
///
/// The choice is the one that is worst for the built-in properties: a task runs for as long as it
/// possibly can, and a call lasts as briefly as it can.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Placement {
    WithPrevious,
    WithNext,
    /// It concerns this thread alone, so it is no step at all.
    Immediate,
}

/// What the scenario's code tells a [`Watcher`](crate::properties::Watcher).
#[derive(Clone, Debug)]
pub enum Note {
    /// An event that needs nothing added.
    Event(Event),
    /// A task's body begins on this thread.
    Started(Start),
    /// A task is dropped without having run. Where that happens decides its fate.
    Dropped(Instance),
    /// The next future that this thread makes is this task's.
    MakingFuture(Option<Instance>),
    /// This thread calls the queue, no earlier than this time.
    QueueCalled(QueueCall, Duration),
    /// It has had its reply, no later than this time.
    QueueReplied(QueueReply, Duration),
    /// The queue has refused an offer.
    QueueRefused,
    /// The thread factory has declined.
    NoThread,
    /// The rejection handler is called.
    Rejecting,
}

/// A condition in a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Question {
    /// The condition.
    pub condition: ConditionId,
    /// What `last` stands for.
    pub last: StepResult,
}
