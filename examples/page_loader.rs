//! Builds a page from three calls at once. One of them stalls, and gives way to a fallback.
//!
//! ```text
//! cargo run --example page_loader
//! ```

use juc::ThreadPoolExecutor;
use juc::completable::CompletableFuture;
use std::error::Error;
use std::time::Duration;

const PATIENCE: Duration = Duration::from_millis(500);

/// Stands for a call to another service.
fn call<T>(millis: u64, reply: T) -> impl FnOnce() -> T {
    move || {
        _ = juc::thread::sleep(Duration::from_millis(millis));
        reply
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    // These calls block, so they get a pool of their own and not the common one.
    let pool = ThreadPoolExecutor::builder().core_pool_size(3).build()?;
    let user = CompletableFuture::supply_async_on(&pool, call(20, "Ada"));
    let orders = CompletableFuture::supply_async_on(&pool, call(40, vec!["kettle", "mug"]));
    let offers = CompletableFuture::supply_async_on(&pool, call(3_600_000, "chosen for you"))
        .complete_on_timeout("our best sellers", PATIENCE);

    let page = user
        .then_combine(orders, |user, orders| format!("{user}: {} orders", orders.len()))
        .then_combine(offers, |header, offers| format!("{header}\noffers: {offers}"))
        .join()?;
    println!("{page}");
    assert_eq!(page, "Ada: 2 orders\noffers: our best sellers");

    // A timeout ends the future and not the call, which still has its thread until this interrupt.
    assert!(pool.shutdown_now().is_empty());
    Ok(())
}

#[test]
fn the_page_does_not_wait_for_the_stalled_call() {
    main().unwrap();
}
