//! The flood: a search by sets of states. For each value of the shared objects and the history, it
//! holds all that the threads can be doing as one [decision diagram](nodes), and moves that whole
//! set at a time.
//!
//! Like the [sprint](super::sprint), it stops at the first violation, and judges no cycle.

mod algebra;
mod attempt;
mod cache;
mod ending;
mod flow;
mod moves;
mod nodes;
mod parts;
mod regions;
mod retrace;
mod trail;

use super::Extent;
use super::reduction::Reduction;
use super::space::{Halt, Observations, Setting, Space};
use super::sprint::{Stop, Tally};
use super::state::{State, ValueId};
use super::witness::{Lead, witnesses};
use crate::budget::{Cutoff, Polled};
use crate::properties::{Judge, Violation};
use algebra::Algebra;
use flow::Rules;
use moves::Moves;
use nodes::{EMPTY, Set};
use parts::{Backdrop, Parts, Point};
use regions::Regions;
use rustc_hash::FxHashSet;
use trail::Trail;

/// A visit costs at least as much as this many single states.
const WORK_PER_VISIT: u32 = 64;

struct Flood<'a, 'b> {
    space: &'a mut Space<'b>,
    parts: Parts,
    moves: Moves,
    sets: Algebra,
    rules: Rules,
    regions: Regions,
    trail: Trail,
    final_histories: FxHashSet<ValueId>,
}

/// Whether a flood can follow the scenario, as far as shows before it begins. A program's threads
/// share too much, and a condition may look at any of them between any two steps.
pub(super) fn suits(setting: &Setting) -> bool {
    [Reduction::Diagrams, Reduction::Memoisation, Reduction::Collection]
        .into_iter()
        .all(|needed| setting.reductions.has(needed))
        && setting.plan.scenario.code.is_none()
        && !Judge::new(&setting.plan.scenario).watches_every_state()
}

pub(super) fn flood(
    space: &mut Space<'_>,
    show_progress: &mut dyn FnMut(u64),
) -> (Tally, Result<(), Stop>) {
    // Collection looks at a whole state, so here freeing a seat is a stride of its own.
    let reductions = space.reductions;
    space.change_reductions(reductions.without(Reduction::Collection));
    let mut parts = Parts::new(space);
    let start = parts.point_of(space, &space.initial);
    let (moves, rules, final_histories) = Default::default();
    let (sets, regions, trail) = (Algebra::new(), Regions::new(), Trail::new(start.clone()));
    let mut flood = Flood { space, parts, moves, sets, rules, regions, trail, final_histories };
    let first = flood.sets.nodes.only(&start.parts);
    flood.arrive(start.backdrop, first);
    let result = flood.run(show_progress);
    let outcomes = flood.space.outcomes(flood.final_histories.iter().copied());
    let tally = Tally { states: flood.regions.states(&flood.sets), outcomes, ..Tally::default() };
    space.change_reductions(reductions);
    (tally, result)
}

impl Flood<'_, '_> {
    fn run(&mut self, show_progress: &mut dyn FnMut(u64)) -> Result<(), Stop> {
        while let Some((backdrop, set)) = self.regions.next(&mut self.sets) {
            if set != EMPTY {
                self.visit(backdrop, set)?;
            }
            if self.space.budget.spend(WORK_PER_VISIT).map_err(Halt::Cutoff)? == Polled::Yes {
                show_progress(self.regions.finished_states());
            }
            if self.regions.is_nearly_full(&self.sets) {
                return Err(Halt::Cutoff(Cutoff::States(self.regions.states(&self.sets))).into());
            }
        }
        if self.every_run_ends() { Ok(()) } else { Err(Stop::Unfit) }
    }

    fn visit(&mut self, backdrop: Backdrop, set: Set) -> Result<(), Stop> {
        let set = self.drift(backdrop, set)?;
        self.regions.reach(set, &mut self.sets);
        let set = self.vacate_seats(backdrop, set);
        // The states in which no thread can move are few, so they are judged one by one.
        let standstills = self.standstills(backdrop, set)?;
        for parts in self.sets.nodes.members(standstills) {
            self.judge_standstill(Point { backdrop, parts })?;
        }
        self.spread(backdrop, set)
    }

    fn arrive(&mut self, backdrop: Backdrop, set: Set) {
        let progress = || self.space.monitor.history(backdrop.history).progress();
        self.regions.arrive(backdrop, set, &mut self.sets, progress);
    }

    fn judge_standstill(&mut self, point: Point) -> Result<(), Stop> {
        let (mut state, mut seen) = (State::default(), Observations::default());
        self.parts.load(&mut state, point.backdrop, &point.parts);
        let is_final = match self.space.judge_state(&state, None, &mut seen) {
            Err(Halt::Miss) => {
                let path = self.path_to(point.clone())?;
                self.space.judge_state(&state, Some(&path), &mut seen)
            }
            known => known,
        }?;
        if let Some((violation, _)) = seen.violations.into_iter().next() {
            return Err(self.violated(violation, point));
        }
        self.final_histories.extend(is_final.then_some(point.backdrop.history));
        self.check_assumptions()
    }

    fn check_assumptions(&self) -> Result<(), Stop> {
        if self.space.has_revised { Err(Halt::Reclassify.into()) } else { Ok(()) }
    }

    fn violated(&mut self, violation: Violation, point: Point) -> Stop {
        let leads = |path| vec![Lead { violation, path, cycle: None }];
        match self.path_to(point) {
            Ok(path) => Stop::Violation(
                witnesses(self.space, leads(path), Extent::FirstViolation).remove(0),
            ),
            Err(stop) => stop,
        }
    }
}
