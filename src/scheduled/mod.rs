//! `ScheduledThreadPoolExecutor`: tasks that run after a delay, or again and again.
//!
//! ```
//! use juc::{ScheduledExecutorService, ScheduledThreadPoolExecutor};
//! use std::time::Duration;
//!
//! let pool = ScheduledThreadPoolExecutor::builder().core_pool_size(1).build()?;
//! let reminder = pool.schedule(Duration::from_millis(1), || "time is up")?;
//! assert_eq!(reminder.get()?, "time is up");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod builder;
mod handle;
mod periodic;
mod pool;
mod service;

pub use builder::Scheduled;
pub use handle::ScheduledHandle;
pub use periodic::{AfterFailure, Periodic};
pub use pool::{ScheduledPoolHandle, ScheduledThreadPoolExecutor};
pub use service::ScheduledExecutorService;
