//! Runs as people read them, and as files.

mod narrator;
mod record;
mod replay;
mod saved;
pub(crate) mod schedule;
mod step_text;
mod table;

pub(crate) use narrator::Narrator;
pub(crate) use record::time;
pub use record::{Record, Remark, describe_access};
pub use replay::Unfaithful;
pub use saved::{SavedTrace, TraceError};

use serde::{Deserialize, Serialize};

/// How much a [`Trace`] shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Detail {
    /// Steps, tasks, and what changes the pool.
    #[default]
    Folded,
    /// Every shared read and write as well.
    Full,
}

/// A run as a table. Its `Display` has a column for each thread, within 100 columns.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Trace {
    /// The names of the threads: the scenario's, then the workers.
    pub threads: Vec<String>,
    /// What happened, in order.
    pub rows: Vec<Row>,
    /// The row from which the run repeats for ever.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cycle_start: Option<usize>,
    /// Whether the run went on after the last row.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub truncated: bool,
    /// What each thread that will never end is waiting for. Idle workers are left out.
    pub stuck: Vec<String>,
}

/// One line of a [`Trace`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Row {
    /// A place in [`Trace::threads`]. `None` is the clock.
    pub thread: Option<usize>,
    /// What the thread did. It starts with spaces if that is part of an earlier row's step.
    pub action: String,
    /// What changed in the pool.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub pool: String,
}
