//! Independent tasks through a queue.

use super::pools::{Juc, Pool};
use super::tally::{Tally, sum_below};
use crate::sample::Sample;
use crate::workload::Load;
use juc::queue::{ArrayBlockingQueue, SynchronousQueue};
use juc::{Admission, RejectionPolicy};
use std::thread;

pub const CAPACITY: usize = 1024;

/// Times the producers as they call `hand_in` for each task, and then the wait for the last.
fn produce(load: Load, hand_in: impl Fn(&'static Tally, u64) + Sync) -> Sample {
    let (tally, share) = (Tally::leaked(), load.tasks / load.producers);
    let hand_in_share = |nth| (nth * share..(nth + 1) * share).for_each(|it| hand_in(tally, it));
    Sample::timing(load.tasks, || {
        thread::scope(|scope| {
            for nth in 1..load.producers {
                scope.spawn(move || hand_in_share(nth));
            }
            hand_in_share(0);
        });
        tally.await_all(load.tasks);
    })
}

pub fn execute<P: Pool>(load: Load) -> Sample {
    let pool = P::start(load.workers);
    produce(load, |tally, number| pool.spawn(move || tally.record(number)))
}

/// With one producer, whose `ran_on_caller` hands in a task.
fn caller_runs(load: Load, ran_on_caller: impl Fn(&'static Tally, u64) -> bool) -> Sample {
    let (tally, mut on_caller) = (Tally::leaked(), 0);
    let sample = Sample::timing(load.tasks, || {
        on_caller = (0..load.tasks).filter(|&number| ran_on_caller(tally, number)).count();
        tally.await_all(load.tasks);
    });
    Sample { on_caller: Some(on_caller as f64 / load.tasks as f64), ..sample }
}

fn caller_runs_juc(load: Load, builder: juc::Builder) -> Sample {
    let pool = builder.rejection_handler(RejectionPolicy::CallerRuns).build().unwrap();
    caller_runs(load, |tally, number| {
        pool.execute(move || tally.record(number)).unwrap() == Admission::RanOnCaller
    })
}

pub fn bounded(load: Load) -> Sample {
    let builder = Juc::builder().core_pool_size(load.workers).maximum_pool_size(load.workers);
    caller_runs_juc(load, builder.queue(ArrayBlockingQueue::new(CAPACITY)))
}

pub fn bounded_threadfin(load: Load) -> Sample {
    let pool = threadfin::builder().size(load.workers).queue_limit(CAPACITY).build();
    caller_runs(load, |tally, number| {
        let accepted = pool.try_execute(move || tally.record(number));
        accepted.map_err(|full| full.into_inner()()).is_err()
    })
}

pub fn handoff(load: Load) -> Sample {
    let builder = Juc::builder().core_pool_size(0).maximum_pool_size(load.workers);
    caller_runs_juc(load, builder.queue(SynchronousQueue::new()))
}

pub fn round_trip<P: Pool>(load: Load) -> Sample {
    let pool = P::start(load.workers);
    Sample::timing(load.tasks, || {
        let results = (0..load.tasks).map(|number| pool.call(move || number));
        assert_eq!(results.sum::<u64>(), sum_below(load.tasks));
    })
}

pub fn submit_all<P: Pool>(load: Load) -> Sample {
    let pool = P::start(load.workers);
    Sample::timing(load.tasks, || {
        let pending: Vec<_> = (0..load.tasks).map(|number| pool.request(move || number)).collect();
        assert_eq!(pending.into_iter().map(|get| get()).sum::<u64>(), sum_below(load.tasks));
    })
}
