use super::{ByteDice, Turns};
use crate::generate::Dice;
use crate::scenario::Clock;
use crate::search::Witness;
use crate::simulation::{Ending, Run};
use crate::trace::{Detail, SavedTrace};
use crate::{Scenario, Simulation, generate};
use juc::Semantics;

const MOST_STEPS: usize = 8;

/// The pool and the hook take a part each, and so does each step.
pub(super) const SCENARIO_BYTES: usize = (2 + MOST_STEPS) * ByteDice::PART;

/// Whether the scenario has futures or timers. It is the last of the hook's part, which needs fewer.
const REPERTOIRE_BYTE: usize = 2 * ByteDice::PART - 1;

const MOST_ROWS: usize = 10_000;

/// A scenario with any of these in it may rightly have fewer workers than its core size.
const LOWERS_THE_COUNT: [&str; 6] =
    ["core-timeout = true", "set-core", "set-max", "resize", "panic", "-next-spawn"];

/// No built-in property says that a pool which has filled its core keeps it.
const KEEPS_ITS_CORE: &str =
    "\n[check]\nalways = [\"workers >= core or largest < core or state is not running\"]\n";

/// An input of the `pool` fuzzer: 80 bytes for a [`racing`](generate::racing) scenario, and then
/// the [`Turns`] of its schedule. Any bytes are a case.
///
/// ```
/// use juc_model::fuzz::PoolCase;
///
/// let case = PoolCase::new("any.toml", b"any bytes at all");
/// assert_eq!(case.failure(juc::Semantics::Juc), None);
/// ```
#[derive(Clone, Debug)]
pub struct PoolCase<'a> {
    /// What the threads do.
    pub scenario: Scenario,
    schedule: &'a [u8],
}

impl<'a> PoolCase<'a> {
    /// The case that `bytes` spell. Messages call its scenario `name`.
    pub fn new(name: &str, bytes: &'a [u8]) -> Self {
        let (rolls, schedule) = bytes.split_at(bytes.len().min(SCENARIO_BYTES));
        let mut dice = ByteDice::new(rolls);
        // Further steps can hide a race, as when a second shutdown ends a pool that was stuck.
        let most_steps = MOST_STEPS - dice.roll(MOST_STEPS - 2);
        let mut text = match rolls.get(REPERTOIRE_BYTE).map_or(0, |byte| byte % 4) {
            1 => generate::racing_with_futures(&mut dice, most_steps),
            3 => generate::racing_with_timers(&mut dice, most_steps),
            _ => generate::racing(&mut dice, most_steps),
        };
        if !LOWERS_THE_COUNT.iter().any(|words| text.contains(words)) {
            text += KEEPS_ITS_CORE;
        }
        let scenario = Scenario::parse(name, &text).expect("a generated scenario is sound");
        Self { scenario, schedule }
    }

    /// The first property that the run violates, or else why it did not reach its end.
    pub fn failure(&self, semantics: Semantics) -> Option<String> {
        let run = self.run(Simulation::new(&self.scenario, semantics));
        match (run.violations.first(), run.ending) {
            (Some(violation), _) => Some(violation.property.name(&self.scenario)),
            (None, Ending::CutShort(cutoff)) => Some(cutoff.to_string()),
            (None, Ending::Finished | Ending::Stopped) => None,
        }
    }

    /// The same run, for `juc replay`.
    pub fn trace(&self, semantics: Semantics) -> SavedTrace {
        let simulation = Simulation::new(&self.scenario, semantics);
        let mut run = self.run(simulation.traced(Detail::Folded, MOST_ROWS).keep_schedule());
        let witness = Witness { schedule: std::mem::take(&mut run.schedule), cycle_start: None };
        SavedTrace::of_run(&self.scenario, semantics, Clock::Racing, witness, &run)
    }

    fn run(&self, simulation: Simulation<'_>) -> Run {
        simulation.clock(Clock::Racing).run(&mut Turns::new(self.schedule))
    }
}
