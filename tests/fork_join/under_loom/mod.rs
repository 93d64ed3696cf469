//! The pool under loom itself, which reports a data race on a frame or on what a closure borrows.
//!
//! `cargo test --test fork_join under_loom -- --nocapture` prints the number of runs.

mod runtime;

use crate::prelude::{AssertUnwindSafe, AtomicUsize, SeqCst, fail, panic};
use juc::ExecutorService;
use juc::fork_join::{Builder, ForkJoinPool};
use juc::runtime::CheckedCell;
use runtime::{Cell, Loom};
use std::collections::BTreeSet;
use std::fmt::Debug;
use std::sync::{Arc, Mutex};

type Forks = juc::fork_join::Forks<Loom>;

/// Runs every schedule within `preemptions`, and returns what they gave.
fn outcomes<T: Debug + Ord + Send + 'static>(
    preemptions: usize,
    builder: fn() -> Builder<Loom>,
    body: fn(&ForkJoinPool<Loom>) -> T,
) -> Vec<T> {
    let mut model = loom::model::Builder::new();
    (model.preemption_bound, model.max_branches) = (Some(preemptions), 10_000);
    // These may come from the environment, and would end an exploration as if it had finished.
    (model.max_duration, model.max_permutations, model.checkpoint_file) = (None, None, None);
    let seen = Arc::new((Mutex::new(BTreeSet::new()), AtomicUsize::new(0)));
    let theirs = Arc::clone(&seen);
    model.check(move || {
        let seen = Arc::clone(&theirs);
        runtime::spawn(move || {
            let outcome = body(&builder().maximum_pool_size(2).build().unwrap());
            seen.0.lock().unwrap().insert(outcome);
            seen.1.fetch_add(1, SeqCst);
        });
    });
    let (outcomes, runs) = Arc::into_inner(seen).unwrap();
    println!("{}: {runs:?} runs", std::thread::current().name().unwrap_or_default());
    outcomes.into_inner().unwrap().into_iter().collect()
}

/// Plain memory for a closure to borrow. It holds who wrote to it.
struct Borrowed(Cell<Vec<loom::thread::ThreadId>>);

#[allow(unsafe_code)]
impl Borrowed {
    fn new() -> Self {
        Self(CheckedCell::new("", Vec::new()))
    }

    fn write(&mut self) {
        // SAFETY: `self` is borrowed mutably.
        self.0.with_mut(|writers| unsafe { (*writers).push(loom::thread::current().id()) });
    }

    /// Whether its one write came from another thread.
    fn was_stolen(&mut self) -> bool {
        // SAFETY: `self` is borrowed mutably.
        let writers = self.0.with_mut(|writers| unsafe { std::mem::take(&mut *writers) });
        assert_eq!(writers.len(), 1);
        writers[0] != loom::thread::current().id()
    }
}

#[test]
fn a_half_is_taken_back_or_stolen() {
    let stolen = outcomes(2, Builder::new, |pool| {
        let both = || {
            let mut data = Borrowed::new();
            assert_eq!(Forks::join(|| 1, || (data.write(), 2).1), (1, 2));
            data.was_stolen()
        };
        pool.invoke(both).unwrap()
    });
    assert_eq!(stolen, [false, true]);
}

#[test]
fn a_half_that_was_kept_back_is_shared_later() {
    let builder = || Builder::new().parallelism(1).shared_forks(0);
    let stolen = outcomes(2, builder, |pool| {
        let nested = || {
            let mut data = Borrowed::new();
            let block = || juc::fork_join::managed_block::<Loom, _>(|| ());
            Forks::join(|| Forks::join(block, || data.write()), || ());
            data.was_stolen()
        };
        pool.invoke(nested).unwrap()
    });
    assert_eq!(stolen, [false, true]);
}

#[test]
fn a_panic_does_not_free_a_frame_that_a_thief_has() {
    let stolen = outcomes(2, Builder::new, |pool| {
        let both = || {
            let mut data = Borrowed::new();
            panic::catch_unwind(AssertUnwindSafe(|| Forks::join(fail, || data.write())))
                .unwrap_err();
            data.was_stolen()
        };
        pool.invoke(both).unwrap()
    });
    assert_eq!(stolen, [false, true]);
}

#[test]
fn an_invoked_closure_is_run_or_comes_back() {
    let builder = || Builder::new().parallelism(1);
    let ran_in_pool = outcomes(2, builder, |pool| {
        let (handle, mut data) = (pool.handle(), Borrowed::new());
        runtime::spawn(move || drop(handle.shutdown_now()));
        let refusal = pool.invoke(|| data.write()).err().map(|not_run| {
            let reason = not_run.reason().to_string();
            not_run.into_task()();
            reason
        });
        assert_eq!(data.was_stolen(), refusal.is_none());
        refusal
    });
    assert_eq!(ran_in_pool.len(), 3, "run, rejected and drained: {ran_in_pool:?}");
}
