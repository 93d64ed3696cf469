use super::TaskError;
use super::promise::{Cancellable, IfRunning, Promise, State};
use crate::Ticket;
use crate::runtime::{Atomic, Os, Runtime};
use crate::sync::{Timeout, WaitError};
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::Duration;

/// The result of a submitted task: Java's `Future`. Its methods are those of [`SharedHandle`], and
/// it can be awaited.
///
/// Dropping it does not cancel the task. If the task panics and no one has read that by the time
/// the handle is gone, the panic goes to the pool's [failure handler](crate::Builder::on_failure).
///
/// ```
/// use juc::{ExecutorService, TaskError, ThreadPoolExecutor};
/// use std::time::Duration;
///
/// let pool = ThreadPoolExecutor::builder().build()?;
/// let slow = pool.submit(|| juc::thread::sleep(Duration::from_secs(3600)))?;
/// assert!(matches!(slow.get_timeout(Duration::from_millis(1)), Err(TaskError::TimedOut)));
/// assert!(slow.cancel_and_interrupt());
/// assert!(matches!(slow.get(), Err(TaskError::Cancelled)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct TaskHandle<T: Send + 'static, R: Runtime = Os>(SharedHandle<T, R>);

/// A further handle to a task, which can be cloned and sent to whoever may cancel or wait for it.
pub struct SharedHandle<T: Send + 'static, R: Runtime = Os>(Arc<Promise<T, R>>);

impl<T: Send + 'static, R: Runtime> TaskHandle<T, R> {
    pub(super) fn new(promise: Arc<Promise<T, R>>) -> Self {
        Self(SharedHandle(promise))
    }

    /// Another handle to the same task. If this one is dropped and the task panics, the failure
    /// handler gets the payload, and the other handles only the message.
    pub fn share(&self) -> SharedHandle<T, R> {
        self.0.clone()
    }
}

impl<T: Send + 'static, R: Runtime> SharedHandle<T, R> {
    /// Waits for the task, and takes its value. The value moves out, so only one call gets it.
    ///
    /// # Errors
    /// The task panicked, was cancelled or never ran; or this thread was interrupted.
    #[track_caller]
    pub fn get(&self) -> Result<T, TaskError> {
        self.0.report(self.0.wait(Timeout::Never)?)
    }

    /// [`get`](Self::get), for at most `timeout`. Running out of time cancels nothing.
    ///
    /// # Errors
    /// As for `get`, or the time ran out.
    #[track_caller]
    pub fn get_timeout(&self, timeout: Duration) -> Result<T, TaskError> {
        self.0.report(self.0.wait(timeout.into())?)
    }

    /// Waits until the task is done, and leaves its result in place.
    ///
    /// # Errors
    /// The time ran out, or this thread was interrupted.
    #[track_caller]
    pub fn wait(&self, timeout: impl Into<Timeout>) -> Result<(), WaitError> {
        self.0.wait(timeout.into()).map(drop)
    }

    /// Java's `cancel(false)`: the task will not start, and if it has, it runs on and its result is
    /// dropped. Returns false if it was done already.
    #[track_caller]
    pub fn cancel(&self) -> bool {
        self.0.cancel(IfRunning::LetBe)
    }

    /// Java's `cancel(true)`: [`cancel`](Self::cancel), and [interrupt](crate::thread) the task if
    /// it is running.
    #[track_caller]
    pub fn cancel_and_interrupt(&self) -> bool {
        self.0.cancel(IfRunning::Interrupt)
    }

    /// Whether it has ended in any way. A cancelled task is done even while its body runs on.
    pub fn is_done(&self) -> bool {
        R::scope("", (), |()| self.0.state.get() != State::New)
    }

    /// Whether it was cancelled.
    pub fn is_cancelled(&self) -> bool {
        self.0.is_cancelled()
    }

    /// Where it is. This is never [`State::Completing`].
    pub fn state(&self) -> State {
        self.0.settled_state()
    }

    /// The ticket that [`remove`](crate::PoolHandle::remove) takes.
    pub fn ticket(&self) -> Ticket<R> {
        self.0.ticket
    }
}

impl<T: Send + 'static, R: Runtime> Future for TaskHandle<T, R> {
    type Output = Result<T, TaskError>;

    fn poll(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Self::Output> {
        let promise = &self.0.0;
        if !self.is_done() {
            promise.wake_at_completion(context.waker().clone());
        }
        match promise.settled_state() {
            State::New => Poll::Pending,
            state => Poll::Ready(promise.report(state)),
        }
    }
}

impl<T: Send + 'static, R: Runtime> Deref for TaskHandle<T, R> {
    type Target = SharedHandle<T, R>;

    fn deref(&self) -> &SharedHandle<T, R> {
        &self.0
    }
}

impl<T: Send + 'static, R: Runtime> Drop for TaskHandle<T, R> {
    fn drop(&mut self) {
        if R::is_running() {
            self.0.0.disown();
        }
    }
}

impl<T: Send + 'static, R: Runtime> Clone for SharedHandle<T, R> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

impl<T: Send + 'static, R: Runtime> Hash for SharedHandle<T, R> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.ticket.hash(state);
    }
}

impl<T: Send + 'static, R: Runtime> Hash for TaskHandle<T, R> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}

impl<T: Send + 'static, R: Runtime> fmt::Debug for SharedHandle<T, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("SharedHandle").field(&self.state()).finish()
    }
}

impl<T: Send + 'static, R: Runtime> fmt::Debug for TaskHandle<T, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("TaskHandle").field(&self.state()).finish()
    }
}
