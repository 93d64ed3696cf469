//! Witnesses other than the search: loom, shuttle, and the simulator under random schedules.
//!
//! They run the same source on the same scenarios, with the same properties watching.
//! `docs/engines.md` says what each one covers, and what it leaves out.

mod campaign;
mod hosted;
mod loom;
mod random;
mod report;
mod shuttle;

pub use random::{Shard, ShardError};
pub use report::{CtlRace, Reach, Report, Unchecked};
pub(crate) use shuttle::keep_panic_hook_out;

use crate::budget::Limits;
use crate::harness::Plan;
use crate::scenario::{Clock, Scenario};
use crate::search::Extent;
use campaign::Campaign;
use juc::Semantics;
use std::error::Error;
use std::fmt;

/// What explores the schedules.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Engine {
    /// loom, at ever higher bounds on preemptions up to this one. `None` ends with no bound.
    Loom(Option<u8>),
    /// shuttle, under a scheduler that tries every interleaving.
    Shuttle,
    /// shuttle, under its own PCT and random schedulers.
    ShuttleSampling(Sampling),
    /// The simulator, under [`Pct`](crate::sim::Pct) and [`Seeded`](crate::sim::Seeded).
    Random(Sampling, Shard),
}

/// Which schedules to try. The same values give the same schedules on every machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sampling {
    /// How they are drawn.
    pub strategy: Strategy,
    /// What they are drawn from.
    pub seed: u64,
    /// How many.
    pub schedules: u64,
}

/// How a schedule is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strategy {
    /// Any thread that can move is as likely as any other.
    Uniform,
    /// By priorities that change at a few random steps.
    Pct,
    /// Each of the two in turn.
    Mixed,
}

/// The depths that PCT takes in turn: how many orderings a fault may need.
const PCT_DEPTHS: [usize; 4] = [3, 2, 4, 5];

impl Default for Sampling {
    fn default() -> Self {
        Self { strategy: Strategy::Mixed, seed: 0, schedules: 100_000 }
    }
}

impl Sampling {
    /// The seed of the schedule or the batch with this number. Neighbouring seeds share none.
    fn seed_of(self, number: u64) -> u64 {
        xxhash_rust::xxh3::xxh3_64_with_seed(&number.to_le_bytes(), self.seed)
    }

    /// The PCT depth of the schedule or the batch with this number, unless it is uniform.
    fn depth_of(self, number: u64) -> Option<usize> {
        let turn = match self.strategy {
            Strategy::Pct => number,
            Strategy::Mixed if number % 2 == 1 => number / 2,
            Strategy::Mixed | Strategy::Uniform => return None,
        };
        Some(PCT_DEPTHS[(turn % PCT_DEPTHS.len() as u64) as usize])
    }
}

impl Engine {
    /// Its name for `--engine`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Loom(_) => "loom",
            Self::Shuttle | Self::ShuttleSampling(_) => "shuttle",
            Self::Random(..) => "random",
        }
    }

    /// Whether it can run `scenario` faithfully.
    ///
    /// # Errors
    /// It cannot.
    pub fn accepts(self, scenario: &Scenario) -> Result<(), Unsupported> {
        let is_racing = clock_of(scenario) == Clock::Racing;
        match self {
            Self::Loom(_) if is_racing && Plan::new(scenario, Semantics::Juc).reads_clock => {
                Err(Unsupported::RacingClockIsRead)
            }
            _ => Ok(()),
        }
    }
}

/// Why an engine cannot run a scenario faithfully.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Unsupported {
    /// loom has no clock. Its timeouts fire in every order, but not at every time.
    RacingClockIsRead,
}

impl fmt::Display for Unsupported {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::RacingClockIsRead => {
                "loom cannot follow a racing clock that the scenario reads, with timers, `now`, \
                 `started` or `every`; set clock = \"patient\", or use another engine"
            }
        })
    }
}

impl Error for Unsupported {}

/// A check of one scenario under one semantics by one [`Engine`].
///
/// ```
/// use juc::Semantics;
/// use juc_model::engines::{Check, Engine};
/// use juc_model::{Scenario, Verdict};
///
/// let text = r#"
///     pool = { core = 1, capacity = 1 }
///     threads = { client = ["execute A"], closer = ["shutdown"] }
/// "#;
/// let scenario = Scenario::parse("race.toml", text)?;
/// let report = Check::new(&scenario, Semantics::Juc, Engine::Shuttle).run()?;
/// assert_eq!(report.verdict(), Verdict::Verified);
/// assert_eq!(report.outcomes.len(), 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use]
pub struct Check<'a> {
    scenario: &'a Scenario,
    semantics: Semantics,
    engine: Engine,
    extent: Extent,
    limits: Limits,
    most_schedules: u64,
    progress: Box<dyn FnMut(u64)>,
}

impl<'a> Check<'a> {
    /// A check that stops at the first violation.
    pub fn new(scenario: &'a Scenario, semantics: Semantics, engine: Engine) -> Self {
        let (extent, limits) = (Extent::default(), Limits::default());
        let (most_schedules, progress) = (u64::MAX, Box::new(|_| {}));
        Self { scenario, semantics, engine, extent, limits, most_schedules, progress }
    }

    /// Sets when it stops.
    pub fn extent(self, extent: Extent) -> Self {
        Self { extent, ..self }
    }

    /// Sets what it may use.
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Gives up at this many schedules. Unlike [`Limits`], that is the same on every machine.
    pub fn most_schedules(self, most_schedules: u64) -> Self {
        Self { most_schedules, ..self }
    }

    /// Calls `show` with the number of schedules so far, many times a second.
    pub fn on_progress(self, show: impl FnMut(u64) + 'static) -> Self {
        Self { progress: Box::new(show), ..self }
    }

    /// Checks.
    ///
    /// # Errors
    /// The engine cannot run this scenario faithfully.
    pub fn run(self) -> Result<Report, Unsupported> {
        let engine = self.engine;
        engine.accepts(self.scenario)?;
        let campaign = Campaign::new(self);
        Ok(match engine {
            Engine::Loom(bound) => loom::check(campaign, bound),
            Engine::Shuttle => shuttle::exhaust(campaign),
            Engine::ShuttleSampling(sampling) => shuttle::sample(campaign, sampling),
            Engine::Random(sampling, shard) => random::sample(campaign, sampling, shard),
        })
    }
}

fn clock_of(scenario: &Scenario) -> Clock {
    scenario.clock.unwrap_or(Clock::Racing)
}
