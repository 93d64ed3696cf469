//! `juc run --vary`.

use crate::json_load::Vary;
use crate::output::{self, count};
use crate::page_file::PageFile;
use crate::{BadInput, Status, cli, json, progress};
use juc_model::load::{Measure, Point, Sweep, Variation};
use juc_model::page::Tab;
use juc_model::simulation::Ending;
use juc_model::{Scenario, Verdict};
use std::time::Instant;
use unicode_width::UnicodeWidthStr;

/// The figures that a setting is meant to improve.
pub const COMPARED: [(Measure, &str); 3] = [
    (Measure::Throughput, "throughput"),
    (Measure::LongWait, "waiting"),
    (Measure::Rejections, "rejections"),
];

pub fn vary(
    arguments: &cli::Run,
    scenario: &Scenario,
    variation: &Variation,
    mut page: PageFile<'_>,
) -> Result<Status, BadInput> {
    let (sweep, key) = (Sweep::new(scenario, variation)?, &variation.key);
    let subject = format!("one schedule for each {key}, seed {}", arguments.seed);
    let (mut status, mut results) = (Status::NothingFound, Vec::new());
    for (place, semantics) in arguments.semantics.of(scenario)?.into_iter().enumerate() {
        let (start, bar) = (Instant::now(), progress::bar(variation.values.len()));
        let points = sweep.run(semantics, arguments.seed, arguments.limits.get(), &|| bar.inc(1));
        let elapsed = start.elapsed();
        drop(bar);
        let verdict = points.iter().map(|point| point.verdict).max().unwrap_or(Verdict::Sampled);
        status = status.max(verdict.into());

        let notes = notes(key, &points);
        page.add(|| {
            let tab = Tab::new(scenario, semantics, verdict, &subject);
            [tab.with_notes(notes.clone()).with_sweep(key, &points)]
        });
        if arguments.format.json {
            let vary = Vary::new(key, &points);
            results.push(json::Result::of_sweep(scenario, semantics, verdict, vary, elapsed));
            continue;
        }
        if place > 0 {
            output::line("");
        }
        output::headline(verdict, &subject, semantics, scenario);
        output::list("", notes);
        output::line("");
        print_table(key, &points);
        let runs = count(points.len() as u64, "run");
        output::aside(&format!("{} ({semantics}): {runs} in {elapsed:.2?}", scenario.name));
    }
    if arguments.format.json {
        json::print("results", &results);
    }
    page.finish().map(|()| status)
}

/// Where the setting stops helping, and which runs went wrong.
fn notes(key: &str, points: &[Point]) -> Vec<String> {
    // A list of policies or of queues has no direction in which to gain.
    let is_scale = matches!(points, [first, _, ..] if first.value.starts_with(char::is_numeric));
    let level = |(measure, name): (Measure, &str)| {
        let point = measure.levels_off(points).filter(|_| is_scale)?;
        let is_last = std::ptr::eq(point, points.last()?);
        let finding = if is_last { "still gaining at" } else { "no gain after" };
        Some(format!("{name}: {finding} {key} = {}", point.value))
    };
    let trouble = |point: &Point| {
        let what = match (&point.violations[..], point.ending) {
            ([], Ending::CutShort(cutoff)) => format!("is incomplete: {cutoff}"),
            ([], _) => return None,
            (names, _) => format!("violates {}", names.join(", ")),
        };
        Some(format!("{key} = {} {what}", point.value))
    };
    points.iter().filter_map(trouble).chain(COMPARED.into_iter().filter_map(level)).collect()
}

fn print_table(key: &str, points: &[Point]) {
    let column = |title: &str, cell: &dyn Fn(&Point) -> String| {
        let cells: Vec<_> = [title.to_owned()].into_iter().chain(points.iter().map(cell)).collect();
        let width = cells.iter().map(|cell| cell.width()).max().unwrap_or(0) + 2;
        cells.iter().map(|cell| " ".repeat(width - cell.width()) + cell).collect::<Vec<_>>()
    };
    let mut columns = vec![column(key, &|point| point.value.clone())];
    for measure in Measure::ALL {
        columns.push(column(measure.name(), &|point| measure.text(&point.load)));
    }
    for row in 0..=points.len() {
        output::line(&columns.iter().map(|cells| &*cells[row]).collect::<String>());
    }
}
