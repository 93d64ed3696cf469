//! `juc check`.

use crate::cli::Check;
use crate::engine_report::Explored;
use crate::output::{self, count};
use crate::trace_files::{Destination, TraceFiles, show_replay};
use crate::{BadInput, Status, json, progress};
use juc::Semantics;
use juc_model::engines;
use juc_model::properties::{Outcome, Property};
use juc_model::scenario::Clock;
use juc_model::search::{Coverage, Extent, Finding, Report};
use juc_model::trace::{Detail, SavedTrace};
use juc_model::{Scenario, Search, Verdict};
use std::collections::BTreeSet;
use std::path::PathBuf;

/// A verified scenario with more outcomes than this shows only how many.
const LISTED_OUTCOMES: usize = 12;

pub fn check(arguments: &Check) -> Result<Status, BadInput> {
    let engine = arguments.engine.get()?;
    let mut jobs = Vec::new();
    for file in &arguments.files {
        let scenario = Scenario::load(file)?;
        if let Some(Err(why)) = engine.map(|engine| engine.accepts(&scenario)) {
            return Err(BadInput::new(format!("{}: {why}", scenario.name)));
        }
        jobs.extend(
            arguments
                .semantics
                .of(&scenario)?
                .into_iter()
                .map(|semantics| (scenario.clone(), semantics)),
        );
    }
    let destination = match &arguments.trace {
        Some(path) => Destination::File(path),
        None if arguments.format.json => Destination::Nowhere,
        None => Destination::ByScenario,
    };
    let mut files = TraceFiles::new(destination, &arguments.files)?;
    let extent = if arguments.all { Extent::AllViolations } else { Extent::FirstViolation };
    let (mut status, mut results) = (Status::NothingFound, Vec::new());
    for (place, &(ref scenario, semantics)) in jobs.iter().enumerate() {
        let (subject, limits) =
            (format!("{} ({semantics})", scenario.name), arguments.limits.get());
        let spinner = progress::spinner(subject.clone(), engine.map_or("states", |_| "schedules"));
        let progress = move |so_far| spinner.set_position(so_far);
        let (searched, explored);
        let checked: &dyn Checked = match engine {
            None => {
                let search = Search::new(scenario, semantics).extent(extent).limits(limits);
                searched = search.on_progress(progress).run();
                &Searched { scenario, semantics, report: &searched }
            }
            Some(engine) => {
                let check = engines::Check::new(scenario, semantics, engine).extent(extent);
                explored =
                    check.limits(limits).on_progress(progress).run().map_err(BadInput::new)?;
                &Explored { scenario, semantics, engine, report: &explored }
            }
        };
        status = status.max(checked.verdict().into());

        let mut shown = checked.findings(extent, arguments.format.detail());
        for finding in &mut shown {
            finding.file = finding.saved.as_ref().and_then(|saved| files.save(saved));
        }
        if arguments.format.json {
            results.push(checked.to_json(shown));
            continue;
        }
        if place > 0 {
            output::line("");
        }
        checked.print(&shown);
        output::aside(&format!("{subject}: {}", checked.effort()));
    }
    if arguments.format.json {
        json::print("results", &results);
    }
    files.finish().map(|()| status)
}

/// A finished search.
pub struct Searched<'a> {
    pub scenario: &'a Scenario,
    pub semantics: Semantics,
    pub report: &'a Report,
}

/// A finding, with its witness run again for the reader.
pub struct Shown<'a> {
    finding: &'a Finding,
    /// What else the witness violates.
    others: Vec<Property>,
    saved: Option<SavedTrace>,
    file: Option<PathBuf>,
}

