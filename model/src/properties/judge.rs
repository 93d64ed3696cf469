use super::{BuiltIn, Event, Figures, History, Probe, Property, Violation};
use crate::harness::Question;
use crate::scenario::{Clock, ConditionId, Fate, Gauge, QueueKind, Scenario, StepResult};
use juc::RunState;
use std::borrow::Cow;
use std::time::Duration;

/// What a thread that cannot move is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Activity {
    /// It is a worker that waits for a task.
    pub idle_worker: bool,
    /// It waits for a deadline.
    pub timed: bool,
}

/// Why a run gets no further.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standstill {
    /// No thread can move until time has passed, and time can.
    UntilTick,
    /// No thread can move, and no deadline is left before the horizon.
    Final,
    /// The run can go round a cycle for ever, fairly to the threads and to the clock.
    FairCycle,
}

/// A standstill, and the threads that have not ended in it.
#[derive(Clone, Debug)]
pub struct Rest {
    /// Why the run gets no further.
    pub standstill: Standstill,
    /// What each remaining thread is doing.
    pub threads: Vec<Activity>,
}

/// Turns events and states into the violations that a scenario asks about.
#[derive(Clone, Debug)]
pub struct Judge<'a> {
    scenario: Cow<'a, Scenario>,
    probes_in_every_state: Vec<Probe>,
    probes_at_rest: Vec<Probe>,
}

const QUEUED: Probe = Probe::Gauge(Gauge::Queued);
const WORKERS: Probe = Probe::Gauge(Gauge::Workers);

impl<'a> Judge<'a> {
    /// The judge of `scenario`.
    pub fn new(scenario: &'a Scenario) -> Self {
        let probes = |conditions: &[&[ConditionId]], also: &[Probe]| {
            let named = conditions.iter().copied().flatten();
            let mut probes: Vec<_> =
                named.flat_map(|id| scenario.conditions[id.0].probes()).collect();
            probes.extend(also);
            probes.sort();
            probes.dedup();
            probes
        };
        let checks = &scenario.checks;
        let at_rest: &[_] = match scenario.pool.queue {
            _ if scenario.code.is_some() => &[],
            QueueKind::Delay(_) => &[QUEUED, WORKERS, Probe::Now],
            _ => &[QUEUED, WORKERS],
        };
        Self {
            scenario: Cow::Borrowed(scenario),
            probes_in_every_state: probes(&[&checks.always, &checks.sometimes], &[]),
            probes_at_rest: probes(&[&checks.finally], at_rest),
        }
    }

