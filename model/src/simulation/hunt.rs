//! Looking for a violation in a scenario that is too large to search.

use super::{Ending, Simulation};
use crate::budget::{Budget, Cutoff, Limits};
use crate::scenario::{Clock, Scenario};
use crate::search::{Finding, Witness};
use crate::sim::{Pct, Seeded};
use juc::Semantics;

/// How many orderings a fault may need, for the schedules that PCT draws.
const PCT_DEPTH: usize = 3;

/// Random schedules of a scenario, up to the first that violates something.
///
/// The [random engine](crate::engines::Engine::Random) first spends several runs on learning how
/// long a run is. Here even one may take all the time there is, so each is judged.
///
/// ```
/// use juc::Semantics;
/// use juc_model::simulation::Hunt;
/// use juc_model::{Limits, Scenario};
///
/// let text = r#"
///     pool = { core = 50, capacity = 500 }
///     threads.client = ["execute A x2000 every 1ms"]
///     tasks.A = ["sleep 100ms"]
///     check.always = ["rejected == 0"]
/// "#;
/// let scenario = Scenario::parse("busy.toml", text)?;
/// assert!(Hunt::run(&scenario, Semantics::Jdk, 10, Limits::default()).finding.is_some());
/// # Ok::<(), juc_model::scenario::ScenarioError>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Hunt {
    /// How many schedules it took to their end, or to a violation.
    pub schedules: u64,
    /// The violation. Its witness fits the clock of a [`Search`](crate::Search).
    pub finding: Option<Finding>,
}

impl Hunt {
    /// Takes at most `most_schedules`, and the same ones on every machine.
    pub fn run(
        scenario: &Scenario,
        semantics: Semantics,
        most_schedules: u64,
        limits: Limits,
    ) -> Self {
        // A racing clock allows every patient schedule, and would hardly ever draw one.
        let patient = Simulation::new(scenario, semantics).clock(Clock::Patient).keep_schedule();
        let racing = patient.clone().clock(scenario.clock.unwrap_or(Clock::Racing));
        let (mut budget, mut length) = (Budget::new(limits), 0);
        let mut hunt = Self { schedules: 0, finding: None };
        for seed in 0..most_schedules {
            let simulation = if seed % 4 < 2 { &patient } else { &racing };
            let (run, ending) = match seed % 2 {
                0 => simulation.sample(&mut Seeded::new(seed), &mut budget),
                _ => simulation.sample(&mut Pct::new(seed, PCT_DEPTH, length), &mut budget),
            };
            length = run.decisions as u64;
            if let Some((violation, decisions)) = run.violations.into_iter().next() {
                let mut schedule = run.schedule.unwrap_or_default();
                schedule.truncate(decisions);
                let witness = Some(Witness { schedule, cycle_start: None });
                hunt.schedules += 1;
                hunt.finding = Some(Finding { violation, witness });
                break;
            }
            match ending {
                Ending::Finished | Ending::Stopped => hunt.schedules += 1,
                Ending::CutShort(Cutoff::Time(_) | Cutoff::Memory(_) | Cutoff::Interrupted) => {
                    break;
                }
                Ending::CutShort(_) => {}
            }
        }
        hunt
    }
}
