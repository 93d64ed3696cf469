use super::{Scheduled, ScheduledExecutorService};
use crate::executor::{Executor, ExecutorService, Origin, forward_service};
use crate::runtime::{Atomic, Os, Runtime};
use crate::sync::{Timeout, WaitError};
use crate::{Admission, Builder, PoolHandle, Rejected, Task, ThreadPoolExecutor};
use std::ops::Deref;

/// A pool whose tasks run after a delay, or periodically. Its methods are those of
/// [`ScheduledExecutorService`], [`ScheduledPoolHandle`] and [`PoolHandle`].
///
/// It has its core size of workers, or one while it has tasks if that size is 0. `execute` and
/// `submit` schedule with no delay, and a panic never ends a worker.
///
/// Dropping it shuts it down and waits. By default that cancels the periodic tasks and waits for
/// the others, however far off they are: cancel those first, or
/// [say that they are not to run](Builder::execute_existing_delayed_tasks_after_shutdown).
///
/// ```
/// use juc::{ScheduledExecutorService, ScheduledThreadPoolExecutor};
/// use std::time::Duration;
///
/// let pool = ScheduledThreadPoolExecutor::builder().core_pool_size(1).build()?;
/// let (sender, beats) = std::sync::mpsc::channel();
/// let mut count = 0;
/// let heart = pool.schedule_at_fixed_rate(Duration::ZERO, Duration::from_millis(1), move || {
///     count += 1;
///     sender.send(count).unwrap();
/// })?;
/// assert_eq!(beats.iter().take(3).collect::<Vec<_>>(), [1, 2, 3]);
/// heart.cancel();
/// # drop(pool);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct ScheduledThreadPoolExecutor<R: Runtime = Os> {
    handle: ScheduledPoolHandle<R>,
    owner: ThreadPoolExecutor<R>,
}

/// A reference to a scheduled pool that can be cloned, sent to other threads and captured by tasks.
/// Like a [`PoolHandle`], it does not keep the pool open.
#[derive(Clone, Debug, Hash)]
pub struct ScheduledPoolHandle<R: Runtime = Os>(PoolHandle<R>);

impl ScheduledThreadPoolExecutor {
    /// Starts to describe a pool on real threads. [`Builder`] and [`Scheduled`] list the defaults.
    pub fn builder() -> Builder<Os, Scheduled> {
        Builder::scheduled()
    }
}

impl<R: Runtime> ScheduledThreadPoolExecutor<R> {
    pub(super) fn of(owner: ThreadPoolExecutor<R>) -> Self {
        Self { handle: ScheduledPoolHandle(owner.handle()), owner }
    }

    /// A handle for another thread or a task.
    pub fn handle(&self) -> ScheduledPoolHandle<R> {
        self.handle.clone()
    }

    /// Gives up ownership: the pool runs until it is shut down or the process exits.
    pub fn detach(self) -> ScheduledPoolHandle<R> {
        ScheduledPoolHandle(self.owner.detach())
    }
}

impl<R: Runtime> ScheduledPoolHandle<R> {
    /// Whether a task that is not yet due at `shutdown` still runs.
    pub fn execute_existing_delayed_tasks_after_shutdown_policy(&self) -> bool {
        self.timers().delayed_after_shutdown.get()
    }

    /// Changes that. If the pool is shut down, `false` cancels such tasks now.
    #[track_caller]
    pub fn set_execute_existing_delayed_tasks_after_shutdown_policy(&self, execute: bool) {
        self.set_shutdown_policy(&self.timers().delayed_after_shutdown, execute);
    }

    /// Whether periodic tasks go on after `shutdown`.
    pub fn continue_existing_periodic_tasks_after_shutdown_policy(&self) -> bool {
        self.timers().periodic_after_shutdown.get()
    }

    /// Changes that. If the pool is shut down, `false` cancels them now.
    #[track_caller]
    pub fn set_continue_existing_periodic_tasks_after_shutdown_policy(&self, go_on: bool) {
        self.set_shutdown_policy(&self.timers().periodic_after_shutdown, go_on);
    }

    /// Whether a cancelled task leaves the queue at once, and not when it is due.
    pub fn remove_on_cancel_policy(&self) -> bool {
        self.timers().remove_on_cancel.get()
    }

    /// Changes that, for the cancellations to come.
    pub fn set_remove_on_cancel_policy(&self, remove: bool) {
        self.timers().remove_on_cancel.set(remove);
    }

    #[track_caller]
    fn set_shutdown_policy(&self, policy: &R::Atomic<bool>, keep: bool) {
        R::scope("set_shutdown_policy", (), |()| {
            policy.set(keep);
            if !keep && self.is_shutdown() {
                self.on_shutdown();
            }
        });
    }
}

impl<R: Runtime> Deref for ScheduledThreadPoolExecutor<R> {
    type Target = ScheduledPoolHandle<R>;

    fn deref(&self) -> &ScheduledPoolHandle<R> {
        &self.handle
    }
}

impl<R: Runtime> Deref for ScheduledPoolHandle<R> {
    type Target = PoolHandle<R>;

    fn deref(&self) -> &PoolHandle<R> {
        &self.0
    }
}

forward_service!([R: Runtime] ScheduledPoolHandle<R> => PoolHandle<R>);
forward_service!([R: Runtime] ScheduledThreadPoolExecutor<R> => PoolHandle<R>);

impl<R: Runtime> ScheduledExecutorService<R> for ScheduledPoolHandle<R> {}
impl<R: Runtime> ScheduledExecutorService<R> for ScheduledThreadPoolExecutor<R> {}
