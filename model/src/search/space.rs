//! The state graph of a scenario: the moves in a state, where they lead, and what it violates.

use super::cleared::Actors;
use super::fire::Passage;
use super::live::Live;
use super::monitor::Monitor;
use super::probes::Probes;
use super::reduction::{Reduction, Reductions};
use super::registry::Registry;
use super::sharing::Fusing;
use super::shortcuts::Shortcuts;
use super::slots::Slots;
use super::state::{State, ValueId};
use super::successors::Successors;
use super::table::Table;
use super::{Branch, Finding};
use crate::budget::{Budget, Cutoff};
use crate::harness::Plan;
use crate::properties::{
    Activity, Figures, History, Judge, Outcome, Probe, Rest, Standstill, Violation,
};
use crate::scenario::{Clock, ConditionId, Scenario};
use crate::sim::{
    CLOCK, Counters, Execution, Forgetting, ObjectId, Op, Permit, SEATINGS, Tracking, tick_length,
};
use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

/// A move in the state graph: one or more fused steps of a thread, or a tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Stride {
    /// The thread's object, or [`CLOCK`].
    pub(super) actor: ObjectId,
    /// The answer to the thread's first operation, or the length of the tick.
    pub(super) answer: u64,
}

impl Stride {
    /// The actor of a stride that runs no code, and only frees a seat.
    pub(super) const USHER: ObjectId = ObjectId(u32::MAX);

    pub(super) fn vacating(seat: usize) -> Self {
        Self { actor: Self::USHER, answer: seat as u64 }
    }
}

/// Why the search cannot simply go on.
#[derive(Clone, Copy)]
pub(super) enum Halt {
    /// A transition has yet to be learned.
    Miss,
    /// Steps were fused that turn out to race. What was learned stays good.
    Reclassify,
    /// Something that was left out of the state is read after all.
    Track(Tracked),
    Cutoff(Cutoff),
}

impl From<Cutoff> for Halt {
    fn from(cutoff: Cutoff) -> Self {
        Self::Cutoff(cutoff)
    }
}

/// What is in the state, of that which can be left out.
#[derive(Clone, Copy)]
pub(super) struct Tracked {
    pub(super) counters: Counters,
    pub(super) time: bool,
}

impl Tracked {
    pub(super) fn at_first(scenario: &Scenario, reductions: Reductions) -> Self {
        let omits = reductions.has(Reduction::Omission);
        let counters = if omits { Counters::LeftOut } else { Counters::Tracked };
        Self { counters, time: !omits || scenario.until.is_some() }
    }
}

/// Whose strides to take.
#[derive(Clone, Copy)]
pub(super) enum Wanted {
    AllBut(Actors),
    Only(Actors),
}

impl Wanted {
    pub(super) const ALL: Self = Self::AllBut(0);

    #[inline]
    fn has(self, actor: Actors) -> bool {
        match self {
            Self::AllBut(actors) => actors & actor == 0,
            Self::Only(actors) => actors & actor != 0,
        }
    }
}

/// All that decides a state graph.
pub(super) struct Setting {
    pub(super) plan: Arc<Plan>,
    pub(super) clock: Clock,
    pub(super) reductions: Reductions,
    pub(super) tracked: Tracked,
    /// Where to note those that are taken, if anywhere.
    pub(super) branches: Option<Mutex<BTreeSet<Branch>>>,
}

impl Setting {
    pub(super) fn fusing(&self) -> Fusing {
        match (
            self.reductions.has(Reduction::Fusion),
            self.plan.reads_event_order || self.plan.has_cancels,
        ) {
            (false, _) => Fusing::Nothing,
            (true, true) => Fusing::Operations,
            (true, false) => Fusing::OperationsAndEvents,
        }
    }
}

/// What was found on expanding a state.
#[derive(Default)]
pub(super) struct Observations {
    /// Each with the stride that commits it, or none if it is in the state itself.
    pub(super) violations: Vec<(Violation, Option<Stride>)>,
    /// The `sometimes` entries that no state so far satisfies.
    pub(super) unreached: Vec<ConditionId>,
}

impl Observations {
    pub(super) fn new(scenario: &Scenario) -> Self {
        Self { violations: Vec::new(), unreached: scenario.checks.sometimes.clone() }
    }
}

pub(super) struct Space<'a> {
    pub(super) plan: &'a Arc<Plan>,
    pub(super) judge: Judge<'a>,
    pub(super) branches: Option<&'a Mutex<BTreeSet<Branch>>>,
    pub(super) budget: &'a mut Budget,
    pub(super) reductions: Reductions,
    pub(super) tracked: Tracked,
    pub(super) table: Table,
    pub(super) shortcuts: Shortcuts,
    pub(super) monitor: Monitor,
    pub(super) registry: Registry,
    /// Some operation may have been classified on an assumption that no longer holds.
    pub(super) has_revised: bool,
    revision: u32,
    pub(super) slots: Slots,
    /// How many of the seatings count.
    pub(super) seatings: usize,
    pub(super) probes: Probes,
    pub(super) initial: State,
    /// The latest real execution, in case the next miss lies ahead of it.
    pub(super) live: Option<Live>,
    pub(super) executions: u64,
    /// What the stride that is being fired has violated.
    pub(super) violated: Vec<Violation>,
    pub(super) passage: Passage,
    pub(super) clock: Clock,
    strides: Vec<(Stride, Actors)>,
}

