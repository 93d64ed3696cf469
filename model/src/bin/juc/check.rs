//! `juc check`.

use crate::cli::{Check, Engine};
use crate::output::{self, count};
use crate::trace_files::{Destination, TraceFiles, show_replay};
use crate::{BadInput, Status, json, progress};
use juc::Semantics;
use juc_model::properties::Property;
use juc_model::search::{Coverage, Extent, Finding, Report};
use juc_model::trace::{Detail, SavedTrace};
use juc_model::{Scenario, Search, Verdict};
use std::path::PathBuf;

/// A verified scenario with more outcomes than this shows only how many.
const LISTED_OUTCOMES: usize = 12;

pub fn check(arguments: &Check) -> Result<Status, BadInput> {
    let Engine::Search = arguments.engine;
    let mut jobs = Vec::new();
    for file in &arguments.files {
        let scenario = Scenario::load(file)?;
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
    for (place, (scenario, semantics)) in jobs.iter().enumerate() {
        let subject = format!("{} ({semantics})", scenario.name);
        let spinner = progress::spinner(subject.clone());
        let search =
            Search::new(scenario, *semantics).extent(extent).limits(arguments.limits.get());
        let report = search.on_progress(move |states| spinner.set_position(states)).run();
        status = status.max(report.verdict().into());

        let searched = Searched { scenario, semantics: *semantics, report: &report };
        let mut shown = searched.findings(extent, arguments.format.detail());
        for finding in &mut shown {
            finding.file = finding.saved.as_ref().and_then(|saved| files.save(saved));
        }
        if arguments.format.json {
            results.push(searched.to_json(shown));
            continue;
        }
        if place > 0 {
            output::line("");
        }
        searched.print(&shown);
        output::aside(&format!(
            "{subject}: {} in {:.2?}",
            count(report.states, "state"),
            report.elapsed
        ));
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

impl<'a> Searched<'a> {
    /// A search that stopped at one state shows one trace, though that may violate several things.
    pub fn findings(&self, extent: Extent, detail: Detail) -> Vec<Shown<'a>> {
        let one_state =
            extent == Extent::FirstViolation && self.report.coverage != Coverage::Complete;
        let show = |finding: &'a Finding| {
            let Some(witness) = &finding.witness else {
                return Shown { finding, others: Vec::new(), saved: None, file: None };
            };
            let (saved, run) = SavedTrace::of_witness(
                self.scenario,
                self.semantics,
                self.report.clock,
                &finding.violation,
                witness,
                detail,
            );
            let others = run.violations.iter().map(|violation| violation.property);
            let others = others.filter(|&other| other != finding.violation.property).collect();
            Shown { finding, others, saved: Some(saved), file: None }
        };
        self.report.findings.iter().take(if one_state { 1 } else { usize::MAX }).map(show).collect()
    }

    pub fn to_json(&self, shown: Vec<Shown<'_>>) -> json::Result {
        let mut result = json::Result::of_search(self.scenario, self.semantics, self.report);
        for (finding, shown) in result.findings.iter_mut().zip(shown) {
            finding.trace = shown.saved.map(|saved| saved.trace);
            finding.trace_file = shown.file.map(|file| file.display().to_string());
        }
        result
    }

    pub fn print(&self, shown: &[Shown<'_>]) {
        let Self { scenario, semantics, report } = *self;
        for (place, shown) in shown.iter().enumerate() {
            if place > 0 {
                output::line("");
            }
            let trace = shown.saved.as_ref().map(|saved| &saved.trace);
            output::violation(&shown.finding.violation, &shown.others, trace, semantics, scenario);
            shown.file.iter().for_each(|file| show_replay(file));
        }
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

    fn print_verified(&self) {
        let Self { scenario, semantics, report } = *self;
        let horizon =
            scenario.until.map(|until| format!(" up to {}", humantime::format_duration(until)));
        let subject = format!("every interleaving{}", horizon.unwrap_or_default());
        output::headline(Verdict::Verified, &subject, semantics, scenario);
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
        if report.outcomes.len() <= LISTED_OUTCOMES && !scenario.tasks.is_empty() {
            for (place, outcome) in report.outcomes.iter().enumerate() {
                output::labelled(if place == 0 { "fates" } else { "" }, &outcome.to_string());
            }
        }
    }
}
