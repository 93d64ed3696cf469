use super::Turns;
use crate::scenario::Clock;
use crate::search::{Finding, Witness};
use crate::simulation::Ending;
use crate::{Program, Simulation};
use juc::Semantics;

/// Runs an input of the `program` fuzzer: a byte that picks one of `programs`, and then the
/// [`Turns`] of its schedule. Returns what went wrong, with the trace.
///
/// ```
/// use juc_model::fuzz::program_failure;
///
/// assert_eq!(program_failure(&juc_model::races::all(), b"any bytes at all"), None);
/// ```
pub fn program_failure(programs: &[Program], bytes: &[u8]) -> Option<String> {
    let (&pick, schedule) = bytes.split_first()?;
    let program = programs.get(usize::from(pick).checked_rem(programs.len())?)?;
    let clock = program.scenario().clock.unwrap_or(Clock::Racing);
    let simulation = Simulation::new(program.scenario(), Semantics::Juc).clock(clock);
    let run = simulation.keep_schedule().run(&mut Turns::new(schedule));
    match (run.violations.into_iter().next(), run.ending) {
        (Some(violation), _) => {
            let witness = Some(Witness { schedule: run.schedule, cycle_start: None });
            Some(program.explain(&Finding { violation, witness }))
        }
        (None, Ending::CutShort(cutoff)) => Some(format!("{}: {cutoff}", program.name())),
        (None, Ending::Finished | Ending::Stopped) => None,
    }
}
