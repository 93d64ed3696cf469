//! The states that have been reached, by backdrop, and the order in which to move them on.

use super::algebra::Algebra;
use super::nodes::{EMPTY, Nodes, Set};
use super::parts::Backdrop;
use crate::search::state::ValueId;
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// The working nodes are sorted out when they have grown by this much, and have doubled.
const LEAST_GROWTH: usize = 1 << 20;

/// All the states that have one backdrop.
struct Region {
    reached: Reached,
    /// They may have been reached before.
    waiting: Set,
    progress: u32,
}

#[derive(Clone, Copy)]
enum Reached {
    Working(Set),
    /// With how many they are.
    Shelved(Set, u64),
}

/// A run hardly ever goes back to less progress, so in this order most states of a region arrive
/// before it is visited.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Turn {
    progress: u32,
    history: ValueId,
    arrival: u64,
    place: usize,
}

pub(super) struct Regions {
    all: IndexMap<Backdrop, Region, FxBuildHasher>,
    /// The places of those that have working sets.
    open: Vec<usize>,
    agenda: BinaryHeap<Reverse<Turn>>,
    current: Turn,
    arrivals: u64,
    /// The sets of regions that seem to be finished.
    shelf: Nodes,
    spare: Nodes,
    size_after_tidying: usize,
    states: u64,
}

impl Regions {
    pub(super) fn new() -> Self {
        let (all, open, agenda, current) = Default::default();
        let (shelf, spare) = (Nodes::new(), Nodes::new());
        Self {
            all,
            open,
            agenda,
            current,
            arrivals: 0,
            shelf,
            spare,
            size_after_tidying: 0,
            states: 0,
        }
    }

    pub(super) fn arrive(
        &mut self,
        backdrop: Backdrop,
        set: Set,
        sets: &mut Algebra,
        progress: impl FnOnce() -> u32,
    ) {
        let entry = self.all.entry(backdrop);
        let place = entry.index();
        let unseen =
            || Region { reached: Reached::Shelved(EMPTY, 0), waiting: EMPTY, progress: progress() };
        let region = entry.or_insert_with(unseen);
        if let Reached::Shelved(reached, states) = region.reached {
            region.reached =
                Reached::Working(sets.nodes.copy(&self.shelf, reached, &mut FxHashMap::default()));
            self.states -= states;
            self.open.push(place);
        }
        if region.waiting == EMPTY {
            self.arrivals += 1;
            // A region goes on while it feeds itself.
            let arrival = if place == self.current.place { 0 } else { self.arrivals };
            self.agenda.push(Reverse(Turn {
                progress: region.progress,
                history: backdrop.history,
                arrival,
                place,
            }));
        }
        region.waiting = sets.union(region.waiting, set);
    }

    /// Turns to the next region that has states waiting, and takes those that are new.
    pub(super) fn next(&mut self, sets: &mut Algebra) -> Option<(Backdrop, Set)> {
        if sets.size() > self.size_after_tidying + self.size_after_tidying.max(LEAST_GROWTH) {
            self.tidy(sets);
        }
        self.current = self.agenda.pop()?.0;
        let (&backdrop, region) = self.all.get_index_mut(self.current.place)?;
        let waiting = std::mem::replace(&mut region.waiting, EMPTY);
        Some((backdrop, sets.difference(waiting, *region.working())))
    }

    /// Adds `set` to the region whose turn it is.
    pub(super) fn reach(&mut self, set: Set, sets: &mut Algebra) {
        let reached = self.all[self.current.place].working();
        *reached = sets.union(*reached, set);
    }

    /// The states with `backdrop` that have been reached, and where their nodes are.
    pub(super) fn reached<'a>(
        &'a self,
        backdrop: Backdrop,
        sets: &'a Algebra,
    ) -> Option<(&'a Nodes, Set)> {
        Some(match self.all.get(&backdrop)?.reached {
            Reached::Working(set) => (&sets.nodes, set),
            Reached::Shelved(set, _) => (&self.shelf, set),
        })
    }

    pub(super) fn finished_states(&self) -> u64 {
        self.states
    }

    pub(super) fn states(&mut self, sets: &Algebra) -> u64 {
        let mut known = FxHashMap::default();
        let counts =
            self.open.iter().map(|&place| sets.nodes.count(*self.all[place].working(), &mut known));
        counts.fold(self.states, u64::saturating_add)
    }

    /// Whether a [`Set`] could soon fail to name a node.
    pub(super) fn is_nearly_full(&self, sets: &Algebra) -> bool {
        self.shelf.edges.len() + sets.size() > Set::MAX as usize / 2
    }

    /// Shelves the regions that seem finished, and drops the nodes that no other needs.
    fn tidy(&mut self, sets: &mut Algebra) {
        self.spare.clear();
        let old = sets.exchange(std::mem::replace(&mut self.spare, Nodes::new()));
        let (mut shelved, mut kept, mut counts) = Default::default();
        let now = (self.current.progress, self.current.history);
        self.open.retain(|&place| {
            let (backdrop, region) = self.all.get_index_mut(place).expect("it is a region's");
            let reached = *region.working();
            let is_open = region.waiting != EMPTY || (region.progress, backdrop.history) >= now;
            region.waiting = sets.nodes.copy(&old, region.waiting, &mut kept);
            region.reached = if is_open {
                Reached::Working(sets.nodes.copy(&old, reached, &mut kept))
            } else {
                let states = old.count(reached, &mut counts);
                self.states = self.states.saturating_add(states);
                Reached::Shelved(self.shelf.copy(&old, reached, &mut shelved), states)
            };
            is_open
        });
        (self.spare, self.size_after_tidying) = (old, sets.size());
    }
}

impl Region {
    fn working(&mut self) -> &mut Set {
        match &mut self.reached {
            Reached::Working(set) => set,
            Reached::Shelved(..) => unreachable!("an arrival takes a region off the shelf"),
        }
    }
}
