//! A bounded pool keeps a stalled mail server from holding up the requests that send mail.
//!
//! ```text
//! cargo run --example bulkhead
//! ```
#![allow(clippy::disallowed_types, clippy::disallowed_methods, reason = "this is a user's code")]

use juc::executor::ShutdownOutcome;
use juc::pool::{Decision, NamedThreads};
use juc::queue::LinkedBlockingQueue;
use juc::sync::{CountDownLatch, Timeout};
use juc::{ExecutorService, ThreadPoolExecutor};
use std::error::Error;
use std::sync::{Arc, mpsc};
use std::time::Duration;

const ORDERS: usize = 20;

fn main() -> Result<(), Box<dyn Error>> {
    let (defer, deferred) = mpsc::channel();
    let mailer = ThreadPoolExecutor::builder()
        .name("mail")
        .core_pool_size(2)
        .maximum_pool_size(4)
        .queue(LinkedBlockingQueue::new(8))
        .thread_factory(NamedThreads::new("mail-{}"))
        // Caller-runs would pass the stall on to the request, so the mail is put aside.
        .on_rejection(move |task, reason, _| match defer.send(task) {
            Ok(()) => Decision::Handled,
            Err(mpsc::SendError(task)) => Decision::Refuse(task, reason.clone()),
        })
        .build()?;

    let server_is_back: Arc<CountDownLatch> = Arc::new(CountDownLatch::new(1));
    for order in 1..=ORDERS {
        let server_is_back = Arc::clone(&server_is_back);
        mailer.execute(move || {
            if server_is_back.wait(Timeout::Never).is_ok() {
                println!(
                    "{} confirmed order {order}",
                    std::thread::current().name().unwrap_or("?")
                );
            }
        })?;
    }
    println!("all {ORDERS} requests were answered while the mail server was stalled");
    server_is_back.count_down();

    let report = mailer.shutdown_gracefully(Duration::from_secs(30), Duration::from_secs(5));
    let (sent, deferred) = (mailer.stats().completed, deferred.try_iter().count());
    println!("{:?}: {sent} mails sent, {deferred} deferred", report.outcome);
    assert_eq!((report.outcome, sent, deferred), (ShutdownOutcome::Finished, 4 + 8, ORDERS - 12));
    Ok(())
}

#[test]
fn every_mail_is_sent_or_deferred() {
    main().unwrap();
}
