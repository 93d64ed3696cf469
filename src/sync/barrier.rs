use super::{Attempt, Condition, Timeout, WaitError, Waiter, wait_with};
use crate::runtime::{Mutex, Os, Runtime};
use crate::thread::Thread;
use std::error::Error;
use std::fmt;
use std::task::Poll;

/// A place where a number of threads wait for one another, again and again.
///
/// ```
/// use juc::sync::{CyclicBarrier, Timeout};
///
/// let barrier: CyclicBarrier = CyclicBarrier::new(2);
/// std::thread::scope(|threads| {
///     threads.spawn(|| barrier.wait(Timeout::Never));
///     assert!(barrier.wait(Timeout::Never).is_ok());
/// });
/// ```
#[derive(Hash)]
pub struct CyclicBarrier<R: Runtime = Os>(R::Mutex<State<R>>);

#[derive(Hash)]
struct State<R: Runtime> {
    parties: usize,
    missing: usize,
    trips: u64,
    broken: bool,
    changed: Condition<R>,
}

/// Where a waiting thread stands: in which trip, and with how many still to come after it.
#[derive(Clone, Copy, Hash)]
struct Arrival {
    trip: u64,
    index: usize,
}

/// Why a wait at a [`CyclicBarrier`] failed. The barrier is then broken for good.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BarrierError {
    /// This thread gave up.
    GaveUp(WaitError),
    /// Another thread has given up.
    Broken,
}

type Passage<R> = (Result<usize, BarrierError>, Vec<Thread<R>>);

impl<R: Runtime> CyclicBarrier<R> {
    /// A barrier for `parties` threads.
    ///
    /// # Panics
    /// If `parties` is 0.
    pub fn new(parties: usize) -> Self {
        assert!(parties > 0, "a barrier needs at least one party");
        let changed = Condition::default();
        let state = State { parties, missing: parties, trips: 0, broken: false, changed };
        Self(Mutex::new("barrier", state))
    }

    /// Waits until all the parties are here: Java's `await`. Returns how many came after this one.
    ///
    /// # Errors
    /// This thread or another was interrupted, or ran out of time.
    #[track_caller]
    pub fn wait(&self, timeout: impl Into<Timeout>) -> Result<usize, BarrierError> {
        R::scope("barrier.wait", timeout.into(), |timeout| {
            let (result, woken) =
                wait_with("", timeout, None, |arrival, waiter| self.0.lock().pass(arrival, waiter));
            woken.iter().for_each(Thread::unpark);
            result
        })
    }
}

impl<R: Runtime> State<R> {
    fn pass(
        &mut self,
        earlier: Option<Arrival>,
        waiter: &Waiter<'_, R>,
    ) -> Attempt<Passage<R>, Option<Arrival>> {
        let arrival =
            earlier.unwrap_or_else(|| Arrival { trip: self.trips, index: self.missing - 1 });
        let verdict = if arrival.trip != self.trips {
            Some(Ok(arrival.index))
        } else if self.broken {
            Some(Err(BarrierError::Broken))
        } else {
            (arrival.index == 0).then_some(Ok(0))
        };
        match self.changed.poll_interruptibly(waiter, || verdict) {
            Poll::Pending => {
                self.missing -= usize::from(earlier.is_none());
                return Attempt::Wait(Some(arrival), Timeout::Never);
            }
            Poll::Ready(Ok(Ok(0))) => (self.trips, self.missing) = (self.trips + 1, self.parties),
            Poll::Ready(Ok(result)) => return Attempt::Done((result, Vec::new())),
            Poll::Ready(Err(error)) => {
                self.broken = true;
                return Attempt::Done((
                    Err(BarrierError::GaveUp(error)),
                    self.changed.signal_all(),
                ));
            }
        }
        Attempt::Done((Ok(0), self.changed.signal_all()))
    }
}

impl fmt::Display for BarrierError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::GaveUp(error) => error.fmt(f),
            Self::Broken => f.write_str("another thread gave up waiting at the barrier"),
        }
    }
}

impl Error for BarrierError {}
