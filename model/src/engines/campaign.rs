//! What an engine keeps from one run to the next, and the report that it comes to.

use super::{Check, CtlRace, Reach, Report, Unchecked, clock_of};
use crate::budget::{Budget, Cutoff, Polled};
use crate::harness::Plan;
use crate::properties::{BuiltIn, History, Judge, Outcome, Property, Violation};
use crate::scenario::{Clock, ConditionId};
use crate::search::{Extent, Finding, Witness};
use crate::simulation::{Ending, Referee};
use rustc_hash::FxHashSet;
use std::collections::BTreeSet;
use std::sync::Arc;

/// The runs of one check.
pub(super) struct Campaign {
    pub(super) plan: Arc<Plan>,
    pub(super) judge: Arc<Judge<'static>>,
    pub(super) clock: Clock,
    pub(super) extent: Extent,
    pub(super) budget: Budget,
    pub(super) schedules: u64,
    pub(super) ctl_races: BTreeSet<CtlRace>,
    most_schedules: u64,
    findings: Vec<Finding>,
    final_histories: FxHashSet<History>,
    unreached: Vec<ConditionId>,
    progress: Box<dyn FnMut(u64)>,
}

/// Which states an engine has judged.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Judged {
    /// Every one that a condition can tell from the others.
    EveryState,
    /// Those on the runs that it happened to take.
    SomeStates,
}

impl Campaign {
    /// Work, in the units of a [`Budget`], that a run costs beside its steps.
    const WORK_PER_RUN: u32 = 64;

    pub(super) fn new(check: Check<'_>) -> Self {
        Self {
            plan: Plan::new(check.scenario, check.semantics),
            judge: Arc::new(Judge::new(check.scenario).into_owned()),
            clock: clock_of(check.scenario),
            extent: check.extent,
            budget: Budget::new(check.limits),
            schedules: 0,
            ctl_races: BTreeSet::new(),
            most_schedules: check.most_schedules,
            findings: Vec::new(),
            final_histories: FxHashSet::default(),
            unreached: check.scenario.checks.sometimes.clone(),
            progress: check.progress,
        }
    }

    pub(super) fn is_new(&self, violation: &Violation) -> bool {
        self.findings.iter().all(|known| known.violation.property != violation.property)
    }

    /// Takes in a run, which must have kept its schedule if it violates something new.
    ///
    /// # Errors
    /// No more runs are to be made.
    pub(super) fn record(&mut self, run: &Referee<'_>, ending: Ending) -> Result<(), Reach> {
        self.schedules += 1;
        self.unreached.retain(|entry| run.unreached.contains(entry));
        if ending == Ending::Finished && !self.final_histories.contains(&run.history) {
            self.final_histories.insert(run.history.clone());
        }
        let first = run.violations.first().map(|&(_, decisions)| decisions);
        for (violation, decisions) in &run.violations {
            let is_wanted = self.extent == Extent::AllViolations || Some(*decisions) == first;
            if is_wanted && self.is_new(violation) {
                let schedule = run.schedule.as_ref().expect("a new violation has a schedule");
                let witness =
                    Witness { schedule: schedule[..*decisions].into(), cycle_start: None };
                self.findings
                    .push(Finding { violation: violation.clone(), witness: Some(witness) });
            }
        }
        if self.extent == Extent::FirstViolation && first.is_some() {
            return Err(Reach::UpToViolation);
        }
        if let Ending::CutShort(cutoff) = ending {
            return Err(Reach::CutShort(cutoff));
        }
        if self.schedules >= self.most_schedules {
            return Err(Reach::CutShort(Cutoff::Schedules(self.most_schedules)));
        }
        let polled = self.budget.spend(Self::WORK_PER_RUN).map_err(Reach::CutShort)?;
        if polled == Polled::Yes || self.schedules.is_multiple_of(1024) {
            (self.progress)(self.schedules);
        }
        Ok(())
    }

    pub(super) fn into_report(mut self, reach: Reach, judged: Judged) -> Report {
        let scenario = &self.plan.scenario;
        let mut unchecked = vec![Unchecked::FairCycles];
        if !scenario.checks.skip.contains(&BuiltIn::NoLivelock) {
            unchecked.insert(0, Unchecked::Property(Property::BuiltIn(BuiltIn::NoLivelock)));
        }
        let unreached = self.unreached.iter().copied();
        if reach == Reach::Complete && judged == Judged::EveryState {
            let never =
                |entry| Finding { violation: self.judge.never_reached(entry), witness: None };
            self.findings.extend(unreached.map(never));
        } else {
            let always = scenario.checks.always.iter().copied().map(Property::Always);
            let open = always.chain(unreached.map(Property::Sometimes)).filter(|&property| {
                self.findings.iter().all(|found| found.violation.property != property)
            });
            unchecked.extend(open.map(Unchecked::Property));
        }
        self.findings.sort_by_key(|finding| finding.violation.property);
        Report {
            findings: self.findings,
            reach,
            unchecked,
            outcomes: self.final_histories.iter().map(|end| Outcome::of(end, scenario)).collect(),
            ctl_races: self.ctl_races,
            schedules: self.schedules,
            states: 0,
            preemptions: None,
            clock: self.clock,
            elapsed: self.budget.elapsed(),
        }
    }
}
