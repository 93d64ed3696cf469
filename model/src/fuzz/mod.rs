//! What the fuzzers in `fuzz/` do with an input. `docs/fuzzing.md` is their manual.
//!
//! It is here, and not beside them, so that `cargo test` runs the same code on their corpus.

mod dice;
mod mutation;
mod pool;
mod program;
mod readers;
mod turns;

pub use dice::ByteDice;
pub use mutation::mutate_pool_case;
pub use pool::PoolCase;
pub use program::program_failure;
pub use readers::{Reading, read_scenario, read_trace};
pub use turns::Turns;
