//! A permit that costs a system call only if its thread is asleep.

use super::{AtomicU8, Condvar, LONGEST_SPIN, StdMutex, spin_until};
use std::sync::PoisonError;
use std::sync::atomic::Ordering::SeqCst;
use std::time::{Duration, Instant};

const EMPTY: u8 = 0;
const GIVEN: u8 = 1;
/// Set under `bed`, which the sleeper releases only by waiting on `alarm`. So whoever sees this
/// and then gets `bed` cannot ring too early.
const ASLEEP: u8 = 2;

/// Not `std::thread::park`: tasks share that permit, and it may wake for no reason.
pub struct OsParker {
    state: AtomicU8,
    bed: StdMutex<()>,
    alarm: Condvar,
}

impl OsParker {
    /// Takes the permit, or gives up once `time_left` is zero. `None` is no limit.
    fn wait(&self, time_left: impl Fn() -> Option<Duration>) {
        let is_given = || self.state.load(SeqCst) == GIVEN;
        let is_over = || is_given() || time_left() == Some(Duration::ZERO);
        // Polling through a short wait would keep a processor busy under a run of timers.
        let may_spin = time_left().is_none_or(|left| left > LONGEST_SPIN);
        if !(may_spin && spin_until(is_given)) {
            let mut bed = self.bed.lock().unwrap_or_else(PoisonError::into_inner);
            let is_asleep = self.state.compare_exchange(EMPTY, ASLEEP, SeqCst, SeqCst).is_ok();
            while is_asleep && !is_over() {
                bed = match time_left() {
                    None => self.alarm.wait(bed).unwrap_or_else(PoisonError::into_inner),
                    Some(left) => {
                        self.alarm.wait_timeout(bed, left).unwrap_or_else(PoisonError::into_inner).0
                    }
                };
            }
        }
        self.state.swap(EMPTY, SeqCst);
    }
}

impl super::Parker for OsParker {
    fn new() -> Self {
        Self { state: AtomicU8::new(EMPTY), bed: StdMutex::new(()), alarm: Condvar::new() }
    }

    fn park(&self) {
        self.wait(|| None);
    }

    fn park_timeout(&self, timeout: Duration) -> Duration {
        let start = Instant::now();
        let time_left = || timeout.saturating_sub(start.elapsed());
        self.wait(|| Some(time_left()));
        time_left()
    }

    #[inline]
    fn unpark(&self) {
        if self.state.swap(GIVEN, SeqCst) == ASLEEP {
            drop(self.bed.lock());
            self.alarm.notify_one();
        }
    }
}
