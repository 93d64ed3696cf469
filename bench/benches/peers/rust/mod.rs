//! One repetition of each workload, for `juc` and the other crates. Each makes its own pool, and
//! checks what its tasks did. `java/` has the same for the JDK.

pub mod admission;
pub mod deep;
pub mod forks;
pub mod memory;
pub mod pools;
pub mod responsiveness;
pub mod stages;
mod tally;
pub mod tasks;
pub mod timers;
