//! The objects that `--json` prints. `docs/commands.md` lists their fields.

use crate::json_load::{Load, Vary};
use crate::{output, shrink};
use indexmap::IndexMap;
use juc::Semantics;
use juc_model::engines::{self, Engine, Reach};
use juc_model::properties::{Outcome, Property, Violation};
use juc_model::search::{Coverage, Report};
use juc_model::simulation::{Ending, Run};
use juc_model::trace::Trace;
use juc_model::{Scenario, Verdict};
use serde::Serialize;
use std::time::Duration;

/// One scenario under one semantics.
#[derive(Serialize)]
pub struct Result {
    file: String,
    semantics: &'static str,
    verdict: &'static str,
    violations: Vec<String>,
    unchecked: Vec<String>,
    states: u64,
    pub schedules: u64,
    seconds: f64,
    outcomes: Vec<IndexMap<String, &'static str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    horizon_seconds: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cut_short: Option<String>,
    #[serde(flatten)]
    search: Option<OfSearch>,
    #[serde(flatten)]
    engine: Option<OfEngine>,
    #[serde(flatten)]
    run: Option<OfRun>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub load: Option<Load>,
    #[serde(skip_serializing_if = "Option::is_none")]
    vary: Option<Vary>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    shrink: Vec<String>,
    pub findings: Vec<Finding>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trace_file: Option<String>,
}

#[derive(Serialize)]
struct OfSearch {
    complete: bool,
    executions: u64,
    collision_chance: f64,
}

#[derive(Serialize)]
struct OfEngine {
    engine: &'static str,
    complete: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    preemption_bound: Option<u8>,
    #[serde(skip_serializing_if = "Option::is_none")]
    seed: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    shard: Option<String>,
}

#[derive(Serialize)]
struct OfRun {
    steps: u64,
    virtual_seconds: f64,
    figures: IndexMap<&'static str, u64>,
    trace: Trace,
}

#[derive(Serialize)]
pub struct Finding {
    property: String,
    explanation: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trace: Option<Trace>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trace_file: Option<String>,
}

impl Result {
    pub fn of_search(scenario: &Scenario, semantics: Semantics, report: &Report) -> Self {
        let violations = report.findings.iter().map(|finding| &finding.violation);
        let complete = report.coverage == Coverage::Complete;
        let mut result =
            Self::new(scenario, semantics, report.verdict(), violations, report.elapsed);
        if !complete {
            result.leave_sometimes_unchecked(scenario);
        }
        let (executions, collision_chance) = (report.executions, report.collision_chance());
        Self {
            states: report.states,
            outcomes: report.outcomes.iter().map(fates).collect(),
            cut_short: match report.coverage {
                Coverage::CutShort(cutoff) => Some(cutoff.to_string()),
                _ => None,
            },
            shrink: match report.coverage {
                Coverage::CutShort(cutoff) => shrink::advice(scenario, cutoff),
                _ => Vec::new(),
            },
            search: Some(OfSearch { complete, executions, collision_chance }),
            ..result
        }
    }

    pub fn of_engine(
        scenario: &Scenario,
        semantics: Semantics,
        engine: Engine,
        report: &engines::Report,
    ) -> Self {
        let violations = report.findings.iter().map(|finding| &finding.violation);
        let complete = report.reach == Reach::Complete;
        let mut result =
            Self::new(scenario, semantics, report.verdict(), violations, report.elapsed);
        result.unchecked.extend(report.unchecked.iter().map(|open| open.name(scenario)));
        let (seed, shard) = match engine {
            Engine::Random(sampling, shard) => (Some(sampling.seed), Some(shard.to_string())),
            Engine::ShuttleSampling(sampling) => (Some(sampling.seed), None),
            Engine::Loom(_) | Engine::Shuttle => (None, None),
        };
        let preemption_bound = report.preemptions.filter(|_| !complete);
        Self {
            states: report.states,
            schedules: report.schedules,
            outcomes: report.outcomes.iter().map(fates).collect(),
            cut_short: match report.reach {
                Reach::CutShort(cutoff) => Some(cutoff.to_string()),
                _ => None,
            },
            engine: Some(OfEngine {
                engine: engine.name(),
                complete,
                preemption_bound,
                seed,
                shard,
            }),
            ..result
        }
    }

    pub fn of_run(scenario: &Scenario, semantics: Semantics, run: &Run, elapsed: Duration) -> Self {
        let mut result =
            Self::new(scenario, semantics, run.verdict(), run.violations.iter(), elapsed);
        result.leave_sometimes_unchecked(scenario);
        Self {
            schedules: 1,
            outcomes: vec![fates(&run.outcome)],
            cut_short: match run.ending {
                Ending::CutShort(cutoff) => Some(cutoff.to_string()),
                _ => None,
            },
            run: Some(OfRun {
                steps: run.steps,
                virtual_seconds: run.now.as_secs_f64(),
                figures: run
                    .figures
                    .iter()
                    .map(|&(gauge, figure)| (gauge.name(), figure))
                    .collect(),
                trace: run.trace.clone(),
            }),
            ..result
        }
    }

    pub fn of_sweep(
        scenario: &Scenario,
        semantics: Semantics,
        verdict: Verdict,
        vary: Vary,
        elapsed: Duration,
    ) -> Self {
        let mut result = Self::new(scenario, semantics, verdict, std::iter::empty(), elapsed);
        result.leave_sometimes_unchecked(scenario);
        let (violations, schedules) = (vary.violations(), vary.runs());
        Self { violations, schedules, vary: Some(vary), ..result }
    }

    fn new<'a>(
        scenario: &Scenario,
        semantics: Semantics,
        verdict: Verdict,
        violations: impl Iterator<Item = &'a Violation>,
        elapsed: Duration,
    ) -> Self {
        let finding = |violation: &Violation| Finding {
            property: violation.property.name(scenario),
            explanation: violation.explanation.clone(),
            trace: None,
            trace_file: None,
        };
        let findings: Vec<_> = violations.map(finding).collect();
        Self {
            file: scenario.name.clone(),
            semantics: semantics.name(),
            verdict: verdict.name(),
            violations: findings.iter().map(|finding| finding.property.clone()).collect(),
            unchecked: scenario.checks.skip.iter().map(ToString::to_string).collect(),
            states: 0,
            schedules: 0,
            seconds: elapsed.as_secs_f64(),
            outcomes: Vec::new(),
            horizon_seconds: scenario.until.map(|until| until.as_secs_f64()),
            cut_short: None,
            search: None,
            engine: None,
            run: None,
            load: None,
            vary: None,
            shrink: Vec::new(),
            findings,
            trace_file: None,
        }
    }

    fn leave_sometimes_unchecked(&mut self, scenario: &Scenario) {
        let entries = scenario.checks.sometimes.iter();
        self.unchecked.extend(entries.map(|&entry| Property::Sometimes(entry).name(scenario)));
    }
}

/// Prints `{key: items}`.
pub fn print(key: &str, items: &[impl Serialize]) {
    print_object(&IndexMap::from([(key, items)]));
}

pub fn print_object(object: &impl Serialize) {
    output::line(&serde_json::to_string(object).expect("reports are plain data"));
}

pub fn fates(outcome: &Outcome) -> IndexMap<String, &'static str> {
    outcome.0.iter().map(|(name, fate)| (name.clone(), fate.name())).collect()
}