    /// The same judge, with its own copy of the scenario.
    pub(crate) fn into_owned(self) -> Judge<'static> {
        let Self { scenario, probes_in_every_state, probes_at_rest } = self;
        Judge { scenario: Cow::Owned(scenario.into_owned()), probes_in_every_state, probes_at_rest }
    }

    pub(crate) fn scenario(&self) -> &Scenario {
        &self.scenario
    }

    /// The figures that [`in_state`](Self::in_state) needs.
    pub fn probes_in_every_state(&self) -> &[Probe] {
        &self.probes_in_every_state
    }

    /// The figures that [`at_rest`](Self::at_rest) needs.
    pub fn probes_at_rest(&self) -> &[Probe] {
        &self.probes_at_rest
    }

    /// Whether [`in_state`](Self::in_state) has anything to do.
    pub fn watches_every_state(&self) -> bool {
        !self.scenario.checks.always.is_empty() || !self.scenario.checks.sometimes.is_empty()
    }

    /// Takes `event` into `history`, and returns what it violates.
    pub fn on_event(&self, history: &mut History, event: &Event) -> Option<Violation> {
        if let Event::Unexpected(condition) = *event {
            let explanation = "It was false when the step was taken.".to_owned();
            return Some(Violation { property: Property::Expect(condition), explanation });
        }
        let fault = history.apply(event);
        if let Event::Panicked(explanation) = event {
            return Some(Violation {
                property: Property::NoPanic,
                explanation: explanation.to_string(),
            });
        }
        let fault = fault?;
        self.built_in(fault.property(), || fault.explain(&self.scenario))
    }

    /// The answer to an `expect` or an `if`, unless a figure cannot be read in this state.
    pub fn answer(&self, question: Question, history: &History, figures: &Figures) -> Option<bool> {
        self.scenario.conditions[question.condition.0].holds(history, figures, question.last)
    }

    /// Returns the `always` entries that fail here, and strikes from `unreached` the `sometimes`
    /// entries that hold.
    pub fn in_state(
        &self,
        history: &History,
        figures: &Figures,
        unreached: &mut Vec<ConditionId>,
    ) -> Vec<Violation> {
        unreached.retain(|&condition| self.holds(condition, history, figures) != Some(true));
        self.failing(&self.scenario.checks.always, Property::Always, history, figures)
    }

    /// What is wrong with a run that gets no further than this.
    pub fn at_rest(&self, history: &History, figures: &Figures, rest: &Rest) -> Vec<Violation> {
        if history.has_panicked() {
            return Vec::new();
        }
        let queued = figures.get(QUEUED).is_some_and(|queued| queued > 0);
        let mut violations = Vec::new();
        if rest.standstill != Standstill::FairCycle
            && queued
            && self.has_due_task(history, figures, rest)
            && rest.threads.iter().any(|thread| thread.idle_worker)
        {
            let explain = || "A task is queued beside an idle worker that no one woke.".to_owned();
            violations.extend(self.built_in(BuiltIn::NoLostWakeup, explain));
        }
        if rest.standstill == Standstill::UntilTick {
            return violations;
        }
        if rest.standstill == Standstill::Final {
            let finally = &self.scenario.checks.finally;
            violations.extend(self.failing(finally, Property::Finally, history, figures));
            // Past the horizon, an idle worker's timeout can matter only to the queue or to a
            // shutdown. It excuses nothing else.
            let idle_matters = queued || history.state() != RunState::Running;
            if rest
                .threads
                .iter()
                .any(|thread| thread.timed && (idle_matters || !thread.idle_worker))
            {
                return violations;
            }
        }
        violations.extend(self.left_undone(history, figures, rest));
        violations.sort_by_key(|violation| violation.property);
        violations
    }

    /// The violation that a fair cycle is if no time passes in it.
    pub fn livelock(&self) -> Option<Violation> {
        let explain = || "These steps can repeat for ever, with no time passing.".to_owned();
        self.built_in(BuiltIn::NoLivelock, explain)
    }

    /// The violation that a `sometimes` entry is once every state has been seen without it.
    pub fn never_reached(&self, condition: ConditionId) -> Violation {
        let explanation = "It is true in no state of any schedule.".to_owned();
        Violation { property: Property::Sometimes(condition), explanation }
    }

    fn has_due_task(&self, history: &History, figures: &Figures, rest: &Rest) -> bool {
        let QueueKind::Delay(_) = self.scenario.pool.queue else { return true };
        // On a racing clock, time can pass between a worker's look at it and the start of its wait.
        let may_be_late = self.scenario.clock != Some(Clock::Patient)
            && rest.threads.iter().any(|thread| thread.idle_worker && thread.timed);
        let now = figures.get(Probe::Now).map(Duration::from_nanos);
        !may_be_late && now.is_some_and(|now| history.owes_by(now))
    }

    fn left_undone(&self, history: &History, figures: &Figures, rest: &Rest) -> Vec<Violation> {
        let name = |instance: super::Instance| instance.name(&self.scenario);
        let unsettled = history.owed().and_then(|task| {
            self.built_in(BuiltIn::AcceptedTaskSettles, || {
                let why = match (figures.get(QUEUED), figures.get(WORKERS)) {
                    (Some(0), _) => "it is not queued, and no one was told of its loss",
                    (_, Some(0)) => "no worker is left to run it",
                    _ => "no worker will ever come to it",
                };
                format!("{} was accepted, but {why}.", name(task))
            })
        });
        let pending = history.awaited().and_then(|(task, fate)| {
            self.built_in(BuiltIn::FutureSettles, || match fate {
                Fate::Pending | Fate::Running => {
                    format!("The future of {} is never done.", name(task))
                }
                _ => format!("{} is {fate}, but its future is never done.", name(task)),
            })
        });
        let state = history.state();
        let should_terminate = (RunState::Shutdown..RunState::Terminated).contains(&state)
            && history.running_on_worker().is_none();
        let unterminated = should_terminate.then(|| {
            let explain = || format!("No task is running, but the pool stays in {state} for good.");
            self.built_in(BuiltIn::Terminates, explain)
        });
        let stuck = rest.threads.iter().filter(|thread| !thread.idle_worker).count();
        let deadlock = (stuck > 0).then(|| {
            self.built_in(BuiltIn::NoDeadlock, || match stuck {
                1 => "A thread never ends.".to_owned(),
                _ => format!("{stuck} threads never end."),
            })
        });
        [unsettled, pending, unterminated.flatten(), deadlock.flatten()]
            .into_iter()
            .flatten()
            .collect()
    }

    fn holds(&self, condition: ConditionId, history: &History, figures: &Figures) -> Option<bool> {
        self.answer(Question { condition, last: StepResult::Ok }, history, figures)
    }

    fn failing(
        &self,
        conditions: &[ConditionId],
        property: fn(ConditionId) -> Property,
        history: &History,
        figures: &Figures,
    ) -> Vec<Violation> {
        let fails =
            |&&condition: &&ConditionId| self.holds(condition, history, figures) == Some(false);
        let violation = |&condition: &ConditionId| {
            let readings = self.scenario.conditions[condition.0].readings(figures);
            let explanation = format!("It is false after the last step below{readings}.");
            Violation { property: property(condition), explanation }
        };
        conditions.iter().filter(fails).map(violation).collect()
    }

    fn built_in(&self, property: BuiltIn, explain: impl FnOnce() -> String) -> Option<Violation> {
        (!self.scenario.checks.skip.contains(&property))
            .then(|| Violation { property: Property::BuiltIn(property), explanation: explain() })
    }
}
