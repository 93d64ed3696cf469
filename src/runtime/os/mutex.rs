//! std's mutex, with a back-off.
//!
//! A thread that finds it locked stays away for a while. The holder then keeps the cache lines for
//! a run of operations, which is several times as fast as passing them to and fro for each.

use super::spin::pause_for;
use super::{Mutex, lock};
use std::sync::{self, MutexGuard, TryLockError};
use std::thread;
use std::time::Duration;

/// The pause doubles with each try. After the last, the thread sleeps.
const FIRST_PAUSE: Duration = Duration::from_nanos(125);
const TRIES: u32 = 9;

/// By now the holder may be waiting for this processor.
const FIRST_YIELD: u32 = 5;

pub struct OsMutex<T>(sync::Mutex<T>);

impl<T> OsMutex<T> {
    #[inline]
    fn try_lock(&self) -> Option<MutexGuard<'_, T>> {
        match self.0.try_lock() {
            Ok(guard) => Some(guard),
            Err(TryLockError::Poisoned(poisoned)) => Some(poisoned.into_inner()),
            Err(TryLockError::WouldBlock) => None,
        }
    }

    #[cold]
    fn lock_contended(&self) -> MutexGuard<'_, T> {
        for round in 0..TRIES {
            if round >= FIRST_YIELD {
                thread::yield_now();
            }
            pause_for(FIRST_PAUSE * (1 << round));
            if let Some(guard) = self.try_lock() {
                return guard;
            }
        }
        lock(&self.0)
    }
}

impl<T: Send + 'static> Mutex<T> for OsMutex<T> {
    type Guard<'a> = MutexGuard<'a, T>;

    fn new(_: &'static str, data: T) -> Self {
        Self(sync::Mutex::new(data))
    }

    #[inline]
    fn lock(&self) -> MutexGuard<'_, T> {
        self.try_lock().unwrap_or_else(|| self.lock_contended())
    }
}
