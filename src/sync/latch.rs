use super::{Condition, Timeout, WaitError, wait_until};
use crate::runtime::{Mutex, Os, Runtime};
use crate::thread::Thread;

/// A gate that opens for good once it has been counted down to zero.
///
/// ```
/// use juc::sync::{CountDownLatch, Timeout, WaitError};
/// use std::time::Duration;
///
/// let latch: CountDownLatch = CountDownLatch::new(1);
/// assert_eq!(latch.wait(Duration::ZERO), Err(WaitError::TimedOut));
/// latch.count_down();
/// assert_eq!(latch.wait(Timeout::Never), Ok(()));
/// ```
#[derive(Hash)]
pub struct CountDownLatch<R: Runtime = Os>(R::Mutex<State<R>>);

#[derive(Hash)]
struct State<R: Runtime> {
    count: usize,
    opened: Condition<R>,
}

impl<R: Runtime> CountDownLatch<R> {
    /// A latch that opens after `count` calls of [`count_down`](Self::count_down).
    pub fn new(count: usize) -> Self {
        Self(Mutex::new("latch", State { count, opened: Condition::default() }))
    }

    /// Lowers the count, and wakes every waiting thread if that makes it zero.
    #[track_caller]
    pub fn count_down(&self) {
        R::scope("latch.count_down", (), |()| {
            let woken = R::scope("", (), |()| {
                let mut state = self.0.lock();
                state.count = state.count.saturating_sub(1);
                if state.count == 0 { state.opened.signal_all() } else { Vec::new() }
            });
            woken.iter().for_each(Thread::unpark);
        });
    }

    /// Waits until the latch is open: Java's `await`.
    ///
    /// # Errors
    /// The time ran out, or the thread was interrupted before or during the wait.
    #[track_caller]
    pub fn wait(&self, timeout: impl Into<Timeout>) -> Result<(), WaitError> {
        wait_until("latch.wait", timeout.into(), |waiter| {
            let State { count, opened } = &mut *self.0.lock();
            opened.poll_interruptibly(waiter, || (*count == 0).then_some(()))
        })
    }
}
