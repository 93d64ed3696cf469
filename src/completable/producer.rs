//! Feeding a node, and running its steps.

use super::State;
use super::dependents::{Dependent, Dependents};
use super::node::{Input, Node};
use super::outcome::{Outcome, discard};
use super::steps::{Next, Step};
use super::trampoline::Job;
use crate::runtime::Runtime;
use std::collections::VecDeque;
use std::mem;
use std::sync::Arc;

/// The duty to feed a node. Its holder must do so, if only with a failure.
#[derive(Hash)]
pub(super) struct Producer<R: Runtime>(pub(super) Arc<Node<R>>);

impl<R: Runtime> Producer<R> {
    /// Runs the node's steps on `outcome`, until one has to wait or the node is settled.
    pub(super) fn feed(self, mut outcome: Outcome<R>) -> Option<Job<R>> {
        let mut taken = VecDeque::new();
        loop {
            let step = if let Some(step) = taken.pop_front() {
                step
            } else {
                let mut cells = self.0.lock();
                let step = cells.steps.pop();
                if !cells.wants_current_stage() {
                    drop(cells);
                    discard::<R>(step);
                    return Some(Job::Discard(outcome));
                }
                let Some(step) = step else {
                    cells.input = Input::Closed;
                    let state = if outcome.is_ok() { State::Success } else { State::Failed };
                    return self.0.settle(cells, state, outcome);
                };
                taken = cells.steps.take_all_but_last();
                step
            };
            match step.run(outcome, &self.0) {
                Next::Ready(next) => outcome = next,
                next => return self.go_on(next, taken),
            }
        }
    }

    /// Goes on from a stage that ended with `next`. The steps in `taken` come after it.
    pub(super) fn go_on(self, next: Next<R>, taken: VecDeque<Step<R>>) -> Option<Job<R>> {
        if !taken.is_empty() {
            self.0.lock().steps.put_back(taken);
        }
        match next {
            Next::Ready(outcome) => Some(Job::Deliver(Dependent::Stage(self), outcome)),
            Next::Follow(future) => future.subscribe(self.into_dependent()),
            Next::HandOver(hand_over) => {
                hand_over(self);
                None
            }
        }
    }

    /// A node that would only pass its input on drops out, so a compose loop takes constant memory.
    fn into_dependent(self) -> Dependent<R> {
        let mut cells = self.0.lock();
        if cells.steps.len() == 0 && !cells.has_handles() {
            match mem::replace(&mut cells.dependents, Dependents::None) {
                Dependents::One(dependent) => return dependent,
                others => cells.dependents = others,
            }
        }
        drop(cells);
        Dependent::Stage(self)
    }
}
