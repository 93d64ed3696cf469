//! Numbers that threads choose. loom cannot branch on one, so it explores once for each sequence.

use crate::sim::Coverage;

/// An odometer over the first choice of a run, its second, and so on.
#[derive(Default)]
pub(super) struct Choices {
    wheels: Vec<Wheel>,
    made: usize,
}

#[derive(Clone, Copy, Default)]
struct Wheel {
    at: u64,
    /// The last position that some run has had a use for.
    last: u64,
}

impl Choices {
    pub(super) fn begin_run(&mut self) {
        self.made = 0;
    }

    /// The answer to this run's next choice.
    pub(super) fn next(&mut self, most: u64, coverage: Coverage) -> u64 {
        if self.made == self.wheels.len() {
            self.wheels.push(Wheel::default());
        }
        let wheel = &mut self.wheels[self.made];
        self.made += 1;
        let last = coverage.answers(most).count() as u64 - 1;
        wheel.last = wheel.last.max(last);
        coverage.answers(most).nth(wheel.at as usize).unwrap_or(most)
    }

    /// Moves on to the next sequence, and tells whether there is one. If not, it is as new.
    pub(super) fn advance(&mut self) -> bool {
        while self.wheels.pop_if(|wheel| wheel.at == wheel.last).is_some() {}
        self.wheels.last_mut().map(|wheel| wheel.at += 1).is_some()
    }
}
