//! The stages with several inputs.

use super::CompletableFuture;
use super::gather::Outcomes;
use super::handle::Handle;
use super::outcome::{Outcome, Value};
use super::placement::{Direct, Placement};
use super::steps::ready;
use crate::runtime::Runtime;
use std::ops::ControlFlow::{Break, Continue};

impl<T: Send + 'static, R: Runtime> CompletableFuture<T, R> {
    /// The values of all the futures, in order. As in Java it waits for all of them even if one has
    /// failed, and then gives the leftmost failure.
    ///
    /// ```
    /// use juc::completable::CompletableFuture;
    ///
    /// let squares = (1..=3).map(|n| CompletableFuture::supply_async(move || n * n));
    /// assert_eq!(CompletableFuture::all_of(squares).join()?, [1, 4, 9]);
    /// # Ok::<(), juc::completable::CompletionError>(())
    /// ```
    #[track_caller]
    pub fn all_of(futures: impl IntoIterator<Item = Self>) -> CompletableFuture<Vec<T>, R> {
        let all = Handle::all(futures.into_iter().map(|future| future.handle));
        CompletableFuture::<Outcomes<R>, R>::of(all, Direct)
            .on_success(|all| ready(all.values().map(Value::into_inner).collect::<Vec<T>>()))
    }

    /// The outcome of the first future to end, even if that is a failure; of those that are done
    /// already, the leftmost. The others are not cancelled. With no futures, it fails as
    /// [`Abandoned`](super::CompletionError::Abandoned).
    #[track_caller]
    pub fn any_of(futures: impl IntoIterator<Item = Self>) -> Self {
        Self::of(Handle::any(futures.into_iter().map(|future| future.handle).collect()), Direct)
    }
}

/// "Both" waits as [`all_of`](Self::all_of) does, and "either" as [`any_of`](Self::any_of).
#[expect(private_bounds, reason = "`Direct` and `On` are the only placements")]
impl<T: Send + 'static, R: Runtime, P: Placement<R>> CompletableFuture<T, R, P> {
    /// Maps both values to one.
    #[track_caller]
    pub fn then_combine<U: Send + 'static, V: Send + 'static>(
        self,
        other: CompletableFuture<U, R>,
        function: impl FnOnce(T, U) -> V + Send + 'static,
    ) -> CompletableFuture<V, R> {
        let both = Handle::all([self.handle, other.handle].into_iter());
        CompletableFuture::<Outcomes<R>, R, P>::of(both, self.placement).on_success(|both| {
            let mut values = both.values();
            let (left, right) = values.next().zip(values.next()).expect("there were two inputs");
            ready(function(left.into_inner(), right.into_inner()))
        })
    }

    /// Consumes both values.
    #[track_caller]
    pub fn then_accept_both<U: Send + 'static>(
        self,
        other: CompletableFuture<U, R>,
        action: impl FnOnce(T, U) + Send + 'static,
    ) -> CompletableFuture<(), R> {
        self.then_combine(other, action)
    }

    /// Runs `action` if both have values.
    #[track_caller]
    pub fn run_after_both<U: Send + 'static>(
        self,
        other: CompletableFuture<U, R>,
        action: impl FnOnce() + Send + 'static,
    ) -> CompletableFuture<(), R> {
        self.then_combine(other, |_, _| action())
    }

    /// Maps the value of the first to end.
    ///
    /// ```
    /// use juc::completable::CompletableFuture;
    ///
    /// let (primary, mirror) = (CompletableFuture::new(), CompletableFuture::new());
    /// let page = primary.clone().apply_to_either(mirror.clone(), str::to_uppercase);
    /// mirror.complete("from the mirror");
    /// assert_eq!(page.join()?, "FROM THE MIRROR");
    /// assert!(!primary.is_done());
    /// # Ok::<(), juc::completable::CompletionError>(())
    /// ```
    #[track_caller]
    pub fn apply_to_either<U: Send + 'static>(
        self,
        other: CompletableFuture<T, R>,
        function: impl FnOnce(T) -> U + Send + 'static,
    ) -> CompletableFuture<U, R> {
        self.either(other.handle).then_apply(function)
    }

    /// Consumes the value of the first to end.
    #[track_caller]
    pub fn accept_either(
        self,
        other: CompletableFuture<T, R>,
        action: impl FnOnce(T) + Send + 'static,
    ) -> CompletableFuture<(), R> {
        self.apply_to_either(other, action)
    }

    /// Runs `action` if the first to end has a value.
    #[track_caller]
    pub fn run_after_either<U: Send + 'static>(
        self,
        other: CompletableFuture<U, R>,
        action: impl FnOnce() + Send + 'static,
    ) -> CompletableFuture<(), R> {
        let success =
            |input: Outcome<R>| if input.is_ok() { Continue(input) } else { Break(input) };
        self.either(other.handle).stage(success, |_of_either_type| {
            action();
            ready(())
        })
    }

    #[track_caller]
    fn either(self, other: Handle<R>) -> Self {
        Self::of(Handle::any(vec![self.handle, other]), self.placement)
    }
}
