//! Sums 10 million numbers by halving the slice until 10 are left: a million forks.
//!
//! ```text
//! cargo run --release --example parallel_sum
//! ```
#![allow(clippy::disallowed_methods, reason = "this is a user's code")]

use juc::fork_join::{ForkJoinPool, join};
use std::error::Error;
use std::time::Instant;

const COUNT: u64 = 10_000_000;
const THRESHOLD: usize = 10;

fn sum(numbers: &[u64]) -> u64 {
    if numbers.len() <= THRESHOLD {
        return numbers.iter().sum();
    }
    let (left, right) = numbers.split_at(numbers.len() / 2);
    let (left, right) = join(|| sum(left), || sum(right));
    left + right
}

fn main() -> Result<(), Box<dyn Error>> {
    let numbers: Vec<u64> = (1..=COUNT).collect();
    let pool = ForkJoinPool::builder().build()?;

    let start = Instant::now();
    let total = pool.invoke(|| sum(&numbers))?;
    let (time, workers, steals) = (start.elapsed(), pool.pool_size(), pool.steal_count());

    println!("{total}, in {time:.1?} on {workers} workers with {steals} steals");
    assert_eq!(total, COUNT * (COUNT + 1) / 2);
    Ok(())
}

#[test]
fn the_sum_is_that_of_the_formula() {
    main().unwrap();
}
