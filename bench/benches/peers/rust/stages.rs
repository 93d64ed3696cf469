//! Futures that depend on others.

use super::pools::Pool;
use super::tally::sum_below;
use crate::sample::Sample;
use crate::workload::Load;
use juc::{CompletableFuture, Executor};
use std::time::Duration;

pub fn chain(load: Load) -> Sample {
    Sample::timing(load.tasks, || {
        let head = CompletableFuture::new();
        let mut tail = head.clone();
        for number in 0..load.tasks {
            tail = tail.then_apply(move |sum: u64| sum + number);
        }
        head.complete(0);
        assert_eq!(tail.join().unwrap(), sum_below(load.tasks));
    })
}

pub fn all_of<P: Pool + Executor>(load: Load) -> Sample {
    let pool = P::start(load.workers);
    Sample::timing(load.tasks, || {
        let supply = |number| CompletableFuture::supply_async_on(&pool, move || number);
        let results = CompletableFuture::all_of((0..load.tasks).map(supply)).join().unwrap();
        assert_eq!(results.into_iter().sum::<u64>(), sum_below(load.tasks));
    })
}

/// Timeouts that fire as fast as they are set.
pub fn timeouts(load: Load) -> Sample {
    let expiring =
        |number| CompletableFuture::new().complete_on_timeout(number, Duration::from_millis(1));
    Sample::timing(load.tasks, || {
        let results = CompletableFuture::all_of((0..load.tasks).map(expiring)).join().unwrap();
        assert_eq!(results.into_iter().sum::<u64>(), sum_below(load.tasks));
    })
}

pub fn all_of_tokio(load: Load) -> Sample {
    let mut builder = tokio::runtime::Builder::new_multi_thread();
    let runtime = builder.worker_threads(load.workers).build().unwrap();
    let gather = async move {
        let spawn = |number| tokio::spawn(async move { number });
        let mut sum = 0;
        for task in (0..load.tasks).map(spawn).collect::<Vec<_>>() {
            sum += task.await.unwrap();
        }
        sum
    };
    // A worker spawns faster than a thread outside the runtime does.
    Sample::timing(load.tasks, || {
        assert_eq!(runtime.block_on(runtime.spawn(gather)).unwrap(), sum_below(load.tasks));
    })
}
