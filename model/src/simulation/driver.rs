//! The loop of a simulation: judge the state, ask the scheduler, take the step.

use super::{Ending, Observer, Referee, Run, Simulation};
use crate::budget::{Budget, Cutoff};
use crate::properties::{Event, Outcome, Probe};
use crate::scenario::Gauge;
use crate::sim::{Choice, Coverage, Execution, Move, Op, Scheduler, ThreadId};
use crate::trace::{Narrator, Record};
use std::sync::Arc;
use std::time::Duration;

/// After this many steps in which no task got further, a run is taken to be going round in circles.
const PATIENCE: u64 = 1_000_000;

/// Each has a stack of its own, and the system has only so many memory maps to give.
const MOST_LIVE_THREADS: usize = 5000;

/// The most steps that a thread takes at once, while it alone can move.
const MOST_LONE_STEPS: u32 = 16;

pub(super) struct Driver<'s, 'a, O> {
    pub(super) referee: Referee<'a>,
    observer: &'s mut O,
    /// Which points in a range of time the scheduler may pick.
    ranges: Coverage,
    settings: &'s Simulation<'a>,
    narrator: Option<Narrator<'a>>,
    /// Nothing needs to see each step by itself, once the trace is full.
    may_hurry: bool,
    steps: u64,
    last_progress: u64,
    records: Vec<(ThreadId, Record)>,
}

impl<'s, 'a, O: Observer> Driver<'s, 'a, O> {
    pub(super) fn new(settings: &'s Simulation<'a>, ranges: Coverage, observer: &'s mut O) -> Self {
        let mut execution = Execution::new(&settings.plan, None);
        if settings.tracing.is_some() || settings.keeps_records || observer.wants_records() {
            execution.world_mut().log = Some(Vec::new());
        }
        let mut referee = Referee::new(execution, Arc::clone(&settings.judge), settings.clock);
        referee.schedule = settings.keeps_schedule.then(Vec::new);
        observer.began(&mut referee);
        let narrator = |(detail, rows)| Narrator::new(settings.scenario, detail, rows);
        Self {
            referee,
            may_hurry: !observer.wants_records(),
            observer,
            ranges,
            settings,
            narrator: settings.tracing.map(narrator),
            steps: 0,
            last_progress: 0,
            records: Vec::new(),
        }
    }

    pub(super) fn run(
        &mut self,
        scheduler: &mut (impl Scheduler + ?Sized),
        budget: &mut Budget,
    ) -> Ending {
        loop {
            if let Err(cutoff) = budget.spend(1) {
                return Ending::CutShort(cutoff);
            }
            if self.steps - self.last_progress > PATIENCE {
                return Ending::CutShort(Cutoff::NoProgress);
            }
            if self.referee.alive().len() > MOST_LIVE_THREADS {
                return Ending::CutShort(Cutoff::LiveThreads(MOST_LIVE_THREADS));
            }
            self.referee.survey();
            self.observer.judged(&mut self.referee);
            let offered = self.referee.offered();
            if offered.is_empty() {
                return Ending::Finished;
            }
            if let Some(narrator) = &mut self.narrator
                && self.settings.cycle_start == Some(self.referee.decisions)
            {
                narrator.cycle_begins();
            }
            let Some(chosen) = scheduler.next_move(offered) else { return Ending::Stopped };
            assert!(
                offered.binary_search(&chosen).is_ok(),
                "the scheduler chose {chosen:?}, which cannot move"
            );
            let is_lone = offered.len() == 1 && self.may_hurry && scheduler.never_stops();
            self.referee.decided(Choice::Move(chosen));
            match chosen {
                Move::Tick => self.tick(),
                Move::Thread(thread) => match self.answer_for(thread, scheduler) {
                    Some(answer) if is_lone && self.referee.can_pass_over_reads() => {
                        self.hurry(thread, answer, scheduler);
                    }
                    Some(answer) => self.step(thread, answer),
                    None => return Ending::Stopped,
                },
            }
            self.steps += 1;
            if let Move::Thread(thread) = chosen
                && self.referee.execution.world().thread(thread).watcher.is_too_deep()
            {
                return Ending::CutShort(Cutoff::TooDeep);
            }
        }
    }

