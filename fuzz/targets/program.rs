//! A race of `CompletableFuture` or `ForkJoinPool`, and its schedule. Nothing may be violated.

#![no_main]

use juc_model::fuzz::program_failure;
use juc_model::{Program, races};
use std::sync::LazyLock;

static RACES: LazyLock<Vec<Program>> = LazyLock::new(races::all);

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Some(failure) = program_failure(&RACES, bytes) {
        panic!("{failure}");
    }
});
