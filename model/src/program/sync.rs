//! What a [`Program`](crate::Program)'s threads can share in the checker's sight.
//!
//! The atomics and the mutex are spelled as std's are. The others are `juc`'s own, on the simulator.

pub use super::atomic::{Atomic, AtomicBool, AtomicI32, AtomicU32, AtomicU64, AtomicUsize};
pub use super::mutex::{Mutex, MutexGuard};
pub use juc::sync::Timeout;
pub use std::sync::Arc;
pub use std::sync::atomic::Ordering;

use crate::Sim;

/// [`juc::sync::CountDownLatch`] on the simulator.
pub type CountDownLatch = juc::sync::CountDownLatch<Sim>;

/// [`juc::sync::Semaphore`] on the simulator.
pub type Semaphore = juc::sync::Semaphore<Sim>;

/// [`juc::sync::CyclicBarrier`] on the simulator.
pub type CyclicBarrier = juc::sync::CyclicBarrier<Sim>;
