//! The parts of `--json` that tell how a pool coped. `docs/commands.md` lists their fields.

use crate::vary::COMPARED;
use indexmap::{IndexMap, IndexSet};
use juc_model::load::{self, Point};
use juc_model::simulation::Ending;
use serde::Serialize;

#[derive(Serialize)]
pub struct Load {
    handed_in: u64,
    finished: u64,
    span_seconds: f64,
    throughput: Option<f64>,
    wait_seconds: Option<IndexMap<&'static str, f64>>,
    peak_threads: u64,
    peak_queued: u64,
    rejections: u64,
}

#[derive(Serialize)]
pub struct Vary {
    key: String,
    runs: Vec<VariedRun>,
    levels_off: IndexMap<&'static str, Option<String>>,
}

#[derive(Serialize)]
struct VariedRun {
    value: String,
    verdict: &'static str,
    violations: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cut_short: Option<String>,
    load: Load,
}

impl From<&load::Load> for Load {
    fn from(load: &load::Load) -> Self {
        let seconds = |load::Waits { p50, p90, p99, max }| {
            let waits = [("p50", p50), ("p90", p90), ("p99", p99), ("max", max)];
            waits.into_iter().map(|(name, wait)| (name, wait.as_secs_f64())).collect()
        };
        Self {
            handed_in: load.handed_in,
            finished: load.finished,
            span_seconds: load.span.as_secs_f64(),
            throughput: load.throughput(),
            wait_seconds: load.waits.map(seconds),
            peak_threads: load.peak_threads,
            peak_queued: load.peak_queued,
            rejections: load.rejections,
        }
    }
}

impl Vary {
    pub fn new(key: &str, points: &[Point]) -> Self {
        let run = |point: &Point| VariedRun {
            value: point.value.clone(),
            verdict: point.verdict.name(),
            violations: point.violations.clone(),
            cut_short: match point.ending {
                Ending::CutShort(cutoff) => Some(cutoff.to_string()),
                _ => None,
            },
            load: (&point.load).into(),
        };
        let levels = COMPARED.map(|(measure, name)| {
            (name, measure.levels_off(points).map(|point| point.value.clone()))
        });
        Self {
            key: key.to_owned(),
            runs: points.iter().map(run).collect(),
            levels_off: levels.into(),
        }
    }

    pub fn runs(&self) -> u64 {
        self.runs.len() as u64
    }

    /// What some run violates.
    pub fn violations(&self) -> Vec<String> {
        let names: IndexSet<_> = self.runs.iter().flat_map(|run| &run.violations).collect();
        names.into_iter().cloned().collect()
    }
}
