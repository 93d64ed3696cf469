//! What timers cost while they wait.

use super::common::eventually;
use super::{ALONE, HEAP};
use juc::ScheduledExecutorService;
use juc::executor::new_scheduled_thread_pool;
use juc::scheduled::ScheduledPoolHandle;
use std::fs;
use std::sync::atomic::Ordering::SeqCst;
use std::time::Duration;

const HOUR: Duration = Duration::from_secs(3600);

/// The bytes that each of `count` timers holds with its handle, and all that is left of them once
/// they are cancelled.
fn footprint(pool: &ScheduledPoolHandle, count: u64) -> (usize, usize) {
    let before = HEAP.0.load(SeqCst);
    let delay = |n: u64| HOUR + Duration::from_micros(n.wrapping_mul(0x9e37_79b9) % count);
    let timers: Vec<_> = (0..count).map(|n| pool.schedule(delay(n), move || n).unwrap()).collect();
    let each = (HEAP.0.load(SeqCst) - before) / count as usize;
    assert!(timers.into_iter().all(|timer| timer.cancel()));
    (each, HEAP.0.load(SeqCst).saturating_sub(before))
}

#[test]
fn a_million_timers_take_memory_in_proportion_and_give_it_back() {
    let _alone = ALONE.lock();
    let pool = new_scheduled_thread_pool(2).unwrap();
    let [(small, _), (large, left)] = [100_000, 1_000_000].map(|count| footprint(&pool, count));
    println!("{small} bytes each of 100,000, {large} each of a million, {left} left in all");
    assert!(large < small * 3 / 2 && large < 600, "{small} bytes each, and then {large}");
    assert!(left < 64 << 10, "{left} bytes are left");
}

/// How often the threads whose names start with `prefix` have gone to sleep. Only Linux tells.
fn sleeps(prefix: &str) -> Option<u64> {
    let statuses = fs::read_dir("/proc/self/task").ok()?.flatten();
    let statuses = statuses.filter_map(|task| fs::read_to_string(task.path().join("status")).ok());
    let ours = statuses.filter(|status| status.starts_with(&format!("Name:\t{prefix}")));
    let count = |status: String| {
        status
            .split("\nvoluntary_ctxt_switches:")
            .nth(1)?
            .split_whitespace()
            .next()?
            .parse::<u64>()
            .ok()
    };
    ours.map(|status| status.contains("State:\tS").then(|| count(status))?).sum()
}

#[test]
fn a_pool_that_waits_for_a_distant_timer_does_not_wake() {
    let _alone = ALONE.lock();
    if sleeps("idle").is_none() {
        return;
    }
    for core in [0, 3] {
        let builder = juc::ScheduledThreadPoolExecutor::builder().core_pool_size(core);
        let pool = builder.thread_factory(juc::pool::NamedThreads::new("idle")).build().unwrap();
        let timers = [(); 3].map(|()| pool.schedule(HOUR, || {}).unwrap());
        // A worker that polled, as the JDK's does with a core size of 0, would never be still.
        eventually(|| {
            let before = sleeps("idle").filter(|&sleeps| sleeps > 0);
            std::thread::sleep(Duration::from_millis(200));
            before.is_some() && before == sleeps("idle")
        });
        assert!(timers.iter().all(|timer| timer.cancel()));
    }
}
