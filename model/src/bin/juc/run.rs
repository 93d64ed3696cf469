//! `juc run`.

use crate::output::{self, count};
use crate::page_file::{self, PageFile};
use crate::trace_files::{Destination, TraceFiles, show_replay};
use crate::{BadInput, Status, cli, json, vary};
use juc::Semantics;
use juc_model::load::Load;
use juc_model::scenario::{Clock, Fate, Gauge};
use juc_model::search::Witness;
use juc_model::sim::Seeded;
use juc_model::simulation::{Ending, Run};
use juc_model::trace::SavedTrace;
use juc_model::{Scenario, Simulation};
use std::time::Instant;

/// A run with more instances than this shows how many had each fate.
const LISTED_INSTANCES: usize = 12;

pub const ONLY_A_SAMPLE: &str = "Nothing is violated in it. Only `juc check` covers the others.";

const USUAL_ROWS: usize = 200;

/// A run that hands in more tasks than this is made for its figures, so it shows no trace unasked.
const TRACED_TASKS: u64 = 100;

pub fn run(arguments: &cli::Run) -> Result<Status, BadInput> {
    let scenario = Scenario::load(&arguments.file)?;
    let inputs = std::slice::from_ref(&arguments.file);
    let mut page = PageFile::new(&arguments.page, inputs)?;
    if let Some(variation) = &arguments.vary {
        return vary::vary(arguments, &scenario, variation, page);
    }
    let subject = format!("one schedule, seed {}", arguments.seed);
    let destination = arguments.trace.as_deref().map_or(Destination::Nowhere, Destination::File);
    let mut files = TraceFiles::new(destination, inputs)?;
    let (mut status, mut results) = (Status::NothingFound, Vec::new());
    let clock = scenario.clock.unwrap_or(Clock::Patient);
    for (place, semantics) in arguments.semantics.of(&scenario)?.into_iter().enumerate() {
        let start = Instant::now();
        let simulation = Simulation::new(&scenario, semantics)
            .clock(clock)
            .limits(arguments.limits.get())
            .traced(arguments.format.detail(), arguments.rows.unwrap_or(USUAL_ROWS));
        let simulation = if files.are_wanted() { simulation.keep_schedule() } else { simulation };
        let (mut run, load) = Load::measure(&simulation, &mut Seeded::new(arguments.seed));
        let elapsed = start.elapsed();
        status = status.max(run.verdict().into());

        let witness = Witness { schedule: std::mem::take(&mut run.schedule), cycle_start: None };
        let file = files.save(&SavedTrace::of_run(&scenario, semantics, clock, witness, &run));
        page.add(|| {
            let tab = page_file::of_run(&run, &subject, &scenario, semantics);
            let tab = page_file::with_stuck(tab, &run.trace);
            [tab.with_run(&simulation, &mut Seeded::new(arguments.seed))]
        });
        if arguments.format.json {
            let mut result = json::Result::of_run(&scenario, semantics, &run, elapsed);
            result.trace_file = file.map(|file| file.display().to_string());
            result.load = Some((&load).into());
            results.push(result);
            continue;
        }
        if place > 0 {
            output::line("");
        }
        let hides_trace = arguments.rows.is_none() && load.handed_in > TRACED_TASKS;
        if hides_trace {
            run.trace.rows.clear();
        }
        print(&run, &subject, semantics, &scenario);
        if hides_trace && !run.violations.is_empty() {
            output::labelled("trace", "not shown for so many tasks; --html marks the violation");
        }
        print_figures(&run);
        if load.throughput().is_some() {
            let figures = load.summary().into_iter();
            output::list("load", figures.map(|(name, figure)| format!("{name:14}{figure}")));
        }
        file.iter().for_each(|file| show_replay(file));
        output::aside(&format!(
            "{} ({semantics}): {} in {elapsed:.2?}",
            scenario.name,
            count(run.steps, "step")
        ));
    }
    if arguments.format.json {
        json::print("results", &results);
    }
    page.finish().and(files.finish()).map(|()| status)
}

/// The verdict and the trace. `subject` stands in the headline if nothing went wrong.
pub fn print(run: &Run, subject: &str, semantics: Semantics, scenario: &Scenario) {
    if let Some((first, others)) = run.violations.split_first() {
        let others: Vec<_> = others.iter().map(|violation| violation.property).collect();
        return output::violation(first, &others, Some(&run.trace), semantics, scenario);
    }
    if let Ending::CutShort(cutoff) = run.ending {
        output::headline(run.verdict(), &cutoff.to_string(), semantics, scenario);
    } else {
        output::headline(run.verdict(), subject, semantics, scenario);
        output::labelled("", ONLY_A_SAMPLE);
    }
    output::table(&run.trace);
}

pub fn print_figures(run: &Run) {
    let fates = if run.outcome.0.len() <= LISTED_INSTANCES {
        run.outcome.to_string()
    } else {
        let tally = |&fate: &Fate| {
            let instances = run.outcome.0.iter().filter(|(_, other)| *other == fate).count();
            (instances > 0).then(|| format!("{} {fate}", indicatif::HumanCount(instances as u64)))
        };
        Fate::ALL.iter().filter_map(tally).collect::<Vec<_>>().join(", ")
    };
    if !fates.is_empty() {
        output::labelled("fates", &fates);
    }
    let shown = [Gauge::PoolSize, Gauge::Largest, Gauge::Active, Gauge::Queued, Gauge::Completed];
    let figures = run.figures.iter().filter(|(gauge, _)| shown.contains(gauge));
    let figures: Vec<_> = figures.map(|(gauge, figure)| format!("{gauge} {figure}")).collect();
    output::labelled("pool", &format!("{}, {}", run.state, figures.join(", ")));
    output::labelled("time", &humantime::format_duration(run.now).to_string());
}
