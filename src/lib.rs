//! Java's executor framework in Rust.
//!
//! [`ThreadPoolExecutor`] is a step-for-step port of the JDK's class. It is generic over a
//! [`Runtime`](runtime::Runtime), so the code that runs on real threads here is the code that the
//! `juc-model` crate searches exhaustively. So is that of [`ScheduledThreadPoolExecutor`],
//! [`CompletableFuture`] and [`ForkJoinPool`].
//!
//! ```
//! use juc::ThreadPoolExecutor;
//! use std::sync::mpsc;
//!
//! let pool = ThreadPoolExecutor::builder().core_pool_size(2).build()?;
//! let (sender, squares) = mpsc::channel();
//! for n in 1..=3 {
//!     let sender = sender.clone();
//!     pool.execute(move || sender.send(n * n).unwrap())?;
//! }
//! pool.shutdown();
//! pool.await_termination()?;
//! assert_eq!(squares.try_iter().sum::<i32>(), 14);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod completable;
pub mod executor;
mod failure;
pub mod fork_join;
pub mod future;
mod limit;
pub mod pool;
pub mod queue;
pub mod runtime;
pub mod scheduled;
mod semantics;
pub mod sync;
mod task;
pub mod thread;

pub use completable::{CompletableFuture, CompletionError};
pub use executor::{Executor, ExecutorCompletionService, ExecutorService};
pub use failure::{Failure, Panic, PanicPayload};
pub use fork_join::ForkJoinPool;
pub use future::{TaskError, TaskHandle};
pub use limit::Limit;
pub use pool::{
    Admission, Builder, ConfigError, PoolHandle, Rejected, RejectionPolicy, RunState,
    ThreadPoolExecutor,
};
pub use scheduled::{ScheduledExecutorService, ScheduledHandle, ScheduledThreadPoolExecutor};
pub use semantics::{Repair, Semantics};
pub use task::{DropReason, Task, Ticket};

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct ReadmeExamples;
