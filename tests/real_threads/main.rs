//! The public API on the operating system's threads. Order comes from latches, never from sleeping.
#![allow(clippy::disallowed_types, clippy::disallowed_methods, reason = "this is a user's code")]

#[path = "../common/mod.rs"]
mod common;

mod admission;
mod completion;
mod deep_queues;
mod futures;
mod invoke;
mod monitoring;
mod panics;
mod queues;
mod scheduled;
mod settings;
mod shutdown;
mod tasks;
mod threads;

mod prelude {
    pub use crate::common::*;
    pub use juc::executor::*;
    pub use juc::pool::*;
    pub use juc::queue::*;
    pub use juc::sync::{Timeout, WaitError};
    pub use juc::thread::ThreadSpec;
    pub use juc::{DropReason, Failure, Limit, Semantics, Task, TaskError, TaskHandle};
    pub use std::cell::RefCell;
    pub use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
    pub use std::sync::{Arc, mpsc};
    pub use std::time::{Duration, Instant};
    pub use std::{panic, thread};
}
