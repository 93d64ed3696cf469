//! std's mutex, with a back-off.
//!
//! A thread that finds it locked stays away for a while. The holder then keeps the cache lines for
//! a run of operations, which is several times as fast as passing them to and fro for each.

use super::{Mutex, lock};
use std::sync::{self, MutexGuard, TryLockError};
use std::{hint, thread};

/// How many pauses come before each further try, from about a microsecond's worth. Then it sleeps.
const BACK_OFF: [u32; 7] = [64, 128, 256, 512, 1024, 1024, 1024];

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
        for (round, pauses) in BACK_OFF.into_iter().enumerate() {
            // The holder may be waiting for this processor.
            if round > 0 {
                thread::yield_now();
            }
            (0..pauses).for_each(|_| hint::spin_loop());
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
