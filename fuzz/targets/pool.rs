//! A pool, its users and their schedule, all from the input. Nothing may be violated.

#![no_main]

use juc::Semantics;
use juc_model::fuzz::{PoolCase, mutate_pool_case};
use juc_model::sim::Seeded;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let case = PoolCase::new("fuzzed.toml", bytes);
    if let Some(failure) = case.failure(Semantics::Juc) {
        panic!("violated: {failure}\n\n{}", case.scenario.text);
    }
});

libfuzzer_sys::fuzz_mutator!(|buffer: &mut [u8], size: usize, most: usize, seed: u32| {
    let mut bytes = buffer[..size].to_vec();
    mutate_pool_case(&mut bytes, &mut Seeded::new(seed.into()));
    bytes.truncate(most);
    buffer[..bytes.len()].copy_from_slice(&bytes);
    bytes.len()
});
