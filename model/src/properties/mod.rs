//! What is checked, as monitors that watch a pool from outside.
//!
//! Each thread has a [`Watcher`], which turns what that thread does into [`Event`]s. One
//! [`History`] takes all the events, and notices a wrong order as it happens. A [`Judge`] adds what
//! needs a whole state: the scenario's conditions, and whatever is left undone when nothing moves.

mod built_in;
mod conditions;
mod event;
mod history;
mod judge;
mod outcome;
mod sequential_queue;
mod violation;
mod watcher;

pub use crate::harness::{Note, Question};
pub use built_in::BuiltIn;
pub use conditions::{Figures, Probe};
pub use event::{Access, Event, Instance, InterruptCause, Role, Runner, Start};
pub use history::History;
pub use judge::{Activity, Judge, Rest, Standstill};
pub use outcome::Outcome;
pub use sequential_queue::{Item, QueueCall, QueueReply};
pub use violation::{Fault, Property, Violation};
pub use watcher::Watcher;
