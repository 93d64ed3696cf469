//! How claims are ruled on and explained, and what a real JDK makes of their cases.

mod common;
mod java;

use java::or_skip;
use juc::Semantics;
use juc_model::claims::{Case, Claim, Ruling, Scope, claim, sometimes};
use juc_model::sync::AtomicBool;
use juc_model::{Limits, Program, Scenario, Search, Verdict};
use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Duration;
use tempfile::TempDir;

use Scope::{AsStated, Instead, UnderCondition};

fn claim_of(cases: &[(Scope, &Scenario)]) -> Claim {
    let cases = cases.iter().map(|&(scope, scenario)| Case { scenario: scenario.clone(), scope });
    Claim { cases: cases.collect(), properties: Vec::new(), ..Claim::all().remove(0) }
}

fn rule(cases: &[(Scope, &Scenario)]) -> Ruling {
    claim_of(cases).decide(Semantics::Juc, Limits::default()).ruling
}

fn client(steps: &str) -> Scenario {
    common::scenario(&format!("pool = {{ core = 1, capacity = 1 }}\nthreads.client = {steps}"))
}

/// The stdout of a command that must succeed.
fn stdout(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
    assert!(output.status.success(), "{stdout}{stderr}");
    stdout
}

/// Runs `juc verify` outside the checkout.
fn verify(arguments: &[&str]) -> String {
    let (mut command, folder) = (Command::new(env!("CARGO_BIN_EXE_juc")), TempDir::new().unwrap());
    stdout(command.arg("verify").args(arguments).current_dir(&folder).env("NO_COLOR", "1"))
}

#[test]
fn a_ruling_needs_the_right_evidence() {
    let (so, not_so) = (&client("['expect workers == 0']"), &client("['expect workers == 1']"));
    assert_eq!(rule(&[(AsStated, so)]), Ruling::Holds);
    assert_eq!(rule(&[(AsStated, so), (AsStated, not_so)]), Ruling::False);
    assert_eq!(rule(&[(AsStated, not_so), (Instead, so)]), Ruling::False);
    assert_eq!(rule(&[(AsStated, not_so), (UnderCondition, so)]), Ruling::Conditional);
    assert_eq!(rule(&[(AsStated, not_so), (UnderCondition, not_so)]), Ruling::Undecided);
    assert_eq!(rule(&[(AsStated, not_so), (Instead, not_so)]), Ruling::Undecided);
    assert_eq!(rule(&[(AsStated, &client("['wait gate']"))]), Ruling::Undecided);
    let unreached = client("['settle']\ncheck.sometimes = ['workers == 1']");
    assert_eq!(rule(&[(AsStated, &unreached)]), Ruling::Undecided);
    assert_eq!(rule(&[]), Ruling::Undecided);
    let no_time = Limits { time: Some(Duration::ZERO), ..Limits::default() };
    let cut_short = claim_of(&[(AsStated, so)]).decide(Semantics::Juc, no_time).ruling;
    assert_eq!(cut_short, Ruling::Incomplete);
}

#[test]
fn a_program_counts_only_through_its_claim() {
    let rule = |main: fn()| rule(&[(AsStated, Program::new("case", main).scenario())]);
    assert_eq!(rule(|| claim(true, "it is so")), Ruling::Holds);
    assert_eq!(rule(|| claim(false, "it is so")), Ruling::False);
    assert_eq!(rule(|| panic!("something else")), Ruling::Undecided);
    assert_eq!(rule(|| AtomicBool::new(false).wait_while(false)), Ruling::Undecided);
    assert_eq!(rule(|| ()), Ruling::Undecided);
    let never_tested = || {
        claim(true, "it is so");
        sometimes(false, "the race");
    };
    assert_eq!(rule(never_tested), Ruling::Undecided);
}

#[test]
fn only_a_claim_with_a_reason_and_no_case_is_not_applicable() {
    let ruling = |cases: &[(Scope, &Scenario)]| {
        let claim = Claim { not_applicable: Some("a reason".to_owned()), ..claim_of(cases) };
        claim.decide(Semantics::Juc, Limits::default()).ruling
    };
    assert_eq!(ruling(&[]), Ruling::NotApplicable);
    assert_eq!(ruling(&[(AsStated, &client("['expect workers == 1']"))]), Ruling::False);
}

/// Counts of states change with any better reduction, and a program's rows with its source.
#[test]
fn verify_explains_a_claim_outside_the_checkout() {
    let report = verify(&["queue-delay", "queue-capacity-final", "cf-then-run"]);
    let is_row = |line: &str| line.trim_start().starts_with(|first: char| first.is_ascii_digit());
    assert!(report.lines().any(|line| is_row(line) && line.contains("execute A")), "{report}");
    let steady = report.lines().filter(|line| !is_row(line) && !line.contains("#  ")).map(|line| {
        let words = line.split(' ').map(|word| match word {
            _ if word.contains(".rs:") => "SOURCE:",
            _ if line.contains("covered") && is_row(word) => "N",
            _ => word,
        });
        words.collect::<Vec<_>>().join(" ") + "\n"
    });
    insta::assert_snapshot!(steady.collect::<String>());
}

#[test]
fn json_has_the_verdicts_and_the_witness_of_a_program() {
    let json = verify(&["--json", "cf-then-run", "life-blocks-exit"]);
    let json: serde_json::Value = serde_json::from_str(&json).unwrap();
    let (decided, left_out) = (&json["claims"][0], &json["claims"][1]);
    assert_eq!([&decided["id"], &decided["jdk"]], ["cf-then-run", "conditional"]);
    let rows = decided["results"][0]["findings"][0]["trace"]["rows"].as_array().unwrap();
    assert!(!rows.is_empty());
    assert_eq!(left_out["jdk"], "not-applicable");
    assert!(left_out["not_applicable"].as_str().unwrap().contains("JVM"));
}

/// Whether each case that `java/claims/` has was so on the JVM, by its name.
fn cases_on(java: &Path) -> BTreeMap<String, bool> {
    let sources = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("java/claims")).unwrap();
    let classes = TempDir::new().unwrap();
    let mut javac = Command::new(java);
    javac.args(["-m", "jdk.compiler/com.sun.tools.javac.Main", "-d"]).arg(classes.path());
    stdout(javac.args(sources.map(|source| source.unwrap().path())));
    let mut run = Command::new(java);
    run.args(["--add-opens", "java.base/java.util.concurrent=ALL-UNNAMED", "-cp"]);
    let lines = stdout(run.arg(classes.path()).arg("Claims"));
    let cases = lines.lines().map(|line| line.split_once(' ').unwrap());
    cases.map(|(name, was_so)| (name.to_owned(), was_so.parse().unwrap())).collect()
}

#[test]
fn a_real_jdk_agrees_with_the_search() {
    let mut on_jvm = cases_on(&or_skip!(java::jdk()));
    let scenarios = Claim::all().into_iter().flat_map(|claim| claim.cases).map(|it| it.scenario);
    for scenario in scenarios.filter(|scenario| scenario.semantics.contains(&Semantics::Jdk)) {
        let name = scenario.name.trim_end_matches(".toml");
        let Some(was_so) = on_jvm.remove(name) else {
            let is_ported = !name.starts_with("cf-") && !name.starts_with("fj-");
            assert!(is_ported, "only a JVM can say that {name} is true of Java");
            continue;
        };
        let expected = if was_so { Verdict::Verified } else { Verdict::Violated };
        assert_eq!(Search::new(&scenario, Semantics::Jdk).run().verdict(), expected, "{name}");
    }
    assert!(on_jvm.is_empty(), "no claim has the cases {on_jvm:?}");
}
