use super::{Executor, Origin};
use crate::fork_join::with_stand_in;
use crate::future::{SharedHandle, TaskHandle, future_task_then};
use crate::runtime::{Mutex, Os, Runtime};
use crate::sync::{Condition, Timeout, WaitError, wait_until};
use crate::thread::Interrupted;
use crate::{Admission, Rejected};
use std::collections::VecDeque;
use std::hash::{Hash, Hasher};
use std::sync::Arc;
use std::time::Duration;

/// Runs tasks on an executor, and gives their handles in the order in which they finish.
///
/// Each accepted task comes out once, whether it succeeded, panicked, was cancelled or was dropped.
///
/// ```
/// use juc::{ExecutorCompletionService, ThreadPoolExecutor};
///
/// let pool = ThreadPoolExecutor::builder().build()?;
/// let service = ExecutorCompletionService::new(&pool);
/// for n in 1..=3 {
///     service.submit(move || n * 10)?;
/// }
/// let mut total = 0;
/// for _ in 1..=3 {
///     total += service.take()?.get()?;
/// }
/// assert_eq!(total, 60);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct ExecutorCompletionService<E, T: Send + 'static, R: Runtime = Os> {
    executor: E,
    origin: Origin<R>,
    finished: Arc<R::Mutex<Finished<T, R>>>,
}

type Accepted<T, R> = (Admission<R>, SharedHandle<T, R>);

struct Finished<T: Send + 'static, R: Runtime> {
    handles: VecDeque<TaskHandle<T, R>>,
    not_empty: Condition<R>,
    /// The service is gone, so handles are dropped as they come.
    closed: bool,
}

impl<E: Executor<R>, T: Send + 'static, R: Runtime> ExecutorCompletionService<E, T, R> {
    /// A service on `executor`, which may be a reference.
    pub fn new(executor: E) -> Self {
        let finished =
            Finished { handles: VecDeque::new(), not_empty: Condition::default(), closed: false };
        Self {
            origin: executor.origin(),
            executor,
            finished: Arc::new(Mutex::new("finished", finished)),
        }
    }

    /// Hands in `callable`. The handle that this returns is for cancelling it.
    ///
    /// # Errors
    /// The task was rejected, and is in the error. It will not come out of this service.
    pub fn submit(
        &self,
        callable: impl FnOnce() -> T + Send + 'static,
    ) -> Result<SharedHandle<T, R>, Rejected<R>> {
        self.hand_in(callable).map(|(_, shared)| shared)
    }

    pub(super) fn hand_in(
        &self,
        callable: impl FnOnce() -> T + Send + 'static,
    ) -> Result<Accepted<T, R>, Rejected<R>> {
        let finished = Arc::clone(&self.finished);
        let (task, shared) = future_task_then(callable, self.origin.clone(), move |handle| {
            let added = R::scope("", handle, |handle| {
                let mut finished = finished.lock();
                if finished.closed {
                    return Err(handle);
                }
                finished.handles.push_back(handle);
                Ok(finished.not_empty.signal())
            });
            if let Ok(Some(taker)) = added {
                taker.unpark();
            }
        });
        let admission = self.executor.execute_task(self.origin.wrap_as_java_does(task))?;
        Ok((admission, shared))
    }

    /// The next finished task, if there is one.
    pub fn poll(&self) -> Option<TaskHandle<T, R>> {
        R::scope("", (), {
            let finished = &self.finished;
            |()| finished.lock().handles.pop_front()
        })
    }

    /// Waits at most `timeout` for the next task to finish.
    ///
    /// # Errors
    /// The time ran out, or the calling thread was interrupted.
    pub fn poll_timeout(&self, timeout: Duration) -> Result<TaskHandle<T, R>, WaitError> {
        self.next(timeout.into())
    }

    /// Waits for the next task to finish. It waits on if none is outstanding.
    ///
    /// # Errors
    /// The calling thread was interrupted.
    pub fn take(&self) -> Result<TaskHandle<T, R>, Interrupted> {
        self.next(Timeout::Never).map_err(|_| Interrupted)
    }

    pub(super) fn next(&self, timeout: Timeout) -> Result<TaskHandle<T, R>, WaitError> {
        let finished = &self.finished;
        with_stand_in::<R, _>(|| {
            wait_until("completion.take", timeout, |waiter| {
                let Finished { handles, not_empty, .. } = &mut *finished.lock();
                not_empty.poll_interruptibly(waiter, || handles.pop_front())
            })
        })
    }
}

/// Dropping a handle may report a failure, so that must not be left to whoever has the last `Arc`.
impl<E, T: Send + 'static, R: Runtime> Drop for ExecutorCompletionService<E, T, R> {
    fn drop(&mut self) {
        if R::is_running() {
            let finished = &self.finished;
            drop(R::scope("", (), |()| {
                let mut finished = finished.lock();
                finished.closed = true;
                std::mem::take(&mut finished.handles)
            }));
        }
    }
}

impl<T: Send + 'static, R: Runtime> Hash for Finished<T, R> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let Self { handles, not_empty, closed } = self;
        (handles, not_empty, closed).hash(state);
    }
}
