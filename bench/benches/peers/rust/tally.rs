//! Where tasks leave their results.

use std::cell::Cell;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::thread;
use std::time::Duration;

const STRIPES: usize = 64;
/// A stripe has the count of its tasks above this bit, and the sum of their numbers below.
const COUNT_SHIFT: u32 = 42;

/// Each thread adds to a cache line of its own, so that the tasks do not contend.
pub struct Tally([Stripe; STRIPES]);

#[repr(align(128))]
struct Stripe(AtomicU64);

fn own_stripe() -> usize {
    static THREADS: AtomicUsize = AtomicUsize::new(0);
    thread_local!(static OWN: Cell<usize> = const { Cell::new(STRIPES) });
    if OWN.get() == STRIPES {
        OWN.set(THREADS.fetch_add(1, Relaxed) % STRIPES);
    }
    OWN.get()
}

/// What the numbers of `tasks` tasks add up to.
pub fn sum_below(tasks: u64) -> u64 {
    (0..tasks).sum()
}

impl Tally {
    pub const fn new() -> Self {
        Self([const { Stripe(AtomicU64::new(0)) }; STRIPES])
    }

    pub fn leaked() -> &'static Self {
        Box::leak(Box::new(Self::new()))
    }

    pub fn clear(&self) {
        self.0.iter().for_each(|stripe| stripe.0.store(0, Relaxed));
    }

    #[inline]
    pub fn record(&self, number: u64) {
        self.0[own_stripe()].0.fetch_add((1 << COUNT_SHIFT) + number, Relaxed);
    }

    fn total(&self) -> u64 {
        self.0.iter().map(|stripe| stripe.0.load(Relaxed)).sum()
    }

    pub fn count(&self) -> u64 {
        self.total() >> COUNT_SHIFT
    }

    /// Waits for the tasks `0..tasks`, in the same way for every pool.
    pub fn await_all(&self, tasks: u64) {
        self.await_sum(tasks, sum_below(tasks));
    }

    pub fn await_sum(&self, tasks: u64, sum: u64) {
        while self.count() < tasks {
            thread::sleep(Duration::from_micros(100));
        }
        assert_eq!(self.total(), (tasks << COUNT_SHIFT) + sum, "each task runs once");
    }
}

/// A permutation of `0..count`, if that is no multiple of the prime here.
pub fn scattered(number: u64, count: u64) -> u64 {
    number * 7919 % count
}
