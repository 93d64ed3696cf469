//! `juc conform`.

use crate::cli::LimitArguments;
use crate::output::{self, count};
use crate::{BadInput, Status, json, progress};
use clap::Args;
use juc::Semantics;
use juc_model::conform::{ConformError, Conformance, DEFAULT_RUNS, Excess, Jvm, Report, find_java};
use juc_model::search::Coverage;
use juc_model::{Scenario, Verdict};
use serde_json::{Map, Value, json};
use std::path::PathBuf;

/// With more outcomes than this, a report shows only how many.
const LISTED_OUTCOMES: usize = 12;

#[derive(Args)]
pub struct Conform {
    /// Scenario files
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// How often to run each scenario
    #[arg(long, value_name = "N", default_value_t = DEFAULT_RUNS)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    runs: u64,
    /// The `java` program, or a JDK's folder [default: that of JAVA_HOME, or else of the PATH]
    #[arg(long, value_name = "PATH")]
    java: Option<PathBuf>,
    #[command(flatten)]
    limits: LimitArguments,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

impl From<ConformError> for BadInput {
    fn from(error: ConformError) -> Self {
        match error {
            ConformError::NoJava(..) | ConformError::UnfitJava(..) => {
                Self::new(format!("{error} Install one, or name it with --java or JAVA_HOME."))
            }
            _ => Self::new(error),
        }
    }
}

pub fn conform(arguments: &Conform) -> Result<Status, BadInput> {
    let mut jobs = Vec::new();
    for file in &arguments.files {
        let scenario = Scenario::load(file)?;
        let job = Conformance::new(&scenario)?.runs(arguments.runs).limits(arguments.limits.get());
        jobs.push((scenario, job));
    }
    let mut jvm = Jvm::start(&match &arguments.java {
        Some(home) if home.is_dir() => home.join("bin").join("java"),
        Some(java) => java.clone(),
        None => find_java(),
    })?;
    let (mut status, mut results) = (Status::NothingFound, Vec::new());
    for (place, (scenario, job)) in jobs.iter().enumerate() {
        let bar = progress::bar(jobs.len()).with_position(place as u64);
        bar.tick();
        let report = job.run(&mut jvm)?;
        drop(bar);
        status = status.max(report.verdict().into());
        if arguments.json {
            results.push(to_json(scenario, &report, jvm.version()));
            continue;
        }
        if place > 0 {
            output::line("");
        }
        print(scenario, &report, jvm.version());
        let (runs, states) = (count(report.runs(), "run"), count(report.search.states, "state"));
        output::aside(&format!("{}: {runs} and {states} in {:.2?}", scenario.name, report.elapsed));
    }
    if arguments.json {
        json::print("results", &results);
    }
    Ok(status)
}

fn print(scenario: &Scenario, report: &Report, version: &str) {
    let headline = |verdict, text: &str| output::headline(verdict, text, Semantics::Jdk, scenario);
    for disagreement in &report.disagreements {
        headline(Verdict::Violated, &disagreement.name(scenario));
        output::labelled("", &disagreement.explain(report));
    }
    match (report.verdict(), report.shortfall()) {
        (Verdict::Violated, Some(shortfall)) => output::labelled("partial", &shortfall),
        (Verdict::Violated, None) => {}
        (verdict, Some(shortfall)) => headline(verdict, &shortfall),
        (verdict, None) => headline(verdict, "the JVM agrees with the search"),
    }
    let (runs, seen) = (count(report.runs(), "run"), report.outcomes.len() as u64);
    let (seen, known) = (count(seen, "outcome"), report.search.outcomes.len());
    let so_far = if report.search.coverage == Coverage::Complete { "" } else { " so far" };
    let clock = report.search.clock;
    output::labelled(
        "",
        &format!("JDK {version}, {clock} clock: {seen} in {runs}; the search has {known}{so_far}"),
    );
    if report.outcomes.len() <= LISTED_OUTCOMES && !scenario.tasks.is_empty() {
        for (place, (outcome, &runs)) in report.outcomes.iter().enumerate() {
            let label = if place == 0 { "fates" } else { "" };
            output::labelled(label, &format!("{outcome} ({})", count(runs, "run")));
        }
    }
    if report.hung > 0 {
        let runs = count(report.hung, "run");
        output::labelled("hung", &format!("{runs} left a thread waiting for good"));
    }
    for (&excess, &runs) in &report.abandoned {
        let why = match excess {
            Excess::Recursion => "`execute` recursed towards a stack overflow",
            Excess::Threads => "thousands of threads were alive at once",
            Excess::Instances => "tasks went on handing in tasks",
            Excess::Spinning => "a worker polled without pause for a task that was not due",
        };
        output::labelled("gave up", &format!("{}, in which {why}", count(runs, "run")));
    }
    output::labelled("", &format!("Unchecked on the JVM: {}.", report.unchecked.join("; ")));
}

fn to_json(scenario: &Scenario, report: &Report, version: &str) -> Value {
    let names: Vec<_> = report.disagreements.iter().map(|found| found.name(scenario)).collect();
    let findings = (report.disagreements.iter().zip(&names))
        .map(|(found, name)| json!({"property": name, "explanation": found.explain(report)}));
    let abandoned = report.abandoned.iter().map(|(why, &runs)| (why.to_string(), runs.into()));
    let mut result = json!({
        "file": scenario.name,
        "semantics": Semantics::Jdk.name(),
        "verdict": report.verdict().name(),
        "violations": names,
        "unchecked": report.unchecked,
        "states": report.search.states,
        "schedules": report.runs(),
        "seconds": report.elapsed.as_secs_f64(),
        "outcomes": report.outcomes.keys().map(json::fates).collect::<Vec<_>>(),
        "outcome_runs": report.outcomes.values().collect::<Vec<_>>(),
        "search_outcomes": report.search.outcomes.iter().map(json::fates).collect::<Vec<_>>(),
        "java": version,
        "clock": report.search.clock.name(),
        "hung": report.hung,
        "abandoned": abandoned.collect::<Map<_, _>>(),
        "findings": findings.collect::<Vec<_>>(),
    });
    if let Some(shortfall) = report.shortfall() {
        result["cut_short"] = shortfall.into();
    }
    result
}
