//! Java's thread interrupts, built once on the [`Runtime`] seam.
//!
//! An interrupt is a request: it sets a flag, and ends any wait of this crate with
//! [`Interrupted`]. It cannot end `std::thread::sleep` or blocking I/O.
//!
//! ```
//! use std::time::Duration;
//!
//! juc::thread::current().interrupt();
//! assert!(juc::thread::is_interrupted());
//! assert!(juc::thread::sleep(Duration::from_secs(3600)).is_err());
//! assert!(!juc::thread::is_interrupted());
//! ```

use crate::runtime::{Atomic, Container, Os, Padded, Parker, Runtime};
use crate::sync::Timeout;
use std::error::Error;
use std::fmt;
use std::ops::ControlFlow::{Break, Continue};
use std::sync::Arc;
use std::time::Duration;

/// The calling thread's handle.
pub fn current() -> Thread {
    Thread::current()
}

/// Whether the calling thread has been interrupted. A long task should look now and then.
pub fn is_interrupted() -> bool {
    Os::with_current(Thread::is_interrupted)
}

/// Clears the calling thread's interrupt flag, and tells whether it was set.
pub fn interrupted() -> bool {
    Thread::<Os>::interrupted()
}

/// Sleeps for `duration`.
///
/// # Errors
/// The thread was interrupted, before or during the sleep. Its flag is cleared.
pub fn sleep(duration: Duration) -> Result<(), Interrupted> {
    Thread::<Os>::sleep(duration)
}

/// A wait was cut short by an interrupt: Java's `InterruptedException`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Interrupted;

impl fmt::Display for Interrupted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the thread was interrupted while it waited")
    }
}

impl Error for Interrupted {}

/// How a thread is to be started. What is left out takes std's default.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct ThreadSpec {
    /// The name that panic messages and debuggers show.
    pub name: Option<String>,
    /// The size of the stack in bytes.
    pub stack_size: Option<usize>,
    pub(crate) on_start: Option<Callback>,
    pub(crate) on_stop: Option<Callback>,
    pub(crate) container: Option<Container>,
}

#[derive(Clone)]
pub(crate) struct Callback(pub(crate) Arc<dyn Fn() + Send + Sync>);

impl ThreadSpec {
    /// A thread with this name.
    pub fn named(name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..Self::default() }
    }

    /// Gives it a stack of `bytes`.
    pub fn stack_size(self, bytes: usize) -> Self {
        Self { stack_size: Some(bytes), ..self }
    }

    /// Has it call `callback` before anything else. A panic there does not stop the thread.
    pub fn on_start(self, callback: impl Fn() + Send + Sync + 'static) -> Self {
        Self { on_start: Some(Callback(Arc::new(callback))), ..self }
    }

    /// Has it call `callback` after everything else.
    pub fn on_stop(self, callback: impl Fn() + Send + Sync + 'static) -> Self {
        Self { on_stop: Some(Callback(Arc::new(callback))), ..self }
    }
}

impl fmt::Debug for Callback {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Callback")
    }
}

/// A handle with which to interrupt or wake a thread.
#[derive(Clone, Hash)]
#[allow(clippy::derived_hash_with_manual_eq, reason = "equal handles share the hashed fields")]
pub struct Thread<R: Runtime = Os>(Arc<Padded<Signals<R>>>);

#[derive(Hash)]
struct Signals<R: Runtime> {
    interrupted: R::Atomic<bool>,
    parker: R::Parker,
}

impl<R: Runtime> Thread<R> {
    /// A handle for a thread that has yet to be [spawned](Runtime::spawn).
    #[allow(clippy::new_without_default, reason = "no thread is the default one")]
    pub fn new() -> Self {
        let interrupted = Atomic::new("interrupted", false);
        Self(Arc::new(Padded(Signals { interrupted, parker: Parker::new() })))
    }

    /// The calling thread's handle.
    pub fn current() -> Self {
        R::with_current(Self::clone)
    }

    /// Sets the thread's flag and wakes it.
    #[track_caller]
    pub fn interrupt(&self) {
        R::scope("thread.interrupt", (), |()| {
            self.0.interrupted.set(true);
            self.unpark();
        });
    }

    /// Whether the thread's flag is set.
    pub fn is_interrupted(&self) -> bool {
        self.0.interrupted.get()
    }

    /// Clears the calling thread's flag, and tells whether it was set.
    pub fn interrupted() -> bool {
        R::with_current(Self::clear_interrupt)
    }

    /// [`sleep`] on any runtime.
    ///
    /// # Errors
    /// The thread was interrupted, before or during the sleep. Its flag is cleared.
    #[track_caller]
    pub fn sleep(duration: Duration) -> Result<(), Interrupted> {
        let me = Self::current();
        R::repeat("thread.sleep", Timeout::After(duration), |left| {
            if me.clear_interrupt() {
                Break(Err(Interrupted))
            } else if left.has_expired() {
                Break(Ok(()))
            } else {
                Continue(me.park(left))
            }
        })
    }

    /// Sleeps for all of `duration`, and leaves the interrupt flag alone.
    pub fn sleep_uninterruptibly(duration: Duration) {
        let me = Self::current();
        R::repeat("thread.sleep", Timeout::After(duration), |left| {
            if left.has_expired() { Break(()) } else { Continue(me.park(left)) }
        });
    }

    pub(crate) fn clear_interrupt(&self) -> bool {
        self.0.interrupted.compare_and_set(true, false)
    }

    /// Only the thread itself may park. Returns what is left of `timeout`.
    pub(crate) fn park(&self, timeout: Timeout) -> Timeout {
        match timeout {
            Timeout::After(duration) => Timeout::After(self.0.parker.park_timeout(duration)),
            Timeout::Never => {
                self.0.parker.park();
                Timeout::Never
            }
        }
    }

    /// Wakes the thread from a wait, so that it looks again at what it waits for.
    pub fn unpark(&self) {
        self.0.parker.unpark();
    }
}

impl<R: Runtime> PartialEq for Thread<R> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl<R: Runtime> Eq for Thread<R> {}

impl<R: Runtime> fmt::Debug for Thread<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Thread").finish_non_exhaustive()
    }
}
