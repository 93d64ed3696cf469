//! Making a [`SavedTrace`], and running one again.

use super::{Detail, SavedTrace};
use crate::properties::Violation;
use crate::scenario::{Clock, Scenario};
use crate::search::{Coverage, Extent, Witness};
use crate::sim::Replay;
use crate::simulation::{Ending, Run};
use crate::{Limits, Search, Simulation};
use juc::Semantics;
use std::error::Error;
use std::fmt;

/// No witness is cut off below this many rows.
const MOST_ROWS: usize = 10_000;

/// A saved schedule does not do what it did when it was saved.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Unfaithful {
    /// The decision at this place in the schedule cannot be taken.
    DoesNotFit(usize),
    /// The property with this name is not violated.
    NotViolated(String),
}

impl SavedTrace {
    /// The trace of `run`, which took the schedule in `witness`.
    pub fn of_run(
        scenario: &Scenario,
        semantics: Semantics,
        clock: Clock,
        witness: Witness,
        run: &Run,
    ) -> Self {
        let violations = run.violations.iter().map(|found| found.property.name(scenario)).collect();
        Self {
            scenario: scenario.clone(),
            semantics,
            clock,
            violations,
            witness,
            trace: run.trace.clone(),
        }
    }

    /// Runs a search's `witness` of `violation` on the plain simulator, which has no reductions.
    ///
    /// # Panics
    /// If the witness does not show that violation there, which would be a fault in the search.
    pub fn of_witness(
        scenario: &Scenario,
        semantics: Semantics,
        clock: Clock,
        violation: &Violation,
        witness: &Witness,
        detail: Detail,
    ) -> (Self, Run) {
        let simulation =
            Simulation::new(scenario, semantics).clock(clock).traced(detail, MOST_ROWS);
        let mut run = follow(simulation, witness).expect("the search's witness fits the simulator");
        if witness.cycle_start.is_some() {
            run.violations.push(violation.clone());
        }
        let name = violation.property.name(scenario);
        lead_with(&mut run, &name, scenario).expect("the simulator sees what the search saw");
        (Self::of_run(scenario, semantics, clock, witness.clone(), &run), run)
    }

    /// Runs the schedule again. That no run ever leaves a cycle is more than one run can show, so a
    /// trace that ends in a cycle is searched again as well.
    ///
    /// # Errors
    /// The schedule goes another way than when it was saved.
    pub fn replay(&self, detail: Detail, limits: Limits) -> Result<Run, Unfaithful> {
        let Self { scenario, semantics, clock, violations, witness, trace } = self;
        let rows = if trace.truncated { trace.rows.len() } else { usize::MAX };
        let simulation = Simulation::new(scenario, *semantics).clock(*clock).limits(limits);
        let mut run = follow(simulation.traced(detail, rows), witness)?;
        if let (Some(name), Some(_)) = (violations.first(), witness.cycle_start) {
            for extent in [Extent::FirstViolation, Extent::AllViolations] {
                let report = Search::new(scenario, *semantics).extent(extent).limits(limits).run();
                let mut found = report.findings.into_iter().map(|finding| finding.violation);
                if let Some(violation) = found.find(|found| found.property.name(scenario) == *name)
                {
                    run.violations.push(violation);
                    break;
                }
                if let Coverage::CutShort(cutoff) = report.coverage {
                    run.ending = Ending::CutShort(cutoff);
                    break;
                }
            }
        }
        if !matches!(run.ending, Ending::CutShort(_)) {
            violations.iter().rev().try_for_each(|name| lead_with(&mut run, name, scenario))?;
        }
        Ok(run)
    }
}

fn follow(simulation: Simulation<'_>, witness: &Witness) -> Result<Run, Unfaithful> {
    let mut scheduler = Replay::new(&witness.schedule);
    let run = simulation.cycle_start(witness.cycle_start).run(&mut scheduler);
    match (run.ending, scheduler.unused().len()) {
        (Ending::CutShort(_), _) | (_, 0) => Ok(run),
        (_, unused) => Err(Unfaithful::DoesNotFit(witness.schedule.len() - unused)),
    }
}

/// Moves the violation of the property called `name` to the front.
fn lead_with(run: &mut Run, name: &str, scenario: &Scenario) -> Result<(), Unfaithful> {
    let place = run.violations.iter().position(|found| found.property.name(scenario) == name);
    run.violations[..=place.ok_or_else(|| Unfaithful::NotViolated(name.to_owned()))?]
        .rotate_right(1);
    Ok(())
}

impl fmt::Display for Unfaithful {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::DoesNotFit(place) => {
                write!(f, "decision {} of its schedule cannot be taken", place + 1)
            }
            Self::NotViolated(name) => write!(f, "its schedule does not violate `{name}`"),
        }
    }
}

impl Error for Unfaithful {}
