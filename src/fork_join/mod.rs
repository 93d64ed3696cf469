//! Work stealing: the JDK's `ForkJoinPool`. `docs/fork-join.md` is its manual.
//!
//! | to | call |
//! | --- | --- |
//! | split work that borrows | [`join`], [`invoke_all`] |
//! | start a task, and join or cancel it later | [`fork`], [`RecursiveTask`] |
//! | do either in a pool of your own | [`ForkJoinHandle::invoke`] |
//! | wait for anything else on a worker | [`blocking`] |
//!
//! ```
//! use juc::fork_join::{ForkJoinPool, join};
//!
//! fn fibonacci(n: u32) -> u64 {
//!     if n < 2 {
//!         return n.into();
//!     }
//!     let (first, second) = join(|| fibonacci(n - 1), || fibonacci(n - 2));
//!     first + second
//! }
//!
//! let pool = ForkJoinPool::builder().parallelism(4).build()?;
//! assert_eq!(pool.invoke(|| fibonacci(20))?, 6765);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod ambient;
mod borrowing;
mod builder;
mod crew;
mod deque;
mod frame;
mod help;
mod invoke;
mod lifecycle;
mod lineage;
mod managed;
mod pool;
mod signal;
mod slot;
mod stats;
mod submissions;
mod task;
mod worker;

pub(crate) use ambient::{Common, Local};
pub use borrowing::{Forks, invoke_all, join};
pub use builder::{Builder, LocalOrder, SizeError};
pub use invoke::NotRun;
pub(crate) use managed::with_stand_in;
pub use managed::{blocking, managed_block};
pub use pool::{ForkJoinHandle, ForkJoinPool, common_pool};
pub use task::{ForkJoinTask, RecursiveTask, fork};
