//! Completing a node from outside.

use super::handle::Handle;
use super::node::Input;
use super::outcome::{Outcome, Value, discard};
use super::trampoline::{catch_up, drive};
use super::{CompletionError, State};
use crate::failure::{catch_own, dismiss};
use crate::runtime::Runtime;

impl<R: Runtime> Handle<R> {
    /// A future that is done from the start.
    pub(super) fn done(result: Result<Value, CompletionError>) -> Self {
        let (future, state) = (Self::pending(), result.as_ref().err().map(State::of_error));
        let node = future.node();
        let outcome = result.map_err(|error| node.fault(error));
        drive(node.settle(node.lock(), state.unwrap_or(State::Success), outcome));
        future
    }

    #[track_caller]
    pub(super) fn succeed<T: Send + 'static>(&self, value: T) -> bool {
        R::scope("complete", Value::new(value), |value| self.complete(State::Success, Ok(value)))
    }

    #[track_caller]
    pub(super) fn fail(&self, error: CompletionError) -> bool {
        let state = State::of_error(&error);
        let name = if state == State::Cancelled { "cancel" } else { "complete_exceptionally" };
        R::scope(name, error, |error| self.complete(state, Err(self.node().fault(error))))
    }

    #[track_caller]
    pub(super) fn cancel(&self) -> bool {
        self.fail(CompletionError::Cancelled) || self.state() == State::Cancelled
    }

    /// Tells whether this call completed it.
    fn complete(&self, state: State, outcome: Outcome<R>) -> bool {
        catch_up::<R>();
        let cells = self.node().lock();
        if cells.is_done() {
            drop(cells);
            // The caller knows of its own failure.
            discard::<R>(outcome.inspect_err(|fault| _ = fault.read()));
            return false;
        }
        let needless = match cells.input {
            Input::Queued(ticket) if cells.steps.is_empty() => {
                Some((cells.origin.get().clone(), ticket))
            }
            _ => None,
        };
        let job = self.node().settle(cells, state, outcome);
        if let Some((origin, ticket)) = needless {
            // The pool may terminate here, and a panic in its hook must not strand the dependents.
            catch_own(|| drop(origin.withdraw_cancelled(ticket))).unwrap_or_else(dismiss);
        }
        drive(job);
        true
    }
}
