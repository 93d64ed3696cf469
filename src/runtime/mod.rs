//! The seam between the executors and whatever schedules them.
//!
//! Everything that two threads share goes through a [`Runtime`]. [`Os`] is real threads and the
//! real clock; the `juc-model` crate has the simulator. Users of a pool never need this module.
//!
//! # Rules for code above the seam
//!
//! A model checker takes two threads to be in the same state when they have observed the same
//! things, and it knows a value only by its [`Hash`]. So:
//!
//! 1. Share mutable state only through the types of this module.
//! 2. Derive `Hash`, so that it covers every field. A value that holds a closure hashes as an
//!    [`identity`](Runtime::identity) that was made after the closure.
//! 3. Let nothing depend on which thread drops the last `Arc`: reference counts are not modelled.
//!
//! A user's code need not keep them, so the library reaches it only in a
//! [`call_out`](Runtime::call_out).
//!
//! The `label` and `name` arguments appear in traces, and cost nothing on real threads.

mod ambient;
mod container;
mod guest;
mod lending;
mod opaque;
mod os;
mod padded;
mod primitives;

pub use ambient::{Commons, Locals};
pub(crate) use container::Container;
pub(crate) use guest::calling;
pub use guest::{is_own_code, is_own_source};
pub use lending::{CheckedCell, Lease};
pub(crate) use opaque::Opaque;
pub use os::Os;
pub(crate) use os::{Hint, Serial};
pub(crate) use padded::Padded;
pub use primitives::{Atomic, Counter, Lock, Mutex, Parker, Word};

use crate::thread::{Thread, ThreadSpec};
use std::fmt::Debug;
use std::hash::Hash;
use std::io;
use std::ops::ControlFlow;
use std::time::Duration;

/// Threads, the objects that they share, and the clock.
///
/// # Safety
/// [`join`](crate::fork_join::join) lends a part of one thread's stack to another. So the atomics,
/// cells, leases and locals must do what their documentation says.
#[allow(unsafe_code)]
pub unsafe trait Runtime: Copy + Debug + Eq + Hash + Send + Sync + 'static {
    /// A sequentially consistent word.
    type Atomic<T: Word>: Atomic<T>;
    /// A figure kept for monitoring.
    type Counter: Counter;
    /// A lock around data.
    type Mutex<T: Hash + Send + 'static>: Mutex<T>;
    /// A reentrant lock around code.
    type Lock: Lock;
    /// Where one thread sleeps.
    type Parker: Parker;
    /// Data that threads use in turn, with no lock.
    type Cell<T: Hash>: CheckedCell<T>;
    /// Leave to use a part of another thread's stack.
    type Lease: Lease;
    /// A name that no other live value has.
    type Identity: Copy + Debug + Eq + Hash + Send + Sync + 'static;
    /// An identity that is only ever hashed, so that real threads can make do with `()`.
    type Stamp: Copy + Hash + Send + Sync + 'static;

    /// Whether each shared step makes a search longer. If so, a first-in, first-out queue is one
    /// lock, with no [inbox](crate::queue::BufferedQueue::with_inbox), and the two forms are checked
    /// against each other.
    const COUNTS_STEPS: bool = false;

    /// Makes a stamp, which stands for what an [`identity`](Self::identity) would.
    fn stamp() -> Self::Stamp;

    /// Makes an identity. In a model it also stands for all that this thread has observed, and so
    /// for whatever a closure made before it has captured.
    fn identity() -> Self::Identity;

    /// Starts `body(input)` on a new thread, which [`with_current`](Self::with_current) will know
    /// as `thread`. `body` cannot capture, so `input` is all that the thread starts out knowing.
    ///
    /// # Errors
    /// No thread could be started. `input` comes back.
    fn spawn<I: Hash + Send + 'static>(
        spec: ThreadSpec,
        thread: Thread<Self>,
        input: I,
        body: fn(I),
    ) -> Result<(), (io::Error, I)>;

    /// Lends the calling thread's handle.
    fn with_current<T>(f: impl FnOnce(&Thread<Self>) -> T) -> T;

    /// Lends the calling thread's own state.
    fn with_locals<T>(f: impl FnOnce(&Locals<Self>) -> T) -> T;

    /// Lends the common executors: one set for a process, or for each run of a model.
    fn with_commons<T>(f: impl FnOnce(&Commons<Self>) -> T) -> T;

    /// How many threads can run at once.
    fn processors() -> usize;

    /// Runs a user's code, which for all that a model knows shares state behind its back.
    #[inline(always)]
    fn call_out<T>(body: impl FnOnce() -> T) -> T {
        body()
    }

    /// The time since an arbitrary origin. It never goes back.
    fn now() -> Duration;

    /// Whether shared objects can be used. It is false while a model clears a finished run away
    /// or unwinds a thread, so a destructor asks before it touches one.
    #[inline(always)]
    fn is_running() -> bool {
        true
    }

    /// Polls `is_ready` for a moment, in the hope of saving a sleep, and tells whether it came true.
    /// It may give up at once, as a model does, so `is_ready` must change nothing that matters.
    fn spin_until(is_ready: impl Fn() -> bool) -> bool {
        let _ = is_ready;
        false
    }

    /// Waits a few microseconds if `is_wanted`, so that another thread gets a run of work done
    /// undisturbed. A model neither waits nor asks.
    fn give_way_if(is_wanted: impl Fn() -> bool) {
        let _ = is_wanted;
    }

    /// Any number below `count`, where every one of them is correct. A search tries them all.
    fn choose(count: usize) -> usize {
        count - 1
    }

    /// Calls `body(input)`, and lets a model forget all that it observed except its result.
    ///
    /// `body` is `Fn + Sync` and `input` borrows nothing, so the result is the only way out for
    /// what it learns. An empty `name` keeps the scope out of traces.
    #[inline(always)]
    #[track_caller]
    fn scope<I: Send + 'static, O: Hash>(
        name: &'static str,
        input: I,
        body: impl Fn(I) -> O + Sync,
    ) -> O {
        let _ = name;
        body(input)
    }

    /// Loops until `body` breaks, and lets a model forget all but `state` between rounds.
    #[inline(always)]
    #[track_caller]
    fn repeat<S: Hash, O: Hash>(
        name: &'static str,
        mut state: S,
        body: impl Fn(S) -> ControlFlow<O, S> + Sync,
    ) -> O {
        let _ = name;
        loop {
            match body(state) {
                ControlFlow::Continue(next) => state = next,
                ControlFlow::Break(result) => return result,
            }
        }
    }
}
