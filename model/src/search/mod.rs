//! The exhaustive search: every interleaving of a scenario, under sequential consistency.
//!
//! `docs/architecture.md` explains each [`Reduction`], and why it loses nothing.

mod cycles;
mod dfs;
mod fire;
mod live;
mod monitor;
mod probes;
mod reduction;
mod sharing;
mod slots;
mod space;
mod state;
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
use space::{Halt, Space, Tracked};
use std::collections::BTreeSet;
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

    /// Gives up after this many states. Unlike [`Limits`], that is the same on every machine.
    pub fn most_states(self, most_states: u64) -> Self {
        Self { most_states, ..self }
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
        let plan = Plan::new(self.scenario, self.semantics);
        let clock = self.scenario.clock.unwrap_or(Clock::Racing);
        let mut budget = Budget::new(self.limits);
        let mut tracked = Tracked::at_first(self.scenario, self.reductions);
        let mut executions = 0;
        loop {
            let mut space = Space::new(&plan, clock, self.reductions, tracked, &mut budget);
            let (found, ending) = loop {
                let mut found = Exploration::new(self.scenario, self.extent, self.most_states);
                match found.explore(&mut space, &mut self.progress) {
                    Err(Halt::Reclassify) => space.reclassify(),
                    ending => break (found, ending),
                }
            };
            let coverage = match ending {
                Ok(coverage) => coverage,
                Err(Halt::Cutoff(cutoff)) => Coverage::CutShort(cutoff),
                Err(Halt::Track(more)) => {
                    executions += space.executions();
                    tracked = more;
                    continue;
                }
                Err(Halt::Reclassify | Halt::Miss) => unreachable!("dealt with where it arises"),
            };
            let (states, outcomes) = (found.states(), space.outcomes(found.final_histories()));
            let has_cycles = found.has_cycles();
            let findings = found.into_findings(&mut space, coverage);
            executions += space.executions();
            drop(space);
            let elapsed = budget.elapsed();
            return Report {
                findings,
                coverage,
                outcomes,
                states,
                has_cycles,
                executions,
                clock,
                elapsed,
            };
        }
    }
}
