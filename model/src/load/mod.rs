//! Throughput and waiting times: of one run, or of one run for each value of a setting.
//!
//! Time is virtual, and every thread has a processor of its own. So the figures show what the
//! pool's sizes and queue allow, and not what a machine could keep up with.

mod meter;
mod series;
mod sweep;
mod variation;

pub(crate) use meter::Meter;
pub(crate) use series::Series;
pub use sweep::{Measure, Point, Sweep};
pub use variation::{Variation, VariationError};

use crate::Simulation;
use crate::sim::Scheduler;
use crate::simulation::Run;
use indicatif::HumanCount;
use std::time::Duration;

/// How a pool coped with its tasks in one run.
///
/// ```
/// use juc::Semantics;
/// use juc_model::load::Load;
/// use juc_model::sim::Seeded;
/// use juc_model::{Scenario, Simulation};
/// use std::time::Duration;
///
/// let text = r#"
///     pool = { core = 2, capacity = 8 }
///     threads.client = ["execute A x10"]
///     tasks.A = ["sleep 1s"]
/// "#;
/// let scenario = Scenario::parse("ten.toml", text)?;
/// let simulation = Simulation::new(&scenario, Semantics::Jdk);
/// let (_, load) = Load::measure(&simulation, &mut Seeded::new(0));
/// assert_eq!(load.throughput(), Some(2.0));
/// assert_eq!(load.waits.unwrap().max, Duration::from_secs(4));
/// # Ok::<(), juc_model::scenario::ScenarioError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Load {
    /// How many tasks were handed in.
    pub handed_in: u64,
    /// How many bodies came to an end, in whatever way and on whatever thread.
    pub finished: u64,
    /// How many tasks were rejected, discarded, or left to their caller.
    pub rejections: u64,
    /// From when the first task was handed in to when the last body ended.
    pub span: Duration,
    /// `None` if no task started.
    pub waits: Option<Waits>,
    /// The greatest count in ctl.
    pub peak_threads: u64,
    /// The greatest length of the queue.
    pub peak_queued: u64,
}

/// Exact percentiles, by nearest rank, of the time from when a task was due to when it started.
///
/// A copy of `execute T x100 every 2ms` in `[threads]` is due at its place on that timeline, even
/// if its thread is held up. Otherwise a caller that runs a task would hide the delay that it causes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Waits {
    /// The median.
    pub p50: Duration,
    /// The 90th percentile.
    pub p90: Duration,
    /// The 99th percentile.
    pub p99: Duration,
    /// The longest.
    pub max: Duration,
}

impl Load {
    /// Runs `simulation` as [`Simulation::run`] does, and measures it. A
    /// [`Program`](crate::Program) names no pool and no tasks, so its figures are all 0.
    pub fn measure(simulation: &Simulation<'_>, scheduler: &mut dyn Scheduler) -> (Run, Self) {
        let mut meter = Meter::new(simulation.scenario, None);
        let run = simulation.run_observed(scheduler, &mut meter);
        (run, meter.finish().0)
    }

    /// The bodies that ended in a second of the [`span`](Self::span), unless no time passed.
    pub fn throughput(&self) -> Option<f64> {
        (!self.span.is_zero()).then(|| self.finished as f64 / self.span.as_secs_f64())
    }

    /// Each figure for a reader, after its name.
    pub fn summary(&self) -> Vec<(&'static str, String)> {
        let throughput = self.throughput().map(|rate| {
            let (finished, span) = (HumanCount(self.finished), rounded_time(self.span));
            format!("{} tasks/s ({finished} in {span})", rounded_rate(rate))
        });
        let waits = self.waits.map(|Waits { p50, p90, p99, max }| {
            let [p50, p90, p99, max] = [p50, p90, p99, max].map(rounded_time);
            format!("p50 {p50}, p90 {p90}, p99 {p99}, max {max}")
        });
        let (rejections, all) = (HumanCount(self.rejections), HumanCount(self.handed_in));
        let share = 100.0 * self.rejections as f64 / self.handed_in.max(1) as f64;
        let figures = [
            ("throughput", throughput),
            ("waiting time", waits),
            ("peak threads", Some(HumanCount(self.peak_threads).to_string())),
            ("peak queue", Some(HumanCount(self.peak_queued).to_string())),
            ("rejections", Some(format!("{rejections} of {all} ({share:.1}%)"))),
        ];
        figures.into_iter().filter_map(|(name, figure)| Some((name, figure?))).collect()
    }
}

impl Waits {
    fn of(mut nanos: Vec<u64>) -> Option<Self> {
        nanos.sort_unstable();
        let [p50, p90, p99, max] = [50, 90, 99, 100].map(|percent| {
            let rank = (nanos.len() * percent).div_ceil(100);
            Some(Duration::from_nanos(nanos[rank.checked_sub(1)?]))
        });
        Some(Self { p50: p50?, p90: p90?, p99: p99?, max: max? })
    }
}

pub(crate) fn rounded_time(time: Duration) -> String {
    match time.as_secs() {
        _ if time.is_zero() => "0s".to_owned(),
        0 => format!("{time:.1?}"),
        _ => format!("{time:.2?}"),
    }
}

fn rounded_rate(rate: f64) -> String {
    match rate {
        100.0.. => HumanCount(rate.round() as u64).to_string(),
        0.0 | 0.1.. => format!("{rate:.2}"),
        _ => format!("{rate:.1e}"),
    }
}
