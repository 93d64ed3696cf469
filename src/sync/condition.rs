use crate::runtime::{Os, Runtime, calling};
use crate::thread::{Interrupted, Thread};
use std::collections::VecDeque;
use std::error::Error;
use std::fmt;
use std::hash::Hash;
use std::ops::ControlFlow::{Break, Continue};
use std::task::Poll;
use std::time::Duration;

/// How long a wait may last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Timeout {
    /// At most this long.
    After(Duration),
    /// As long as it takes.
    Never,
}

impl Timeout {
    #[inline]
    pub(crate) fn has_expired(self) -> bool {
        self == Self::After(Duration::ZERO)
    }

    /// What is left of this after a park for `nap` that ended with `nap_left` to go.
    fn less(self, nap: Self, nap_left: Self) -> Self {
        match (self, nap, nap_left) {
            (Self::After(left), Self::After(nap), Self::After(unused)) => {
                Self::After(left - nap + unused)
            }
            _ => self,
        }
    }
}

impl From<Duration> for Timeout {
    fn from(duration: Duration) -> Self {
        Self::After(duration)
    }
}

/// Why a wait ended without what it waited for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
// A whole word, or a `Result` of this and a task is copied in odd pieces, which stalls the processor.
#[repr(usize)]
pub enum WaitError {
    /// The thread was interrupted. Its flag is cleared.
    Interrupted,
    /// The time ran out.
    TimedOut,
}

impl fmt::Display for WaitError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Interrupted => Interrupted.fmt(f),
            Self::TimedOut => f.write_str("the wait timed out"),
        }
    }
}

impl Error for WaitError {}

/// A thread in one round of [`wait_until`].
pub struct Waiter<'a, R: Runtime = Os> {
    thread: &'a Thread<R>,
    left: Timeout,
    round: Round,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(usize)] // As for `WaitError`.
enum Round {
    First,
    AfterParking,
}

impl<R: Runtime> Waiter<'_, R> {
    /// The waiting thread.
    pub fn thread(&self) -> &Thread<R> {
        self.thread
    }

    /// What is left of its timeout.
    pub fn left(&self) -> Timeout {
        self.left
    }
}

/// How one round of [`wait_with`] ends.
#[derive(Hash)]
pub enum Attempt<T, S> {
    /// The wait is over.
    Done(T),
    /// Park, for at most this long, and then try again with this.
    Wait(S, Timeout),
}

impl<T> From<Poll<T>> for Attempt<T, ()> {
    fn from(poll: Poll<T>) -> Self {
        match poll {
            Poll::Ready(result) => Self::Done(result),
            Poll::Pending => Self::Wait((), Timeout::Never),
        }
    }
}

