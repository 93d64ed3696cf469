//! Timeouts, and the threads that serve them.

use super::outcome::discard;
use super::{CompletableFuture, CompletionError};
use crate::future::SharedHandle;
use crate::pool::{NamedThreads, Reason};
use crate::queue::SynchronousQueue;
use crate::runtime::Runtime;
use crate::scheduled::ScheduledPoolHandle;
use crate::{Builder, DropReason, Limit, PoolHandle, ScheduledExecutorService, Task};
use std::time::Duration;

/// With this many runners, an action waits for `PATIENCE` for one of them before it gets another.
/// In a burst they are seldom blocked, but only short of a processor.
const PLENTY: u32 = 8;
const PATIENCE: Duration = Duration::from_micros(200);

/// An action that is yet to fall due. Cancelling it frees the action at once.
pub(super) type Timer<R> = SharedHandle<(), R>;

/// Its part of the [`Commons`](crate::runtime::Commons).
pub(crate) struct Common<R: Runtime> {
    timer: ScheduledPoolHandle<R>,
    /// Runs what falls due. It has a thread for each action at once, so none holds up another.
    runners: PoolHandle<R>,
}

impl<R: Runtime> Default for Common<R> {
    fn default() -> Self {
        let timer = Builder::scheduled().name("completable-timer").core_pool_size(1);
        let timer = timer.thread_factory(NamedThreads::new("completable-timer"));
        let runners = Builder::new().name("completable-due").queue(SynchronousQueue::new());
        let runners = runners.core_pool_size(0).maximum_pool_size(Limit::Unbounded);
        let runners = runners.thread_factory(NamedThreads::new("completable-due"));
        Self {
            timer: timer.build().expect("these settings are sound").detach(),
            runners: runners.build().expect("these settings are sound").detach(),
        }
    }
}

impl<R: Runtime> Common<R> {
    fn run(&self, mut action: Task<R>) {
        if R::scope("", (), |()| self.runners.ctl().worker_count() >= PLENTY) {
            match self.runners.queue().put(action, PATIENCE.into()) {
                Ok(_) => return,
                Err((refused, _)) => action = refused,
            }
        }
        // No thread could be started. Holding up other timers is then better than losing this one.
        if let Err(rejected) = self.runners.execute(action) {
            rejected.into_task().run();
        }
    }
}

/// Has `action` run once `delay` has passed.
pub(super) fn after<R: Runtime>(
    delay: Duration,
    action: impl FnOnce() + Send + 'static,
) -> Result<Timer<R>, Reason> {
    let hand_over = || R::with_commons(|commons| commons.completable.run(Task::from(action)));
    let scheduled = R::with_commons(|commons| commons.completable.timer.schedule(delay, hand_over));
    scheduled.map(|timer| timer.share()).map_err(|rejected| rejected.reason().clone())
}

/// The time limit is on this future itself, and so on its clones; put it on a
/// [`copy`](Self::copy) to spare them. The work is not stopped. The timer is freed as soon as the
/// future ends in any way, and a slow stage after one timeout does not hold up another.
impl<T: Send + 'static, R: Runtime> CompletableFuture<T, R> {
    /// Fails it with [`TimedOut`](CompletionError::TimedOut) unless it is done within `timeout`.
    ///
    /// ```
    /// use juc::completable::{CompletableFuture, CompletionError};
    /// use std::time::Duration;
    ///
    /// let reply = CompletableFuture::<String>::new().or_timeout(Duration::from_millis(1));
    /// assert!(matches!(reply.join(), Err(CompletionError::TimedOut)));
    /// ```
    #[track_caller]
    pub fn or_timeout(self, timeout: Duration) -> Self {
        self.unless_done_within(timeout, Err(CompletionError::TimedOut))
    }

    /// Gives it `value` unless it is done within `timeout`.
    #[track_caller]
    pub fn complete_on_timeout(self, value: T, timeout: Duration) -> Self {
        self.unless_done_within(timeout, Ok(value))
    }

    #[track_caller]
    fn unless_done_within(self, timeout: Duration, result: Result<T, CompletionError>) -> Self {
        R::scope("set_timeout", (self, result), |(future, result)| {
            if future.handle.node().lock().is_done() {
                discard::<R>(result);
                return future;
            }
            let completer = future.completer();
            let expire = move || {
                match result {
                    Ok(value) => completer.complete(value),
                    Err(error) => completer.complete_exceptionally(error),
                };
            };
            match after(timeout, expire) {
                Ok(timer) => future.handle.cancel_when_done(timer),
                Err(_) => _ = future.handle.fail(CompletionError::Dropped(DropReason::NoThread)),
            }
            future
        })
    }
}
