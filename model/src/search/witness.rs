//! Turning a violation into the schedule with the fewest thread switches that shows it.

use super::space::{Halt, Observations, Space, Stride, Wanted};
use super::state::State;
use super::successors::Successors;
use super::{Extent, Finding, Witness};
use crate::budget::{Budget, Limits};
use crate::properties::Violation;
use crate::sim::{CLOCK, ObjectId};
use rustc_hash::FxHashSet;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// Past this many states, the schedule that was found first has to do.
const MOST_STATES: usize = 2_000_000;

/// So does it past this many strides on the paths to them, which a deep graph makes long.
const MOST_STRIDES: usize = 100_000_000;

/// A violation as the depth-first search came upon it.
pub(super) struct Lead {
    pub(super) violation: Violation,
    pub(super) path: Vec<Stride>,
    pub(super) cycle: Option<Cycle>,
}

pub(super) struct Cycle {
    /// The fingerprint of the state at the end of the path, where the cycle begins and ends.
    pub(super) entry: u64,
    pub(super) strides: Vec<Stride>,
}

struct Node {
    reached_by: Option<(usize, Stride)>,
    /// The last thread to move.
    thread: Option<ObjectId>,
    /// Taken when the node is expanded.
    goal: Option<Goal>,
}

enum Goal {
    Expand(State),
    /// The stride to this node commits the violation.
    Reached(Violation),
}

/// A search that stops at the first violation shortens only that one's schedule.
pub(super) fn witnesses(
    space: &mut Space<'_>,
    mut leads: Vec<Lead>,
    extent: Extent,
) -> Vec<Finding> {
    let shortened = if extent == Extent::AllViolations { leads.len() } else { 1 };
    for lead in leads.iter_mut().take(shortened) {
        if let Ok(Some((violation, path))) = shortest(space, lead) {
            (lead.violation, lead.path) = (violation, path);
        }
    }
    leads.into_iter().map(|lead| unshortened(space, lead)).collect()
}

/// The run that this takes is due even if the limits have been reached.
pub(super) fn unshortened(space: &mut Space<'_>, lead: Lead) -> Finding {
    let limited = std::mem::replace(space.budget, unlimited());
    let witness = witness(space, &lead).ok();
    *space.budget = limited;
    Finding { witness, violation: lead.violation }
}

pub(super) fn unlimited() -> Budget {
    Budget::new(Limits { time: None, memory: Some(u64::MAX) })
}

fn witness(space: &mut Space<'_>, lead: &Lead) -> Result<Witness, Halt> {
    let schedule = space.schedule_of(&lead.path)?;
    let Some(cycle) = &lead.cycle else { return Ok(Witness { schedule, cycle_start: None }) };
    let around = [&lead.path[..], &cycle.strides].concat();
    Ok(Witness { cycle_start: Some(schedule.len()), schedule: space.schedule_of(&around)? })
}

/// Dijkstra's algorithm, by switches and then by strides. A tick counts as a switch.
fn shortest(space: &mut Space<'_>, lead: &Lead) -> Result<Option<(Violation, Vec<Stride>)>, Halt> {
    let start = Goal::Expand(space.initial.with(&[]));
    let mut nodes = vec![Node { reached_by: None, thread: None, goal: Some(start) }];
    let mut queue = BinaryHeap::from([Reverse((0, 0, 0))]);
    let (mut expanded, mut strides) = (FxHashSet::default(), 0);
    while let Some(Reverse((switches, length, place))) = queue.pop() {
        if nodes.len() > MOST_STATES || strides > MOST_STRIDES {
            break;
        }
        let thread = nodes[place].thread;
        let mut state = match nodes[place].goal.take().expect("a node is queued once") {
            Goal::Reached(violation) => return Ok(Some((violation, path_to(&nodes, place)))),
            Goal::Expand(state) if expanded.insert((state.fingerprint(), thread)) => state,
            Goal::Expand(_) => continue,
        };
        let path = path_to(&nodes, place);
        strides += path.len();
        if lead.cycle.as_ref().is_some_and(|cycle| cycle.entry == state.fingerprint()) {
            return Ok(Some((lead.violation.clone(), path)));
        }
        space.budget.spend(1)?;
        let (mut successors, mut seen) = (Successors::default(), Observations::default());
        space.expand(&mut state, &path, Wanted::ALL, &mut successors, &mut seen)?;
        let wanted = lead.cycle.is_none().then_some(lead.violation.property);
        let violation_by = |stride: Option<Stride>| {
            let mut found = seen.violations.iter();
            found
                .find(|found| found.1 == stride && Some(found.0.property) == wanted)
                .map(|found| found.0.clone())
        };
        if let Some(violation) = violation_by(None) {
            return Ok(Some((violation, path)));
        }
        for next in &successors.list {
            let mover = Some(next.stride.actor).filter(|&actor| actor != CLOCK);
            let thread_after = mover.or(thread);
            let goal = match violation_by(Some(next.stride)) {
                Some(violation) => Goal::Reached(violation),
                None if expanded.contains(&(next.fingerprint, thread_after)) => continue,
                None => Goal::Expand(state.with(successors.changes_of(next))),
            };
            queue.push(Reverse((switches + u32::from(mover != thread), length + 1, nodes.len())));
            nodes.push(Node {
                reached_by: Some((place, next.stride)),
                thread: thread_after,
                goal: Some(goal),
            });
        }
    }
    Ok(None)
}

fn path_to(nodes: &[Node], place: usize) -> Vec<Stride> {
    let steps = std::iter::successors(nodes[place].reached_by, |&(from, _)| nodes[from].reached_by);
    let mut path: Vec<_> = steps.map(|(_, stride)| stride).collect();
    path.reverse();
    path
}
