//! The checker for the `juc` executors: it runs their shipped code on a simulator.
//!
//! A [`Scenario`] describes a pool, the threads that use it and what must be true. A [`Search`]
//! covers every interleaving of it; a [`Simulation`] runs one. The `juc` command is a thin layer
//! over these two. A [`Program`] is a Rust closure for the same two.
//! The [`engines`] give a second opinion: loom, shuttle and random schedules.

mod budget;
pub mod claims;
pub mod conform;
pub mod engines;
pub mod fuzz;
pub mod generate;
mod harness;
pub mod load;
pub mod page;
mod program;
pub mod properties;
pub mod races;
pub mod scenario;
pub mod search;
pub mod sim;
pub mod simulation;
pub mod sweep;
pub mod trace;
mod verdict;
mod worded;

pub use budget::{Cutoff, Limits};
pub use program::{Code, Program, Sharing, sync, thread, time};
pub use scenario::{Clock, Scenario};
pub use search::Search;
pub use sim::Sim;
pub use simulation::Simulation;
pub use verdict::Verdict;
