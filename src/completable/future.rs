//! Making a future, and completing one by hand.

use super::handle::Handle;
use super::outcome::Value;
use super::placement::Direct;
use super::steps::{Steps, ready};
use super::{BoxError, CompletionError};
use crate::Executor;
use crate::fork_join::common_pool;
use crate::runtime::{Os, Runtime};
use std::fmt;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;

/// A result that may not be there yet, and to which stages can be added.
///
/// A stage consumes the future and is given its value, which need not be `Clone`. If it is, clone
/// the future to add several stages, or to keep it. A clone is the same future, as another
/// reference is in Java. Dropping a future cancels nothing.
///
/// ```
/// use juc::completable::CompletableFuture;
///
/// let price = CompletableFuture::new();
/// let tax = price.clone().then_apply(|price: u32| price / 5);
/// let total = price.clone().then_combine(tax, |price, tax| price + tax);
/// price.complete(100);
/// assert_eq!(total.join()?, 120);
/// # Ok::<(), juc::completable::CompletionError>(())
/// ```
///
/// The last parameter says where the next stage runs: see [`on`](Self::on).
pub struct CompletableFuture<T, R: Runtime = Os, P = Direct> {
    pub(super) handle: Handle<R>,
    pub(super) placement: P,
    value: Exactly<T>,
}

/// A value is found by its `TypeId`, so no subtype may stand in for `T`.
type Exactly<T> = PhantomData<fn(T) -> T>;

/// Where a future is: Java's `Future.State`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum State {
    /// It is not done, whether or not anything is running for it.
    Running,
    /// It has a value.
    Success,
    /// It failed, or a future that it depends on failed or was cancelled.
    Failed,
    /// It was itself cancelled.
    Cancelled,
}

impl State {
    /// The state of a future that is given `error` by hand.
    pub(super) fn of_error(error: &CompletionError) -> Self {
        if matches!(error, CompletionError::Cancelled) { Self::Cancelled } else { Self::Failed }
    }

    #[track_caller]
    pub(super) fn is_done(self) -> bool {
        self != Self::Running
    }
}

impl<T, R: Runtime, P> CompletableFuture<T, R, P> {
    #[inline]
    pub(super) fn of(handle: Handle<R>, placement: P) -> Self {
        Self { handle, placement, value: PhantomData }
    }
}

impl<T: Send + 'static> CompletableFuture<T> {
    /// A future to complete by hand. On another runtime, use `default`.
    pub fn new() -> Self {
        Self::default()
    }

    /// A future that has `value`. On another runtime, use `from(Ok(value))`.
    #[doc(alias = "completedFuture")]
    pub fn completed(value: T) -> Self {
        Self::from(Ok(value))
    }

    /// A future that has failed. On another runtime, use `from(Err(error))`.
    #[doc(alias = "failedFuture")]
    pub fn failed(error: impl Into<BoxError>) -> Self {
        Self::from(Err(CompletionError::new(error)))
    }

    /// Has the [common pool](common_pool) run `supplier`. That has a worker for each processor, so
    /// give work that blocks an executor of its own, or wrap it in
    /// [`blocking`](crate::fork_join::blocking).
    pub fn supply_async(supplier: impl FnOnce() -> T + Send + 'static) -> Self {
        Self::supply_async_on(common_pool(), supplier)
    }

    /// [`supply_async`](Self::supply_async), where an error fails the future.
    pub fn try_supply_async(
        supplier: impl FnOnce() -> Result<T, BoxError> + Send + 'static,
    ) -> Self {
        Self::try_supply_async_on(common_pool(), supplier)
    }
}

impl CompletableFuture<()> {
    /// [`supply_async`](Self::supply_async), with no result.
    pub fn run_async(action: impl FnOnce() + Send + 'static) -> Self {
        Self::supply_async(action)
    }
}

