//! The objects that a runtime provides. Each hashes as which object it is, not as its contents.

use std::hash::Hash;
use std::ops::DerefMut;
use std::time::Duration;

/// A value that fits in an [`Atomic`].
pub trait Word: Copy + Eq + Hash + Send + Sync + 'static {
    /// The value's bits. Two values are equal exactly when these are.
    fn to_bits(self) -> u64;
    /// The inverse of [`to_bits`](Self::to_bits).
    fn from_bits(bits: u64) -> Self;
}

impl Word for bool {
    #[inline]
    fn to_bits(self) -> u64 {
        self.into()
    }
    #[inline]
    fn from_bits(bits: u64) -> Self {
        bits != 0
    }
}

macro_rules! integer_words {
    ($($integer:ty),*) => {$(
        impl Word for $integer {
            #[inline]
            fn to_bits(self) -> u64 {
                self as u64
            }
            #[inline]
            fn from_bits(bits: u64) -> Self {
                bits as Self
            }
        }
    )*};
}
integer_words!(i32, u32, u64, usize);

/// A sequentially consistent variable: a Java `volatile` or `AtomicInteger`.
pub trait Atomic<T: Word>: Hash + Send + Sync + 'static {
    /// Makes one that holds `value`.
    fn new(label: &'static str, value: T) -> Self;
    /// Reads it.
    fn get(&self) -> T;
    /// Writes it.
    fn set(&self, value: T);
    /// Writes `new` if it holds `expected`, and tells whether it did. Never fails spuriously.
    fn compare_and_set(&self, expected: T, new: T) -> bool;
    /// Replaces its value by `change(value)` in one step, and returns the old one.
    fn get_and_update(&self, change: impl Fn(T) -> T) -> T;
    /// Yields until it holds something other than `value`. For waits of a few instructions.
    fn spin_while(&self, value: T);
}

/// A figure kept for monitoring. A search leaves counters out of its states until one is read.
pub trait Counter: Hash + Send + Sync + 'static {
    /// Makes one that holds 0.
    fn new(label: &'static str) -> Self;
    /// Reads it.
    fn get(&self) -> u64;
    /// Adds `amount`.
    fn add(&self, amount: u64);
    /// Adds what `other` holds.
    fn add_from(&self, other: &Self);
    /// Raises it to `floor` if it is lower.
    fn raise_to(&self, floor: u64);
}

/// A lock around data. It is not reentrant, and a panic does not poison it.
pub trait Mutex<T>: Hash + Send + Sync + 'static {
    /// Gives access to the data, and unlocks when dropped.
    type Guard<'a>: DerefMut<Target = T>;
    /// Makes an unlocked one.
    fn new(label: &'static str, data: T) -> Self;
    /// Waits for the lock.
    fn lock(&self) -> Self::Guard<'_>;
}

/// Java's `ReentrantLock`. It holds no data, as nested guards could not each lend it mutably.
pub trait Lock: Hash + Send + Sync + 'static {
    /// Unlocks when dropped. Nested guards must be dropped innermost first.
    type Guard<'a>;
    /// Makes an unlocked one.
    fn new(label: &'static str) -> Self;
    /// Waits for the lock, unless this thread holds it already.
    fn lock(&self) -> Self::Guard<'_>;
}

/// A permit that one thread waits for and any thread can give. Permits do not add up.
pub trait Parker: Hash + Send + Sync + 'static {
    /// Makes one with no permit.
    fn new() -> Self;
    /// Waits for the permit and takes it.
    fn park(&self);
    /// Like [`park`](Self::park), for at most `timeout`. Returns the time that was left.
    fn park_timeout(&self, timeout: Duration) -> Duration;
    /// Gives the permit.
    fn unpark(&self);
}
