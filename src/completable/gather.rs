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
use std::collections::VecDeque;
use std::mem;
use std::sync::Arc;

/// The inputs are reaped whenever their number has doubled, within these bounds. Reaping often passes
/// the same few cache lines to and fro between this thread and the workers.
const FEWEST_TO_REAP: usize = 64;
const MOST_TO_REAP: usize = 4096;

/// The outcomes of all the inputs, in order.
pub(super) struct Outcomes<R: Runtime>(Vec<Option<Opaque<Outcome<R>, R>>>);

/// The inputs of an "all" so far. The oldest give up their nodes as soon as they are done, so that
/// later ones can use the memory, and they need no subscription.
#[derive(Hash)]
struct Harvest<R: Runtime> {
    /// That of the first input, once it may be gone.
    origin: Option<Opaque<Origin<R>, R>>,
    ended: Vec<Option<Opaque<Outcome<R>, R>>>,
    pending: VecDeque<Handle<R>>,
}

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
    pub(super) fn all(inputs: impl Iterator<Item = Self>) -> Self {
        let ended = Vec::with_capacity(inputs.size_hint().0);
        let mut harvest = Harvest { origin: None, ended, pending: VecDeque::new() };
        let mut reap_at = FEWEST_TO_REAP;
        for (count, input) in (1..).zip(inputs) {
            harvest.pending.push_back(input);
            if count == reap_at {
                reap_at += count.min(MOST_TO_REAP);
                harvest = R::scope("", harvest, Harvest::reap);
            }
        }
        R::scope("all_of", harvest, |Harvest { origin, ended: mut slots, pending }| {
            let origin = origin.map_or_else(|| first_origin(&pending), Opaque::into_inner);
            let positions = slots.len()..slots.len() + pending.len();
            slots.resize_with(positions.end, || None);
            Self::gather(Goal::All(slots), origin, positions.zip(pending))
        })
    }

    /// Gets the first outcome. An input that was abandoned never has one, as in Java.
    #[track_caller]
    pub(super) fn any(inputs: Vec<Self>) -> Self {
        R::scope("any_of", inputs, |inputs| {
            Self::gather(Goal::Any, first_origin(&inputs), inputs.into_iter().enumerate())
        })
    }

    fn gather(
        goal: Goal<R>,
        origin: Origin<R>,
        inputs: impl ExactSizeIterator<Item = (usize, Self)>,
    ) -> Self {
        let (future, target) = Self::fed(origin, Steps::none());
        if inputs.len() == 0 {
            drive(target.feed(match goal {
                Goal::All(slots) => Outcomes(slots).conclude(),
                Goal::Any => Err(Fault::new(CompletionError::Abandoned, Origin::default())),
            }));
            return future;
        }
        let tally = Tally { goal, missing: inputs.len(), target: Some(target) };
        let gather = Arc::new(Gather(Mutex::new("gather", tally)));
        for (position, input) in inputs {
            drive(match input.subscribe(Dependent::Gather(Arc::clone(&gather), position)) {
                // An arrival runs no user's code, and most lead to nothing more.
                Some(Job::Deliver(gather, outcome)) => gather.deliver(outcome),
                job => job,
            });
        }
        future
    }
}

fn first_origin<'a, R: Runtime>(inputs: impl IntoIterator<Item = &'a Handle<R>>) -> Origin<R> {
    inputs.into_iter().next().map(|input| input.node().origin()).unwrap_or_default()
}

impl<R: Runtime> Harvest<R> {
    fn reap(mut self) -> Self {
        self.origin.get_or_insert_with(|| Opaque::new(first_origin(&self.pending)));
        while let Some(oldest) = self.pending.pop_front() {
            match oldest.try_into_outcome() {
                Ok(outcome) => self.ended.push(Some(Opaque::new(outcome))),
                Err(oldest) => {
                    self.pending.push_front(oldest);
                    break;
                }
            }
        }
        self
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
    pub(super) fn values(self) -> impl Iterator<Item = Value> {
        let value = |slot: Option<Opaque<Outcome<R>, R>>| slot?.into_inner().ok();
        self.0.into_iter().map(move |slot| value(slot).expect("every input succeeded"))
    }

    fn conclude(mut self) -> Outcome<R> {
        let failure = self.0.iter_mut().find_map(|slot| slot.take_if(|it| it.get().is_err()));
        let Some(failure) = failure else { return Ok(Value::new(self)) };
        self.0.into_iter().for_each(discard::<R>);
        failure.into_inner()
    }
}
