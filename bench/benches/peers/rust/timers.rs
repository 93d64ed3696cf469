//! Delayed tasks.

use super::pools::Job;
use super::tally::{Tally, scattered};
use crate::sample::Sample;
use crate::workload::Load;
use juc::{ScheduledExecutorService, ScheduledThreadPoolExecutor};
use scheduled_thread_pool::OnPoolDropBehavior::DiscardPendingScheduled;
use std::time::Duration;

pub type Crate = scheduled_thread_pool::ScheduledThreadPool;

pub trait TimerPool {
    fn start(workers: usize) -> Self;

    /// Returns the call that cancels it.
    fn after(&self, delay: Duration, job: impl Job<()>) -> impl FnOnce();
}

impl TimerPool for ScheduledThreadPoolExecutor {
    fn start(workers: usize) -> Self {
        juc::executor::new_scheduled_thread_pool(workers).unwrap()
    }

    fn after(&self, delay: Duration, job: impl Job<()>) -> impl FnOnce() {
        let timer = self.schedule(delay, job).unwrap();
        move || assert!(timer.cancel())
    }
}

impl TimerPool for Crate {
    fn start(workers: usize) -> Self {
        Self::builder().num_threads(workers).on_drop_behavior(DiscardPendingScheduled).build()
    }

    fn after(&self, delay: Duration, job: impl Job<()>) -> impl FnOnce() {
        let timer = self.execute_after(delay, job);
        move || timer.cancel()
    }
}

/// Under 10 ms, and in no order.
fn delay_of(number: u64) -> Duration {
    Duration::from_micros(scattered(number, 10_000))
}

pub fn cancel<P: TimerPool>(load: Load) -> Sample {
    let (pool, tally) = (P::start(load.workers), Tally::leaked());
    let schedule = |number| {
        pool.after(Duration::from_secs(60) + delay_of(number), move || tally.record(number))
    };
    let sample = Sample::timing(load.tasks, || {
        let timers: Vec<_> = (0..load.tasks).map(schedule).collect();
        timers.into_iter().for_each(|cancel| cancel());
    });
    assert_eq!(tally.count(), 0, "no cancelled task runs");
    sample
}

pub fn fire<P: TimerPool>(load: Load) -> Sample {
    let (pool, tally) = (P::start(load.workers), Tally::leaked());
    Sample::timing(load.tasks, || {
        for number in 0..load.tasks {
            drop(pool.after(delay_of(number), move || tally.record(number)));
        }
        tally.await_all(load.tasks);
    })
}
