//! `ForkJoinPool` on real threads, and its `unsafe` under loom. Order never comes from sleeping.
#![allow(clippy::disallowed_types, clippy::disallowed_methods, reason = "this is a user's code")]

#[path = "../common/mod.rs"]
mod common;

mod allocation;
mod blocking;
mod failures;
mod lifecycle;
mod order;
mod results;
mod under_loom;

mod prelude {
    pub use crate::common::{Gate, MOMENT, PATIENCE, eventually, fail, flaky_factory, next, sends};
    pub use juc::fork_join::*;
    pub use juc::{DropReason, ExecutorService, Failure, Limit, TaskError};
    pub use std::panic::{self, AssertUnwindSafe};
    pub use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
    pub use std::sync::{Arc, Barrier, Mutex, mpsc};
    pub use std::thread;

    pub fn sized(parallelism: usize) -> Builder {
        ForkJoinPool::builder().parallelism(parallelism)
    }

    pub fn pool(parallelism: usize) -> ForkJoinPool {
        sized(parallelism).build().unwrap()
    }

    /// A pool whose failure handler sends each failure on.
    pub fn reporting(builder: Builder) -> (ForkJoinPool, mpsc::Receiver<Failure>) {
        let (sender, failures) = mpsc::channel();
        (builder.on_failure(move |failure| _ = sender.send(failure)).build().unwrap(), failures)
    }

    /// Keeps one worker in a task that ends with the gate or with an interrupt.
    pub fn occupy(pool: &ForkJoinPool) -> Gate {
        let (gate, (sender, started)) = (Gate::new(), mpsc::channel());
        let (start, blocker) = (sends(&sender, ()), gate.blocker());
        pool.execute(|| (start(), blocker()).1).unwrap();
        next(&started);
        gate
    }

    /// A `join` whose second half is run by a thief.
    pub fn join_with_thief<A: Send, B: Send>(
        first: impl FnOnce() -> A + Send,
        second: impl FnOnce() -> B + Send,
    ) -> (A, B) {
        let both = Barrier::new(2);
        join(|| (both.wait(), first()).1, || (both.wait(), second()).1)
    }

    pub fn fibonacci(n: u32) -> u64 {
        if n < 2 {
            return n.into();
        }
        let (first, second) = join(|| fibonacci(n - 1), || fibonacci(n - 2));
        first + second
    }
}
