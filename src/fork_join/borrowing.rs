//! Forks that borrow, and are over when the call returns.

use super::frame::{Caught, Fate};
use super::lineage::ForkId;
use super::worker::Worker;
use super::{ForkJoinPool, Local};
use crate::failure::catch;
use crate::runtime::{Atomic, Os, Runtime};
use std::marker::PhantomData;
use std::panic;

/// Runs both closures, in parallel if a worker is free, and returns both results. They may borrow.
///
/// On a worker it runs `first` itself, offers `second` to thieves, and does not allocate. Any other
/// thread hands both to the [common pool](super::common_pool) and waits.
///
/// ```
/// fn sum(numbers: &[u64]) -> u64 {
///     if numbers.len() <= 10 {
///         return numbers.iter().sum();
///     }
///     let (left, right) = numbers.split_at(numbers.len() / 2);
///     let (left, right) = juc::fork_join::join(|| sum(left), || sum(right));
///     left + right
/// }
/// assert_eq!(sum(&Vec::from_iter(1..=100)), 5050);
/// ```
///
/// They may run one after the other, so if one waits for the other, it must do so in
/// [`blocking`](super::blocking).
///
/// # Panics
/// With the payload of a closure that panicked, once both are over. If both did, the panic of
/// `second` goes to the pool's [failure handler](super::Builder::on_failure).
#[inline(always)]
pub fn join<A: Send, B: Send>(
    first: impl FnOnce() -> A + Send,
    second: impl FnOnce() -> B + Send,
) -> (A, B) {
    Forks::<Os>::join(first, second)
}

/// Runs every closure, as nested calls of [`join`] would, and returns the results in their order.
///
/// ```
/// let words = ["fork", "and", "join"];
/// let lengths = juc::fork_join::invoke_all(words.iter().map(|word| || word.len()));
/// assert_eq!(lengths, [4, 3, 4]);
/// ```
///
/// # Panics
/// With the payload of the first closure in that order that panicked, once all are over.
pub fn invoke_all<T: Send>(tasks: impl IntoIterator<Item: FnOnce() -> T + Send>) -> Vec<T> {
    Forks::<Os>::invoke_all(tasks)
}

/// [`fork`](super::fork), [`join`] and [`invoke_all`], for code that is generic over its runtime.
#[derive(Debug)]
pub struct Forks<R: Runtime = Os>(PhantomData<R>);

impl<R: Runtime> Forks<R> {
    /// [`join`] on any runtime.
    // A recursive caller is then inlined here instead, so its base case costs no call.
    #[inline(never)]
    pub fn join<A: Send, B: Send>(
        first: impl FnOnce() -> A + Send,
        second: impl FnOnce() -> B + Send,
    ) -> (A, B) {
        Local::<R>::with(
            #[inline(always)]
            |local| match local.worker.get() {
                Some(_) => local.join(first, second),
                None => Self::join_from_outside(first, second),
            },
        )
    }

    /// [`invoke_all`] on any runtime.
    pub fn invoke_all<T: Send>(tasks: impl IntoIterator<Item: FnOnce() -> T + Send>) -> Vec<T> {
        let mut slots: Vec<_> = tasks.into_iter().map(|task| (Some(task), None)).collect();
        Self::fill(&mut slots);
        slots.into_iter().filter_map(|(_, result)| result).collect()
    }

    fn fill<T: Send>(slots: &mut [(Option<impl FnOnce() -> T + Send>, Option<T>)]) {
        match slots {
            [] => {}
            [(task, result)] => *result = task.take().map(R::call_out),
            _ => {
                let (left, right) = slots.split_at_mut(slots.len() / 2);
                Self::join(|| Self::fill(left), || Self::fill(right));
            }
        }
    }

    #[cold]
    #[inline(never)]
    fn join_from_outside<A: Send, B: Send>(
        first: impl FnOnce() -> A + Send,
        second: impl FnOnce() -> B + Send,
    ) -> (A, B) {
        let both = || Local::<R>::with(|local| local.join(first, second));
        // With no thread to be had, the caller is the only one who can run them.
        ForkJoinPool::<R>::common().invoke(both).unwrap_or_else(|not_run| not_run.into_task()())
    }
}

impl<R: Runtime> Local<R> {
    /// A thread that runs no pool's task shares nothing, and so runs both.
    #[inline(always)]
    fn join<A, B: Send>(
        &self,
        first: impl FnOnce() -> A,
        second: impl FnOnce() -> B + Send,
    ) -> (A, B) {
        let offered = self.unshared.offer(
            second,
            #[inline(always)]
            || {
                if self.worker.get().is_some_and(|worker| worker.deque.wants_more()) {
                    Self::share();
                }
                R::call_out(first)
            },
            Self::join_shared,
        );
        match offered {
            Ok((first, second)) => (first, R::call_out(second)),
            Err((first, second)) => Self::settle(first, second),
        }
    }

    // This and the other rare paths find the locals anew, so `join` need not keep them in a register.
    #[cold]
    #[inline(never)]
    fn share() {
        Self::with(|local| local.busy_worker().map(Worker::share_all));
    }

    fn join_shared(id: ForkId, released: &R::Atomic<bool>) {
        Self::with(|local| {
            let worker = local.busy_worker().expect("only a running task shares its forks");
            worker.join(id, || released.get());
        });
    }

    #[cold]
    #[inline(never)]
    fn settle<A, B>(first: Caught<A>, second: Fate<impl FnOnce() -> B, B>) -> (A, B) {
        let second = match second {
            Fate::Unrun(second) => catch::<R, _>(second),
            Fate::Ran(result) => result,
        };
        match (first, second) {
            (Ok(first), Ok(second)) => (first, second),
            (Err(panic), Ok(_)) | (Ok(_), Err(panic)) => panic::resume_unwind(panic),
            (Err(panic), Err(unread)) => {
                Self::with(|local| local.report_unread(unread));
                panic::resume_unwind(panic)
            }
        }
    }
}
