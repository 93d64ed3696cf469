//! The plain search: depth first on one thread, along every edge, which also finds the strongly
//! connected components. It reports all violations and judges all cycles.

use super::cycles::Component;
use super::reduction::Reduction;
use super::space::{Halt, Observations, Space, Stride, Wanted};
use super::state::{Mark, State, ValueId};
use super::successors::Successors;
use super::visited::Visited;
use super::witness::{Lead, witnesses};
use super::{Coverage, Extent, Finding};
use crate::budget::{Cutoff, Polled};
use crate::scenario::Scenario;
use rustc_hash::{FxHashMap, FxHashSet};
use std::hint::black_box;

/// What a search has found so far.
pub(super) struct Exploration {
    extent: Extent,
    states: u64,
    most_states: u64,
    has_cycles: bool,
    seen: Observations,
    /// At most one for each property.
    leads: Vec<Lead>,
    final_histories: FxHashSet<ValueId>,
}

/// A state on the current path.
struct Frame {
    /// Undoes the stride that led here.
    mark: Mark,
    /// Where its successors, and their changes, begin in the stack of all.
    first_successor: usize,
    first_change: usize,
    /// Its place among the open states.
    place: usize,
}

/// The states whose component is unfinished, for Gabow's path-based algorithm. Nearly all
/// components are one state, so there are about as many as the path is long.
#[derive(Default)]
struct Open {
    fingerprints: Vec<u64>,
    places: FxHashMap<u64, usize>,
    /// Where each tentative component begins, and whether it has a cycle.
    roots: Vec<(usize, bool)>,
}

impl Exploration {
    pub(super) fn new(scenario: &Scenario, extent: Extent, most_states: u64) -> Self {
        Self {
            extent,
            states: 0,
            most_states,
            has_cycles: false,
            seen: Observations::new(scenario),
            leads: Vec::new(),
            final_histories: FxHashSet::default(),
        }
    }

    pub(super) fn states(&self) -> u64 {
        self.states
    }

    pub(super) fn has_cycles(&self) -> bool {
        self.has_cycles
    }

    pub(super) fn final_histories(&self) -> impl Iterator<Item = ValueId> {
        self.final_histories.iter().copied()
    }

    pub(super) fn explore(
        &mut self,
        space: &mut Space<'_>,
        show_progress: &mut dyn FnMut(u64),
    ) -> Result<Coverage, Halt> {
        let caching = space.reductions.has(Reduction::StateCaching);
        let mut state = space.initial.with(&[]);
        let (mut visited, mut open) = (Visited::new(), Open::default());
        let (mut frames, mut path, mut successors) =
            (Vec::new(), Vec::new(), Successors::default());
        visited.insert(state.fingerprint());
        let mut mark = state.mark();
        loop {
            let (first_successor, first_change) = (successors.list.len(), successors.changes.len());
            frames.push(Frame { mark, first_successor, first_change, place: open.enter(&state) });
            self.visit(space, &mut state, &path, &mut successors)?;
            if space.budget.spend(1)? == Polled::Yes {
                show_progress(self.states);
            }
            let fresh = successors.list[first_successor..].iter();
            black_box(fresh.fold(0, |all, successor| all ^ visited.warm(successor.fingerprint)));

            let next = loop {
                if self.extent == Extent::FirstViolation && !self.leads.is_empty() {
                    return Ok(Coverage::UpToViolation);
                }
                if space.has_revised {
                    return Err(Halt::Reclassify);
                }
                let Some(frame) = frames.last() else { return Ok(Coverage::Complete) };
                if successors.list.len() > frame.first_successor {
                    let next = successors.list.pop().expect("the frame has a successor left");
                    let is_new = caching && visited.insert(next.fingerprint);
                    if is_new || !(open.close_cycle(next.fingerprint) || caching) {
                        break next;
                    }
                    continue;
                }
                if let Some(members) = open.leave(frame.place) {
                    self.judge_cycles(space, &state, &path, members)?;
                }
                state.undo(frame.mark);
                successors.changes.truncate(frame.first_change);
                path.pop();
                frames.pop();
            };
            mark = state.mark();
            state.apply(successors.changes_of(&next), next.fingerprint);
            path.push(next.stride);
        }
    }

    pub(super) fn into_findings(self, space: &mut Space<'_>, coverage: Coverage) -> Vec<Finding> {
        let mut leads = self.leads;
        leads.sort_by_key(|lead| lead.violation.property);
        let mut findings = witnesses(space, leads, self.extent);
        if coverage == Coverage::Complete {
            findings.extend(space.never_reached(self.seen.unreached));
        }
        findings
    }

    fn visit(
        &mut self,
        space: &mut Space<'_>,
        state: &mut State,
        path: &[Stride],
        successors: &mut Successors,
    ) -> Result<(), Halt> {
        if self.states == self.most_states {
            return Err(Cutoff::States(self.states).into());
        }
        self.states += 1;
        if space.expand(state, path, Wanted::ALL, successors, &mut self.seen)? {
            self.final_histories.insert(state.history());
            if self.seen.violations.is_empty() {
                space.confirm(path)?;
            }
        }
        if self.seen.violations.is_empty() {
            return Ok(());
        }
        for (violation, stride) in std::mem::take(&mut self.seen.violations) {
            let path = path.iter().copied().chain(stride).collect();
            self.follow(Lead { violation, path, cycle: None });
        }
        Ok(())
    }

    #[cold]
    fn judge_cycles(
        &mut self,
        space: &mut Space<'_>,
        root: &State,
        path: &[Stride],
        members: FxHashSet<u64>,
    ) -> Result<(), Halt> {
        self.has_cycles = true;
        let (leads, endless) = Component::gather(space, root, path, &members)?.judge(space)?;
        self.final_histories.extend(endless);
        leads.into_iter().for_each(|lead| self.follow(lead));
        Ok(())
    }

    fn follow(&mut self, lead: Lead) {
        if self.leads.iter().all(|known| known.violation.property != lead.violation.property) {
            self.leads.push(lead);
        }
    }
}

impl Open {
    #[inline]
    fn enter(&mut self, state: &State) -> usize {
        let place = self.fingerprints.len();
        self.fingerprints.push(state.fingerprint());
        self.places.insert(state.fingerprint(), place);
        self.roots.push((place, false));
        place
    }

    /// Takes in an edge to `target`, and returns whether that is open.
    #[inline]
    fn close_cycle(&mut self, target: u64) -> bool {
        let Some(&place) = self.places.get(&target) else { return false };
        self.roots.truncate(self.roots.partition_point(|&(root, _)| root <= place));
        if let Some((_, cyclic)) = self.roots.last_mut() {
            *cyclic = true;
        }
        true
    }

    /// Returns the component that the state at `place` completes, if that has a cycle.
    #[inline]
    fn leave(&mut self, place: usize) -> Option<FxHashSet<u64>> {
        let (_, cyclic) = self.roots.pop_if(|(root, _)| *root == place)?;
        let members = cyclic.then(|| self.fingerprints[place..].iter().copied().collect());
        for fingerprint in self.fingerprints.drain(place..) {
            self.places.remove(&fingerprint);
        }
        members
    }
}