impl<T: Send + 'static, R: Runtime> CompletableFuture<T, R> {
    /// Has `executor` run `supplier`. If it rejects or drops the task, the future fails.
    ///
    /// ```
    /// use juc::{ThreadPoolExecutor, completable::CompletableFuture};
    ///
    /// let pool = ThreadPoolExecutor::builder().build()?;
    /// assert_eq!(CompletableFuture::supply_async_on(&pool, || 6 * 7).join()?, 42);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn supply_async_on(
        executor: impl Executor<R>,
        supplier: impl FnOnce() -> T + Send + 'static,
    ) -> Self {
        Self::try_supply_async_on(executor, || Ok(supplier()))
    }

    /// [`supply_async_on`](Self::supply_async_on), where an error fails the future.
    pub fn try_supply_async_on(
        executor: impl Executor<R>,
        supplier: impl FnOnce() -> Result<T, BoxError> + Send + 'static,
    ) -> Self {
        let body = || ready(supplier().map_err(CompletionError::new)?);
        Self::of(Handle::supplied_by(&executor, body), Direct)
    }

    /// Gives it `value` unless it is done, and tells whether this call did. The stages that wait for
    /// it then run on this thread.
    ///
    /// Its own stage is skipped if that has not started. If it has, it runs on, and is ignored.
    #[track_caller]
    pub fn complete(&self, value: T) -> bool {
        self.handle.succeed(value)
    }

    /// [`complete`](Self::complete), with a failure.
    #[track_caller]
    pub fn complete_exceptionally(&self, error: impl Into<BoxError>) -> bool {
        self.handle.fail(CompletionError::new(error))
    }

    /// Fails it with [`Cancelled`](CompletionError::Cancelled) unless it is done, and tells whether
    /// it now is cancelled. As in Java, this interrupts nothing and leaves its inputs alone.
    #[track_caller]
    pub fn cancel(&self) -> bool {
        self.handle.cancel()
    }

    /// A handle that can complete this future but not read it, and so needs no `T: Clone`.
    ///
    /// ```
    /// use juc::completable::CompletableFuture;
    ///
    /// struct Connection;
    ///
    /// let connection = CompletableFuture::new();
    /// let completer = connection.completer();
    /// std::thread::spawn(move || completer.complete(Connection));
    /// assert!(matches!(connection.join(), Ok(Connection)));
    /// ```
    pub fn completer(&self) -> Completer<T, R> {
        Completer(self.handle.completer(), PhantomData)
    }

    /// A future with the same outcome, through which this one cannot be completed or cancelled.
    #[track_caller]
    pub fn copy(&self) -> Self
    where
        T: Clone,
    {
        Self::of(
            R::scope("copy", self.clone().handle, |source| source.relay(Steps::none())),
            Direct,
        )
    }
}

impl<R: Runtime> CompletableFuture<(), R> {
    /// [`supply_async_on`](Self::supply_async_on), with no result.
    pub fn run_async_on(
        executor: impl Executor<R>,
        action: impl FnOnce() + Send + 'static,
    ) -> Self {
        Self::supply_async_on(executor, action)
    }
}

impl<T: Send + 'static, R: Runtime> Default for CompletableFuture<T, R> {
    fn default() -> Self {
        Self::of(Handle::pending(), Direct)
    }
}

impl<T: Send + 'static, R: Runtime> From<Result<T, CompletionError>> for CompletableFuture<T, R> {
    fn from(result: Result<T, CompletionError>) -> Self {
        Self::of(Handle::done(result.map(Value::new)), Direct)
    }
}

impl<T: Clone + Send + 'static, R: Runtime> Clone for CompletableFuture<T, R> {
    fn clone(&self) -> Self {
        Self::of(self.handle.share(Value::copy::<T>), Direct)
    }
}

impl<T, R: Runtime> Hash for CompletableFuture<T, R> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.handle.hash(state);
    }
}

impl<T, R: Runtime, P> fmt::Debug for CompletableFuture<T, R, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("CompletableFuture").field(&self.handle.state()).finish()
    }
}

/// The side of a [`CompletableFuture`] that completes it. Its methods are the future's.
///
/// When the last handle that could complete a future is gone, the future fails as
/// [`Abandoned`](CompletionError::Abandoned).
pub struct Completer<T, R: Runtime = Os>(Handle<R>, Exactly<T>);

impl<T: Send + 'static, R: Runtime> Completer<T, R> {
    /// See [`CompletableFuture::complete`].
    #[track_caller]
    pub fn complete(&self, value: T) -> bool {
        self.0.succeed(value)
    }

    /// See [`CompletableFuture::complete_exceptionally`].
    #[track_caller]
    pub fn complete_exceptionally(&self, error: impl Into<BoxError>) -> bool {
        self.0.fail(CompletionError::new(error))
    }

    /// See [`CompletableFuture::cancel`].
    #[track_caller]
    pub fn cancel(&self) -> bool {
        self.0.cancel()
    }

    /// Whether the future has ended in any way. Long work for it can look here, and stop early.
    #[track_caller]
    pub fn is_done(&self) -> bool {
        self.0.state().is_done()
    }
}

impl<T, R: Runtime> Clone for Completer<T, R> {
    fn clone(&self) -> Self {
        Self(self.0.completer(), PhantomData)
    }
}

impl<T, R: Runtime> Hash for Completer<T, R> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}

impl<T, R: Runtime> fmt::Debug for Completer<T, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Completer").field(&self.0.state()).finish()
    }
}
