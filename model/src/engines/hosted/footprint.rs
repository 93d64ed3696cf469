//! What a step reads and writes. Two steps commute unless one writes what the other uses.
//!
//! The properties' [`History`](crate::properties::History) is shared state like any other. Were it
//! left out, an engine would skip an order of events that only the properties can tell apart.

use crate::properties::{Event, Runner};
use crate::scenario::{Fate, Hook, TaskId};
use crate::sim::ObjectId;
use juc::RunState;
use juc::future::State;

/// Something that steps can conflict on.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::engines) enum Place {
    Object(ObjectId),
    Ledger(Ledger),
    /// The fates of a task's instances.
    Task(TaskId),
}

/// Shared state that is no object of the pool's.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::engines) enum Ledger {
    /// Every step reads it. One that looks at the whole state writes it.
    Everything,
    /// Whether a shutdown call has returned.
    Closure,
    /// How far the pool has stopped, which decides whether a task may run.
    Stopping,
    /// The setters in flight, and the sizes.
    Sizes,
    /// The order in which ranked tasks start.
    Starts,
    /// Which calls to the queue overlap.
    QueueCalls,
    /// The order in which threads make choices.
    Choices,
}

impl Ledger {
    pub(in crate::engines) const COUNT: usize = Self::Choices as usize + 1;
}

#[derive(Clone, Copy, PartialEq)]
pub(in crate::engines) enum Touch {
    Read(Place),
    Write(Place),
}

/// Adds what the history does with `event`, from the thread whose interrupt flag is `flag`, in a
/// scenario with this many `tasks`. Changes that commute with one another count as reads.
pub(super) fn of_event(event: &Event, flag: ObjectId, tasks: usize, touches: &mut Vec<Touch>) {
    use Ledger::{Closure, QueueCalls, Sizes, Starts, Stopping};
    use Place::{Object, Task};
    use Touch::{Read, Write};
    let (read, write) = (|of| Read(Place::Ledger(of)), |of| Write(Place::Ledger(of)));
    match *event {
        Event::Submitting(instance) => touches.extend([read(Closure), Read(Task(instance.task))]),
        Event::Accepted(instance) => touches.push(Read(Task(instance.task))),
        Event::Disowned(instance) => touches.push(Write(Task(instance.task))),
        Event::Started(start, runner) => {
            touches.push(Read(Task(start.instance.task)));
            touches.extend(start.ranked.then(|| write(Starts)));
            if let Runner::Worker(flag) = runner {
                touches.extend([read(Stopping), Read(Object(flag))]);
            }
        }
        Event::Settled(instance, fate) => {
            let fates = Task(instance.task);
            // Only the thread that runs a task can say that it ran, and only once it has started.
            let has_run = matches!(fate, Fate::Ran | Fate::Interrupted);
            touches.push(if has_run { Read(fates) } else { Write(fates) });
            if has_run || fate == Fate::Failed {
                touches.extend([read(Stopping), Read(Object(flag))]);
            }
        }
        Event::Paused(instance) => {
            touches.extend([Write(Task(instance.task)), read(Stopping), Read(Object(flag))]);
        }
        Event::StateChanged(_, RunState::Shutdown) => {}
        Event::StateChanged(..) | Event::HookCalled(Hook::Terminated) => {
            touches.push(write(Stopping));
        }
        Event::ShutdownReturned => touches.push(write(Closure)),
        Event::ShutdownNowReturned => touches.extend([write(Closure), write(Stopping)]),
        Event::SetterCalled | Event::SetterReturned | Event::CoreSet(_) | Event::MaximumSet(_) => {
            touches.push(write(Sizes));
        }
        Event::Interrupted(flag, _) => touches.extend([read(Stopping), Write(Object(flag))]),
        Event::FlagCleared(flag) => touches.push(Read(Object(flag))),
        // The event does not say whose future it is.
        Event::FutureMoved(_, State::Cancelled | State::Interrupting) => {
            touches.extend((0..tasks).map(|task| Write(Task(TaskId(task)))));
        }
        Event::Panicked(_) => touches.push(write(Ledger::Everything)),
        Event::QueueCalled(..) => touches.push(read(QueueCalls)),
        Event::QueueReplied(..) => touches.push(write(QueueCalls)),
        Event::Due(..)
        | Event::FutureMade(..)
        | Event::FutureMoved(..)
        | Event::NoHandleGiven(_) => {}
        Event::Reported
        | Event::Refused
        | Event::CalledOut
        | Event::HookCalled(_)
        | Event::Unexpected(_)
        | Event::Fault(_) => {}
    }
}
