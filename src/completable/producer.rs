//! Feeding a node, and running its steps.

use super::State;
use super::dependents::Dependent;
use super::node::{Guard, Input, Node};
use super::outcome::{Outcome, discard};
use super::steps::Next;
use super::trampoline::Job;
use crate::runtime::Runtime;
use std::sync::Arc;

/// The duty to feed a node. Its holder must do so, if only with a failure.
#[derive(Hash)]
pub(super) struct Producer<R: Runtime>(pub(super) Arc<Node<R>>);

impl<R: Runtime> Producer<R> {
    /// Runs the node's steps on `outcome`, until one has to wait or the node is settled.
    pub(super) fn feed(self, mut outcome: Outcome<R>) -> Option<Job<R>> {
        loop {
            let mut cells = self.0.lock();
            let next = if let Some(mut earlier) = cells.steps.take_earlier() {
                drop(cells);
                let next = earlier.run(outcome, &self.0);
                self.0.lock().steps.put_back(earlier);
                next
            } else if cells.is_done() {
                let skipped = cells.steps.take_last();
                drop(cells);
                discard::<R>(skipped);
                return Some(Job::Discard(outcome));
            } else if let Some(mut last) = cells.steps.take_last() {
                drop(cells);
                last.run(outcome, &self.0)
            } else {
                return self.settle(cells, outcome);
            };
            match next {
                Next::Ready(next) => outcome = next,
                next => return self.go_on(next),
            }
        }
    }

    /// Goes on from a stage that ended with `next`. It runs no step itself.
    #[inline]
    pub(super) fn go_on(self, next: Next<R>) -> Option<Job<R>> {
        match next {
            Next::Ready(outcome) => {
                let cells = self.0.lock();
                if cells.steps.is_empty() && !cells.is_done() {
                    return self.settle(cells, outcome);
                }
                drop(cells);
                Some(Job::Deliver(Dependent::Stage(self), outcome))
            }
            Next::Follow(future) => future.subscribe(self.into_dependent()),
            Next::HandOver(hand_over) => {
                hand_over(self);
                None
            }
        }
    }

    #[inline]
    fn settle(&self, mut cells: Guard<'_, R>, outcome: Outcome<R>) -> Option<Job<R>> {
        cells.input = Input::Closed;
        let state = if outcome.is_ok() { State::Success } else { State::Failed };
        self.0.settle(cells, state, outcome)
    }

    /// Nodes that would only pass their input on drop out, so a compose loop takes constant memory.
    fn into_dependent(mut self) -> Dependent<R> {
        loop {
            match self.take_sole_dependent() {
                Some(Dependent::Stage(next)) => self = next,
                Some(gather) => return gather,
                None => return Dependent::Stage(self),
            }
        }
    }

    fn take_sole_dependent(&self) -> Option<Dependent<R>> {
        let mut cells = self.0.lock();
        cells.only_passes_on().then(|| cells.dependents.take_if_one())?
    }
}
