use crate::Sim;
use crate::sim::checked_call;
use juc::runtime::{Atomic as _, Runtime, Word};
use std::fmt::Debug;
use std::sync::atomic::Ordering;

/// An atomic that the checker sees. Every ordering counts as `SeqCst`.
///
/// ```
/// use juc_model::sync::{Arc, AtomicUsize, Ordering::SeqCst};
/// use juc_model::{Program, Verdict, thread};
///
/// let lost_update = Program::new("lost update", || {
///     let count = Arc::new(AtomicUsize::new(0));
///     let theirs = Arc::clone(&count);
///     let other = thread::spawn(move || theirs.store(theirs.load(SeqCst) + 1, SeqCst));
///     count.fetch_add(1, SeqCst);
///     other.join();
///     assert_eq!(count.load(SeqCst), 2);
/// });
/// assert_eq!(lost_update.search().verdict(), Verdict::Violated);
/// ```
pub struct Atomic<T: Word>(<Sim as Runtime>::Atomic<T>);

impl<T: Word + Debug> Atomic<T> {
    /// An atomic that holds `value`. Make it inside the program.
    pub fn new(value: T) -> Self {
        Self(juc::runtime::Atomic::new("atomic", value))
    }

    /// Reads it.
    #[track_caller]
    pub fn load(&self, _: Ordering) -> T {
        checked_call("load", || self.0.get())
    }

    /// Writes it.
    #[track_caller]
    pub fn store(&self, value: T, _: Ordering) {
        checked_call("store", || self.0.set(value));
    }

    /// Writes it, and returns what it held.
    #[track_caller]
    pub fn swap(&self, value: T, _: Ordering) -> T {
        checked_call("swap", || self.0.get_and_update(|_| value))
    }

    /// Writes `new` if it holds `current`, and returns what it held.
    ///
    /// # Errors
    /// It held something else.
    #[track_caller]
    pub fn compare_exchange(&self, current: T, new: T, _: Ordering, _: Ordering) -> Result<T, T> {
        checked_call("compare_exchange", || {
            let held = self.0.get_and_update(|held| if held == current { new } else { held });
            if held == current { Ok(held) } else { Err(held) }
        })
    }

    /// Waits until it holds something other than `value`. Use it in place of a polling loop, which
    /// has no end of interleavings.
    #[track_caller]
    pub fn wait_while(&self, value: T) {
        checked_call("wait_while", || self.0.spin_while(value));
    }
}

impl<T: Word + Debug + Default> Default for Atomic<T> {
    fn default() -> Self {
        Self::new(T::default())
    }
}

/// A checked `bool`.
pub type AtomicBool = Atomic<bool>;

macro_rules! integers {
    ($($name:ident: $integer:ty),*) => {$(
        #[doc = concat!("A checked `", stringify!($integer), "`.")]
        pub type $name = Atomic<$integer>;

        impl $name {
            /// Adds to it, wrapping around, and returns what it held.
            #[track_caller]
            pub fn fetch_add(&self, amount: $integer, _: Ordering) -> $integer {
                checked_call("fetch_add", || self.0.get_and_update(|held| held.wrapping_add(amount)))
            }

            /// Subtracts from it, wrapping around, and returns what it held.
            #[track_caller]
            pub fn fetch_sub(&self, amount: $integer, _: Ordering) -> $integer {
                checked_call("fetch_sub", || self.0.get_and_update(|held| held.wrapping_sub(amount)))
            }

            /// Raises it to `floor` if it is lower, and returns what it held.
            #[track_caller]
            pub fn fetch_max(&self, floor: $integer, _: Ordering) -> $integer {
                checked_call("fetch_max", || self.0.get_and_update(|held| held.max(floor)))
            }
        }
    )*};
}
integers!(AtomicI32: i32, AtomicU32: u32, AtomicU64: u64, AtomicUsize: usize);
