//! Rust closures, checked by the same engines as scenarios. `docs/programs.md` is their manual.

mod atomic;
mod explain;
mod mutex;
pub mod sync;
pub mod thread;
pub mod time;

use crate::properties::Violation;
use crate::scenario::{Clock, Scenario};
use crate::search::{Coverage, Finding, Report};
use crate::sim::{Replay, Scheduler, Seeded};
use crate::simulation::{Ending, Run};
use crate::trace::{Detail, Trace, schedule};
use crate::{Cutoff, Limits, Search, Simulation};
use juc::Semantics;
use std::fmt;
use std::panic::Location;
use std::sync::Arc;
use std::time::Duration;

const MOST_ROWS: usize = 10_000;

/// A test that never ends tells no one anything.
const DEFAULT_TIME: Duration = Duration::from_secs(120);

/// A closure that builds pools and threads on the simulator, and asserts what must be true.
///
/// It fails if anything in it panics, or a thread other than an idle worker never ends.
///
/// ```
/// use juc::{Builder, ExecutorService};
/// use juc_model::{Program, Sim};
///
/// Program::new("one answer", || {
///     let pool = Builder::<Sim>::new().core_pool_size(1).build().unwrap();
///     let answer = pool.submit(|| 6 * 7).unwrap();
///     assert_eq!(answer.get().unwrap(), 42);
/// })
/// .verify();
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Program {
    scenario: Scenario,
    limits: Limits,
}

/// What a program's threads may share.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Sharing {
    /// Anything. Every order in which the program's own code can run is tried.
    #[default]
    Anything,
    /// Only `juc`'s objects and those of [`sync`]. The search is then far smaller, but a program
    /// that breaks this promise, with a std mutex or a static, can be verified wrongly.
    OnlyChecked,
}

/// The closure of a [`Program`], as its [`Scenario`] holds it.
#[derive(Clone)]
pub struct Code {
    pub(crate) main: Arc<dyn Fn() + Send + Sync>,
    pub(crate) sharing: Sharing,
    pub(crate) origin: &'static Location<'static>,
}

impl Program {
    /// A program whose first thread, `main`, runs `main`. That is called afresh for every run.
    #[track_caller]
    pub fn new(name: &str, main: impl Fn() + Send + Sync + 'static) -> Self {
        let (sharing, origin) = (Sharing::default(), Location::caller());
        let scenario = Scenario::of_code(name, Code { main: Arc::new(main), sharing, origin });
        Self { scenario, limits: Limits { time: Some(DEFAULT_TIME), ..Limits::default() } }
    }

    /// Sets when time passes. By default the clock races in a search, and is patient in one run.
    pub fn clock(mut self, clock: Clock) -> Self {
        self.scenario.clock = Some(clock);
        self
    }

    /// Stops the clock at `horizon`, for a periodic task that is never stopped.
    pub fn until(mut self, horizon: Duration) -> Self {
        self.scenario.until = Some(horizon);
        self
    }

    /// Says what the threads may share.
    pub fn sharing(mut self, sharing: Sharing) -> Self {
        self.scenario.code.iter_mut().for_each(|code| code.sharing = sharing);
        self
    }

    /// Sets what a search or a run may use. By default that is two minutes.
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.scenario.name
    }

    /// The program as [`Search`], [`Simulation`] and the [`engines`](crate::engines) take it. The
    /// semantics that they are given has no effect: each pool has that of its builder.
    pub fn scenario(&self) -> &Scenario {
        &self.scenario
    }

    /// Searches every interleaving, up to the first violation.
    #[must_use]
    pub fn search(&self) -> Report {
        Search::new(&self.scenario, Semantics::Juc).limits(self.limits).run()
    }

    /// Searches every interleaving.
    ///
    /// # Panics
    /// Unless the program is verified. The message has the trace, and how to replay it.
    #[track_caller]
    pub fn verify(&self) -> Report {
        let report = self.search();
        match (report.findings.first(), report.coverage) {
            (Some(finding), _) => panic!("\n{}", self.explain(finding)),
            (None, Coverage::CutShort(cutoff)) => panic!("\n{}", self.incomplete(cutoff)),
            (None, _) => report,
        }
    }

    /// Runs the schedule that `seed` gives, and returns what happened, whatever that was.
    #[must_use]
    pub fn run(&self, seed: u64) -> Run {
        self.follow(self.scenario.clock.unwrap_or(Clock::Patient), &mut Seeded::new(seed))
    }

    /// Runs the schedule that `seed` gives, and returns its trace, which suits a snapshot.
    ///
    /// # Panics
    /// If the run violates anything, or is cut short.
    #[track_caller]
    pub fn simulate(&self, seed: u64) -> Trace {
        self.passed(self.run(seed))
    }

    /// Runs a schedule that a failure has printed, and returns its trace if it no longer fails.
    ///
    /// # Panics
    /// If the run violates anything, or the schedule does not fit the program.
    #[track_caller]
    pub fn replay(&self, schedule: &str) -> Trace {
        let schedule = schedule::read(schedule)
            .unwrap_or_else(|word| panic!("{word:?} is no decision of a schedule"));
        let mut replay = Replay::new(&schedule);
        let trace = self.passed(self.follow(self.racing_clock(), &mut replay));
        let taken = schedule.len() - replay.unused().len();
        assert!(
            taken == schedule.len(),
            "decision {} of the schedule cannot be taken, so the program has changed\n{trace}",
            taken + 1
        );
        trace
    }

    /// The text with which [`verify`](Self::verify) fails, for a finding of any engine.
    pub fn explain(&self, finding: &Finding) -> String {
        let Some(witness) = &finding.witness else {
            return self.violated(&finding.violation, None);
        };
        let simulation = self.simulation(self.racing_clock()).cycle_start(witness.cycle_start);
        let run = simulation.run(&mut Replay::new(&witness.schedule));
        let is_same = |seen: &Violation| seen.property == finding.violation.property;
        let repeats = witness.cycle_start.is_some() || run.violations.iter().any(is_same);
        self.violated(&finding.violation, Some(&run).filter(|_| repeats))
    }

    #[track_caller]
    fn passed(&self, run: Run) -> Trace {
        match (run.violations.first(), run.ending) {
            (Some(violation), _) => panic!("\n{}", self.violated(violation, Some(&run))),
            (None, Ending::CutShort(cutoff)) => panic!("\n{}", self.incomplete(cutoff)),
            (None, _) => run.trace,
        }
    }

    fn follow(&self, clock: Clock, scheduler: &mut dyn Scheduler) -> Run {
        self.simulation(clock).run(scheduler)
    }

    fn simulation(&self, clock: Clock) -> Simulation<'_> {
        let simulation = Simulation::new(&self.scenario, Semantics::Juc).clock(clock);
        simulation.limits(self.limits).traced(Detail::Folded, MOST_ROWS).keep_schedule()
    }

    fn racing_clock(&self) -> Clock {
        self.scenario.clock.unwrap_or(Clock::Racing)
    }

    fn violated(&self, violation: &Violation, run: Option<&Run>) -> String {
        explain::violated(&self.scenario, violation, run)
    }

    fn incomplete(&self, cutoff: Cutoff) -> String {
        explain::incomplete(&self.scenario, cutoff)
    }
}

impl fmt::Debug for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Code({}, {:?})", self.origin, self.sharing)
    }
}

impl PartialEq for Code {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.main, &other.main) && self.sharing == other.sharing
    }
}
