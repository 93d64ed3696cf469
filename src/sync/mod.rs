//! Interruptible waiting, built once on the [`Runtime`](crate::runtime::Runtime) seam.

mod condition;
mod latch;

pub use condition::{Condition, Timeout, WaitError, Waiter, wait_until};
pub use latch::CountDownLatch;
