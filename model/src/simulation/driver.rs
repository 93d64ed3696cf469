//! The loop of a simulation: judge the state, ask the scheduler, take the step.

use super::enabled::Enabled;
use super::{Ending, Run, Simulation};
use crate::budget::{Budget, Cutoff};
use crate::harness::Plan;
use crate::properties::{
    Activity, Event, History, Judge, Outcome, Probe, Rest, Standstill, Violation,
};
use crate::scenario::{Clock, Gauge};
use crate::sim::{Choice, Execution, Move, Op, Scheduler, ThreadId};
use crate::trace::{Narrator, Record};
use std::time::Duration;

/// After this many steps in which no task got further, a run is taken to be going round in circles.
const PATIENCE: u64 = 1_000_000;

pub(super) struct Driver<'a> {
    settings: &'a Simulation<'a>,
    execution: Execution,
    judge: Judge<'a>,
    history: History,
    enabled: Enabled,
    narrator: Option<Narrator<'a>>,
    violations: Vec<Violation>,
    steps: u64,
    last_progress: u64,
    decisions: usize,
    schedule: Vec<Choice>,
    records: Vec<(ThreadId, Record)>,
}

impl<'a> Driver<'a> {
    pub(super) fn new(settings: &'a Simulation<'a>) -> Self {
        let scenario = settings.scenario;
        let mut execution = Execution::new(&Plan::new(scenario, settings.semantics), None);
        if settings.tracing.is_some() || settings.keeps_records {
            execution.world_mut().log = Some(Vec::new());
        }
        let mut enabled = Enabled::default();
        enabled.update(&execution, None);
        Self {
            settings,
            execution,
            judge: Judge::new(scenario),
            history: History::new(scenario),
            enabled,
            narrator: settings.tracing.map(|(detail, rows)| Narrator::new(scenario, detail, rows)),
            violations: Vec::new(),
            steps: 0,
            last_progress: 0,
            decisions: 0,
            schedule: Vec::new(),
            records: Vec::new(),
        }
    }

    pub(super) fn run(mut self, scheduler: &mut dyn Scheduler) -> Run {
        let mut budget = Budget::new(self.settings.limits);
        let mut offered = Vec::new();
        let ending = loop {
            if let Err(cutoff) = budget.spend(1) {
                break Ending::CutShort(cutoff);
            }
            if self.steps - self.last_progress > PATIENCE {
                break Ending::CutShort(Cutoff::NoProgress);
            }
            let tick = self.survey(&mut offered);
            if offered.is_empty() {
                break Ending::Finished;
            }
            if let Some(narrator) =
                self.narrator.as_mut().filter(|_| self.settings.cycle_start == Some(self.decisions))
            {
                narrator.cycle_begins();
            }
            let Some(chosen) = scheduler.next_move(&offered) else { break Ending::Stopped };
            assert!(
                offered.binary_search(&chosen).is_ok(),
                "the scheduler chose {chosen:?}, which cannot move"
            );
            self.decided(Choice::Move(chosen));
            match chosen {
                Move::Tick => self.tick(tick),
                Move::Thread(thread) => match self.answer_for(thread, scheduler) {
                    Some(answer) => self.step(thread, answer),
                    None => break Ending::Stopped,
                },
            }
            self.steps += 1;
            if let Move::Thread(thread) = chosen
                && self.execution.world().thread(thread).watcher.is_too_deep()
            {
                break Ending::CutShort(Cutoff::TooDeep);
            }
        };
        self.finish(ending)
    }