/// Calls `attempt` until it is ready, parking in between.
///
/// `attempt` takes a lock and asks a [`Condition`] under it. The lock is not held across rounds,
/// which lets a model forget what a parked thread saw under it.
///
/// # Errors
/// Whatever `attempt` gives.
#[track_caller]
pub fn wait_until<R: Runtime, T: Hash, F>(
    name: &'static str,
    timeout: Timeout,
    attempt: F,
) -> Result<T, WaitError>
where
    F: Fn(&Waiter<'_, R>) -> Poll<Result<T, WaitError>> + Sync,
{
    wait_with(name, timeout, (), |(), waiter| calling::<R, F, _>(|| attempt(waiter)).into())
}

/// [`wait_until`], for a wait that carries a value from round to round, or must wake by itself.
#[inline(always)]
#[track_caller]
pub fn wait_with<R: Runtime, T: Hash, S: Hash + Send + 'static, F>(
    name: &'static str,
    timeout: Timeout,
    carried: S,
    attempt: F,
) -> T
where
    F: Fn(S, &Waiter<'_, R>) -> Attempt<T, S> + Sync,
{
    R::repeat(name, (carried, timeout, Round::First), |(carried, left, round)| {
        R::with_current(
            #[inline(always)]
            |thread| {
                let waiter = Waiter { thread, left, round };
                let try_once = |carried| calling::<R, F, _>(|| attempt(carried, &waiter));
                match R::scope("", carried, try_once) {
                    Attempt::Done(result) => Break(result),
                    Attempt::Wait(carried, nap) => {
                        let nap = nap.min(left);
                        Continue((carried, left.less(nap, thread.park(nap)), Round::AfterParking))
                    }
                }
            },
        )
    })
}

/// The threads that wait for something, oldest first. It lives under the lock of that something.
///
/// As with Java's `Condition`, a thread that is signalled before it notices an interrupt gets what
/// it waited for and keeps its flag, so a signal is never lost.
#[derive(Debug, Hash)]
pub struct Condition<R: Runtime = Os> {
    waiting: VecDeque<Thread<R>>,
}

impl<R: Runtime> Default for Condition<R> {
    fn default() -> Self {
        Self { waiting: VecDeque::new() }
    }
}

impl<R: Runtime> Condition<R> {
    /// One round of a wait that fails if the thread is interrupted when it begins, even if
    /// `acquire` would succeed. Blocking queues wait so.
    #[inline(always)]
    pub fn poll_interruptibly<T>(
        &mut self,
        waiter: &Waiter<'_, R>,
        acquire: impl FnOnce() -> Option<T>,
    ) -> Poll<Result<T, WaitError>> {
        if waiter.round == Round::AfterParking && self.place_of(waiter).is_none() {
            return self.poll(waiter, acquire);
        }
        let result = if waiter.thread.clear_interrupt() {
            Some(Err(WaitError::Interrupted))
        } else {
            acquire().map(Ok).or(waiter.left.has_expired().then_some(Err(WaitError::TimedOut)))
        };
        self.conclude(waiter, result)
    }

    /// One round of a wait that looks at the interrupt flag only if it would have to park.
    #[inline(always)]
    pub fn poll<T>(
        &mut self,
        waiter: &Waiter<'_, R>,
        acquire: impl FnOnce() -> Option<T>,
    ) -> Poll<Result<T, WaitError>> {
        let result = match acquire() {
            Some(value) => Some(Ok(value)),
            None if waiter.left.has_expired() => Some(Err(WaitError::TimedOut)),
            None => waiter.thread.clear_interrupt().then_some(Err(WaitError::Interrupted)),
        };
        self.conclude(waiter, result)
    }

    /// Whether any thread waits and has yet to be signalled.
    pub fn has_waiters(&self) -> bool {
        !self.waiting.is_empty()
    }

    /// Picks the thread that has waited longest. The caller must [unpark](Thread::unpark) it.
    #[must_use]
    #[inline]
    pub fn signal(&mut self) -> Option<Thread<R>> {
        self.waiting.pop_front()
    }

    /// Picks the thread that came last. The caller must unpark it.
    #[must_use]
    pub fn signal_newest(&mut self) -> Option<Thread<R>> {
        self.waiting.pop_back()
    }

    /// Picks every thread. The caller must unpark them.
    #[must_use]
    pub fn signal_all(&mut self) -> Vec<Thread<R>> {
        self.waiting.drain(..).collect()
    }

    /// Leaves the waiter on the list exactly if it goes on waiting.
    #[inline(always)]
    fn conclude<T>(&mut self, waiter: &Waiter<'_, R>, result: Option<T>) -> Poll<T> {
        match (self.place_of(waiter), &result) {
            (Some(place), Some(_)) => drop(self.waiting.remove(place)),
            (None, None) => self.waiting.push_back(waiter.thread.clone()),
            _ => {}
        }
        result.map_or(Poll::Pending, Poll::Ready)
    }

    #[inline]
    fn place_of(&self, waiter: &Waiter<'_, R>) -> Option<usize> {
        match waiter.round {
            Round::First => None,
            Round::AfterParking => self.waiting.iter().position(|thread| thread == waiter.thread),
        }
    }
}
