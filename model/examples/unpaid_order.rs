//! An order closes unless it is paid within 30 minutes. The shop is generic over its runtime, so
//! the code that ships is tested on the virtual clock, with no real waiting.
//!
//! ```text
//! cargo run -p juc-model --example unpaid_order
//! ```
#![allow(clippy::disallowed_types, reason = "this is a user's code")]

use juc::runtime::{Os, Runtime};
use juc::{Builder, ScheduledExecutorService, ScheduledHandle, ScheduledThreadPoolExecutor};
use juc_model::{Program, Sim, time};
use std::sync::{Arc, Mutex};
use std::time::Duration;

const MINUTE: Duration = Duration::from_secs(60);

#[derive(Clone, Copy, Debug, PartialEq)]
enum Status {
    Unpaid,
    Paid,
    Closed,
}

struct Shop<R: Runtime>(ScheduledThreadPoolExecutor<R>);

struct Order<R: Runtime> {
    status: Arc<Mutex<Status>>,
    closing: ScheduledHandle<bool, R>,
}

impl<R: Runtime> Shop<R> {
    fn open() -> Self {
        let timers = Builder::<R>::scheduled().core_pool_size(1);
        Self(timers.execute_existing_delayed_tasks_after_shutdown(false).build().unwrap())
    }

    fn order(&self) -> Order<R> {
        let status = Arc::new(Mutex::new(Status::Unpaid));
        let theirs = Arc::clone(&status);
        let closing = self.0.schedule(30 * MINUTE, move || settle(&theirs, Status::Closed));
        Order { status, closing: closing.expect("the shop is open") }
    }
}

impl<R: Runtime> Order<R> {
    /// A cancel can succeed as the timer fires, so the status decides, and the cancel only tidies.
    fn pay(&self) -> bool {
        self.closing.cancel();
        settle(&self.status, Status::Paid)
    }

    fn status(&self) -> Status {
        *self.status.lock().unwrap()
    }
}

fn settle(status: &Mutex<Status>, outcome: Status) -> bool {
    let mut status = status.lock().unwrap();
    let was_open = *status == Status::Unpaid;
    if was_open {
        *status = outcome;
    }
    was_open
}

fn half_an_hour() {
    let shop = Shop::<Sim>::open();
    let (paid, forgotten) = (shop.order(), shop.order());
    time::advance(29 * MINUTE);
    assert!(paid.pay());
    assert_eq!(forgotten.status(), Status::Unpaid);
    time::advance(MINUTE);
    assert_eq!((paid.status(), forgotten.status()), (Status::Paid, Status::Closed));
    assert!(!forgotten.pay());
}

fn main() {
    let shop = Shop::<Os>::open();
    let order = shop.order();
    println!("on real threads, the order closes in {:.0?}", order.closing.delay());
    println!("paid: {}\n", order.pay());

    println!("on the virtual clock:\n{}", Program::new("half an hour", half_an_hour).simulate(0));
}

#[test]
fn an_unpaid_order_closes_after_30_minutes() {
    Program::new("half an hour", half_an_hour).simulate(0);
}

#[test]
fn a_payment_at_the_last_moment_is_never_both_taken_and_refused() {
    Program::new("the last moment", || {
        let shop = Shop::<Sim>::open();
        let order = shop.order();
        let was_taken = order.pay();
        drop(shop);
        assert_eq!(order.status(), if was_taken { Status::Paid } else { Status::Closed });
    })
    .verify();
}
