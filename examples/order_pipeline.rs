//! Prices each order, looks up its discount meanwhile, and bills it. No thread waits for another.
//!
//! ```text
//! cargo run --example order_pipeline
//! ```

use juc::completable::CompletableFuture;
use juc::{PoolHandle, ThreadPoolExecutor};
use std::error::Error;
use std::fmt;

#[derive(Clone, Copy)]
struct Order {
    customer: &'static str,
    item: &'static str,
    quantity: u32,
}

#[derive(Debug, PartialEq)]
struct UnknownItem(&'static str);

impl fmt::Display for UnknownItem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} is not in the catalogue", self.0)
    }
}

impl Error for UnknownItem {}

fn price_in_cents(item: &'static str) -> Result<u32, UnknownItem> {
    match item {
        "kettle" => Ok(3000),
        "mug" => Ok(800),
        _ => Err(UnknownItem(item)),
    }
}

fn percent_off(customer: &str) -> Result<u32, &'static str> {
    match customer {
        "ada" => Ok(10),
        _ => Err("the loyalty service does not answer"),
    }
}

fn bill(order: Order, lookups: &PoolHandle, billing: PoolHandle) -> CompletableFuture<String> {
    let price = CompletableFuture::try_supply_async_on(lookups, move || {
        Ok(price_in_cents(order.item)? * order.quantity)
    });
    // An order can go through without its discount, but not without its price.
    let discount =
        CompletableFuture::try_supply_async_on(lookups, move || Ok(percent_off(order.customer)?))
            .exceptionally(|_| 0);
    price
        .then_combine(discount, |cents, percent| cents * (100 - percent) / 100)
        .on(billing)
        .then_apply(move |cents| {
            format!("{} owes {}.{:02}", order.customer, cents / 100, cents % 100)
        })
}

fn main() -> Result<(), Box<dyn Error>> {
    let lookups = ThreadPoolExecutor::builder().core_pool_size(4).build()?;
    let billing = ThreadPoolExecutor::builder().core_pool_size(1).build()?;
    let orders = [
        Order { customer: "ada", item: "kettle", quantity: 1 },
        Order { customer: "brian", item: "mug", quantity: 3 },
        Order { customer: "ada", item: "teapot", quantity: 1 },
    ];
    let lines = orders.map(|order| {
        bill(order, &lookups, billing.handle()).try_handle(|result| match result {
            Err(error) if error.downcast_ref::<UnknownItem>().is_some() => {
                Ok(format!("refused: {error}"))
            }
            other => Ok(other?),
        })
    });
    let lines = CompletableFuture::all_of(lines).join()?;
    println!("{}", lines.join("\n"));
    assert_eq!(
        lines,
        ["ada owes 27.00", "brian owes 24.00", "refused: teapot is not in the catalogue"]
    );
    Ok(())
}

#[test]
fn every_order_is_billed_or_refused() {
    main().unwrap();
}
