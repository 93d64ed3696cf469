//! Interruptible waiting, built once on the [`Runtime`](crate::runtime::Runtime) seam.

mod barrier;
mod condition;
mod latch;
mod semaphore;

pub use barrier::{BarrierError, CyclicBarrier};
pub use condition::{Attempt, Condition, Timeout, WaitError, Waiter, wait_until, wait_with};
pub use latch::CountDownLatch;
pub use semaphore::Semaphore;
