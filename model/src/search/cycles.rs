//! Fair cycles in a strongly connected component.
//!
//! Fairness is strong: a thread that can move infinitely often does. A cycle in which a thread
//! spins while another is never allowed to release it is therefore no fault.

use super::space::{Halt, Observations, Space, Stride, Wanted};
use super::state::{State, ValueId};
use super::successors::Successors;
use super::witness::{Cycle, Lead};
use crate::properties::Standstill;
use crate::sim::{CLOCK, ObjectId};
use petgraph::algo::kosaraju_scc;
use petgraph::graphmap::DiGraphMap;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::VecDeque;

pub(super) struct Component<'a> {
    /// The way to the first node.
    path: &'a [Stride],
    nodes: Vec<Node>,
}

struct Node {
    state: State,
    reached_by: Option<(usize, Stride)>,
    /// Every stride that it has, and where that leads if it stays in the component.
    strides: Vec<(Stride, Option<usize>)>,
}

/// What part the clock has in a cycle.
#[derive(Clone, Copy, PartialEq)]
enum Time {
    StandsStill,
    /// It is owed its turn like a thread.
    Passes,
}

/// Nodes among which a run can stay for ever, fairly.
struct Haven<'a> {
    component: &'a Component<'a>,
    members: FxHashSet<usize>,
    time: Time,
}

impl<'a> Component<'a> {
    pub(super) fn gather(
        space: &mut Space<'_>,
        root: &State,
        path: &'a [Stride],
        members: &FxHashSet<u64>,
    ) -> Result<Self, Halt> {
        let first = Node { state: root.with(&[]), reached_by: None, strides: Vec::new() };
        let mut component = Self { path, nodes: vec![first] };
        let mut places = FxHashMap::from_iter([(root.fingerprint(), 0)]);
        let mut place = 0;
        while place < component.nodes.len() {
            space.budget.spend(1)?;
            let (mut state, path) =
                (component.nodes[place].state.with(&[]), component.path_to(place));
            let mut successors = Successors::default();
            space.expand(
                &mut state,
                &path,
                Wanted::ALL,
                &mut successors,
                &mut Observations::default(),
            )?;
            for next in &successors.list {
                let target = members.contains(&next.fingerprint).then(|| {
                    *places.entry(next.fingerprint).or_insert_with(|| {
                        let state = state.with(successors.changes_of(next));
                        let reached_by = Some((place, next.stride));
                        component.nodes.push(Node { state, reached_by, strides: Vec::new() });
                        component.nodes.len() - 1
                    })
                });
                component.nodes[place].strides.push((next.stride, target));
            }
            place += 1;
        }
        Ok(component)
    }

    /// Returns what its fair cycles violate, and the histories with which runs stay in them.
    pub(super) fn judge(&self, space: &mut Space<'_>) -> Result<(Vec<Lead>, Vec<ValueId>), Halt> {
        let (mut leads, mut endless) = (Vec::new(), Vec::new());
        for time in [Time::StandsStill, Time::Passes] {
            for haven in self.havens(time) {
                let entry = *haven.members.iter().min().expect("a cycle has a state");
                let (state, path) = (&self.nodes[entry].state, self.path_to(entry));
                let violations = match time {
                    Time::StandsStill => space.judge.livelock().into_iter().collect(),
                    Time::Passes => {
                        endless.push(state.history());
                        space.judge_rest(state, Some(&path), Standstill::FairCycle)?
                    }
                };
                leads.extend(violations.into_iter().map(|violation| {
                    let cycle = Cycle { entry: state.fingerprint(), strides: haven.tour(entry) };
                    Lead { violation, path: path.clone(), cycle: Some(cycle) }
                }));
            }
        }
        Ok((leads, endless))
    }

    fn path_to(&self, place: usize) -> Vec<Stride> {
        let steps = std::iter::successors(self.nodes[place].reached_by, |&(from, _)| {
            self.nodes[from].reached_by
        });
        let backwards: Vec<_> = steps.map(|(_, stride)| stride).collect();
        self.path.iter().copied().chain(backwards.into_iter().rev()).collect()
    }

    /// Strikes out each state in which an actor can move that never does within the component,
    /// and looks again among the rest.
    fn havens(&self, time: Time) -> Vec<Haven<'_>> {
        let mut havens = Vec::new();
        let mut candidates =
            vec![Haven { component: self, members: (0..self.nodes.len()).collect(), time }];
        while let Some(candidate) = candidates.pop() {
            let mut places: Vec<_> = candidate.members.iter().copied().collect();
            places.sort_unstable();
            let edges = places
                .iter()
                .flat_map(|&from| candidate.edges(from).map(move |(_, to)| (from, to)));
            for members in kosaraju_scc(&DiGraphMap::<usize, ()>::from_edges(edges)) {
                let mut part =
                    Haven { component: self, members: members.into_iter().collect(), time };
                let (movers, size) = (part.movers(), part.members.len());
                part.members.retain(|&place| {
                    self.strides(place, time).all(|(stride, _)| movers.contains(&stride.actor))
                });
                match part.members.len() {
                    _ if movers.is_empty() => {}
                    left if left == size => havens.push(part),
                    _ => candidates.push(part),
                }
            }
        }
        havens
    }

    fn strides(&self, place: usize, time: Time) -> impl Iterator<Item = (Stride, Option<usize>)> {
        let strides = self.nodes[place].strides.iter().copied();
        strides.filter(move |(stride, _)| time == Time::Passes || stride.actor != CLOCK)
    }
}

impl Haven<'_> {
    fn edges(&self, from: usize) -> impl Iterator<Item = (Stride, usize)> {
        let strides = self.component.strides(from, self.time);
        strides
            .filter_map(|(stride, to)| Some((stride, to.filter(|to| self.members.contains(to))?)))
    }

    fn movers(&self) -> Vec<ObjectId> {
        let edges = self.members.iter().flat_map(|&from| self.edges(from));
        let mut movers: Vec<_> = edges.map(|(stride, _)| stride.actor).collect();
        movers.sort_unstable();
        movers.dedup();
        movers
    }

    /// A way from `entry` back to it on which every actor that can move does.
    fn tour(&self, entry: usize) -> Vec<Stride> {
        let (mut tour, mut at) = (Vec::<Stride>::new(), entry);
        for actor in self.movers() {
            if tour.iter().all(|stride| stride.actor != actor) {
                at = self.walk(at, &mut tour, |stride, _| stride.actor == actor);
            }
        }
        if at != entry {
            self.walk(at, &mut tour, |_, to| to == entry);
        }
        tour
    }

    /// Adds the shortest way from `start` whose last edge is `wanted`, and returns where it ends.
    fn walk(
        &self,
        start: usize,
        tour: &mut Vec<Stride>,
        wanted: impl Fn(Stride, usize) -> bool,
    ) -> usize {
        let mut reached_by = FxHashMap::from_iter([(start, None)]);
        let mut queue = VecDeque::from([start]);
        loop {
            let from = queue.pop_front().expect("the states are strongly connected");
            for (stride, to) in self.edges(from) {
                if wanted(stride, to) {
                    let steps =
                        std::iter::successors(Some((from, stride)), |(at, _)| reached_by[at]);
                    let backwards: Vec<_> = steps.map(|(_, stride)| stride).collect();
                    tour.extend(backwards.into_iter().rev());
                    return to;
                }
                reached_by.entry(to).or_insert_with(|| {
                    queue.push_back(to);
                    Some((from, stride))
                });
            }
        }
    }
}
