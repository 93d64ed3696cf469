//! Four threads hand a million tasks to a pool on real threads, and each task runs exactly once.
//!
//! ```text
//! cargo run --release --example million_tasks
//! ```
#![allow(clippy::disallowed_types, clippy::disallowed_methods, reason = "this is a user's code")]

use juc::queue::LinkedBlockingQueue;
use juc::{Admission, RejectionPolicy, ThreadPoolExecutor};
use std::error::Error;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};
use std::thread;
use std::time::Instant;

const TASKS: usize = 1_000_000;
const PRODUCERS: usize = 4;

static RUNS: [AtomicU8; TASKS] = [const { AtomicU8::new(0) }; TASKS];

fn main() -> Result<(), Box<dyn Error>> {
    let pool = ThreadPoolExecutor::builder()
        .core_pool_size(2)
        .maximum_pool_size(4)
        .queue(LinkedBlockingQueue::new(10_000))
        // When the queue is full, a producer runs the task itself, which slows it down.
        .rejection_handler(RejectionPolicy::CallerRuns)
        .build()?;

    let start = Instant::now();
    let produce = |share: &'static [AtomicU8]| {
        let admissions = share.iter().map(|runs| pool.execute(|| _ = runs.fetch_add(1, Relaxed)));
        admissions.filter(|admission| matches!(admission, Ok(Admission::RanOnCaller))).count()
    };
    let on_callers: usize = thread::scope(|scope| {
        let shares = RUNS.chunks(TASKS / PRODUCERS);
        let producers: Vec<_> = shares.map(|share| scope.spawn(move || produce(share))).collect();
        producers.into_iter().map(|producer| producer.join().unwrap()).sum()
    });
    pool.shutdown();
    pool.await_termination()?;
    let elapsed = start.elapsed();

    let on_workers = pool.completed_task_count() as usize;
    assert!(RUNS.iter().all(|runs| runs.load(Relaxed) == 1), "a task ran twice, or not at all");
    assert_eq!(on_workers + on_callers, TASKS);
    println!(
        "{TASKS} tasks ran once each in {elapsed:.2?}: {on_workers} on {} workers, {on_callers} on their callers",
        pool.largest_pool_size()
    );
    Ok(())
}

#[test]
fn each_task_runs_once() {
    main().unwrap();
}
