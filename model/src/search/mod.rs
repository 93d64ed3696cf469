//! The exhaustive search: every interleaving of a scenario, under sequential consistency.
//!
//! `docs/architecture.md` explains each [`Reduction`], and why it loses nothing.

mod cleared;
mod cycles;
mod dfs;
mod fire;
mod footprint;
mod lane;
mod live;
mod monitor;
mod probes;
mod reduction;
mod registry;
mod sharing;
mod shortcuts;
mod slots;
mod space;
mod sprint;
mod state;
mod successors;
mod symmetry;
mod table;
mod visited;
mod witness;

pub use reduction::Reduction;

use crate::budget::{Budget, Cutoff, Limits};
use crate::harness::Plan;
use crate::properties::{Outcome, Violation};
use crate::scenario::{Clock, Scenario};
use crate::sim::Choice;
use crate::verdict::Verdict;
use dfs::Exploration;
use juc::Semantics;
use reduction::Reductions;
use registry::Registry;
use space::{Halt, Setting, Space, Tracked};
use sprint::{Stop, sprint};
use std::collections::BTreeSet;
use std::num::NonZero;
use std::time::Duration;

/// A search of one scenario under one semantics.
///
/// ```
/// use juc::Semantics;
/// use juc_model::{Scenario, Search, Verdict};
///
/// let text = r#"
///     [pool]
///     core = 1
///     capacity = 1
///
///     [threads]
///     first = ["execute A"]
///     second = ["execute B"]
///     closer = ["shutdown", "await-termination"]
/// "#;
/// let scenario = Scenario::parse("race.toml", text)?;
/// assert_eq!(Search::new(&scenario, Semantics::Jdk).run().verdict(), Verdict::Violated);
/// assert_eq!(Search::new(&scenario, Semantics::Juc).run().verdict(), Verdict::Verified);
/// # Ok::<(), juc_model::scenario::ScenarioError>(())
/// ```
#[must_use]
pub struct Search<'a> {
    scenario: &'a Scenario,
    semantics: Semantics,
    extent: Extent,
    limits: Limits,
    most_states: u64,
    threads: Option<NonZero<usize>>,
    reductions: Reductions,
    progress: Box<dyn FnMut(u64) + 'a>,
}

/// When a search stops.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Extent {
    /// At the first state that violates something.
    #[default]
    FirstViolation,
    /// When it has seen every state.
    AllViolations,
}

/// What a search found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// One for each property that was violated, the most telling first.
    pub findings: Vec<Finding>,
    /// How much of the state space it covered.
    pub coverage: Coverage,
    /// The final fates of the schedules that it saw.
    pub outcomes: BTreeSet<Outcome>,
    /// The distinct states that it saw.
    pub states: u64,
    /// Whether some run that it saw can come back to a state, fairly or not.
    pub has_cycles: bool,
    /// How often it ran the real code from the start, to learn transitions.
    pub executions: u64,
    /// The clock that it ran on.
    pub clock: Clock,
    /// How long it took.
    pub elapsed: Duration,
}

/// How much of the state space a search covered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Coverage {
    /// Every state.
    Complete,
    /// The states up to a violation.
    UpToViolation,
    /// What fitted in its limits.
    CutShort(Cutoff),
}

/// A violation, and a run that shows it.
#[derive(Clone, Debug)]
pub struct Finding {
    /// What is violated.
    pub violation: Violation,
    /// `None` for a `sometimes` that is never reached, which no single run can show.
    pub witness: Option<Witness>,
}

/// A schedule for [`Replay`](crate::sim::Replay).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Witness {
    /// The decisions.
    pub schedule: Vec<Choice>,
    /// Where in them a cycle begins, if the run goes round it for ever.
    pub cycle_start: Option<usize>,
}

impl Report {
    /// `Verified` only if every state was seen and nothing is violated.
    pub fn verdict(&self) -> Verdict {
        match self.coverage {
            _ if !self.findings.is_empty() => Verdict::Violated,
            Coverage::Complete => Verdict::Verified,
            _ => Verdict::Incomplete,
        }
    }

    /// An upper bound on the chance that two states shared a fingerprint, so that one was skipped.
    pub fn collision_chance(&self) -> f64 {
        ((self.states as f64).powi(2) / 2f64.powi(65)).min(1.0)
    }
}

impl<'a> Search<'a> {
    /// A search with every reduction, that stops at the first violation.
    pub fn new(scenario: &'a Scenario, semantics: Semantics) -> Self {
        Self {
            scenario,
            semantics,
            extent: Extent::default(),
            limits: Limits::default(),
            most_states: u64::MAX,
            threads: None,
            reductions: Reductions::ALL,
            progress: Box::new(|_| {}),
        }
    }

    /// Sets when it stops.
    pub fn extent(self, extent: Extent) -> Self {
        Self { extent, ..self }
    }