    /// Judges the state and lists its moves. Returns the length of the tick, if that is one.
    fn survey(&mut self, offered: &mut Vec<Move>) -> u64 {
        if self.judge.watches_every_state() {
            let figures =
                self.execution.figures(self.judge.probes_in_every_state().iter().copied());
            self.keep(self.judge.in_state(&self.history, &figures, &mut Vec::new()));
        }
        offered.clone_from(&self.enabled.moves);
        if !self.enabled.special.is_empty() {
            let special = self.enabled.special.clone();
            offered.extend(
                special
                    .iter()
                    .filter(|&&thread| self.reply(thread).is_some())
                    .map(|&thread| Move::Thread(thread)),
            );
            if offered.is_empty() {
                let settles =
                    |thread: &ThreadId| self.execution.world().thread(*thread).op == Op::Settle;
                offered.extend(special.into_iter().filter(settles).map(Move::Thread));
            }
            offered.sort_unstable();
        }
        let threads_can_move = !offered.is_empty();
        let may_tick = !threads_can_move || self.settings.clock == Clock::Racing;
        let until = self.settings.scenario.until;
        let tick =
            may_tick.then(|| self.execution.tick_length(&self.enabled.alive, until)).flatten();
        offered.extend(tick.map(|_| Move::Tick));
        if !threads_can_move {
            self.judge_rest(if tick.is_some() { Standstill::UntilTick } else { Standstill::Final });
        }
        tick.unwrap_or(0)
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

    /// The answer to the question that `thread` is asking, if it is asking one that has an answer.
    fn reply(&mut self, thread: ThreadId) -> Option<bool> {
        let Op::Ask(question) = self.execution.world().thread(thread).op else { return None };
        let probes = self.settings.scenario.conditions[question.condition.0].probes();
        self.judge.answer(question, &self.history, &self.execution.figures(probes))
    }

    fn answer_for(&mut self, thread: ThreadId, scheduler: &mut dyn Scheduler) -> Option<u64> {
        let Op::Choose(most, _) = self.execution.world().thread(thread).op else {
            return Some(self.reply(thread).unwrap_or_default().into());
        };
        let number = scheduler.choose(most)?;
        assert!(number <= most, "the scheduler chose {number}, which is above {most}");
        self.decided(Choice::Number(number));
        Some(number)
    }

    fn decided(&mut self, choice: Choice) {
        self.decisions += 1;
        if self.settings.keeps_schedule {
            self.schedule.push(choice);
        }
    }

    fn tick(&mut self, nanos: u64) {
        self.execution.tick(self.enabled.alive.iter().copied(), nanos);
        self.enabled.update(&self.execution, None);
        if let Some(narrator) = &mut self.narrator {
            narrator.ticked(Duration::from_nanos(self.execution.world().now()));
        }
    }

    fn step(&mut self, thread: ThreadId, answer: u64) {
        self.enabled.withdraw(thread, self.execution.world().thread(thread).op);
        self.execution.step(thread, answer);
        self.enabled.update(&self.execution, Some(thread));
        for place in 0..self.execution.world().events.len() {
            let event = &self.execution.world().events[place];
            if matches!(event, Event::Submitting(_) | Event::Settled(..)) {
                self.last_progress = self.steps;
            }
            let violation = self.judge.on_event(&mut self.history, event);
            self.keep(violation);
        }
        let Some(records) = self.execution.world_mut().log.take() else { return };
        let narrator = self.narrator.as_mut().filter(|narrator| !narrator.is_full());
        let still_wanted = narrator.is_some() || self.settings.keeps_records;
        if let Some(narrator) = narrator {
            narrator.stepped(thread, &records, &mut self.execution);
        }
        if self.settings.keeps_records {
            self.records.extend(records.iter().map(|record| (thread, record.clone())));
        }
        self.execution.world_mut().log = still_wanted.then_some(records);
    }

    fn keep(&mut self, violations: impl IntoIterator<Item = Violation>) {
        for violation in violations {
            if self.violations.iter().all(|known| known.property != violation.property) {
                self.violations.push(violation);
            }
        }
    }

    fn finish(mut self, ending: Ending) -> Run {
        let figures = self.execution.figures(Gauge::ALL.iter().copied().map(Probe::Gauge));
        let figure = |&gauge: &Gauge| Some((gauge, figures.get(Probe::Gauge(gauge))?));
        let world = self.execution.world();
        let for_good = ending == Ending::Finished || self.settings.cycle_start.is_some();
        let stuck = self.enabled.alive.iter().copied().filter(|&thread| {
            for_good
                && self.execution.is_blocked(thread)
                && world.timer_of(thread).is_none()
                && !world.thread(thread).watcher.is_idle_worker()
        });
        let stuck = stuck.map(|thread| (thread, world.thread(thread).op));
        Run {
            trace: self.narrator.map(|narrator| narrator.finish(stuck)).unwrap_or_default(),
            violations: self.violations,
            ending,
            outcome: Outcome::of(&self.history, self.settings.scenario),
            figures: Gauge::ALL.iter().filter_map(figure).collect(),
            state: self.history.state(),
            now: Duration::from_nanos(world.now()),
            steps: self.steps,
            schedule: self.schedule,
            records: self.records,
        }
    }
}
