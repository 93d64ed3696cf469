//! `juc check`.

use crate::cli::Check;
use crate::engine_report::Explored;
use crate::large::Hunted;
use crate::output::{self, count};
use crate::page_file::PageFile;
use crate::shown::Shown;
use crate::trace_files::{Destination, TraceFiles};
use crate::{BadInput, Status, json, progress, shrink};
use juc::Semantics;
use juc_model::engines;
use juc_model::properties::Outcome;
use juc_model::search::{Coverage, Extent, Report};
use juc_model::trace::Detail;
use juc_model::{Cutoff, Scenario, Verdict};
use std::collections::BTreeSet;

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
    let mut page = PageFile::new(&arguments.page, &arguments.files)?;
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
                searched = Hunted::run(scenario, semantics, extent, &arguments.limits, progress);
                &searched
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
        shown.iter_mut().for_each(|finding| finding.save(&mut files));
        page.add(|| Shown::tabs(&shown, checked, scenario, semantics, arguments.format.detail()));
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
    page.finish().and(files.finish()).map(|()| status)
}

/// A finished search.
pub struct Searched<'a> {
    pub scenario: &'a Scenario,
    pub semantics: Semantics,
    pub report: &'a Report,
}

/// What some engine has made of one scenario under one semantics.
pub trait Checked {
    fn verdict(&self) -> Verdict;
    /// What follows the verdict if nothing is violated: how far the check got.
    fn subject(&self) -> String;
    /// A check that stopped at one state shows one trace, though that may violate several things.
    fn findings(&self, extent: Extent, detail: Detail) -> Vec<Shown<'_>>;
    fn to_json(&self, shown: Vec<Shown<'_>>) -> json::Result;
    fn print(&self, shown: &[Shown<'_>]);
    /// How much work it was, and how long that took.
    fn effort(&self) -> String;
}

impl Checked for Searched<'_> {
    fn verdict(&self) -> Verdict {
        self.report.verdict()
    }

    fn subject(&self) -> String {
        match self.report.coverage {
            Coverage::CutShort(cutoff) => cutoff.to_string(),
            _ => every_interleaving(self.scenario),
        }
    }

    fn findings(&self, extent: Extent, detail: Detail) -> Vec<Shown<'_>> {
        self.shown(extent, detail)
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
                // How far a limit lets it get depends on the machine, so that goes to stderr.
                let seen = match cutoff {
                    Cutoff::Interrupted => format!("the first {}", count(report.states, "state")),
                    _ => "what was seen".to_owned(),
                };
                output::labelled(
                    "",
                    &format!("Nothing is violated in {seen}, which proves nothing."),
                );
                output::list("shrink", shrink::advice(scenario, cutoff));
            }
            (_, Coverage::CutShort(cutoff)) => {
                output::labelled("partial", &format!("{cutoff}, so more may be violated"));
            }
            _ => {}
        }
    }
}

impl<'a> Searched<'a> {
    pub fn shown(&self, extent: Extent, detail: Detail) -> Vec<Shown<'a>> {
        let Self { scenario, semantics, report } = *self;
        let one_state = extent == Extent::FirstViolation && report.coverage != Coverage::Complete;
        let show = |finding| Shown::new(finding, scenario, semantics, report.clock, detail);
        report.findings.iter().take(if one_state { 1 } else { usize::MAX }).map(show).collect()
    }

    fn print_verified(&self) {
        let Self { scenario, semantics, report } = *self;
        output::headline(Verdict::Verified, &self.subject(), semantics, scenario);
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
        output::list("fates", outcomes.iter().map(ToString::to_string));
    }
}
