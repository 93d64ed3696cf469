//! The exhaustive search: every interleaving of a scenario, under sequential consistency.
//!
//! `docs/search.md` explains each [`Reduction`], and why it loses nothing.

mod branches;
mod cleared;
mod cycles;
mod dfs;
mod fire;
mod footprint;
mod lane;
mod live;
mod monitor;
mod passes;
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
mod symbolic;
mod symmetry;
mod table;
mod visited;
mod witness;

pub use branches::Branch;
pub use reduction::Reduction;

use crate::budget::{Cutoff, Limits};
use crate::properties::{Outcome, Violation};
use crate::scenario::{Clock, Scenario};
use crate::sim::Choice;
use crate::verdict::Verdict;
use juc::Semantics;
use reduction::Reductions;
use std::collections::BTreeSet;
use std::num::NonZero;
use std::time::Duration;

/// Up to about this many states, taking them one by one is as quick as taking them in sets.
const SINGLE_STATES: u64 = 2_000_000;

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
    single_states: u64,
    threads: Option<NonZero<usize>>,
    reductions: Reductions,
    branches: Option<BTreeSet<Branch>>,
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
    /// Those that it saw taken, if it was [asked](Search::noting_branches).
    pub branches: BTreeSet<Branch>,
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
    /// Of the hashes by which it told states apart.
    fingerprint_bits: u32,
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
        ((self.states as f64).powi(2) / 2f64.powi(self.fingerprint_bits as i32 + 1)).min(1.0)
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
            single_states: SINGLE_STATES,
            threads: None,
            reductions: Reductions::ALL,
            branches: None,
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

    /// Sets after how many states it starts again with [`Reduction::Diagrams`], if the scenario suits
    /// those. The default is two million. The verdict and the outcomes do not depend on it.
    pub fn diagrams_after(self, states: u64) -> Self {
        Self { single_states: states, ..self }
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

    /// Has it list the branches that the library's functions take.
    pub fn noting_branches(self) -> Self {
        Self { branches: Some(BTreeSet::new()), ..self }
    }

    /// Calls `show` with the number of states so far, many times a second.
    pub fn on_progress(self, show: impl FnMut(u64) + 'a) -> Self {
        Self { progress: Box::new(show), ..self }
    }

    /// Searches.
    pub fn run(self) -> Report {
        passes::run(self)
    }
}
