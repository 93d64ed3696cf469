//! The real threads' parker, compiled against loom's atomics, mutex and condition variable.
#![allow(clippy::disallowed_types, clippy::disallowed_methods, reason = "it is below the seam")]

#[path = "../src/runtime/os/parker.rs"]
mod parker;

use juc::runtime::Parker;
use loom::sync::atomic::{AtomicU8, Ordering::Relaxed};
use loom::sync::{Arc, Condvar, Mutex as StdMutex};
use parker::OsParker;
use std::hash::{Hash, Hasher};
use std::time::Duration;

const LONGEST_SPIN: Duration = Duration::ZERO;

/// A spin changes nothing, so one look stands for any number.
fn spin_until(is_ready: impl Fn() -> bool) -> bool {
    is_ready()
}

impl Hash for OsParker {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

/// Each waker raises a flag with no ordering of its own, and then gives the permit.
fn sees_each_waker(wakers: u8, park: fn(&OsParker)) {
    let mut model = loom::model::Builder::new();
    model.preemption_bound = Some(3);
    model.check(move || {
        let shared = Arc::new((OsParker::new(), AtomicU8::new(0)));
        for _ in 0..wakers {
            let shared = Arc::clone(&shared);
            loom::thread::spawn(move || {
                shared.1.fetch_add(1, Relaxed);
                shared.0.unpark();
            });
        }
        for parks in 1.. {
            park(&shared.0);
            assert!(parks <= wakers, "it woke with no permit");
            if shared.1.load(Relaxed) == wakers {
                break;
            }
        }
    });
}

#[test]
fn no_permit_is_lost_or_made_up() {
    for wakers in [1, 2] {
        sees_each_waker(wakers, OsParker::park);
        sees_each_waker(wakers, |parker| _ = parker.park_timeout(Duration::MAX));
    }
}