    /// Sets what it may use.
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Gives up after this many states. Unlike [`Limits`], that is the same on every machine, so
    /// the search keeps to one thread.
    pub fn most_states(self, most_states: u64) -> Self {
        Self { most_states, ..self }
    }

    /// Sets how many threads it may use. The default is one for each core, and a program always
    /// has one. No result depends on it, but for how far a search gets that is cut short.
    pub fn threads(self, threads: NonZero<usize>) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// Switches a reduction off. That may cost any amount of time, and must change no result.
    pub fn without(self, reduction: Reduction) -> Self {
        Self { reductions: self.reductions.without(reduction), ..self }
    }

    /// Calls `show` with the number of states so far, many times a second.
    pub fn on_progress(self, show: impl FnMut(u64) + 'a) -> Self {
        Self { progress: Box::new(show), ..self }
    }

    /// Searches.
    pub fn run(mut self) -> Report {
        let mut setting = Setting {
            plan: Plan::new(self.scenario, self.semantics),
            clock: self.scenario.clock.unwrap_or(Clock::Racing),
            reductions: self.reductions,
            tracked: Tracked::at_first(self.scenario, self.reductions),
        };
        let mut budget = Budget::new(self.limits);
        let mut report = Report {
            findings: Vec::new(),
            coverage: Coverage::Complete,
            outcomes: BTreeSet::new(),
            states: 0,
            has_cycles: false,
            executions: 0,
            clock: setting.clock,
            elapsed: Duration::ZERO,
        };
        let mut pass =
            if self.reductions.has(Reduction::StateCaching) { Pass::Sprint } else { Pass::Plain };
        loop {
            let mut space = Space::new(&setting, Registry::new(setting.fusing()), &mut budget);
            let next = loop {
                let result = match pass {
                    Pass::Sprint => self.sprint(&mut space, &setting, &mut report),
                    Pass::Plain => self.explore(&mut space, &mut report),
                };
                match result {
                    Err(Halt::Reclassify) => space.reclassify(),
                    next => break next,
                }
            };
            report.executions += space.executions();
            drop(space);
            match next {
                Ok(None) => return Report { elapsed: budget.elapsed(), ..report },
                // It starts afresh, as the order in which a sprint learns things depends on chance.
                Ok(Some(next)) => {
                    (pass, setting.tracked) =
                        (next, Tracked::at_first(self.scenario, self.reductions))
                }
                Err(Halt::Track(more)) => setting.tracked = more,
                Err(_) => unreachable!("the others are dealt with where they arise"),
            }
        }
    }

    /// Returns the pass that must follow, if one must.
    fn sprint(
        &mut self,
        space: &mut Space<'_>,
        setting: &Setting,
        report: &mut Report,
    ) -> Result<Option<Pass>, Halt> {
        // A program may keep state in a static, and reset it at the start of each run.
        let is_alone = space.runs_program() || self.most_states < u64::MAX;
        let threads = if is_alone { Some(NonZero::<usize>::MIN) } else { self.threads };
        let (tally, result) = sprint(space, setting, threads, self.most_states, &mut self.progress);
        report.executions += tally.executions;
        report.coverage = match result {
            Ok(()) => {
                report.findings = space.never_reached(tally.unreached);
                Coverage::Complete
            }
            Err(Stop::Violation(finding)) => {
                report.findings = vec![finding];
                return Ok(Some(Pass::Plain));
            }
            // A violation may come before these in one order, and after them in another.
            Err(
                Stop::Cycle | Stop::Halt(Halt::Cutoff(Cutoff::TooDeep | Cutoff::TooManyObjects)),
            ) => {
                return Ok(Some(Pass::Plain));
            }
            Err(Stop::Halt(Halt::Cutoff(cutoff))) => Coverage::CutShort(cutoff),
            Err(Stop::Halt(halt)) => return Err(halt),
            Err(Stop::Overtaken) => unreachable!("the thread that overtook has a result"),
        };
        (report.states, report.outcomes) = (tally.states, tally.outcomes);
        Ok(None)
    }

    fn explore(
        &mut self,
        space: &mut Space<'_>,
        report: &mut Report,
    ) -> Result<Option<Pass>, Halt> {
        let mut found = Exploration::new(self.scenario, self.extent, self.most_states);
        report.coverage = match found.explore(space, &mut self.progress) {
            Err(Halt::Cutoff(cutoff)) => Coverage::CutShort(cutoff),
            ending => ending?,
        };
        (report.states, report.has_cycles) = (found.states(), found.has_cycles());
        report.outcomes = space.outcomes(found.final_histories());
        let findings = found.into_findings(space, report.coverage);
        if !findings.is_empty() {
            report.findings = findings;
        }
        Ok(None)
    }
}

/// A way to go through the state graph.
#[derive(Clone, Copy)]
enum Pass {
    Sprint,
    Plain,
}
