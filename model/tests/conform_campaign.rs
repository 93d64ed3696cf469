//! Generated scenarios on a real JDK: a few always, and many with `--ignored`.

mod common;
mod java;

use java::or_skip;
use juc::Semantics;
use juc_model::conform::{Conformance, Report};
use juc_model::scenario::Scenario;
use juc_model::search::{Coverage, Extent};
use juc_model::sim::Seeded;
use juc_model::{Search, Verdict, generate};

const RACING_STEPS: usize = 6;
/// A racing scenario with more states is passed over, so that each search is quick and complete.
const RACING_STATES: u64 = 100_000;
const STEPWISE_STEPS: usize = 16;

/// Returns the scenarios and their reports, once all have been seen to agree.
fn campaign(
    scenarios: u64,
    runs: u64,
    generate: impl Fn(&mut Seeded) -> Option<Scenario>,
) -> Option<Vec<(Scenario, Report)>> {
    java::jdk()?;
    let (mut results, mut failures) = (Vec::new(), Vec::new());
    let generated = (0..).filter_map(|seed| Some((seed, generate(&mut Seeded::new(seed))?)));
    for (seed, scenario) in generated.take(scenarios as usize) {
        let report = java::compare(&Conformance::new(&scenario).unwrap().runs(runs))?;
        if let Some(found) = report.disagreements.first() {
            let (name, why) = (found.name(&scenario), found.explain(&report));
            failures.push(format!("seed {seed}: {name}\n{why}\n{}", scenario.text));
        }
        results.push((scenario, report));
    }
    assert!(failures.is_empty(), "{} disagree\n{}", failures.len(), failures.join("\n"));
    Some(results)
}

fn stepwise(scenarios: u64, runs: u64, is_scheduled: bool) {
    let generate = |dice: &mut Seeded| {
        Some(common::scenario(&generate::stepwise(dice, STEPWISE_STEPS, is_scheduled)))
    };
    let results = or_skip!(campaign(scenarios, runs, generate));
    let (mut expected, mut loose) = (0, 0);
    for (scenario, report) in &results {
        assert_eq!(
            (report.verdict(), report.runs()),
            (Verdict::Sampled, runs),
            "{}",
            scenario.text
        );
        expected += scenario.conditions.len();
        loose += scenario.conditions.iter().filter(|it| it.any_of.len() > 1).count();
    }
    let count = |words| results.iter().map(|it| it.0.text.matches(words).count()).sum::<usize>();
    let steps = count("\"settle\"");
    let on_futures = ["\"submit ", "\"get ", "\"cancel ", "\"purge"].map(count);
    println!(
        "{scenarios} step-by-step scenarios agree in {runs} runs each: {steps} steps and \
         {expected} expectations, of which {loose} allow more than one value; submit, get, \
         cancel and purge are {on_futures:?} of the steps"
    );
    assert!(!on_futures.contains(&0), "a step on futures never came up");
    if is_scheduled {
        let words = [
            "\"schedule ",
            "\"schedule-at-rate",
            "\"schedule-with-delay",
            "-shutdown o",
            "-cancel o",
        ];
        let (on_timers, timers) = (words.map(count), count("expect timers"));
        println!(
            "{words:?} are {on_timers:?} of the steps, and `timers` is expected after {timers}"
        );
        assert!(!on_timers.contains(&0), "a step on timers never came up");
        assert!(timers * 2 > steps && count("expect runs") > steps, "too few counts are expected");
    }
    assert!(steps > results.len() * STEPWISE_STEPS / 2, "the scenarios are too short");
    assert!(loose * 20 < expected, "too few expectations are exact");
}

/// Java has no `go-on`.
fn racing_with_timers(dice: &mut Seeded, most_steps: usize) -> String {
    generate::racing_with_timers(dice, most_steps).replace(" go-on", "")
}

fn racing(scenarios: u64, runs: u64, text: fn(&mut Seeded, usize) -> String) {
    let generate = |dice: &mut Seeded| {
        let text = format!("clock = \"racing\"\n{}", text(dice, RACING_STEPS));
        let scenario = common::scenario(&text);
        let search = Search::new(&scenario, Semantics::Jdk).extent(Extent::AllViolations);
        (search.most_states(RACING_STATES).run().coverage == Coverage::Complete).then_some(scenario)
    };
    let results = or_skip!(campaign(scenarios, runs, generate));
    let total = |of: fn(&Report) -> u64| results.iter().map(|(_, report)| of(report)).sum::<u64>();
    let agreed = total(|report| (report.verdict() == Verdict::Sampled).into());
    let slowest = results.iter().map(|(_, report)| report.search.elapsed).max().unwrap();
    println!(
        "{agreed} of {scenarios} racing scenarios agree, and the rest have no outcome: {} runs \
         ({} hung, {} more given up) showed {} of the search's {} outcomes; the slowest search \
         took {slowest:.2?}",
        total(Report::runs),
        total(|report| report.hung),
        total(|report| report.abandoned.values().sum()),
        total(|report| report.outcomes.len() as u64),
        total(|report| report.search.outcomes.len() as u64),
    );
    assert!(agreed * 10 >= scenarios * 9, "too few scenarios came to an outcome");
}

/// The size of a long campaign, unless `JUC_SCENARIOS` gives another.
fn size(usual: u64) -> u64 {
    std::env::var("JUC_SCENARIOS").map_or(usual, |size| size.parse().expect("it is a number"))
}

#[test]
fn some_stepwise_scenarios_agree_on_every_figure() {
    stepwise(25, 2, false);
}

#[test]
fn some_stepwise_scenarios_with_timers_agree_on_every_figure() {
    stepwise(20, 2, true);
}

#[test]
fn some_racing_scenarios_show_only_outcomes_of_the_search() {
    racing(20, 40, generate::racing);
}

#[test]
fn some_racing_scenarios_with_timers_show_only_outcomes_of_the_search() {
    racing(10, 40, racing_with_timers);
}

#[test]
#[ignore = "takes minutes"]
fn a_thousand_stepwise_scenarios_agree_on_every_figure() {
    stepwise(size(1000), 3, false);
}

#[test]
#[ignore = "takes minutes"]
fn hundreds_of_stepwise_scenarios_with_timers_agree_on_every_figure() {
    stepwise(size(400), 3, true);
}

#[test]
#[ignore = "takes minutes"]
fn hundreds_of_racing_scenarios_show_only_outcomes_of_the_search() {
    racing(size(300), 200, generate::racing);
}

#[test]
#[ignore = "takes minutes"]
fn a_hundred_racing_scenarios_with_timers_show_only_outcomes_of_the_search() {
    racing(size(100), 200, racing_with_timers);
}
