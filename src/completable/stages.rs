//! The stages with one input.

use super::node::Node;
use super::outcome::{Outcome, discard, reveal};
use super::placement::{Direct, On, Placement};
use super::steps::{Attempt, Next, ready};
use super::{BoxError, CompletableFuture, CompletionError};
use crate::Executor;
use crate::failure::contain;
use crate::runtime::Runtime;
use std::ops::ControlFlow::{self, Break, Continue};

impl<T: Send + 'static, R: Runtime> CompletableFuture<T, R> {
    /// Has the next stage run on `executor`: Java's `thenApplyAsync(f, executor)` is
    /// `on(executor).then_apply(f)`, and so for every other stage. For Java's default executor, pass
    /// [`common_pool()`](crate::fork_join::common_pool). If the executor rejects or drops the stage,
    /// its future fails.
    ///
    /// ```
    /// use juc::{ThreadPoolExecutor, completable::CompletableFuture};
    ///
    /// let pool = ThreadPoolExecutor::builder().build()?;
    /// let here = std::thread::current().id();
    /// let there = CompletableFuture::completed(())
    ///     .on(pool.handle())
    ///     .then_apply(|()| std::thread::current().id());
    /// assert_ne!(there.join()?, here);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[doc(alias = "then_apply_async", alias = "thenApplyAsync")]
    #[must_use = "this only says where the next stage runs"]
    pub fn on<E: Executor<R> + Send + 'static>(
        self,
        executor: E,
    ) -> CompletableFuture<T, R, On<E>> {
        CompletableFuture::of(self.handle, On(executor))
    }
}

