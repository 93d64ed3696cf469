//! What spinning may cost: the slowest round trips, and the processor time of a quiet pool.

use super::pools::Pool;
use super::tally::Tally;
use crate::sample::Sample;
use crate::workload::Load;
use std::time::Duration;
use std::{fs, process, thread};

const MILLISECOND: Duration = Duration::from_millis(1);

/// The 99th percentile.
pub fn round_trip_tail<P: Pool>(load: Load) -> Sample {
    let pool = P::start(load.workers);
    let trip = |number| Sample::timing(1, || assert_eq!(pool.call(move || number), number));
    let mut trips: Vec<_> = (0..load.tasks).map(trip).collect();
    trips.sort_by(|a, b| a.figure.total_cmp(&b.figure));
    trips[trips.len() * 99 / 100]
}

/// That of every thread but the main one. Only Linux tells.
fn processor_nanos() -> f64 {
    let threads = fs::read_dir("/proc/self/task").unwrap().flatten();
    let others = threads.filter(|thread| thread.file_name() != *process::id().to_string());
    let stats =
        others.filter_map(|thread| fs::read_to_string(thread.path().join("schedstat")).ok());
    stats.filter_map(|stats| stats.split(' ').next()?.parse::<f64>().ok()).sum()
}

/// The workers' processor time in each round, which is `act` and a sleep of a millisecond.
fn cost_of_rounds<P: Pool>(load: Load, act: impl Fn(&P, u64)) -> Sample {
    let pool = P::start(load.workers);
    drop(pool.occupy(load.workers));
    thread::sleep(20 * MILLISECOND);
    let before = processor_nanos();
    for round in 0..load.tasks {
        act(&pool, round);
        thread::sleep(MILLISECOND);
    }
    Sample::of((processor_nanos() - before) / load.tasks as f64)
}

pub fn trickle<P: Pool>(load: Load) -> Sample {
    let tally = Tally::leaked();
    let sample = cost_of_rounds(load, |pool: &P, number| pool.spawn(move || tally.record(number)));
    tally.await_all(load.tasks);
    sample
}

pub fn idle<P: Pool>(load: Load) -> Sample {
    cost_of_rounds(load, |_: &P, _| {})
}
