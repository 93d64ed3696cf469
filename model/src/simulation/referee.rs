//! What every engine does around a step: say who can move, and judge what comes of it.

use super::enabled::Enabled;
use crate::properties::{Activity, History, Judge, Rest, Standstill, Violation};
use crate::scenario::{Clock, ConditionId};
use crate::sim::{Choice, Execution, Move, Op, ThreadId};
use std::sync::Arc;

/// One run, with the properties watching.
pub(crate) struct Referee<'a> {
    pub(crate) execution: Execution,
    pub(crate) history: History,
    /// The first violation of each property, and how many decisions led to it.
    pub(crate) violations: Vec<(Violation, usize)>,
    /// The `sometimes` entries that no state of this run has made true.
    pub(crate) unreached: Vec<ConditionId>,
    /// The decisions, if they are kept.
    pub(crate) schedule: Option<Vec<Choice>>,
    pub(crate) decisions: usize,
    judge: Arc<Judge<'a>>,
    clock: Clock,
    enabled: Enabled,
    offered: Vec<Move>,
    tick_length: Option<u64>,
}

impl<'a> Referee<'a> {
    pub(crate) fn new(execution: Execution, judge: Arc<Judge<'a>>, clock: Clock) -> Self {
        let mut enabled = Enabled::new();
        enabled.update(&execution, None);
        Self {
            execution,
            history: History::new(judge.scenario()),
            violations: Vec::new(),
            unreached: judge.scenario().checks.sometimes.clone(),
            schedule: None,
            decisions: 0,
            judge,
            clock,
            enabled,
            offered: Vec::new(),
            tick_length: None,
        }
    }

    /// The moves that the last [`survey`](Self::survey) found, sorted.
    #[inline]
    pub(crate) fn offered(&self) -> &[Move] {
        if self.offered.is_empty() { &self.enabled.moves } else { &self.offered }
    }

    /// The threads that have not ended, sorted.
    pub(crate) fn alive(&self) -> &[ThreadId] {
        &self.enabled.alive
    }

    /// Judges the state, and finds its moves.
    #[inline]
    pub(crate) fn survey(&mut self) {
        if self.history.has_panicked() {
            self.offered.clear();
            return self.enabled.moves.clear();
        }
        if self.judge.watches_every_state() {
            let probes = self.judge.probes_in_every_state().iter().copied();
            let figures = self.execution.figures(probes);
            let violations = self.judge.in_state(&self.history, &figures, &mut self.unreached);
            self.keep(violations);
        }
        self.offered.clear();
        if !self.enabled.special.is_empty() {
            self.offer_special_threads();
        }
        let threads_can_move = !self.offered().is_empty();
        let may_tick = !threads_can_move || self.clock == Clock::Racing;
        self.tick_length = None;
        if may_tick && self.enabled.has_waiters() {
            let until = self.judge.scenario().until;
            self.tick_length = self.execution.tick_length(&self.enabled.alive, until);
        }
        if self.tick_length.is_some() {
            if self.offered.is_empty() {
                self.offered.extend(&self.enabled.moves);
            }
            self.offered.push(Move::Tick);
        }
        if !threads_can_move {
            self.judge_rest(self.tick_length.map_or(Standstill::Final, |_| Standstill::UntilTick));
        }
    }

    /// Whether a step that only reads could be neither recorded nor asked about.
    #[inline]
    pub(crate) fn can_pass_over_reads(&self) -> bool {
        self.execution.world().log.is_none() && self.enabled.special.is_empty()
    }

    /// The answer to the question that `thread` is asking, if it is asking one that has an answer.
    #[inline]
    pub(crate) fn reply(&mut self, thread: ThreadId) -> Option<bool> {
        let Op::Ask(question) = self.execution.world().thread(thread).op else { return None };
        let probes = self.judge.scenario().conditions[question.condition.0].probes();
        self.judge.answer(question, &self.history, &self.execution.figures(probes))
    }

    #[inline]
    pub(crate) fn decided(&mut self, choice: Choice) {
        self.decisions += 1;
        if let Some(schedule) = &mut self.schedule {
            schedule.push(choice);
        }
    }

    /// Lets time pass, which must be on offer.
    pub(crate) fn tick(&mut self) {
        let nanos = self.tick_length.take().expect("a tick was offered");
        self.execution.tick(self.enabled.alive.iter().copied(), nanos);
        self.enabled.update(&self.execution, None);
    }

    /// Call when `thread` has taken a step, which began with `op`.
    #[inline]
    pub(crate) fn stepped(&mut self, thread: ThreadId, op: Op) {
        self.enabled.withdraw(thread, op);
        self.enabled.update(&self.execution, Some(thread));
        for place in 0..self.execution.world().events.len() {
            let event = &self.execution.world().events[place];
            let violation = self.judge.on_event(&mut self.history, event);
            self.keep(violation);
        }
    }

    fn offer_special_threads(&mut self) {
        self.offered.extend(&self.enabled.moves);
        for thread in self.enabled.special.clone() {
            if self.reply(thread).is_some() {
                self.offered.push(Move::Thread(thread));
            }
        }
        if self.offered.is_empty() {
            let world = self.execution.world();
            let special = self.enabled.special.iter().copied();
            let settling = special.filter(|&thread| world.thread(thread).op == Op::Settle);
            self.offered.extend(settling.map(Move::Thread));
        }
        self.offered.sort_unstable();
    }

    fn judge_rest(&mut self, standstill: Standstill) {
        let figures = self.execution.figures(self.judge.probes_at_rest().iter().copied());
        let world = self.execution.world();
        let activity = |&thread: &ThreadId| Activity {
            idle_worker: world.thread(thread).watcher.is_idle_worker(),
            timed: world.timer_of(thread).is_some(),
        };
        let threads = self.enabled.alive.iter().map(activity).collect();
        self.keep(self.judge.at_rest(&self.history, &figures, &Rest { standstill, threads }));
    }

    fn keep(&mut self, violations: impl IntoIterator<Item = Violation>) {
        for violation in violations {
            if self.violations.iter().all(|(known, _)| known.property != violation.property) {
                self.violations.push((violation, self.decisions));
            }
        }
    }
}
