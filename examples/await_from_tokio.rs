//! Async code hands heavy work to a pool and awaits it, which leaves tokio's thread free.
//!
//! ```text
//! cargo run --example await_from_tokio
//! ```
#![allow(clippy::disallowed_types, clippy::disallowed_methods, reason = "this is a user's code")]

use juc::{ExecutorService, PoolHandle, ThreadPoolExecutor};

type Error = Box<dyn std::error::Error + Send + Sync>;

fn is_prime(n: &u32) -> bool {
    (2..=n.isqrt()).all(|divisor| !n.is_multiple_of(divisor))
}

async fn primes_below(limit: u32, pool: PoolHandle) -> Result<usize, Error> {
    Ok(pool.submit(move || (2..limit).filter(is_prime).count())?.await?)
}

fn main() -> Result<(), Error> {
    // Dropping a pool blocks, so it is owned outside the async code.
    let pool = ThreadPoolExecutor::builder().build()?;
    let counts = tokio::runtime::Builder::new_current_thread().build()?.block_on(async {
        let many = tokio::spawn(primes_below(100_000, pool.handle()));
        let few = tokio::spawn(primes_below(100, pool.handle()));
        Ok::<_, Error>((few.await??, many.await??))
    })?;
    println!("{} primes below 100, and {} below 100,000", counts.0, counts.1);
    assert_eq!(counts, (25, 9592));
    Ok(())
}

#[test]
fn the_results_are_awaited() {
    main().unwrap();
}
