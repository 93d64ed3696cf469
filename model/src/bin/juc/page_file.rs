//! `--html`: the page that one command writes, and the tabs that results make on it.

use crate::cli::PageArgument;
use crate::trace_files::check_place;
use crate::{BadInput, output};
use juc::Semantics;
use juc_model::page::{self, Tab};
use juc_model::properties::Violation;
use juc_model::sim::{Replay, Seeded};
use juc_model::simulation::{Ending, Run};
use juc_model::trace::{Detail, SavedTrace, Trace};
use juc_model::{Limits, Scenario, Simulation, Verdict};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// A scenario that is verified may still have runs that never end.
const EXAMPLE_LIMITS: Limits = Limits { time: Some(Duration::from_secs(2)), memory: None };

pub struct PageFile<'a> {
    path: Option<&'a Path>,
    tabs: Vec<Tab>,
}

impl<'a> PageFile<'a> {
    pub fn new(argument: &'a PageArgument, inputs: &[PathBuf]) -> Result<Self, BadInput> {
        let path = argument.html.as_deref();
        path.map(|path| check_place(path, "the page", inputs)).transpose()?;
        Ok(Self { path, tabs: Vec::new() })
    }

    /// Calls `draw` only if a page is wanted.
    pub fn add<T: IntoIterator<Item = Tab>>(&mut self, draw: impl FnOnce() -> T) {
        if self.path.is_some() {
            self.tabs.extend(draw());
        }
    }

    pub fn finish(self) -> Result<(), BadInput> {
        let Some(path) = self.path else { return Ok(()) };
        fs::write(path, page::html(&self.tabs)).map_err(|error| {
            BadInput::new(format!("cannot save the page as {}: {error}", path.display()))
        })?;
        output::aside(&format!("wrote {}", path.display()));
        Ok(())
    }
}

pub fn of_violation(violation: &Violation, scenario: &Scenario, semantics: Semantics) -> Tab {
    Tab::new(scenario, semantics, Verdict::Violated, &violation.property.name(scenario))
        .with_notes([violation.explanation.clone()])
}

/// `subject` stands in the headline if nothing went wrong.
pub fn of_run(run: &Run, subject: &str, scenario: &Scenario, semantics: Semantics) -> Tab {
    let tab = |subject: &str| Tab::new(scenario, semantics, run.verdict(), subject);
    match (run.violations.first(), run.ending) {
        (Some(violation), _) => of_violation(violation, scenario, semantics),
        (None, Ending::CutShort(cutoff)) => tab(&cutoff.to_string()),
        (None, _) => tab(subject).with_notes([crate::run::ONLY_A_SAMPLE.to_owned()]),
    }
}

pub fn with_saved(tab: Tab, saved: &SavedTrace, detail: Detail) -> Tab {
    let SavedTrace { scenario, semantics, clock, witness, .. } = saved;
    let simulation = Simulation::new(scenario, *semantics).clock(*clock).traced(detail, 0);
    let simulation = simulation.cycle_start(witness.cycle_start);
    with_stuck(tab, &saved.trace).with_run(&simulation, &mut Replay::new(&witness.schedule))
}

pub fn with_stuck(tab: Tab, trace: &Trace) -> Tab {
    tab.with_notes(trace.stuck.iter().map(|wait| format!("Stuck: {wait}.")))
}

pub fn with_example(tab: Tab, scenario: &Scenario, semantics: Semantics, detail: Detail) -> Tab {
    let simulation = Simulation::new(scenario, semantics).limits(EXAMPLE_LIMITS).traced(detail, 0);
    tab.with_notes(["Below is one schedule, as an example.".to_owned()])
        .with_run(&simulation, &mut Seeded::new(0))
}