    fn answer_for(
        &mut self,
        thread: ThreadId,
        scheduler: &mut (impl Scheduler + ?Sized),
    ) -> Option<u64> {
        let Op::Choose(most, coverage) = self.referee.execution.world().thread(thread).op else {
            return Some(self.referee.reply(thread).unwrap_or_default().into());
        };
        let number = match (coverage, self.ranges) {
            (Coverage::BothEnds, Coverage::BothEnds) => scheduler.choose(1)? * most,
            _ => scheduler.choose(most)?,
        };
        assert!(number <= most, "the scheduler chose {number}, which is above {most}");
        self.referee.decided(Choice::Number(number));
        Some(number)
    }

    fn tick(&mut self) {
        self.referee.tick();
        if let Some(narrator) = &mut self.narrator {
            narrator.ticked(Duration::from_nanos(self.referee.execution.world().now()));
        }
        self.observer.moved(Move::Tick, &[], &mut self.referee);
    }

    #[inline]
    fn step(&mut self, thread: ThreadId, answer: u64) {
        let op = self.referee.execution.world().thread(thread).op;
        self.referee.execution.step(thread, answer);
        self.stepped(thread, op);
    }

    /// Takes a step and any reads that follow it, and then has the scheduler decide on those.
    #[inline]
    fn hurry(&mut self, thread: ThreadId, answer: u64, scheduler: &mut (impl Scheduler + ?Sized)) {
        self.referee.execution.world_mut().lone_steps = MOST_LONE_STEPS;
        let op = self.referee.execution.world().thread(thread).op;
        self.referee.execution.step(thread, answer);
        let left = std::mem::take(&mut self.referee.execution.world_mut().lone_steps);
        for _ in left..MOST_LONE_STEPS {
            scheduler.next_move(&[Move::Thread(thread)]);
            self.referee.decided(Choice::Move(Move::Thread(thread)));
            self.steps += 1;
        }
        self.stepped(thread, op);
    }

    #[inline]
    fn stepped(&mut self, thread: ThreadId, op: Op) {
        self.referee.stepped(thread, op);
        let world = self.referee.execution.world();
        if world.events.iter().any(Event::is_progress) {
            self.last_progress = self.steps;
        }
        if world.log.is_some() {
            self.narrate(thread);
        } else {
            self.observer.moved(Move::Thread(thread), &[], &mut self.referee);
        }
    }

    fn narrate(&mut self, thread: ThreadId) {
        let execution = &mut self.referee.execution;
        let records = execution.world_mut().log.take().unwrap_or_default();
        let narrator = self.narrator.as_mut().filter(|narrator| !narrator.is_full());
        let still_wanted = narrator.is_some() || self.settings.keeps_records;
        if let Some(narrator) = narrator {
            narrator.stepped(thread, &records, execution);
        }
        if self.settings.keeps_records {
            self.records.extend(records.iter().map(|record| (thread, record.clone())));
        }
        self.observer.moved(Move::Thread(thread), &records, &mut self.referee);
        let still_wanted = still_wanted || self.observer.wants_records();
        self.referee.execution.world_mut().log = still_wanted.then_some(records);
    }

    pub(super) fn finish(self, ending: Ending) -> Run {
        let mut referee = self.referee;
        self.observer.ended(ending, &mut referee);
        let figures = referee.execution.figures(Gauge::ALL.iter().copied().map(Probe::Gauge));
        let figure = |&gauge: &Gauge| Some((gauge, figures.get(Probe::Gauge(gauge))?));
        let world = referee.execution.world();
        let for_good = ending == Ending::Finished || self.settings.cycle_start.is_some();
        let stuck = referee.alive().iter().copied().filter(|&thread| {
            for_good
                && referee.execution.is_blocked(thread)
                && world.timer_of(thread).is_none()
                && !world.thread(thread).watcher.is_idle_worker()
        });
        let stuck = stuck.map(|thread| (thread, world.thread(thread).op));
        Run {
            trace: self.narrator.map(|narrator| narrator.finish(stuck)).unwrap_or_default(),
            violations: referee.violations.into_iter().map(|(violation, _)| violation).collect(),
            ending,
            outcome: Outcome::of(&referee.history, self.settings.scenario),
            figures: Gauge::ALL.iter().filter_map(figure).collect(),
            state: referee.history.state(),
            now: Duration::from_nanos(world.now()),
            steps: self.steps,
            schedule: referee.schedule.unwrap_or_default(),
            records: self.records,
        }
    }
}
