use super::ScheduledThreadPoolExecutor;
use crate::pool::{Builder, Timers};
use crate::queue::DelayQueue;
use crate::runtime::{Atomic, Runtime};
use crate::{ConfigError, Limit, Repair};
use std::sync::Arc;
use std::time::Duration;

/// The JDK's. It matters only with a core size of 0, or if core workers may time out.
const KEEP_ALIVE: Duration = Duration::from_millis(10);

/// The kind of [`Builder`] that describes a [`ScheduledThreadPoolExecutor`].
///
/// Such a pool has no maximum size and makes its own queue, which is unbounded. Its keep-alive time
/// is 10 ms unless you set another.
#[derive(Debug)]
pub struct Scheduled {
    delayed_after_shutdown: bool,
    periodic_after_shutdown: bool,
    remove_on_cancel: Option<bool>,
}

impl<R: Runtime> Builder<R, Scheduled> {
    /// Whether a task that is not yet due at `shutdown` still runs. By default it does, so the
    /// pool does not terminate, and dropping it does not return, until then.
    pub fn execute_existing_delayed_tasks_after_shutdown(mut self, execute: bool) -> Self {
        self.kind.delayed_after_shutdown = execute;
        self
    }

    /// Whether periodic tasks go on after `shutdown`. By default they are cancelled.
    pub fn continue_existing_periodic_tasks_after_shutdown(mut self, go_on: bool) -> Self {
        self.kind.periodic_after_shutdown = go_on;
        self
    }

    /// Whether a cancelled task leaves the queue at once. By default it does, except under
    /// [`Semantics::Jdk`](crate::Semantics::Jdk).
    pub fn remove_on_cancel(mut self, remove: bool) -> Self {
        self.kind.remove_on_cancel = Some(remove);
        self
    }

    /// Makes the pool. It has no threads until it gets a task.
    ///
    /// # Errors
    /// The settings contradict each other, or the size is out of range.
    pub fn build(self) -> Result<ScheduledThreadPoolExecutor<R>, ConfigError> {
        let Scheduled { delayed_after_shutdown, periodic_after_shutdown, remove_on_cancel } =
            self.kind;
        let remove_on_cancel =
            remove_on_cancel.unwrap_or(self.semantics.repairs(Repair::CancelledHoldsSlot));
        let queue = Arc::new(DelayQueue::for_timers(self.semantics));
        let timers = Timers {
            queue: Arc::clone(&queue),
            sequencer: Atomic::new("sequencer", 0),
            periodic_after_shutdown: Atomic::new(
                "periodic_after_shutdown",
                periodic_after_shutdown,
            ),
            delayed_after_shutdown: Atomic::new("delayed_after_shutdown", delayed_after_shutdown),
            remove_on_cancel: Atomic::new("remove_on_cancel", remove_on_cancel),
        };
        self.assemble(Some(Limit::Unbounded), queue, Some(timers))
            .map(ScheduledThreadPoolExecutor::of)
    }
}

impl<R: Runtime> Builder<R> {
    /// The defaults of a scheduled pool, on any runtime: `Builder::<R>::scheduled()`. For real
    /// threads, [`ScheduledThreadPoolExecutor::builder`] is shorter.
    pub fn scheduled() -> Builder<R, Scheduled> {
        let policies = Scheduled {
            delayed_after_shutdown: true,
            periodic_after_shutdown: false,
            remove_on_cancel: None,
        };
        Builder::of_kind(policies).keep_alive_time(KEEP_ALIVE)
    }
}
