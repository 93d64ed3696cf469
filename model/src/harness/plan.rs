use super::queue::Calls;
use crate::properties::Probe;
use crate::scenario::{Atom, Condition, Hook, PoolKind, Quantity, QueueKind, Scenario, Step};
use juc::Semantics;
use std::sync::Arc;

/// A scenario under one semantics, and what its steps and conditions need kept track of. Whatever
/// is kept track of multiplies the states, so nothing is that no one asks about.
#[derive(Debug)]
pub(crate) struct Plan {
    pub(crate) scenario: Scenario,
    pub(crate) semantics: Semantics,
    pub(super) tasks: Vec<TaskNeeds>,
    pub(super) counts_calls: [bool; Hook::ALL.len()],
    pub(super) counts_refusals: bool,
    pub(super) counts_reports: bool,
    pub(super) queue_calls: Calls,
    pub(super) remembers_last: bool,
    pub(super) has_spawn_faults: bool,
    /// Some condition can tell when exactly an event happens.
    pub(crate) reads_event_order: bool,
    /// A task's fate is whichever comes first, its cancellation or another event, so the order of
    /// events counts even where no condition reads it.
    pub(crate) has_cancels: bool,
    /// Some step looks at the whole state: an `expect`, an `if` or a `settle`.
    pub(crate) has_global_steps: bool,
    /// Some step or condition can tell what time it is.
    pub(crate) reads_clock: bool,
    /// The figures that a condition may read while threads can still move.
    pub(crate) probes_between_steps: Vec<Probe>,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct TaskNeeds {
    pub(super) start_time: bool,
    pub(super) rank: bool,
    pub(super) tickets: bool,
    pub(super) handles: bool,
    /// A task or a hook hands it in, so its instances are numbered as they come.
    pub(super) numbering: bool,
}

impl Plan {
    pub(crate) fn new(scenario: &Scenario, semantics: Semantics) -> Arc<Self> {
        let mut plan = Self {
            scenario: scenario.clone(),
            semantics,
            tasks: vec![TaskNeeds::default(); scenario.tasks.len()],
            counts_calls: Hook::ALL.map(|hook| hook == Hook::Terminated),
            counts_refusals: false,
            counts_reports: false,
            queue_calls: Calls::Unreported,
            remembers_last: false,
            has_spawn_faults: false,
            reads_event_order: false,
            has_cancels: scenario.pool.kind != PoolKind::Plain,
            has_global_steps: scenario.code.is_some(),
            reads_clock: matches!(scenario.pool.queue, QueueKind::Delay(_)),
            probes_between_steps: Vec::new(),
        };
        let threads = scenario.threads.iter().map(|thread| &thread.steps);
        let bodies = scenario.tasks.iter().map(|task| &task.steps);
        for step in threads.chain(bodies).chain(&scenario.hooks).flatten() {
            plan.provide_for_step(step, scenario);
        }
        for atom in scenario.conditions.iter().flat_map(|condition| condition.atoms()) {
            plan.provide_for_atom(atom);
        }
        for condition in scenario.checks.always.iter().chain(&scenario.checks.sometimes) {
            plan.provide_for_anytime(&scenario.conditions[condition.0]);
        }
        Arc::new(plan)
    }

    /// Whether all that tells its workers apart is the ids of their objects. A program might look
    /// at those, and the sequential queue keeps hashes of them.
    pub(crate) fn has_like_workers(&self) -> bool {
        self.scenario.code.is_none() && self.queue_calls == Calls::Unreported
    }

    fn provide_for_step(&mut self, step: &Step, scenario: &Scenario) {
        for submission in step.submissions() {
            self.tasks[submission.task.0].numbering |= submission.first_instance.is_none();
            self.reads_clock |= submission.every.or(submission.delay).is_some();
        }
        self.has_global_steps |= matches!(step, Step::Expect(_) | Step::If(..) | Step::Settle);
        self.reads_clock |=
            matches!(step, Step::InvokeAll(_, Some(_)) | Step::InvokeAny(_, Some(_)));
        match step {
            Step::Get(named, _) | Step::Forget(named) => {
                self.tasks[named.tasks.task.0].handles = true
            }
            Step::Cancel(named) | Step::CancelAndInterrupt(named) => {
                self.tasks[named.tasks.task.0].handles = true;
                self.has_cancels = true;
            }
            Step::InvokeAll(..) | Step::InvokeAny(..) => self.has_cancels = true,
            Step::Offer(_) | Step::Put(..) | Step::Poll | Step::Take(_) | Step::Drain => {
                self.queue_calls = match scenario.pool.queue {
                    QueueKind::Delay(_) => Calls::ReportedWithTimes,
                    _ => Calls::Reported,
                };
            }
            Step::Remove(tasks) => self.tasks[tasks.task.0].tickets = true,
            Step::FailNextSpawn | Step::DeclineNextSpawn => self.has_spawn_faults = true,
            Step::Expect(condition) | Step::If(condition, _) => {
                self.provide_for_anytime(&scenario.conditions[condition.0]);
                if let Step::If(_, step) = step {
                    self.provide_for_step(step, scenario);
                }
            }
            _ => {}
        }
    }

    /// For a condition that is not only judged at rest.
    fn provide_for_anytime(&mut self, condition: &Condition) {
        self.reads_event_order |= condition.atoms().any(Atom::reads_events);
        for probe in condition.probes() {
            if !self.probes_between_steps.contains(&probe) {
                self.probes_between_steps.push(probe);
            }
        }
    }

    fn provide_for_atom(&mut self, atom: &Atom) {
        match atom {
            Atom::Before(first, second) => {
                self.tasks[first.task.0].rank = true;
                self.tasks[second.task.0].rank = true;
                self.reads_event_order = true;
            }
            Atom::Last(..) => self.remembers_last = true,
            _ => {}
        }
        for quantity in atom.quantities() {
            self.reads_clock |= matches!(quantity, Quantity::Started(_) | Quantity::Now);
            match quantity {
                Quantity::Started(tasks) => self.tasks[tasks.task.0].start_time = true,
                Quantity::Calls(hook) => self.counts_calls[hook as usize] = true,
                Quantity::Reported => self.counts_reports = true,
                Quantity::Refused => self.counts_refusals = true,
                _ => {}
            }
        }
    }
}
