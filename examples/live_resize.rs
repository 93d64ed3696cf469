//! A pool under load is made larger whenever its queue is nearly full, and smaller afterwards.
//!
//! ```text
//! cargo run --example live_resize
//! ```
#![allow(clippy::disallowed_types, clippy::disallowed_methods, reason = "this is a user's code")]

use juc::queue::LinkedBlockingQueue;
use juc::sync::{CountDownLatch, Timeout};
use juc::{ExecutorService, ThreadPoolExecutor};
use std::error::Error;
use std::sync::Arc;

const ALERT_AT: f64 = 0.8;
const BURST: usize = 60;
const CAPACITY_PER_WORKER: usize = 10;

fn set_workers(pool: &ThreadPoolExecutor, workers: usize) -> Result<(), juc::ConfigError> {
    pool.resize(workers, workers)?;
    pool.queue().set_capacity((workers * CAPACITY_PER_WORKER).into())
}

fn main() -> Result<(), Box<dyn Error>> {
    let queue = LinkedBlockingQueue::new(CAPACITY_PER_WORKER);
    let pool = ThreadPoolExecutor::builder().core_pool_size(1).queue(queue).build()?;

    // No task ends during the burst, as if what they call had slowed down.
    let burst_is_over: Arc<CountDownLatch> = Arc::new(CountDownLatch::new(1));
    let mut results = Vec::new();
    for _ in 0..BURST {
        let burst_is_over = Arc::clone(&burst_is_over);
        results.push(pool.submit(move || burst_is_over.wait(Timeout::Never))?);
        let stats = pool.stats();
        if stats.queue_usage() >= ALERT_AT {
            let workers = stats.core_pool_size * 2;
            println!("queue {:.0}% full: going to {workers} workers", stats.queue_usage() * 100.0);
            set_workers(&pool, workers)?;
        }
    }
    burst_is_over.count_down();
    for result in results {
        result.get()??;
    }

    set_workers(&pool, 1)?;
    let stats = pool.stats();
    println!("{} workers at the peak, {} tasks rejected", stats.largest, stats.rejected);
    assert_eq!((stats.largest, stats.rejected), (8, 0));
    Ok(())
}

#[test]
fn growing_keeps_every_task_from_rejection() {
    main().unwrap();
}
