//! Reading a future.

use super::handle::Handle;
use super::outcome::{Value, reveal};
use super::waiters::WakerKey;
use super::{CompletableFuture, CompletionError, GetError, State};
use crate::runtime::{Os, Runtime};
use crate::sync::{Timeout, WaitError};
use std::fmt;
use std::marker::PhantomData;
use std::pin::Pin;
use std::task::{Context, Poll, ready};
use std::time::Duration;

impl<T: Send + 'static, R: Runtime> CompletableFuture<T, R> {
    /// Waits for the value, and takes it. An interrupt does not end the wait, and is kept.
    ///
    /// # Errors
    /// The future failed or was cancelled.
    #[track_caller]
    pub fn join(self) -> Result<T, CompletionError> {
        reveal(self.handle.join())
    }

    /// Waits for the value, and clones it.
    ///
    /// # Errors
    /// The future failed or was cancelled, or this thread was interrupted.
    #[track_caller]
    pub fn get(&self) -> Result<T, GetError>
    where
        T: Clone,
    {
        self.wait(Timeout::Never)?;
        Ok(self.copy_result()?)
    }

    /// [`get`](Self::get), for at most `timeout`. Running out of time does not affect the future.
    ///
    /// # Errors
    /// As for `get`, or the time ran out.
    #[track_caller]
    pub fn get_timeout(&self, timeout: Duration) -> Result<T, GetError>
    where
        T: Clone,
    {
        self.wait(timeout)?;
        Ok(self.copy_result()?)
    }

    /// A clone of its result, if it is done. It does not wait.
    ///
    /// ```
    /// let future = juc::completable::CompletableFuture::new();
    /// assert_eq!(future.get_now().unwrap_or(Ok(0))?, 0);
    /// future.complete(7);
    /// assert_eq!(future.get_now().unwrap_or(Ok(0))?, 7);
    /// # Ok::<(), juc::completable::CompletionError>(())
    /// ```
    #[doc(alias = "resultNow", alias = "exceptionNow")]
    #[track_caller]
    pub fn get_now(&self) -> Option<Result<T, CompletionError>>
    where
        T: Clone,
    {
        self.is_done().then(|| self.copy_result())
    }

    /// Waits until it is done, and leaves its result in place. With [`join`](Self::join) after it,
    /// this is `get` for a value that cannot be cloned.
    ///
    /// # Errors
    /// The time ran out, or this thread was interrupted.
    #[track_caller]
    pub fn wait(&self, timeout: impl Into<Timeout>) -> Result<(), WaitError> {
        self.handle.wait(timeout.into())
    }

    /// Where it is.
    #[track_caller]
    pub fn state(&self) -> State {
        self.handle.state()
    }

    /// Whether it has ended in any way.
    #[track_caller]
    pub fn is_done(&self) -> bool {
        self.state().is_done()
    }

    /// Whether it was itself cancelled. As in Java, its dependents count as failed.
    #[track_caller]
    pub fn is_cancelled(&self) -> bool {
        self.state() == State::Cancelled
    }

    /// Whether it failed or was cancelled.
    #[track_caller]
    pub fn is_completed_exceptionally(&self) -> bool {
        matches!(self.state(), State::Failed | State::Cancelled)
    }

    fn copy_result(&self) -> Result<T, CompletionError>
    where
        T: Clone,
    {
        let outcome = self.handle.node().lock().copy_outcome(Value::copy::<T>);
        reveal(outcome)
    }
}

/// `.await` is [`join`](CompletableFuture::join) without blocking, on any async runtime.
///
/// ```
/// use juc::completable::CompletableFuture;
///
/// let runtime = tokio::runtime::Builder::new_current_thread().build()?;
/// let answer = CompletableFuture::supply_async(|| 6).then_apply(|n| n * 7);
/// assert_eq!(runtime.block_on(async { answer.await })?, 42);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
impl<T: Send + 'static, R: Runtime> IntoFuture for CompletableFuture<T, R> {
    type Output = Result<T, CompletionError>;
    type IntoFuture = Join<T, R>;

    fn into_future(self) -> Join<T, R> {
        Join { reader: Some(self.handle.into_reader()), key: None, value: PhantomData }
    }
}

/// A [`CompletableFuture`] that is being awaited. Dropping it cancels nothing.
#[must_use = "it does nothing unless it is awaited"]
pub struct Join<T, R: Runtime = Os> {
    /// `None` once it has given its result.
    reader: Option<Handle<R>>,
    key: Option<WakerKey>,
    value: PhantomData<fn(T) -> T>,
}

impl<T: Send + 'static, R: Runtime> Future for Join<T, R> {
    type Output = Result<T, CompletionError>;

    fn poll(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Self::Output> {
        let Self { reader, key, .. } = self.get_mut();
        let waker = R::call_out(|| context.waker().clone());
        ready!(reader.as_ref().expect("polled after it was ready").poll_done(key, waker));
        let outcome = reader.take().expect("it was just polled").into_outcome();
        Poll::Ready(reveal(outcome))
    }
}

impl<T, R: Runtime> Drop for Join<T, R> {
    fn drop(&mut self) {
        if let (Some(reader), Some(key), true) = (&self.reader, self.key, R::is_running()) {
            reader.forget_waker(key);
        }
    }
}

impl<T, R: Runtime> fmt::Debug for Join<T, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Join").finish_non_exhaustive()
    }
}
