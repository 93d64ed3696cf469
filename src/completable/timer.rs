//! Timeouts, and the timer that serves them.

use super::outcome::discard;
use super::runners::Runners;
use super::{CompletableFuture, CompletionError};
use crate::future::SharedHandle;
use crate::pool::{NamedThreads, Reason};
use crate::runtime::Runtime;
use crate::scheduled::ScheduledPoolHandle;
use crate::{Builder, DropReason, ScheduledExecutorService, Task};
use std::time::Duration;

/// An action that is yet to fall due. Cancelling it frees the action at once.
pub(super) type Timer<R> = SharedHandle<(), R>;

/// Its part of the [`Commons`](crate::runtime::Commons).
pub(crate) struct Common<R: Runtime> {
    pub(super) timer: ScheduledPoolHandle<R>,
    pub(super) runners: Runners<R>,
}

impl<R: Runtime> Default for Common<R> {
    fn default() -> Self {
        let timer = Builder::scheduled().name("completable-timer").core_pool_size(1);
        let timer = timer.thread_factory(NamedThreads::new("completable-timer"));
        Self {
            timer: timer.build().expect("these settings are sound").detach(),
            runners: Runners::default(),
        }
    }
}

/// Has `action` run once `delay` has passed.
pub(super) fn after<R: Runtime>(
    delay: Duration,
    action: impl FnOnce() + Send + 'static,
) -> Result<Timer<R>, Reason> {
    let hand_over = || Runners::<R>::run(Task::from(action));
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
