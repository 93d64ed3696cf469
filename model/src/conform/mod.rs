//! Runs a scenario on a real `ThreadPoolExecutor` or `ScheduledThreadPoolExecutor`, and compares
//! what happens with what the search allows. `docs/conform.md` is the manual.

mod error;
mod jvm;
mod protocol;
mod reply;
mod report;

pub use error::ConformError;
pub use jvm::{Jvm, find_java};
pub use reply::Excess;
pub use report::{Disagreement, Report};

use crate::scenario::Clock;
use crate::search::Extent;
use crate::{Limits, Scenario, Search};
use juc::Semantics;
use std::time::Instant;

/// How often a scenario is run, unless [`Conformance::runs`] says otherwise.
pub const DEFAULT_RUNS: u64 = 200;

/// A comparison of one scenario's runs on a JVM with its search.
///
/// ```no_run
/// use juc_model::conform::{Conformance, Jvm, find_java};
/// use juc_model::{Scenario, Verdict};
///
/// let text = r#"
///     pool = { core = 1, capacity = 1 }
///     threads.client = ["execute A", "settle", "expect completed == 1"]
/// "#;
/// let scenario = Scenario::parse("one.toml", text)?;
/// let mut jvm = Jvm::start(&find_java())?;
/// let report = Conformance::new(&scenario)?.runs(50).run(&mut jvm)?;
/// assert_eq!(report.verdict(), Verdict::Sampled);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Conformance {
    /// With its clock filled in, so that both sides run on the same one.
    scenario: Scenario,
    request: String,
    semantics: Semantics,
    runs: u64,
    limits: Limits,
}

impl Conformance {
    /// A comparison under `jdk`, on the scenario's clock, or else a patient one.
    ///
    /// # Errors
    /// [`ConformError::Unsupported`], if a JVM cannot run `scenario` faithfully.
    pub fn new(scenario: &Scenario) -> Result<Self, ConformError> {
        let clock = scenario.clock.unwrap_or(Clock::Patient);
        let request = protocol::describe(scenario, clock)
            .map_err(|reason| ConformError::Unsupported { name: scenario.name.clone(), reason })?;
        Ok(Self {
            scenario: Scenario { clock: Some(clock), ..scenario.clone() },
            request,
            semantics: Semantics::Jdk,
            runs: DEFAULT_RUNS,
            limits: Limits::default(),
        })
    }

    /// Sets how often the JVM runs the scenario.
    pub fn runs(self, runs: u64) -> Self {
        Self { runs, ..self }
    }

    /// Sets what the search may use. The runs, all together, get the same time again.
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Sets the semantics of the search. Under `juc`, a disagreement shows what a repair changes.
    pub fn against(self, semantics: Semantics) -> Self {
        Self { semantics, ..self }
    }

    /// Runs the scenario on `jvm`, searches it, and compares.
    ///
    /// # Errors
    /// [`ConformError::Driver`], after which `jvm` is of no more use.
    pub fn run(&self, jvm: &mut Jvm) -> Result<Report, ConformError> {
        let start = Instant::now();
        let request = format!("{}{}", self.request, protocol::run(self.runs, self.limits.time));
        let lines = jvm.exchange(&request, self.limits.time)?;
        let sample = reply::read(&lines, &self.scenario)
            .map_err(|line| ConformError::Driver(format!("it said `{line}`")))?;
        let search = Search::new(&self.scenario, self.semantics)
            .extent(Extent::AllViolations)
            .limits(self.limits)
            .run();
        Ok(Report::new(&self.scenario, self.runs, sample, search, start.elapsed()))
    }
}
