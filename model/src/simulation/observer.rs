//! Watching a run from outside, to measure it or to draw it.

use super::{Ending, Referee};
use crate::sim::Move;
use crate::trace::Record;

/// Sees each state of one run, and changes none.
pub(crate) trait Observer {
    /// Whether it needs the records of the next move, which cost time to make.
    fn wants_records(&self) -> bool {
        false
    }

    fn began(&mut self, _: &mut Referee<'_>) {}

    /// The move has been made, and its events judged. The new state has yet to be judged.
    fn moved(&mut self, _: Move, _: &[Record], _: &mut Referee<'_>) {}

    /// The referee has found all that it will find in this state.
    fn judged(&mut self, _: &mut Referee<'_>) {}

    fn ended(&mut self, _: Ending, _: &mut Referee<'_>) {}
}

impl Observer for () {}
