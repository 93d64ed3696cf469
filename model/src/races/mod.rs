//! Races that a scenario cannot spell, as [`Program`]s. The tests and the fuzzer run them all.

mod completable;
mod fork_join;

use crate::Program;

pub use completable::all as completable;
pub use fork_join::all as fork_join;

/// Every one. None may violate anything.
pub fn all() -> Vec<Program> {
    [completable(), fork_join()].concat()
}
