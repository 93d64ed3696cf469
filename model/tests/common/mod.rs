//! Helpers that the test files share.
#![allow(dead_code, reason = "each test file uses its own few")]

use juc::Semantics;
use juc_model::engines::{Check, Engine};
use juc_model::search::{Extent, Report};
use juc_model::{Scenario, Search, Verdict};
use std::fs;
use std::path::{Path, PathBuf};

/// The one scenario among the futures that is meant to be violated.
pub const DEADLOCK: &str = "nested-get.toml";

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

pub fn verify_each(folder: &str, semantics: &[Semantics]) {
    let names = fs::read_dir(scenario_path(folder)).unwrap().map(|file| file.unwrap().file_name());
    for name in names.filter(|name| name != DEADLOCK) {
        let scenario = Scenario::load(&scenario_path(folder).join(&name)).unwrap();
        for &semantics in semantics.iter().filter(|it| scenario.semantics.contains(it)) {
            let report = search_all(&scenario, semantics);
            let found = violated(&report, &scenario);
            assert_eq!(report.verdict(), Verdict::Verified, "{name:?} {semantics}: {found:?}");
        }
    }
}

/// Both must finish, loom within `bound` preemptions if there is one, and see what the search sees.
pub fn verify_under_loom_and_shuttle(scenario: &Scenario, bound: Option<u8>) {
    let outcomes = search_all(scenario, Semantics::Juc).outcomes;
    let loom = (Engine::Loom(bound), bound.map_or(Verdict::Verified, |_| Verdict::Bounded));
    for (engine, verdict) in [loom, (Engine::Shuttle, Verdict::Verified)] {
        let report = Check::new(scenario, Semantics::Juc, engine).run().unwrap();
        let results = (report.verdict(), &report.outcomes);
        assert_eq!(results, (verdict, &outcomes), "{} under {engine:?}", scenario.name);
    }
}
