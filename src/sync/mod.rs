//! Interruptible waiting, built once on the [`Runtime`](crate::runtime::Runtime) seam.

mod condition;
mod latch;

pub use condition::{Attempt, Condition, Timeout, WaitError, Waiter, wait_until, wait_with};
pub use latch::CountDownLatch;
