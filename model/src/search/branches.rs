//! Which ways the library's functions have gone, as the seam shows them.

use crate::sim::{Op, SimThread, World};
use crate::trace::Record;
use std::collections::BTreeSet;
use std::fmt;

/// Two things that a function does one after the other. Each is a shared operation or a call.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Branch {
    /// The function's name.
    pub function: String,
    /// Such as `read ctl`, `add_worker` or `start`.
    pub from: String,
    /// Likewise, or `return`, or `again` for the next round of its loop.
    pub to: String,
}

/// A task, its future, or a hook.
const GUEST: &str = "user code";

/// A thread before a step.
pub(super) struct Position {
    frames: Vec<&'static str>,
    action: String,
}

impl Position {
    pub(super) fn of(thread: &SimThread, world: &World) -> Self {
        Self { frames: thread.watcher.frames().to_vec(), action: action_of(thread.op, world) }
    }

    /// Adds the branches of the step that `thread` has taken from here, which left `records`.
    pub(super) fn follow(
        mut self,
        records: &[Record],
        thread: &SimThread,
        world: &World,
        taken: &mut BTreeSet<Branch>,
    ) {
        for record in records {
            match *record {
                Record::Enter(function) => {
                    let is_guest = matches!(function, "script" | "run" | "set");
                    taken.extend(self.go(if is_guest { GUEST } else { function }, "start"));
                    self.frames.push(function);
                }
                Record::NextRound => taken.extend(self.go("again", "start")),
                Record::Leave => {
                    let function = self.frames.last().copied().unwrap_or_default();
                    taken.extend(self.go("return", function));
                    self.frames.pop();
                }
                _ => {}
            }
        }
        taken.extend(self.go(&action_of(thread.op, world), ""));
    }

    fn go(&mut self, to: &str, then: &str) -> Option<Branch> {
        let from = std::mem::replace(&mut self.action, then.to_owned());
        Some(Branch { function: (*self.frames.last()?).to_owned(), from, to: to.to_owned() })
    }
}

impl fmt::Display for Branch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {} -> {}", self.function, self.from, self.to)
    }
}

fn action_of(op: Op, world: &World) -> String {
    let label = op.object().map_or("", |object| world.objects[object.index()].label);
    match op {
        Op::Read(_) => format!("read {label}"),
        Op::Write(_) => format!("write {label}"),
        Op::Lock(_) => format!("lock {label}"),
        Op::SpinWhile(..) | Op::Park(_) => format!("wait for {label}"),
        Op::Create(label) => format!("make {label}"),
        _ => GUEST.to_owned(),
    }
}
