//! The data of a page's timeline and stepper.

use serde::Serialize;
use std::collections::BTreeMap;

#[derive(Clone, Debug, Serialize)]
pub(super) struct Steps {
    /// The name of each thread that some step mentions, by its number.
    pub(super) threads: BTreeMap<usize, String>,
    pub(super) steps: Vec<Step>,
    /// How many moves are shown, if the run may have more.
    pub(super) only_moves: Option<usize>,
    /// The time of the first violation, in nanoseconds.
    #[serde(skip)]
    pub(super) first_violation: Option<u64>,
}

/// One line of the story, and the state after it.
#[derive(Clone, Debug, Serialize)]
pub(super) struct Step {
    pub(super) kind: Kind,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) thread: Option<usize>,
    pub(super) text: String,
    #[serde(flatten)]
    pub(super) change: Change,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Kind {
    Thread,
    Tick,
    Violation,
    /// The start or the end of the run, of its cycle, or of what was recorded.
    Note,
}

/// What differs from the step before. So a page grows with its steps, and not with its threads too.
#[derive(Clone, Debug, Default, Serialize)]
pub(super) struct Change {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) time: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) ctl: Option<Ctl>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) queue: Option<Queue>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub(super) threads: BTreeMap<usize, Activity>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub(super) struct Ctl {
    pub(super) state: &'static str,
    pub(super) state_bits: u64,
    pub(super) workers: u64,
}

#[derive(Clone, Debug, Serialize)]
pub(super) struct Queue {
    pub(super) length: u64,
    /// The names of its first few tasks.
    pub(super) head: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub(super) struct Activity {
    pub(super) status: Status,
    /// The body that the thread is in.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) task: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Status {
    Active,
    /// A worker that waits for a task.
    Idle,
    /// Any other wait that has a deadline.
    Sleeping,
    Blocked,
    Ended,
}

impl Change {
    pub(super) fn is_empty(&self) -> bool {
        self.time.is_none() && self.ctl.is_none() && self.queue.is_none() && self.threads.is_empty()
    }

    /// Adds what changed after this.
    pub(super) fn then(&mut self, later: Self) {
        self.time = later.time.or(self.time.take());
        self.ctl = later.ctl.or(self.ctl.take());
        self.queue = later.queue.or(self.queue.take());
        self.threads.extend(later.threads);
    }
}
