//! Scenarios made up from random choices, for tests and fuzzers.

mod futures;
mod racing;
mod stepwise;
mod timers;

pub use racing::{racing, racing_with_futures, racing_with_timers};
pub use stepwise::stepwise;

use crate::sim::{Scheduler, Seeded};

/// A source of choices: a seeded generator, or a fuzzer's bytes.
pub trait Dice {
    /// A number from 0 to `most`. A source that has run dry gives 0, which is the plainest choice.
    fn roll(&mut self, most: usize) -> usize;

    /// The rolls that follow make the part with this number. A fuzzer gives each part bytes of its
    /// own, so that a change to one leaves the others as they were.
    fn begin_part(&mut self, _part: usize) {}

    /// One of `options`.
    fn pick<'a, T>(&mut self, options: &'a [T]) -> &'a T {
        &options[self.roll(options.len() - 1)]
    }

    /// True about one time in `times`.
    fn one_in(&mut self, times: usize) -> bool {
        self.roll(times - 1) == times - 1
    }
}

impl Dice for Seeded {
    fn roll(&mut self, most: usize) -> usize {
        self.choose(most as u64).unwrap_or_default() as usize
    }
}
