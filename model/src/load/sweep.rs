//! One run for each value of a setting.

use super::{Load, Variation, rounded_rate, rounded_time};
use crate::scenario::{Scenario, ScenarioError};
use crate::sim::Seeded;
use crate::simulation::Ending;
use crate::worded::worded;
use crate::{Limits, Simulation, Verdict};
use indicatif::HumanCount;
use juc::Semantics;
use std::num::NonZero;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::Duration;

/// A gain below this share of the largest figure is no help.
const NEGLIGIBLE: f64 = 0.01;

/// More could run out of memory maps, of which Linux gives a process 65,530 and a thread takes two.
const RUNS_AT_ONCE: usize = 6;

/// A scenario with each value of one setting.
///
/// ```
/// use juc::Semantics;
/// use juc_model::load::{Measure, Sweep};
/// use juc_model::{Limits, Scenario};
///
/// let text = r#"
///     pool = { core = 1, capacity = 1000 }
///     threads.client = ["execute A x500 every 10ms"]
///     tasks.A = ["sleep 30ms"]
/// "#;
/// let sweep = Sweep::new(&Scenario::parse("steady.toml", text)?, &"core=1..6".parse()?)?;
/// let points = sweep.run(Semantics::Jdk, 0, Limits::default(), &|| {});
/// assert_eq!(Measure::Throughput.levels_off(&points).unwrap().value, "3");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Sweep(Vec<(String, Scenario)>);

/// What one value of a [`Sweep`] gave.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Point {
    /// The value.
    pub value: String,
    /// The figures of its run, as far as that got.
    pub load: Load,
    /// The verdict of that run.
    pub verdict: Verdict,
    /// Why that run ended.
    pub ending: Ending,
    /// The names of the properties that it violates.
    pub violations: Vec<String>,
}

worded! {
    /// A figure by which runs are compared.
    Measure {
        /// [`Load::throughput`].
        Throughput = "tasks/s",
        /// The median wait.
        MedianWait = "wait p50",
        /// The 99th percentile of the waits.
        LongWait = "wait p99",
        /// [`Load::peak_threads`].
        Threads = "peak threads",
        /// [`Load::peak_queued`].
        Queue = "peak queue",
        /// [`Load::rejections`].
        Rejections = "rejections",
    }
}

impl Sweep {
    /// Reads `scenario` again with each value. A `max` that it leaves out follows `core`.
    ///
    /// # Errors
    /// The key is unknown, or the pool cannot have one of the values.
    pub fn new(scenario: &Scenario, variation: &Variation) -> Result<Self, ScenarioError> {
        let with =
            |value: &String| Ok((value.clone(), scenario.with_setting(&variation.key, value)?));
        variation.values.iter().map(with).collect::<Result<_, _>>().map(Self)
    }

    /// Runs each under `seed` and `limits`, several at once, and calls `after_each` as one ends.
    pub fn run(
        &self,
        semantics: Semantics,
        seed: u64,
        limits: Limits,
        after_each: &(dyn Fn() + Sync),
    ) -> Vec<Point> {
        let points: Vec<_> = self.0.iter().map(|_| OnceLock::new()).collect();
        let next = AtomicUsize::new(0);
        let work = || {
            let places = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
            for place in places.take_while(|&place| place < points.len()) {
                let (value, scenario) = &self.0[place];
                let simulation = Simulation::new(scenario, semantics).limits(limits);
                let (run, load) = Load::measure(&simulation, &mut Seeded::new(seed));
                points[place].get_or_init(|| Point {
                    value: value.clone(),
                    load,
                    verdict: run.verdict(),
                    ending: run.ending,
                    violations: run
                        .violations
                        .iter()
                        .map(|it| it.property.name(scenario))
                        .collect(),
                });
                after_each();
            }
        };
        let cores = thread::available_parallelism().map_or(1, NonZero::get).min(RUNS_AT_ONCE);
        thread::scope(|scope| (0..cores.min(points.len())).for_each(|_| drop(scope.spawn(work))));
        points.into_iter().filter_map(OnceLock::into_inner).collect()
    }
}

impl Measure {
    /// Its figure in `load`, if there is one. A time is in seconds.
    pub fn of(self, load: &Load) -> Option<f64> {
        Some(match self {
            Self::Throughput => load.throughput()?,
            Self::MedianWait => load.waits?.p50.as_secs_f64(),
            Self::LongWait => load.waits?.p99.as_secs_f64(),
            Self::Threads => load.peak_threads as f64,
            Self::Queue => load.peak_queued as f64,
            Self::Rejections => load.rejections as f64,
        })
    }

    /// Its figure in `load`, for a reader.
    pub fn text(self, load: &Load) -> String {
        self.of(load).map_or("-".to_owned(), |figure| match self {
            Self::Throughput => rounded_rate(figure),
            Self::MedianWait | Self::LongWait => rounded_time(Duration::from_secs_f64(figure)),
            Self::Threads | Self::Queue | Self::Rejections => HumanCount(figure as u64).to_string(),
        })
    }

    /// The first point that no later one betters by over 1% of the largest figure. More is better
    /// only for throughput. `None` unless every run went to its end and has this figure.
    pub fn levels_off(self, points: &[Point]) -> Option<&Point> {
        let sign = if self == Self::Throughput { 1.0 } else { -1.0 };
        let merit = |point: &Point| {
            self.of(&point.load).filter(|_| point.ending == Ending::Finished).map(|it| sign * it)
        };
        let merits: Vec<_> = points.iter().map(merit).collect::<Option<_>>()?;
        let slack = NEGLIGIBLE * merits.iter().map(|merit| merit.abs()).fold(0.0, f64::max);
        let is_level =
            |&place: &usize| merits[place..].iter().all(|&it| it <= merits[place] + slack);
        (0..points.len()).find(is_level).map(|place| &points[place])
    }
}
