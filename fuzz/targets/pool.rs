//! A pool, its users and their schedule, all from the input. Nothing may be violated.

#![no_main]

use juc::Semantics;
use juc_model::fuzz::PoolCase;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let case = PoolCase::new("fuzzed.toml", bytes);
    if let Some(failure) = case.failure(Semantics::Juc) {
        panic!("violated: {failure}\n\n{}", case.scenario.text);
    }
});
