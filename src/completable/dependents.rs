//! What waits to be fed a node's outcome.

use super::CompletionError;
use super::gather::Gather;
use super::node::Node;
use super::outcome::Outcome;
use super::producer::Producer;
use super::trampoline::{Job, drive};
use crate::runtime::Runtime;
use std::collections::VecDeque;
use std::mem;
use std::sync::Arc;

/// A shorter list is not worth a sweep.
const FIRST_SWEEP: usize = 8;

/// How far a sweep looks through nodes that only pass their input on. They may form a cycle.
const FURTHEST_LOOK: usize = 16;

#[derive(Hash)]
pub(super) enum Dependent<R: Runtime> {
    Stage(Producer<R>),
    /// With the input's position.
    Gather(Arc<Gather<R>>, usize),
}

impl<R: Runtime> Dependent<R> {
    pub(super) fn deliver(self, outcome: Outcome<R>) -> Option<Job<R>> {
        match self {
            Self::Stage(producer) => producer.feed(outcome),
            Self::Gather(gather, position) => gather.arrive(position, outcome),
        }
    }

    fn probe(&self) -> Probe<R> {
        match self {
            Self::Stage(producer) => Probe::Stage(Arc::clone(&producer.0)),
            Self::Gather(gather, _) => Probe::Gather(Arc::clone(gather)),
        }
    }
}

/// A node's dependents, oldest first.
#[derive(Hash)]
pub(super) enum Dependents<R: Runtime> {
    None,
    One(Dependent<R>),
    Many(Box<List<R>>),
}

/// Those that no longer need the outcome are swept out whenever the list has doubled. So a
/// long-lived future holds memory for its live dependents only, at a constant cost for each.
#[derive(Hash)]
pub(super) struct List<R: Runtime> {
    dependents: Vec<Dependent<R>>,
    /// The length at which to sweep. `None` during a sweep.
    sweep_at: Option<usize>,
}

impl<R: Runtime> Dependents<R> {
    pub(super) fn push(&mut self, dependent: Dependent<R>) {
        *self = match mem::replace(self, Self::None) {
            Self::None => Self::One(dependent),
            Self::One(first) => {
                let dependents = vec![first, dependent];
                Self::Many(Box::new(List { dependents, sweep_at: Some(FIRST_SWEEP) }))
            }
            Self::Many(mut list) => {
                list.dependents.push(dependent);
                Self::Many(list)
            }
        };
    }

    pub(super) fn take_if_one(&mut self) -> Option<Dependent<R>> {
        match mem::replace(self, Self::None) {
            Self::One(dependent) => Some(dependent),
            others => {
                *self = others;
                None
            }
        }
    }

    #[inline]
    pub(super) fn into_queue(self) -> Option<VecDeque<Dependent<R>>> {
        match self {
            Self::None => None,
            Self::One(dependent) => Some([dependent].into()),
            Self::Many(list) => Some(list.dependents.into()),
        }
    }

    /// Starts a sweep if one is due. Until it ends, the list can only grow or be taken whole.
    pub(super) fn start_sweep(&mut self) -> Option<Probes<R>> {
        let Self::Many(list) = self else { return None };
        list.sweep_at.take_if(|length| list.dependents.len() >= *length)?;
        Some(Probes(list.dependents.iter().map(Dependent::probe).collect()))
    }
}

/// A way to look at each dependent without the lock of the node that they wait for.
pub(super) struct Probes<R: Runtime>(Vec<Probe<R>>);

enum Probe<R: Runtime> {
    Stage(Arc<Node<R>>),
    Gather(Arc<Gather<R>>),
}

impl<R: Runtime> Probe<R> {
    /// Whether feeding the dependent would have no effect. Once true, that stays so.
    fn finds_it_dead(self) -> bool {
        let mut next = Some(self);
        for _ in 0..FURTHEST_LOOK {
            next = match next {
                None => return true,
                Some(Self::Gather(gather)) => gather.target().map(Self::Stage),
                Some(Self::Stage(node)) => {
                    let cells = node.lock();
                    match &cells.dependents {
                        _ if cells.is_done() => return !cells.steps.has_earlier(),
                        _ if !cells.only_passes_on() => return false,
                        Dependents::None => None,
                        Dependents::One(dependent) => Some(dependent.probe()),
                        Dependents::Many(_) => return false,
                    }
                }
            };
        }
        false
    }
}

impl<R: Runtime> Probes<R> {
    pub(super) fn sweep(self, node: &Node<R>) {
        let verdicts: Vec<_> = self.0.into_iter().map(Probe::finds_it_dead).collect();
        let mut verdicts = verdicts.into_iter();
        let mut cells = node.lock();
        let Dependents::Many(list) = &mut cells.dependents else { return };
        let dead: Vec<_> =
            list.dependents.extract_if(.., |_| verdicts.next() == Some(true)).collect();
        list.sweep_at = Some(FIRST_SWEEP.max(2 * list.dependents.len()));
        drop(cells);
        if !dead.is_empty() {
            let abandoned = node.fault(CompletionError::Abandoned);
            for dependent in dead {
                drive(Some(Job::Deliver(dependent, Err(abandoned.clone()))));
            }
        }
    }
}
