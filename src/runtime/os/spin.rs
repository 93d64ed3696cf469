//! Polling before a sleep, by a thread for which that has been paying.

use std::cell::Cell;
use std::time::{Duration, Instant};
use std::{hint, thread};

/// A little more than a sleep and a wake-up take, so that two threads which wait for each other
/// can get from sleeping in turn to polling.
pub(super) const LONGEST_SPIN: Duration = Duration::from_micros(40);

/// About a microsecond's worth. Between such bursts the thread yields, as the one that it waits
/// for may need its processor.
const POLLS_PER_BURST: u32 = 48;

/// However often it has failed, a thread tries again after passing up this many chances.
const MOST_SKIPS: u32 = 255;

/// What a thread has learned from its recent spins.
#[derive(Clone, Copy)]
struct Record {
    /// Doubles with each spin in vain, and halves with each that pays.
    penalty: u32,
    skips_left: u32,
}

thread_local! {
    static RECORD: Cell<Record> = const { Cell::new(Record { penalty: 0, skips_left: 0 }) };
}

#[inline]
pub(super) fn spin_until(is_ready: impl Fn() -> bool) -> bool {
    is_ready() || spin_if_it_pays(is_ready)
}

#[inline(never)]
fn spin_if_it_pays(is_ready: impl Fn() -> bool) -> bool {
    let Record { penalty, skips_left } = RECORD.get();
    if skips_left > 0 {
        RECORD.set(Record { penalty, skips_left: skips_left - 1 });
        return false;
    }
    let has_paid = poll(&is_ready);
    let penalty = if has_paid { penalty / 2 } else { MOST_SKIPS.min(2 * penalty + 1) };
    RECORD.set(Record { penalty, skips_left: if has_paid { 0 } else { penalty } });
    has_paid || is_ready()
}

/// Whether it came true in time. After a long yield it has not: a sleeper would have been woken.
fn poll(is_ready: impl Fn() -> bool) -> bool {
    let burst = || {
        (0..POLLS_PER_BURST).any(|_| {
            hint::spin_loop();
            is_ready()
        })
    };
    if burst() {
        return true;
    }
    let start = Instant::now();
    loop {
        thread::yield_now();
        if start.elapsed() > LONGEST_SPIN {
            return false;
        }
        if burst() {
            return true;
        }
    }
}

/// Keeps off shared memory for `duration`, which is too short for a sleep.
#[cold]
pub(super) fn pause_for(duration: Duration) {
    let start = Instant::now();
    while start.elapsed() < duration {
        hint::spin_loop();
    }
}
