//! The state graph of a scenario: the moves in a state, where they lead, and what it violates.

use super::live::Live;
use super::monitor::Monitor;
use super::probes::Probes;
use super::reduction::{Reduction, Reductions};
use super::sharing::{Fusing, Sharing};
use super::slots::Slots;
use super::state::{Change, State, ValueId};
use super::table::Table;
use crate::budget::{Budget, Cutoff};
use crate::harness::Plan;
use crate::properties::{
    Activity, Figures, History, Judge, Outcome, Probe, Rest, Standstill, Violation,
};
use crate::scenario::{Clock, ConditionId, Scenario};
use crate::sim::{
    CLOCK, Counters, Execution, Forgetting, ObjectId, Op, Permit, Tracking, tick_length,
};
use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

/// A move in the state graph: one or more fused steps of a thread, or a tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Stride {
    /// The thread's object, or [`CLOCK`].
    pub(super) actor: ObjectId,
    /// The answer to the thread's first operation, or the length of the tick.
    pub(super) answer: u64,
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

/// The successors of the states on a path, as a stack.
#[derive(Default)]
pub(super) struct Successors {
    pub(super) list: Vec<Successor>,
    pub(super) changes: Vec<Change>,
}

#[derive(Clone)]
pub(super) struct Successor {
    pub(super) stride: Stride,
    pub(super) fingerprint: u64,
    pub(super) changes: Range<usize>,
}

/// What was found on expanding a state.
#[derive(Default)]
pub(super) struct Observations {
    /// Each with the stride that commits it, or none if it is in the state itself.
    pub(super) violations: Vec<(Violation, Option<Stride>)>,
    /// The `sometimes` entries that no state so far satisfies.
    pub(super) unreached: Vec<ConditionId>,
}

pub(super) struct Space<'a> {
    pub(super) plan: &'a Arc<Plan>,
    pub(super) judge: Judge<'a>,
    pub(super) budget: &'a mut Budget,
    pub(super) reductions: Reductions,
    pub(super) tracked: Tracked,
    pub(super) table: Table,
    pub(super) monitor: Monitor,
    pub(super) sharing: Sharing,
    pub(super) slots: Slots,
    pub(super) probes: Probes,
    pub(super) initial: State,
    /// The latest real execution, in case the next miss lies ahead of it.
    pub(super) live: Option<Live>,
    pub(super) executions: u64,
    /// What the stride that is being fired has violated.
    pub(super) violated: Vec<Violation>,
    clock: Clock,
    strides: Vec<Stride>,
}

impl<'a> Space<'a> {
    pub(super) fn new(
        plan: &'a Arc<Plan>,
        clock: Clock,
        reductions: Reductions,
        tracked: Tracked,
        budget: &'a mut Budget,
    ) -> Self {
        let fusing =
            match (reductions.has(Reduction::Fusion), plan.reads_event_order || plan.has_cancels) {
                (false, _) => Fusing::Nothing,
                (true, true) => Fusing::Operations,
                (true, false) => Fusing::OperationsAndEvents,
            };
        let execution = Execution::new(plan, Some(tracking(reductions, tracked)));
        let world = execution.world();
        let mut space = Self {
            plan,
            judge: Judge::new(&plan.scenario),
            budget,
            reductions,
            tracked,
            table: Table::new(),
            monitor: Monitor::new(History::new(&plan.scenario)),
            sharing: Sharing::new(fusing),
            slots: Slots::new(world),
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

    /// Brings every operation's class up to date. Paths found before this mean nothing after it.
    pub(super) fn reclassify(&mut self) {
        self.sharing.revised = false;
        self.live = None;
        for value in self.table.values_mut() {
            value.mover = self.sharing.classify(value.op);
        }
    }

    /// Pushes the successors of `state`, which `path` leads to, and judges it and the ways out.
    /// Returns whether the run ends here.
    pub(super) fn expand(
        &mut self,
        state: &mut State,
        path: &[Stride],
        successors: &mut Successors,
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
        let mark = state.mark();
        for place in 0..self.strides.len() {
            let stride = self.strides[place];
            let fired = match self.reductions.has(Reduction::Memoisation) {
                true => self.fire(state, stride, None),
                false => Err(Halt::Miss),
            };
            if let Err(halt) = fired {
                state.undo(mark);
                let Halt::Miss = halt else { return Err(halt) };
                self.learn(path, stride)?;
                self.fire(state, stride, None)?;
            }
            if !self.violated.is_empty() {
                seen.violations.extend(self.violated.drain(..).map(|found| (found, Some(stride))));
            }
            let start = successors.changes.len();
            successors.changes.extend(state.changes_since(mark));
            let changes = start..successors.changes.len();
            successors.list.push(Successor { stride, fingerprint: state.fingerprint(), changes });
            state.undo(mark);
        }
        Ok(standstill == Some(Standstill::Final))
    }

    pub(super) fn judge_rest(
        &mut self,
        state: &State,
        path: &[Stride],
        standstill: Standstill,
    ) -> Result<Vec<Violation>, Halt> {
        let figures = self.figures(state, path, Probing::AtRest)?;
        let threads = self.activities(state).collect();
        let history = self.monitor.history(state.history());
        Ok(self.judge.at_rest(history, &figures, &Rest { standstill, threads }))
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
    fn list_strides(&mut self, state: &State, path: &[Stride]) -> Result<Option<Standstill>, Halt> {
        self.strides.clear();
        if self.runs_program() && self.monitor.history(state.history()).has_panicked() {
            return Ok(Some(Standstill::Final));
        }
        let mut settling = Vec::new();
        // Learning a figure can add threads, but only ones that this state does not have.
        for place in 0..self.slots.threads.len() {
            let actor = self.slots.threads[place];
            let stride = |answer| Stride { actor, answer };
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
                op if self.is_blocked(state, op) => {}
                _ => self.strides.push(stride(0)),
            }
        }
        if self.strides.is_empty() {
            self.strides.append(&mut settling);
        }
        let threads_can_move = !self.strides.is_empty();
        if self.clock == Clock::Racing || !threads_can_move {
            let permits = self.slots.parkers.iter().map(|&parker| self.permit(state, parker));
            let now = self.table.value(state.get(CLOCK)).word;
            let tick = tick_length(permits, now, self.plan.scenario.until);
            self.strides.extend(tick.map(|answer| Stride { actor: CLOCK, answer }));
        }
        let standstill =
            if self.strides.is_empty() { Standstill::Final } else { Standstill::UntilTick };
        Ok((!threads_can_move).then_some(standstill))
    }

    fn figures(
        &mut self,
        state: &State,
        path: &[Stride],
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
                None => self.learn_probe(path, probe)?,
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
