//! SPEC.md says what the code computes.

mod common;

use common::scenario_path;
use juc::{Repair, Semantics};
use juc_model::claims::{Claim, Scope};
use juc_model::properties::BuiltIn;
use juc_model::{Limits, Scenario, Search, Verdict};
use std::fs;
use std::path::Path;

/// The rows of the last table under `heading`.
fn table(heading: &str) -> Vec<String> {
    let spec =
        fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("../SPEC.md")).unwrap();
    let section = spec.split("\n## ").find(|section| section.starts_with(heading)).unwrap();
    let body = section.rsplit("| --- |").next().unwrap();
    body.lines().filter(|line| line.starts_with("| `")).map(str::to_owned).collect()
}

fn first_column(heading: &str) -> Vec<String> {
    table(heading).iter().map(|row| row.split('`').nth(1).unwrap().to_owned()).collect()
}

#[test]
fn the_claims_have_the_verdicts_that_their_scenarios_give() {
    let row = |claim: Claim| {
        let rulings =
            Semantics::ALL.map(|semantics| claim.decide(semantics, Limits::default()).ruling);
        assert_eq!(rulings, claim.recorded, "{}", claim.id);
        let has_condition_cases =
            claim.cases.iter().any(|case| case.scope == Scope::UnderCondition);
        assert_eq!(claim.condition.is_some(), has_condition_cases, "{}", claim.id);
        let condition = claim.condition.map_or(String::new(), |text| format!(" *Only if {text}.*"));
        format!("| `{}` | {}{condition} | {} | {} |", claim.id, claim.text, rulings[0], rulings[1])
    };
    let (recorded, computed) =
        (table("Claims"), Claim::all().into_iter().map(row).collect::<Vec<_>>());
    assert!(recorded == computed, "the table should be\n{}", computed.join("\n"));
}

#[test]
fn every_invariant_and_every_repair_has_its_row() {
    assert_eq!(
        first_column("Invariants"),
        BuiltIn::ALL.iter().map(|known| known.name()).collect::<Vec<_>>()
    );
    assert_eq!(
        first_column("Repairs"),
        Repair::ALL.iter().map(|known| known.id()).collect::<Vec<_>>()
    );
}

#[test]
fn each_repair_has_scenarios_that_only_the_jdk_violates() {
    let mut unshown: Vec<_> = Repair::ALL.iter().map(|repair| repair.id()).collect();
    for file in fs::read_dir(scenario_path("repairs")).unwrap() {
        let path = file.unwrap().path();
        let scenario = Scenario::load(&path).unwrap();
        let verdicts =
            Semantics::ALL.map(|semantics| Search::new(&scenario, semantics).run().verdict());
        assert_eq!(verdicts, [Verdict::Violated, Verdict::Verified], "{}", scenario.name);
        unshown.retain(|id| path.file_stem().unwrap() != *id);
    }
    assert_eq!(unshown, [""; 0]);
}
