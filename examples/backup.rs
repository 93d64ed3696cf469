//! A backup at a fixed delay: however long one takes, the disk rests before the next.
//!
//! ```text
//! cargo run --example backup
//! ```
#![allow(clippy::disallowed_types, clippy::disallowed_methods, reason = "this is a user's code")]

use juc::ScheduledExecutorService;
use juc::executor::new_scheduled_thread_pool;
use std::error::Error;
use std::sync::mpsc;
use std::time::{Duration, Instant};

const REST: Duration = Duration::from_millis(20);

fn main() -> Result<(), Box<dyn Error>> {
    let pool = new_scheduled_thread_pool(1)?;
    let (log, backups) = mpsc::channel();
    let (origin, mut files) = (Instant::now(), 0);
    pool.schedule_with_fixed_delay(Duration::ZERO, REST, move || {
        let start = origin.elapsed();
        files += 10;
        std::thread::sleep(Duration::from_millis(files));
        _ = log.send(start..origin.elapsed());
    })?;

    let backups: Vec<_> = backups.iter().take(3).collect();
    // This cancels the periodic task, and waits for a backup that is under way.
    drop(pool);
    for backup in &backups {
        println!("backed up from {:.0?} to {:.0?}", backup.start, backup.end);
    }
    assert!(backups.windows(2).all(|pair| pair[1].start - pair[0].end >= REST));
    Ok(())
}

#[test]
fn the_disk_rests_between_backups() {
    main().unwrap();
}
