use super::{Condition, Timeout, WaitError, wait_until};
use crate::runtime::{Mutex, Os, Runtime};

/// A count of permits. Like Java's by default, it is not fair: a newcomer may go first.
///
/// ```
/// use juc::sync::{Semaphore, Timeout};
///
/// let permits: Semaphore = Semaphore::new(1);
/// permits.acquire(Timeout::Never)?;
/// assert!(!permits.try_acquire());
/// permits.release();
/// assert_eq!(permits.available_permits(), 1);
/// # Ok::<(), juc::sync::WaitError>(())
/// ```
#[derive(Hash)]
pub struct Semaphore<R: Runtime = Os>(R::Mutex<State<R>>);

#[derive(Hash)]
struct State<R: Runtime> {
    permits: usize,
    released: Condition<R>,
}

impl<R: Runtime> Semaphore<R> {
    /// A semaphore that starts with `permits`.
    pub fn new(permits: usize) -> Self {
        Self(Mutex::new("semaphore", State { permits, released: Condition::default() }))
    }

    /// Waits for a permit, and takes it.
    ///
    /// # Errors
    /// The time ran out, or the thread was interrupted before or during the wait.
    #[track_caller]
    pub fn acquire(&self, timeout: impl Into<Timeout>) -> Result<(), WaitError> {
        wait_until("semaphore.acquire", timeout.into(), |waiter| {
            let State { permits, released } = &mut *self.0.lock();
            released.poll_interruptibly(waiter, || take(permits))
        })
    }

    /// Takes a permit if there is one, and tells whether there was.
    #[track_caller]
    pub fn try_acquire(&self) -> bool {
        R::scope("semaphore.try_acquire", (), |()| take(&mut self.0.lock().permits).is_some())
    }

    /// Adds a permit. The caller need not have taken one.
    #[track_caller]
    pub fn release(&self) {
        R::scope("semaphore.release", (), |()| {
            let woken = R::scope("", (), |()| {
                let mut state = self.0.lock();
                state.permits += 1;
                state.released.signal()
            });
            if let Some(thread) = woken {
                thread.unpark();
            }
        });
    }

    /// How many permits there are.
    #[track_caller]
    pub fn available_permits(&self) -> usize {
        R::scope("semaphore.available_permits", (), |()| self.0.lock().permits)
    }
}

fn take(permits: &mut usize) -> Option<()> {
    permits.checked_sub(1).map(|left| *permits = left)
}