impl<'a> Space<'a> {
    pub(super) fn new(setting: &'a Setting, registry: Registry, budget: &'a mut Budget) -> Self {
        let &Setting { ref plan, clock, reductions, tracked, ref branches } = setting;
        let revision = registry.lock().sharing.revision;
        let execution = Execution::new(plan, Some(tracking(reductions, tracked)));
        let world = execution.world();
        let slots = Slots::new(world, registry.clone());
        let is_symmetric = reductions.has(Reduction::Symmetry) && plan.has_like_workers();
        let seatings = if is_symmetric { SEATINGS.len() } else { 1 };
        let mut space = Self {
            plan,
            judge: Judge::new(&plan.scenario),
            branches: branches.as_ref(),
            budget,
            reductions,
            tracked,
            table: Table::new(registry.clone(), slots.seats, seatings),
            shortcuts: Shortcuts::default(),
            passage: Passage::default(),
            monitor: Monitor::new(
                History::new(&plan.scenario),
                registry.clone(),
                slots.seats,
                seatings,
            ),
            slots,
            seatings,
            registry,
            has_revised: false,
            revision,
            probes: Probes::new(),
            initial: State::default(),
            live: None,
            executions: 1,
            violated: Vec::new(),
            clock,
            strides: Vec::new(),
        };
        let mut initial = State::default();
        for object in (0..world.objects.len() as u32).map(ObjectId) {
            initial.set(object, space.value_of(world, object));
        }
        space.initial = initial.with(&[]);
        space.live = Some(Live::new(execution, &space.initial));
        space
    }

    #[inline]
    pub(super) fn runs_program(&self) -> bool {
        self.plan.scenario.code.is_some()
    }

    pub(super) fn executions(&self) -> u64 {
        self.executions
    }

    pub(super) fn is_outdated(&self) -> bool {
        self.registry.lock().sharing.revision != self.revision
    }

    /// Brings every operation's class up to date. Paths found before this mean nothing after it.
    pub(super) fn reclassify(&mut self) {
        let sharing = &self.registry.lock().sharing;
        (self.has_revised, self.revision, self.live) = (false, sharing.revision, None);
        self.shortcuts = Shortcuts::default();
        for value in self.table.values_mut() {
            value.mover = sharing.classify(value.op);
        }
    }

    /// What was learned stays good. Paths found before this mean nothing after it.
    pub(super) fn change_reductions(&mut self, reductions: Reductions) {
        (self.reductions, self.live, self.shortcuts) = (reductions, None, Shortcuts::default());
    }

    /// Pushes the successors of `state`, which `path` leads to, and judges it and the ways out.
    /// Returns whether the run ends here.
    pub(super) fn expand(
        &mut self,
        state: &mut State,
        path: &[Stride],
        wanted: Wanted,
        successors: &mut Successors,
        seen: &mut Observations,
    ) -> Result<bool, Halt> {
        let is_final = self.judge_state(state, Some(path), seen)?;
        for place in 0..self.strides.len() {
            let stride = self.strides[place];
            if wanted.has(stride.1) && self.take_shortcut(state, stride, successors).is_none() {
                self.take_stride(state, path, stride, successors)?;
                seen.violations
                    .extend(self.violated.drain(..).map(|found| (found, Some(stride.0))));
            }
        }
        Ok(is_final)
    }

    /// Judges `state` itself, and returns whether the run ends here. With no `path` to it, it halts
    /// at whatever it would have to learn.
    #[inline]
    pub(super) fn judge_state(
        &mut self,
        state: &State,
        path: Option<&[Stride]>,
        seen: &mut Observations,
    ) -> Result<bool, Halt> {
        let standstill = self.list_strides(state, path)?;
        if self.judge.watches_every_state() {
            let figures = self.figures(state, path, Probing::InEveryState)?;
            let history = self.monitor.history(state.history());
            let violations = self.judge.in_state(history, &figures, &mut seen.unreached);
            seen.violations.extend(violations.into_iter().map(|violation| (violation, None)));
        }
        if let Some(standstill) = standstill {
            let violations = self.judge_rest(state, path, standstill)?;
            seen.violations.extend(violations.into_iter().map(|violation| (violation, None)));
        }
        Ok(standstill == Some(Standstill::Final))
    }

    pub(super) fn judge_rest(
        &mut self,
        state: &State,
        path: Option<&[Stride]>,
        standstill: Standstill,
    ) -> Result<Vec<Violation>, Halt> {
        let figures = self.figures(state, path, Probing::AtRest)?;
        let threads = self.activities(state).collect();
        let history = self.monitor.history(state.history());
        Ok(self.judge.at_rest(history, &figures, &Rest { standstill, threads }))
    }

    /// What it is to have seen every state without these `sometimes` entries.
    pub(super) fn never_reached(&self, entries: Vec<ConditionId>) -> Vec<Finding> {
        let finding = |entry| Finding { violation: self.judge.never_reached(entry), witness: None };
        entries.into_iter().map(finding).collect()
    }

