//! One future from many. "Both" and "either" are the case of two.

use super::CompletionError;
use super::dependents::Dependent;
use super::handle::Handle;
use super::node::Node;
use super::outcome::{Fault, Outcome, Value, discard};
use super::producer::Producer;
use super::steps::Steps;
use super::trampoline::{Job, drive};
use crate::executor::Origin;
use crate::runtime::{Mutex, Opaque, Runtime};
use std::mem;
use std::sync::Arc;

/// The outcomes of all the inputs, in order.
pub(super) struct Outcomes<R: Runtime>(Vec<Option<Opaque<Outcome<R>, R>>>);

#[derive(Hash)]
pub(super) struct Gather<R: Runtime>(R::Mutex<Tally<R>>);

#[derive(Hash)]
struct Tally<R: Runtime> {
    goal: Goal<R>,
    missing: usize,
    /// `None` once it has been fed.
    target: Option<Producer<R>>,
}

#[derive(Hash)]
enum Goal<R: Runtime> {
    All(Vec<Option<Opaque<Outcome<R>, R>>>),
    Any,
}

impl<R: Runtime> Handle<R> {
    /// Waits for every input. It gets the leftmost failure, or else their [`Outcomes`].
    #[track_caller]
    pub(super) fn all(inputs: Vec<Self>) -> Self {
        R::scope("all_of", inputs, |inputs| {
            Self::gather(Goal::All(inputs.iter().map(|_| None).collect()), inputs)
        })
    }

    /// Gets the first outcome. An input that was abandoned never has one, as in Java.
    #[track_caller]
    pub(super) fn any(inputs: Vec<Self>) -> Self {
        R::scope("any_of", inputs, |inputs| Self::gather(Goal::Any, inputs))
    }

    fn gather(goal: Goal<R>, inputs: Vec<Self>) -> Self {
        let origin = inputs.first().map(|input| input.node().origin()).unwrap_or_default();
        let (future, target) = Self::fed(origin, Steps::none());
        if inputs.is_empty() {
            drive(target.feed(match goal {
                Goal::All(slots) => Outcomes(slots).conclude(),
                Goal::Any => Err(Fault::new(CompletionError::Abandoned, Origin::default())),
            }));
            return future;
        }
        let tally = Tally { goal, missing: inputs.len(), target: Some(target) };
        let gather = Arc::new(Gather(Mutex::new("gather", tally)));
        for (position, input) in inputs.into_iter().enumerate() {
            drive(match input.subscribe(Dependent::Gather(Arc::clone(&gather), position)) {
                // An arrival runs no user's code, and most lead to nothing more.
                Some(Job::Deliver(gather, outcome)) => gather.deliver(outcome),
                job => job,
            });
        }
        future
    }
}

impl<R: Runtime> Gather<R> {
    pub(super) fn arrive(&self, position: usize, outcome: Outcome<R>) -> Option<Job<R>> {
        let mut tally = self.0.lock();
        let Tally { goal, missing, target } = &mut *tally;
        *missing -= 1;
        match goal {
            Goal::All(slots) => {
                slots[position] = Some(Opaque::new(outcome));
                let target = target.take_if(|_| *missing == 0)?;
                let outcomes = Outcomes(mem::take(slots));
                drop(tally);
                Some(Job::Deliver(Dependent::Stage(target), outcomes.conclude()))
            }
            Goal::Any => {
                let counts = *missing == 0 || !outcome.as_ref().is_err_and(Fault::is_abandonment);
                Some(match target.take_if(|_| counts) {
                    Some(target) => Job::Deliver(Dependent::Stage(target), outcome),
                    None => Job::Discard(outcome),
                })
            }
        }
    }

    /// The node that it has yet to feed.
    pub(super) fn target(&self) -> Option<Arc<Node<R>>> {
        self.0.lock().target.as_ref().map(|target| Arc::clone(&target.0))
    }
}

impl<R: Runtime> Outcomes<R> {
    /// The values of what [`Handle::all`] succeeded with.
    pub(super) fn values(all: Value) -> impl Iterator<Item = Value> {
        let value = |slot: Option<Opaque<Outcome<R>, R>>| slot?.into_inner().ok();
        let slots = all.into_inner::<Self>().0.into_iter();
        slots.map(move |slot| value(slot).expect("every input succeeded"))
    }

    fn conclude(mut self) -> Outcome<R> {
        let failure = self.0.iter_mut().find_map(|slot| slot.take_if(|it| it.get().is_err()));
        let Some(failure) = failure else { return Ok(Value::new(self)) };
        self.0.into_iter().for_each(discard::<R>);
        failure.into_inner()
    }
}
