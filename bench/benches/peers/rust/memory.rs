//! The memory that a waiting task holds, with the allocator's overhead.

use super::pools::{Juc, Pool};
use super::tally::Tally;
use crate::sample::Sample;
use crate::workload::Load;
use juc::ExecutorService;

/// Only Linux tells.
fn resident_bytes() -> f64 {
    let pages = std::fs::read_to_string("/proc/self/smaps_rollup").unwrap();
    let resident = pages.lines().find_map(|line| line.strip_prefix("Anonymous:")).unwrap();
    resident.split_whitespace().next().unwrap().parse::<f64>().unwrap() * 1024.0
}

/// The places in which `hand_in`'s results are kept do not count.
fn held<T>(load: Load, hand_in: impl Fn(&Juc, &'static Tally, u64) -> T) -> Sample {
    let (pool, tally) = (Juc::start(load.workers), Tally::leaked());
    let gate = pool.occupy(load.workers);
    let before = resident_bytes();
    let kept: Vec<T> = (0..load.tasks).map(|number| hand_in(&pool, tally, number)).collect();
    let grown = resident_bytes() - before - size_of_val(kept.as_slice()) as f64;
    drop(gate);
    tally.await_all(load.tasks);
    Sample::of(grown / load.tasks as f64)
}

pub fn queued(load: Load) -> Sample {
    held(load, |pool, tally, number| pool.spawn(move || tally.record(number)))
}

pub fn submitted(load: Load) -> Sample {
    held(load, |pool, tally, number| pool.submit(move || tally.record(number)).unwrap())
}
