//! The fuzzers' committed corpus, and the planted bugs' patches and scenarios.

use juc::Semantics;
use juc_model::fuzz::{PoolCase, Reading, program_failure, read_scenario, read_trace};
use juc_model::trace::{Detail, SavedTrace};
use juc_model::{Limits, Program, Scenario, Search, Verdict, races};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

fn files(folder: &str, suffix: &str) -> Vec<PathBuf> {
    let paths = fs::read_dir(root().join(folder)).unwrap().map(|entry| entry.unwrap().path());
    let paths: Vec<_> = paths.filter(|path| path.to_string_lossy().ends_with(suffix)).collect();
    assert!(!paths.is_empty(), "{folder} has no {suffix} files");
    paths
}

/// An input's name says whether it must be refused.
fn replay(folder: &str, read: fn(&[u8]) -> Reading) {
    for path in files(folder, "") {
        let is_bad = path.file_name().unwrap().to_string_lossy().starts_with("refused-");
        let expected = if is_bad { Reading::Refused } else { Reading::Accepted };
        assert_eq!(read(&fs::read(&path).unwrap()), expected, "{}", path.display());
    }
}

#[test]
fn the_pool_corpus_violates_nothing() {
    for path in files("fuzz/corpus/pool", "") {
        let bytes = fs::read(&path).unwrap();
        let failure = PoolCase::new("corpus.toml", &bytes).failure(Semantics::Juc);
        assert_eq!(failure, None, "{}", path.display());
    }
}

#[test]
fn a_failing_input_becomes_a_trace_that_replays() {
    let bytes = fs::read(root().join("fuzz/corpus/pool/backout-race")).unwrap();
    let case = PoolCase::new("backout.toml", &bytes);
    assert_eq!(case.failure(Semantics::Jdk).as_deref(), Some("accepted-task-settles"));

    let saved = SavedTrace::from_json(&case.trace(Semantics::Jdk).to_json()).unwrap();
    let run = saved.replay(Detail::Folded, Limits::default()).unwrap();
    assert_eq!(run.violations[0].property.name(&saved.scenario), "accepted-task-settles");
    assert_eq!(run.trace, saved.trace);
}

#[test]
fn no_race_fails_on_the_schedules_of_the_program_corpus() {
    let races = races::all();
    for path in files("fuzz/corpus/program", "") {
        let mut bytes = fs::read(&path).unwrap();
        for pick in 0..races.len() {
            bytes[0] = u8::try_from(pick).expect("one byte can pick any race");
            assert_eq!(program_failure(&races, &bytes), None, "{}", path.display());
        }
    }
}

#[test]
fn the_program_fuzzer_reports_a_failed_assertion() {
    let wrong = Program::new("wrong", || juc_model::thread::fail("not so"));
    assert!(program_failure(&[wrong], &[0]).unwrap().contains("not so"));
}

#[test]
fn the_scenario_corpus_is_read() {
    replay("fuzz/corpus/scenario", read_scenario);
}

#[test]
fn the_trace_corpus_is_replayed() {
    replay("fuzz/corpus/trace", read_trace);
}

#[test]
fn each_planted_bug_still_applies() {
    for patch in files("planted", ".patch") {
        // In a folder of some other repository, git would skip every file and report success.
        let mut git = Command::new("git");
        git.current_dir(root()).env("GIT_CEILING_DIRECTORIES", root().parent().unwrap());
        let output = git.args(["apply", "--check"]).arg(&patch).output().expect("git is installed");
        let complaint = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success(), "{}: {complaint}", patch.display());
    }
}

#[test]
fn each_planted_bugs_scenario_is_verified_without_it() {
    for patch in files("planted", ".patch") {
        let scenario = Scenario::load(&patch.with_extension("toml")).unwrap();
        let verdict = Search::new(&scenario, Semantics::Juc).run().verdict();
        assert_eq!(verdict, Verdict::Verified, "{}", scenario.name);
    }
}