/// Each stage gives a new future. A panic in the stage fails that future, and an outcome that the
/// stage does not take passes on to it.
#[expect(private_bounds, reason = "`Direct` and `On` are the only placements")]
impl<T: Send + 'static, R: Runtime, P: Placement<R>> CompletableFuture<T, R, P> {
    /// Maps the value.
    #[inline]
    #[track_caller]
    pub fn then_apply<U: Send + 'static>(
        self,
        function: impl FnOnce(T) -> U + Send + 'static,
    ) -> CompletableFuture<U, R> {
        self.on_success(|value| ready(function(value)))
    }

    /// Maps the value, or fails with the error. `?` works on any error type.
    ///
    /// ```
    /// use juc::completable::CompletableFuture;
    ///
    /// let port = CompletableFuture::completed("80").then_try_apply(|text| match text.parse()? {
    ///     0..1024u16 => Err("a privileged port".into()),
    ///     port => Ok(port),
    /// });
    /// assert_eq!(port.join().unwrap_err().to_string(), "a privileged port");
    /// ```
    #[track_caller]
    pub fn then_try_apply<U: Send + 'static>(
        self,
        function: impl FnOnce(T) -> Result<U, BoxError> + Send + 'static,
    ) -> CompletableFuture<U, R> {
        self.on_success(|value| ready(function(value).map_err(CompletionError::new)?))
    }

    /// Consumes the value.
    #[track_caller]
    pub fn then_accept(self, action: impl FnOnce(T) + Send + 'static) -> CompletableFuture<(), R> {
        self.then_apply(action)
    }

    /// Runs `action` if there is a value, and drops that.
    #[track_caller]
    pub fn then_run(self, action: impl FnOnce() + Send + 'static) -> CompletableFuture<(), R> {
        self.then_apply(|_| action())
    }

    /// Maps the value to a future, and takes on that one's outcome. A function can loop by calling
    /// itself here, to any depth.
    ///
    /// ```
    /// use juc::completable::CompletableFuture;
    ///
    /// fn count_down(from: u32) -> CompletableFuture<&'static str> {
    ///     CompletableFuture::completed(from).then_compose(|left| match left {
    ///         0 => CompletableFuture::completed("lift-off"),
    ///         _ => count_down(left - 1),
    ///     })
    /// }
    /// assert_eq!(count_down(100_000).join()?, "lift-off");
    /// # Ok::<(), juc::completable::CompletionError>(())
    /// ```
    #[track_caller]
    pub fn then_compose<U: Send + 'static>(
        self,
        function: impl FnOnce(T) -> CompletableFuture<U, R> + Send + 'static,
    ) -> CompletableFuture<U, R> {
        self.on_success(|value| Ok(Next::Follow(function(value).handle)))
    }

    /// Turns a failure into a value.
    ///
    /// ```
    /// use juc::completable::CompletableFuture;
    ///
    /// let stock = CompletableFuture::failed("the warehouse is down").exceptionally(|_| 0);
    /// assert_eq!(stock.join()?, 0);
    /// # Ok::<(), juc::completable::CompletionError>(())
    /// ```
    #[track_caller]
    pub fn exceptionally(
        self,
        function: impl FnOnce(CompletionError) -> T + Send + 'static,
    ) -> CompletableFuture<T, R> {
        self.handle(|result| result.unwrap_or_else(function))
    }

    /// Maps a failure to a future, and takes on that one's outcome: a retry, or a fallback.
    #[track_caller]
    pub fn exceptionally_compose(
        self,
        function: impl FnOnce(CompletionError) -> CompletableFuture<T, R> + Send + 'static,
    ) -> CompletableFuture<T, R> {
        self.stage(
            |input| input.map_or_else(Continue, |value| Break(Ok(value))),
            |fault| Ok(Next::Follow(function(fault.read().clone()).handle)),
        )
    }

    /// Maps the value or the failure to a value.
    #[track_caller]
    pub fn handle<U: Send + 'static>(
        self,
        function: impl FnOnce(Result<T, CompletionError>) -> U + Send + 'static,
    ) -> CompletableFuture<U, R> {
        self.try_handle(|result| Ok(function(result)))
    }

    /// [`handle`](Self::handle), where an error fails the future. It can recover from some failures
    /// and pass others on.
    ///
    /// ```
    /// use juc::completable::{CompletableFuture, CompletionError};
    ///
    /// let reply = CompletableFuture::<&str>::new();
    /// reply.cancel();
    /// let reply = reply.try_handle(|result| match result {
    ///     Err(CompletionError::TimedOut) => Ok("no answer"),
    ///     other => Ok(other?),
    /// });
    /// assert!(matches!(reply.join(), Err(CompletionError::Cancelled)));
    /// ```
    #[track_caller]
    pub fn try_handle<U: Send + 'static>(
        self,
        function: impl FnOnce(Result<T, CompletionError>) -> Result<U, BoxError> + Send + 'static,
    ) -> CompletableFuture<U, R> {
        self.stage(Continue, |input| ready(function(reveal(input)).map_err(CompletionError::new)?))
    }

    /// Looks at the value or the failure, and passes it on. As in Java, a panic in `action` takes the
    /// place of a value, but not of a failure.
    #[track_caller]
    pub fn when_complete(
        self,
        action: impl FnOnce(Result<&T, &CompletionError>) + Send + 'static,
    ) -> CompletableFuture<T, R> {
        self.stage(Continue, |input| {
            match &input {
                Ok(value) => action(Ok(value.get())),
                Err(fault) => contain::<R>(|| action(Err(fault.read()))),
            }
            Ok(Next::Ready(input))
        })
    }

    #[inline]
    #[track_caller]
    pub(super) fn on_success<U>(
        self,
        body: impl FnOnce(T) -> Attempt<R> + Send + 'static,
    ) -> CompletableFuture<U, R> {
        self.stage(
            #[inline(always)]
            |input| match input {
                Ok(value) => Continue(value.into_inner()),
                failure => Break(failure),
            },
            body,
        )
    }

    /// Every stage is made here. `body` must give a `U`. An outcome at which `select` breaks passes
    /// by, and needs no executor.
    #[inline]
    #[track_caller]
    pub(super) fn stage<Taken: Send + 'static, U>(
        self,
        select: impl FnOnce(Outcome<R>) -> ControlFlow<Outcome<R>, Taken> + Send + 'static,
        body: impl FnOnce(Taken) -> Attempt<R> + Send + 'static,
    ) -> CompletableFuture<U, R> {
        let Self { handle, placement, .. } = self;
        let handle = handle.then::<T>(
            #[inline(always)]
            move |input, node: &Node<R>| match select(input) {
                Continue(taken) => placement.run(node, || body(taken)),
                Break(passing) => {
                    discard::<R>((placement, body));
                    Next::Ready(passing)
                }
            },
        );
        CompletableFuture::of(handle, Direct)
    }
}
