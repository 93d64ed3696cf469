//! `ThreadPoolExecutor`, ported step for step from JDK 25.
//!
//! Each ported method is one function with the JDK's name, and makes the same shared reads and
//! writes in the same order. `SPEC.md` has the table. A branch that the JDK lacks names its
//! [`Repair`](crate::Repair).

mod add_worker;
mod builder;
mod ctl;
mod error;
mod execute;
mod factory;
mod hooks;
mod lifecycle;
mod queue_view;
mod rejection;
mod rescue;
mod run_worker;
mod service;
mod settings;
mod stats;
mod telemetry;
mod timers;
mod worker;

pub use builder::{Builder, Plain};
pub use ctl::{Ctl, RunState};
pub use error::{ConfigError, Reason, Rejected, SpawnError};
pub use execute::Admission;
pub use factory::{NamedThreads, ThreadFactory};
pub use queue_view::QueueView;
pub use rejection::{Decision, RejectionHandler, RejectionPolicy};
pub(crate) use settings::stored_time;
pub use stats::Stats;
pub(crate) use timers::Timers;

use crate::Semantics;
use crate::queue::BlockingQueue;
use crate::runtime::{Container, Os, Padded, Runtime};
use crate::sync::Condition;
use hooks::Hooks;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::sync::Arc;
use telemetry::Telemetry;
use worker::Worker;

/// A pool of threads that run tasks. Its methods are those of [`PoolHandle`].
///
/// A task gets a new worker while there are fewer than the core size; else a place in the queue;
/// else a new worker, up to the maximum size; else it is rejected.
///
/// Dropping the pool shuts it down, waits for the work that it has accepted, and joins its
/// threads. On one of those threads it only shuts down.
///
/// ```
/// use juc::{RejectionPolicy, ThreadPoolExecutor, queue::LinkedBlockingQueue};
/// use std::time::Duration;
///
/// let pool = ThreadPoolExecutor::builder()
///     .core_pool_size(2)
///     .maximum_pool_size(8)
///     .keep_alive_time(Duration::from_secs(30))
///     .queue(LinkedBlockingQueue::new(100))
///     .rejection_handler(RejectionPolicy::CallerRuns)
///     .build()?;
/// pool.execute(|| println!("on a worker"))?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct ThreadPoolExecutor<R: Runtime = Os> {
    handle: PoolHandle<R>,
    on_drop: OnDrop,
}

#[derive(Debug, PartialEq)]
enum OnDrop {
    Close,
    LeaveRunning,
}

/// A reference to a pool that can be cloned, sent to other threads and captured by tasks.
///
/// It does not keep the pool open: once the [`ThreadPoolExecutor`] is dropped, tasks are rejected.
#[derive(Clone)]
pub struct PoolHandle<R: Runtime = Os> {
    shared: Arc<Shared<R>>,
}

/// The fields of the JDK's class. Every task reads some, so they share no cache line with what is
/// often written: the count of rejections, and that of the `Arc` around them.
struct Shared<R: Runtime> {
    ctl: R::Atomic<Ctl>,
    queue: Arc<dyn BlockingQueue<R>>,
    /// Only a scheduled pool has them.
    timers: Option<Timers<R>>,
    main_lock: R::Lock,
    /// Locked only under `main_lock` and never around a call-out, so that hooks can re-enter.
    workers: R::Mutex<Vec<Worker<R>>>,
    /// Locked only under `main_lock`.
    termination: R::Mutex<Condition<R>>,
    largest_pool_size: R::Counter,
    completed_task_count: R::Counter,
    rejected_count: Padded<R::Counter>,
    core_pool_size: R::Atomic<u32>,
    maximum_pool_size: R::Atomic<u32>,
    keep_alive_nanos: R::Atomic<u64>,
    allow_core_thread_time_out: R::Atomic<bool>,
    container: Container,
    factory: Box<dyn ThreadFactory>,
    handler: Box<dyn RejectionHandler<R>>,
    hooks: Hooks<R>,
    semantics: Semantics,
    telemetry: Telemetry,
    /// Stands for all of the above in a model, so it is made last.
    identity: R::Identity,
}

impl ThreadPoolExecutor {
    /// Starts to describe a pool on real threads. [`Builder`] lists the defaults.
    pub fn builder() -> Builder {
        Builder::new()
    }
}

impl<R: Runtime> ThreadPoolExecutor<R> {
    /// A handle for another thread or a task.
    pub fn handle(&self) -> PoolHandle<R> {
        self.handle.clone()
    }

    /// Gives up ownership: the pool runs until it is shut down or the process exits, as one with
    /// daemon threads does in Java.
    pub fn detach(mut self) -> PoolHandle<R> {
        self.on_drop = OnDrop::LeaveRunning;
        self.handle()
    }
}

impl<R: Runtime> Deref for ThreadPoolExecutor<R> {
    type Target = PoolHandle<R>;

    fn deref(&self) -> &PoolHandle<R> {
        &self.handle
    }
}

impl<R: Runtime> Drop for ThreadPoolExecutor<R> {
    fn drop(&mut self) {
        if self.on_drop == OnDrop::Close && R::is_running() {
            self.handle.close();
        }
    }
}

impl<R: Runtime> Hash for PoolHandle<R> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.shared.identity.hash(state);
    }
}

impl<R: Runtime> fmt::Debug for PoolHandle<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PoolHandle")
            .field("state", &self.run_state())
            .field("pool_size", &self.pool_size())
            .field("active", &self.active_count())
            .field("queued", &self.queue().len())
            .field("completed", &self.completed_task_count())
            .finish()
    }
}
