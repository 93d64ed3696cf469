//! A heartbeat at a fixed rate, which outlives a beat that fails.
//!
//! ```text
//! cargo run --example heartbeat
//! ```
#![allow(clippy::disallowed_types, clippy::disallowed_methods, reason = "this is a user's code")]

use juc::scheduled::{AfterFailure, Periodic};
use juc::{ScheduledExecutorService, ScheduledThreadPoolExecutor};
use std::error::Error;
use std::sync::mpsc;
use std::time::Duration;

fn main() -> Result<(), Box<dyn Error>> {
    let pool = ScheduledThreadPoolExecutor::builder()
        .core_pool_size(1)
        .on_failure(|failure| println!("{failure}"))
        .build()?;

    let (monitor, beats) = mpsc::channel();
    let mut number = 0;
    let every_20_ms = Periodic::at_fixed_rate(Duration::ZERO, Duration::from_millis(20));
    let heart =
        pool.schedule_periodic(every_20_ms.after_failure(AfterFailure::GoOn), move || {
            number += 1;
            assert!(number != 3, "the monitor is out of reach");
            _ = monitor.send(number);
        })?;

    let heard: Vec<_> = beats.iter().take(4).inspect(|beat| println!("beat {beat}")).collect();
    heart.cancel();
    assert_eq!(heard, [1, 2, 4, 5]);
    Ok(())
}

#[test]
fn the_heart_beats_on_after_a_failure() {
    main().unwrap();
}
