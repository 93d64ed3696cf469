use crate::properties::{Access, Event, Instance};
use crate::scenario::{Hook, Step, StepResult};
use crate::sim::{ObjectId, Permit, ThreadId};
use juc::future::State;
use juc::pool::Ctl;
use juc::runtime::Word;
use juc::sync::{Timeout, WaitError};
use std::panic::Location;
use std::time::Duration;

/// One thing that a simulated thread did.
#[derive(Clone, Debug, PartialEq)]
pub enum Record {
    /// It entered the scope with this name, which for a ported method is the function's.
    Enter(&'static str),
    /// Its innermost named loop began another round.
    NextRound,
    /// It left its innermost named scope.
    Leave,
    /// It made a shared operation.
    Access {
        /// The object's label.
        label: &'static str,
        /// The object.
        object: ObjectId,
        /// The operation.
        access: Access,
    },
    /// It started this thread.
    Spawned(ThreadId),
    /// It failed to start a thread.
    SpawnFailed,
    /// It told the properties this.
    Event(Event),
    /// The scenario's code said this for the trace's sake.
    Remark(Remark),
}

/// Something that helps a reader, and that no property depends on.
#[derive(Clone, Debug, PartialEq)]
pub enum Remark {
    /// A step begins, other than `expect`, `if`, or one that hands in copies.
    Step(Step),
    /// That step ends.
    StepEnded(StepResult),
    /// A task is about to be handed in by the step with this verb.
    HandingIn(&'static str),
    /// This instance has the ticket with this hash.
    Ticket(Instance, u128),
    /// A call of `execute` is over.
    Submitted,
    /// The pool calls a hook.
    Hook(Hook),
    /// The pool asks the factory for a thread.
    NewThread {
        /// The factory makes none.
        declined: bool,
    },
    /// The queue has taken a task.
    OfferTaken,
    /// The queue has refused a task.
    OfferRefused,
    /// A worker is about to wait for a task.
    Taking(Timeout),
    /// That wait is over.
    Took(Result<(), WaitError>),
    /// The queue's answer to `is_empty`, or whether `remove` found the task.
    Answer(bool),
    /// A program's own code, from this place, has entered the scope with this name.
    Called(&'static str, &'static Location<'static>),
    /// That call returns this.
    Returned(String),
    /// A program is about to start a thread of its own, perhaps with a name.
    Starting(Option<String>),
}

/// An operation in words, such as `ctl.get: RUNNING/1`.
pub fn describe_access(label: &str, access: Access) -> String {
    let show = |word: u64| match label {
        "ctl" => Ctl::from_bits(word).to_string(),
        "interrupted"
        | "core_times_out"
        | "delayed_after_shutdown"
        | "periodic_after_shutdown"
        | "remove_on_cancel" => bool::from_bits(word).to_string(),
        "future_state" => format!("{:?}", State::from_bits(word)),
        "worker_lock" => i32::from_bits(word).to_string(),
        "keep_alive_nanos" | "clock" | "time" => time(Duration::from_nanos(word)),
        _ => word.to_string(),
    };
    match access {
        Access::Create(_) => format!("new {label}"),
        Access::Read(word) => format!("{label}.get: {}", show(word)),
        Access::Set { new, .. } => format!("{label}.set {}", show(new)),
        Access::Update { old, new } => format!("{label}.update {} -> {}", show(old), show(new)),
        Access::Swapped { old, new } => format!("{label}.cas {} -> {}", show(old), show(new)),
        Access::NotSwapped { found, .. } => format!("{label}.cas fails: {}", show(found)),
        Access::Spin(word) => format!("{label} changes to {}", show(word)),
        Access::Lock => format!("{label}.lock"),
        Access::Unlock => format!("{label}.unlock"),
        Access::Arm(word) => {
            format!("parks for {}", time(Duration::from_nanos(Permit(word).left())))
        }
        Access::Wake(word) if Permit(word).is_given() => "wakes".to_owned(),
        Access::Wake(_) => "wakes at its deadline".to_owned(),
        Access::Unpark(_) => "unparks".to_owned(),
    }
}

/// A time as a scenario would spell it.
pub(crate) fn time(duration: Duration) -> String {
    humantime::format_duration(duration).to_string().replace(' ', "")
}
