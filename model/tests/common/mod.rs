//! Helpers that the test files share.
#![allow(dead_code, reason = "each test file uses its own few")]

use juc::Semantics;
use juc_model::search::{Extent, Report};
use juc_model::{Scenario, Search};
use std::path::{Path, PathBuf};

pub fn scenario(text: &str) -> Scenario {
    Scenario::parse("test.toml", text).unwrap_or_else(|error| panic!("{error}"))
}

/// A path below `model/scenarios`.
pub fn scenario_path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("scenarios").join(name)
}

pub fn search_all(scenario: &Scenario, semantics: Semantics) -> Report {
    Search::new(scenario, semantics).extent(Extent::AllViolations).run()
}

/// The names of the properties that `report` found violated.
pub fn violated(report: &Report, scenario: &Scenario) -> Vec<String> {
    report.findings.iter().map(|finding| finding.violation.property.name(scenario)).collect()
}
