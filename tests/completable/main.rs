//! `CompletableFuture` on the operating system's threads. What needs a clock, a checker or a JDK is
//! in the model's test of the same name.
#![allow(clippy::disallowed_types, clippy::disallowed_methods, reason = "this is a user's code")]

#[path = "../common/mod.rs"]
mod common;

mod depth;
mod executors;
mod failures;
mod memory;
mod reading;
mod values;

mod prelude {
    pub use crate::common::*;
    pub use juc::completable::{CompletableFuture as Future, CompletionError, GetError, State};
    pub use juc::{Admission, DropReason, Executor, Failure, Rejected, Semantics, Task};
    pub use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
    pub use std::sync::{Arc, mpsc};
    pub use std::thread;
    pub use std::time::Duration;

    macro_rules! assert_matches {
        ($value:expr, $pattern:pat) => {
            match $value {
                $pattern => {}
                other => panic!("{other:?} is not {}", stringify!($pattern)),
            }
        };
    }
    pub(crate) use assert_matches;

    /// Runs each task on its submitter.
    #[derive(Clone)]
    pub struct Caller;

    impl Executor for Caller {
        fn execute_task(&self, task: Task) -> Result<Admission, Rejected> {
            task.run();
            Ok(Admission::RanOnCaller)
        }
    }
}