    pub(super) fn outcomes(&self, histories: impl Iterator<Item = ValueId>) -> BTreeSet<Outcome> {
        histories.map(|id| Outcome::of(self.monitor.history(id), &self.plan.scenario)).collect()
    }

    #[inline]
    pub(super) fn is_blocked(&self, state: &State, op: Op) -> bool {
        op.awaited()
            .is_some_and(|object| op.is_blocked_by(self.table.value(state.get(object)).word))
    }

    pub(super) fn permit(&self, state: &State, parker: ObjectId) -> Permit {
        Permit(self.table.value(state.get(parker)).word)
    }

    /// What each thread that has not ended is doing.
    fn activities(&self, state: &State) -> impl Iterator<Item = Activity> {
        self.slots.threads.iter().filter_map(|&thread| {
            let local = self.table.value(state.get(thread));
            let timed =
                matches!(local.op, Op::Park(parker) if self.permit(state, parker).left() > 0);
            (local.op != Op::Ended).then_some(Activity { idle_worker: local.idle_worker, timed })
        })
    }

    /// Fills `self.strides`, and says whether no thread can move.
    #[inline]
    fn list_strides(
        &mut self,
        state: &State,
        path: Option<&[Stride]>,
    ) -> Result<Option<Standstill>, Halt> {
        self.strides.clear();
        if self.runs_program() && self.monitor.history(state.history()).has_panicked() {
            return Ok(Some(Standstill::Final));
        }
        let (mut settling, mut next_deadline) = (Vec::new(), None);
        // Learning a figure can add threads, but only ones that this state does not have.
        for place in 0..self.slots.threads.len() {
            let actor = self.slots.threads[place];
            let bit = self.slots.actors[place];
            let stride = |answer| (Stride { actor, answer }, bit);
            match self.table.value(state.get(actor)).op {
                Op::Ended => {}
                Op::Settle => settling.push(stride(0)),
                Op::Choose(most, coverage) => {
                    self.strides.extend(coverage.answers(most).map(stride))
                }
                Op::Ask(question) => {
                    let figures = self.figures(state, path, Probing::For(question.condition))?;
                    let history = self.monitor.history(state.history());
                    let answer = self.judge.answer(question, history, &figures);
                    self.strides.extend(answer.map(|answer| stride(answer.into())));
                }
                Op::Park(parker) => {
                    let permit = self.permit(state, parker);
                    if permit.left() > 0
                        && next_deadline.is_none_or(|next: Permit| permit.left() < next.left())
                    {
                        next_deadline = Some(permit);
                    }
                    if !Op::Park(parker).is_blocked_by(permit.0) {
                        self.strides.push(stride(0));
                    }
                }
                op if self.is_blocked(state, op) => {}
                _ => self.strides.push(stride(0)),
            }
        }
        if self.strides.is_empty() {
            self.strides.append(&mut settling);
        }
        let threads_can_move = !self.strides.is_empty();
        if next_deadline.is_some() && (self.clock == Clock::Racing || !threads_can_move) {
            let now = self.table.value(state.get(CLOCK)).word;
            let tick = tick_length(next_deadline.into_iter(), now, self.plan.scenario.until);
            self.strides.extend(tick.map(|answer| (Stride { actor: CLOCK, answer }, 0)));
        }
        let standstill =
            if self.strides.is_empty() { Standstill::Final } else { Standstill::UntilTick };
        Ok((!threads_can_move).then_some(standstill))
    }

    fn figures(
        &mut self,
        state: &State,
        path: Option<&[Stride]>,
        probing: Probing,
    ) -> Result<Figures, Halt> {
        let mut wanted = [None; Probe::COUNT];
        let want = |probe: Probe| wanted[probe.index()] = Some(probe);
        match probing {
            Probing::InEveryState => {
                self.judge.probes_in_every_state().iter().copied().for_each(want)
            }
            Probing::AtRest => self.judge.probes_at_rest().iter().copied().for_each(want),
            Probing::For(id) => self.plan.scenario.conditions[id.0].probes().for_each(want),
        }
        let mut figures = Figures::default();
        for probe in wanted.into_iter().flatten() {
            let known = self.probes.find(probe, state);
            let reading = match known.filter(|_| self.reductions.has(Reduction::Memoisation)) {
                _ if probe == Probe::Timers => {
                    Some(self.activities(state).filter(|it| it.idle_worker && it.timed).count()
                        as u64)
                }
                Some(reading) => reading,
                None => self.learn_probe(path.ok_or(Halt::Miss)?, probe)?,
            };
            figures.set(probe, reading);
        }
        Ok(figures)
    }
}

/// Which figures to read.
#[derive(Clone, Copy)]
enum Probing {
    InEveryState,
    AtRest,
    For(ConditionId),
}

pub(super) fn tracking(reductions: Reductions, tracked: Tracked) -> Tracking {
    let forgetting =
        if reductions.has(Reduction::Forgetting) { Forgetting::On } else { Forgetting::Off };
    Tracking { forgetting, counters: tracked.counters }
}
