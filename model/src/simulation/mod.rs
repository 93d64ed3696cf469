//! One schedule of a scenario on virtual time, with the properties watching.

mod driver;
mod enabled;
mod hunt;
mod observer;
mod referee;

pub use hunt::Hunt;
pub(crate) use observer::Observer;
pub(crate) use referee::Referee;

use crate::budget::{Budget, Cutoff, Limits};
use crate::harness::Plan;
use crate::properties::{Judge, Outcome, Violation};
use crate::scenario::{Clock, Gauge, Scenario};
use crate::sim::{Choice, Coverage, Scheduler, ThreadId};
use crate::trace::{Detail, Record, Trace};
use crate::verdict::Verdict;
use driver::Driver;
use juc::{RunState, Semantics};
use std::sync::Arc;
use std::time::Duration;

/// A run of one scenario under one semantics.
///
/// ```
/// use juc::Semantics;
/// use juc_model::sim::Seeded;
/// use juc_model::trace::Detail;
/// use juc_model::{Scenario, Simulation};
///
/// let text = r#"
///     pool = { core = 1, capacity = 1 }
///     threads.client = ["execute A", "shutdown", "await-termination"]
///     tasks.A = ["sleep 30min"]
/// "#;
/// let scenario = Scenario::parse("nap.toml", text)?;
/// let run = Simulation::new(&scenario, Semantics::Juc)
///     .traced(Detail::Folded, 100)
///     .run(&mut Seeded::new(7));
/// assert_eq!(run.now.as_secs(), 30 * 60);
/// println!("{}", run.trace);
/// # Ok::<(), juc_model::scenario::ScenarioError>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Simulation<'a> {
    pub(crate) scenario: &'a Scenario,
    plan: Arc<Plan>,
    judge: Arc<Judge<'a>>,
    clock: Clock,
    limits: Limits,
    tracing: Option<(Detail, usize)>,
    pub(crate) cycle_start: Option<usize>,
    keeps_schedule: bool,
    keeps_records: bool,
}

/// What happened in a [`Simulation`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Run {
    /// The first violation of each property, in the order in which they happened.
    pub violations: Vec<Violation>,
    /// Why it ended.
    pub ending: Ending,
    /// The fates at the end.
    pub outcome: Outcome,
    /// The pool's figures at the end, but for any whose data a thread had locked.
    pub figures: Vec<(Gauge, u64)>,
    /// The pool's state at the end.
    pub state: RunState,
    /// The virtual time at the end.
    pub now: Duration,
    /// How many moves it made.
    pub steps: u64,
    /// Empty unless it was [traced](Simulation::traced).
    pub trace: Trace,
    /// Empty unless it was [asked for](Simulation::keep_schedule).
    pub schedule: Vec<Choice>,
    /// Empty unless they were [asked for](Simulation::keep_records).
    pub records: Vec<(ThreadId, Record)>,
}

/// Why a [`Simulation`] ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// Nothing could move any more.
    Finished,
    /// The scheduler ended it.
    Stopped,
    /// It reached a limit.
    CutShort(Cutoff),
}

impl Run {
    /// Never `Verified`: one schedule is a sample.
    pub fn verdict(&self) -> Verdict {
        match self.ending {
            _ if !self.violations.is_empty() => Verdict::Violated,
            Ending::CutShort(_) => Verdict::Incomplete,
            Ending::Finished | Ending::Stopped => Verdict::Sampled,
        }
    }
}

impl<'a> Simulation<'a> {
    /// A run on the scenario's clock, or else a patient one, that keeps no trace.
    pub fn new(scenario: &'a Scenario, semantics: Semantics) -> Self {
        Self {
            scenario,
            plan: Plan::new(scenario, semantics),
            judge: Arc::new(Judge::new(scenario)),
            clock: scenario.clock.unwrap_or(Clock::Patient),
            limits: Limits::default(),
            tracing: None,
            cycle_start: None,
            keeps_schedule: false,
            keeps_records: false,
        }
    }

    /// Sets when time passes.
    pub fn clock(self, clock: Clock) -> Self {
        Self { clock, ..self }
    }

    /// Sets what it may use.
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Makes a [`Trace`] of at most `most_rows` rows.
    pub fn traced(self, detail: Detail, most_rows: usize) -> Self {
        Self { tracing: Some((detail, most_rows)), ..self }
    }

    /// Marks in the trace where a [`Witness`](crate::search::Witness) says that a cycle begins.
    pub fn cycle_start(self, decisions: Option<usize>) -> Self {
        Self { cycle_start: decisions, ..self }
    }

    /// Keeps the scheduler's decisions, for [`Replay`](crate::sim::Replay).
    pub fn keep_schedule(self) -> Self {
        Self { keeps_schedule: true, ..self }
    }

    /// Keeps everything that each thread does.
    pub fn keep_records(self) -> Self {
        Self { keeps_records: true, ..self }
    }

    /// Runs until nothing can move, or `scheduler` ends it.
    ///
    /// # Panics
    /// If `scheduler` picks something that it was not offered.
    pub fn run(&self, scheduler: &mut dyn Scheduler) -> Run {
        self.run_observed(scheduler, &mut ())
    }

    pub(crate) fn detail(&self) -> Detail {
        self.tracing.map(|(detail, _)| detail).unwrap_or_default()
    }

    pub(crate) fn run_observed(
        &self,
        scheduler: &mut dyn Scheduler,
        observer: &mut impl Observer,
    ) -> Run {
        let mut driver = Driver::new(self, Coverage::Every, observer);
        let ending = driver.run(scheduler, &mut Budget::new(self.limits));
        driver.finish(ending)
    }

    /// One of many runs: it shares their budget, and spends no time on a [`Run`]. Like every
    /// check, it takes a range of time to mean its two ends.
    pub(crate) fn sample(
        &self,
        scheduler: &mut impl Scheduler,
        budget: &mut Budget,
    ) -> (Referee<'a>, Ending) {
        let no_one = &mut ();
        let mut driver = Driver::new(self, Coverage::BothEnds, no_one);
        let ending = driver.run(scheduler, budget);
        (driver.referee, ending)
    }
}