/// What some engine has made of one scenario under one semantics.
pub trait Checked {
    fn verdict(&self) -> Verdict;
    /// A check that stopped at one state shows one trace, though that may violate several things.
    fn findings(&self, extent: Extent, detail: Detail) -> Vec<Shown<'_>>;
    fn to_json(&self, shown: Vec<Shown<'_>>) -> json::Result;
    fn print(&self, shown: &[Shown<'_>]);
    /// How much work it was, and how long that took.
    fn effort(&self) -> String;
}

impl<'a> Shown<'a> {
    pub fn new(
        finding: &'a Finding,
        scenario: &Scenario,
        semantics: Semantics,
        clock: Clock,
        detail: Detail,
    ) -> Self {
        let Some(witness) = &finding.witness else {
            return Self { finding, others: Vec::new(), saved: None, file: None };
        };
        let (saved, run) =
            SavedTrace::of_witness(scenario, semantics, clock, &finding.violation, witness, detail);
        let others = run.violations.iter().map(|violation| violation.property);
        let others = others.filter(|&other| other != finding.violation.property).collect();
        Self { finding, others, saved: Some(saved), file: None }
    }

    /// Adds the traces to the findings of `result`.
    pub fn attach(all: Vec<Self>, mut result: json::Result) -> json::Result {
        for (finding, shown) in result.findings.iter_mut().zip(all) {
            finding.trace = shown.saved.map(|saved| saved.trace);
            finding.trace_file = shown.file.map(|file| file.display().to_string());
        }
        result
    }

    pub fn print(all: &[Self], scenario: &Scenario, semantics: Semantics) {
        for (place, shown) in all.iter().enumerate() {
            if place > 0 {
                output::line("");
            }
            let trace = shown.saved.as_ref().map(|saved| &saved.trace);
            output::violation(&shown.finding.violation, &shown.others, trace, semantics, scenario);
            shown.file.iter().for_each(|file| show_replay(file));
        }
    }
}

impl Checked for Searched<'_> {
    fn verdict(&self) -> Verdict {
        self.report.verdict()
    }

    fn findings(&self, extent: Extent, detail: Detail) -> Vec<Shown<'_>> {
        let Self { scenario, semantics, report } = *self;
        let one_state = extent == Extent::FirstViolation && report.coverage != Coverage::Complete;
        let show = |finding| Shown::new(finding, scenario, semantics, report.clock, detail);
        report.findings.iter().take(if one_state { 1 } else { usize::MAX }).map(show).collect()
    }

    fn to_json(&self, shown: Vec<Shown<'_>>) -> json::Result {
        Shown::attach(shown, json::Result::of_search(self.scenario, self.semantics, self.report))
    }

    fn effort(&self) -> String {
        format!("{} in {:.2?}", count(self.report.states, "state"), self.report.elapsed)
    }

    fn print(&self, shown: &[Shown<'_>]) {
        let Self { scenario, semantics, report } = *self;
        Shown::print(shown, scenario, semantics);
        match (report.verdict(), report.coverage) {
            (Verdict::Verified, _) => self.print_verified(),
            (Verdict::Incomplete, Coverage::CutShort(cutoff)) => {
                output::headline(Verdict::Incomplete, &cutoff.to_string(), semantics, scenario);
                let advice = "Nothing is violated in the states that were seen, which proves nothing. \
                    Raise the limit, or use fewer threads, tasks or workers.";
                output::labelled("", advice);
            }
            (_, Coverage::CutShort(cutoff)) => {
                output::labelled("partial", &format!("{cutoff}, so more may be violated"));
            }
            _ => {}
        }
    }
}

impl Searched<'_> {
    fn print_verified(&self) {
        let Self { scenario, semantics, report } = *self;
        output::headline(Verdict::Verified, &every_interleaving(scenario), semantics, scenario);
        let (states, outcomes) =
            (count(report.states, "state"), count(report.outcomes.len() as u64, "outcome"));
        let (clock, chance) = (report.clock, report.collision_chance());
        output::labelled(
            "",
            &format!(
                "{states}, {outcomes}, {clock} clock; chance of a missed state about {chance:.0e}"
            ),
        );
        if !scenario.checks.skip.is_empty() {
            let names: Vec<_> = scenario.checks.skip.iter().map(ToString::to_string).collect();
            output::labelled("skipped", &names.join(", "));
        }
        print_fates(scenario, &report.outcomes);
    }
}

pub fn every_interleaving(scenario: &Scenario) -> String {
    let horizon =
        scenario.until.map(|until| format!(" up to {}", humantime::format_duration(until)));
    format!("every interleaving{}", horizon.unwrap_or_default())
}

pub fn print_fates(scenario: &Scenario, outcomes: &BTreeSet<Outcome>) {
    if outcomes.len() <= LISTED_OUTCOMES && !scenario.tasks.is_empty() {
        for (place, outcome) in outcomes.iter().enumerate() {
            output::labelled(if place == 0 { "fates" } else { "" }, &outcome.to_string());
        }
    }
}
