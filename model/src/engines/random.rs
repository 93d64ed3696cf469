//! The simulator under seeded schedulers. A schedule depends only on the seed and its number.

use super::campaign::{Campaign, Judged};
use super::{Reach, Report, Sampling};
use crate::Simulation;
use crate::budget::Budget;
use crate::sim::{Pct, Seeded};
use crate::simulation::{Ending, Referee};
use std::error::Error;
use std::fmt;
use std::ops::Range;
use std::str::FromStr;
use std::sync::Arc;

/// One of several equal parts of a campaign. Together they take the same schedules as the whole.
///
/// ```
/// use juc_model::engines::Shard;
///
/// assert_eq!("1/1".parse(), Ok(Shard::WHOLE));
/// assert!("0/4".parse::<Shard>().is_err());
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    number: u32,
    count: u32,
}

/// A text is not `I/N`, with `I` from 1 to `N`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ShardError;

impl Shard {
    /// The only part of one.
    pub const WHOLE: Self = Self { number: 1, count: 1 };

    /// Part `number` of `count`, counting from 1.
    ///
    /// # Errors
    /// There is no such part.
    pub fn new(number: u32, count: u32) -> Result<Self, ShardError> {
        (1..=count).contains(&number).then_some(Self { number, count }).ok_or(ShardError)
    }

    /// The numbers of its schedules, of `total` in the whole campaign.
    pub fn schedules(self, total: u64) -> Range<u64> {
        let after = |parts: u32| u128::from(total) * u128::from(parts) / u128::from(self.count);
        after(self.number - 1) as u64..after(self.number) as u64
    }
}

impl FromStr for Shard {
    type Err = ShardError;

    fn from_str(text: &str) -> Result<Self, ShardError> {
        let (number, count) = text.split_once('/').ok_or(ShardError)?;
        Self::new(number.parse().or(Err(ShardError))?, count.parse().or(Err(ShardError))?)
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.count)
    }
}

impl fmt::Display for ShardError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("it is not a part from 1/N to N/N, such as 2/4")
    }
}

impl Error for ShardError {}

/// PCT takes runs to be as long as the longest of this many uniform ones.
const TRIAL_RUNS: u64 = 8;

pub(super) fn sample(mut campaign: Campaign, sampling: Sampling, shard: Shard) -> Report {
    let reach = draw(&mut campaign, sampling, shard).err().unwrap_or(Reach::Sampled);
    campaign.into_report(reach, Judged::SomeStates)
}

fn draw(campaign: &mut Campaign, sampling: Sampling, shard: Shard) -> Result<(), Reach> {
    let plan = Arc::clone(&campaign.plan);
    let plain = Simulation::new(&plan.scenario, plan.semantics).clock(campaign.clock);
    let keeping = plain.clone().keep_schedule();
    let trial = |seed| plain.sample(&mut Seeded::new(seed), &mut campaign.budget).0.decisions;
    let length = (0..TRIAL_RUNS).map(trial).max().unwrap_or_default() as u64;
    for number in shard.schedules(sampling.schedules) {
        let schedule = Drawn { sampling, number, length };
        let (mut run, mut ending) = schedule.run(&plain, &mut campaign.budget);
        if run.violations.iter().any(|(violation, _)| campaign.is_new(violation)) {
            // A violation is due its witness even if the limits have been reached.
            (run, ending) = schedule.run(&keeping, &mut Budget::new(Default::default()));
        }
        campaign.record(&run, ending)?;
    }
    Ok(())
}

/// One schedule of a campaign.
struct Drawn {
    sampling: Sampling,
    number: u64,
    length: u64,
}

impl Drawn {
    fn run<'a>(&self, simulation: &Simulation<'a>, budget: &mut Budget) -> (Referee<'a>, Ending) {
        let seed = self.sampling.seed_of(self.number);
        match self.sampling.depth_of(self.number) {
            Some(depth) => simulation.sample(&mut Pct::new(seed, depth, self.length), budget),
            None => simulation.sample(&mut Seeded::new(seed), budget),
        }
    }
}
