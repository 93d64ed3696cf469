//! Independent tasks through a queue.

use super::pools::{Juc, Pool};
use super::tally::{Tally, sum_below};
use crate::sample::Sample;
use crate::workload::Load;
use juc::queue::{ArrayBlockingQueue, SynchronousQueue};
use juc::{Admission, ExecutorCompletionService, ExecutorService, RejectionPolicy};
use std::hint::black_box;
use std::sync::Arc;
use std::time::Instant;
use std::{iter, thread};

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

pub fn compute<P: Pool>(load: Load) -> Sample {
    let (pool, nanos) = (P::start(load.workers), load.work.as_nanos() as u64);
    produce(load, |tally, number| {
        pool.spawn(move || {
            let start = Instant::now();
            while start.elapsed().as_nanos() < nanos.into() {}
            tally.record(number);
        });
    })
}

/// Each task captures `WORDS` copies of its number, and nothing else.
pub fn capture<P: Pool, const WORDS: usize>(load: Load) -> Sample {
    static TALLY: Tally = Tally::new();
    TALLY.clear();
    let pool = P::start(load.workers);
    Sample::timing(load.tasks, || {
        for number in 0..load.tasks {
            let words = [number; WORDS];
            pool.spawn(move || TALLY.record(*black_box(&words).last().unwrap_or(&0)));
        }
        TALLY.await_sum(load.tasks, if WORDS == 0 { 0 } else { sum_below(load.tasks) });
    })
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

pub fn invoke_all(load: Load) -> Sample {
    let pool = Juc::start(load.workers);
    Sample::timing(load.tasks, || {
        let handles = pool.invoke_all((0..load.tasks).map(|number| move || number)).unwrap();
        let results = handles.into_iter().map(|handle| handle.get().unwrap());
        assert_eq!(results.sum::<u64>(), sum_below(load.tasks));
    })
}

pub fn completion_service(load: Load) -> Sample {
    let service = ExecutorCompletionService::new(Juc::start(load.workers));
    Sample::timing(load.tasks, || {
        (0..load.tasks).for_each(|number| drop(service.submit(move || number).unwrap()));
        let results = (0..load.tasks).map(|_| service.take().unwrap().get().unwrap());
        assert_eq!(results.sum::<u64>(), sum_below(load.tasks));
    })
}

/// A pool's whole life, with a task for each worker.
pub fn start_and_stop<P: Pool + ExecutorService>(load: Load) -> Sample {
    Sample::timing(load.tasks, || {
        for _ in 0..load.tasks {
            let (pool, tally) = (P::start(load.workers), Arc::new(Tally::new()));
            for tally in iter::repeat_n(Arc::clone(&tally), load.workers) {
                pool.spawn(move || tally.record(0));
            }
            pool.shutdown();
            pool.await_termination().unwrap();
            assert_eq!(tally.count(), load.workers as u64);
        }
    })
}
