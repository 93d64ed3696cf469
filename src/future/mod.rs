//! Tasks with results: the JDK's `FutureTask`, as a [`Task`] and a [`TaskHandle`].

mod error;
mod handle;
mod periodic;
mod promise;
mod runnable;
mod waiters;

pub use error::TaskError;
pub use handle::{SharedHandle, TaskHandle};
pub(crate) use promise::Cancellable;
pub use promise::State;

use crate::executor::Origin;
use crate::runtime::{Opaque, Runtime};
use crate::scheduled::Periodic;
use crate::{DropReason, Task};
use periodic::Repeating;
use promise::Promise;
use runnable::Runnable;
use std::sync::Arc;
use sync_wrapper::SyncWrapper;

/// Splits `callable` into a task that runs it and a handle to its result: Java's `new FutureTask`.
/// [`submit`](crate::ExecutorService::submit) is this, and then `execute`.
///
/// ```
/// let (task, handle) = juc::future::future_task(|| "done", <juc::executor::Origin>::default());
/// std::thread::spawn(|| task.run());
/// assert_eq!(handle.get()?, "done");
/// # Ok::<(), juc::TaskError>(())
/// ```
#[inline]
pub fn future_task<T: Send + 'static, R: Runtime>(
    callable: impl FnOnce() -> T + Send + 'static,
    origin: Origin<R>,
) -> (Task<R>, TaskHandle<T, R>) {
    let promise = Arc::new(Promise::new(origin));
    let task = Task::of(Runnable::new(callable, Arc::clone(&promise), || {}), promise.ticket);
    (task, TaskHandle::new(promise))
}

/// A task that passes its own handle to `then` once it has run or been dropped: the JDK's
/// `QueueingFuture`. If the task is rejected, `then` is dropped.
pub(crate) fn future_task_then<T: Send + 'static, R: Runtime>(
    callable: impl FnOnce() -> T + Send + 'static,
    origin: Origin<R>,
    then: impl FnOnce(TaskHandle<T, R>) + Send + 'static,
) -> (Task<R>, SharedHandle<T, R>) {
    let promise = Arc::new(Promise::new(origin));
    let (ticket, handle) = (promise.ticket, TaskHandle::new(Arc::clone(&promise)));
    let shared = handle.share();
    (Task::of(Runnable::new(callable, promise, || then(handle)), ticket), shared)
}

/// A task that a scheduled pool runs as `plan` says, and that keeps in `time` when it is next due.
pub(crate) fn periodic_task<R: Runtime>(
    command: impl FnMut() + Send + 'static,
    plan: Periodic,
    time: Arc<R::Atomic<u64>>,
    origin: Origin<R>,
) -> (Task<R>, TaskHandle<(), R>) {
    let promise = Arc::new(Promise::new(origin));
    let (ticket, handle) = (promise.ticket, TaskHandle::new(Arc::clone(&promise)));
    let command = Some(Opaque::new(SyncWrapper::new(command)));
    let body = Repeating { command, promise, plan, time, reason: DropReason::Unknown };
    (Task::of(body, ticket), handle)
}
