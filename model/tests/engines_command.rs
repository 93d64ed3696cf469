//! `juc check --engine`, as a user runs it.

mod common;

use common::scenario_path;
use serde_json::{Value, json};
use std::fs;
use std::process::Command;
use tempfile::TempDir;

/// A working folder with a few scenarios in it.
fn folder() -> TempDir {
    let folder = TempDir::new().unwrap();
    for name in ["back-out.toml", "two-reservations.toml"] {
        fs::copy(scenario_path("races").join(name), folder.path().join(name)).unwrap();
    }
    let clock = "pool = { core = 1, capacity = 1 }\nthreads.client = ['execute A x2 every 1ms']";
    fs::write(folder.path().join("clock.toml"), clock).unwrap();
    folder
}

/// Checks the exit status. Returns stderr for bad input, and else stdout.
#[track_caller]
fn juc(folder: &TempDir, arguments: &str, status: i32) -> String {
    let mut command = Command::new(env!("CARGO_BIN_EXE_juc"));
    command.args(arguments.split(' ')).current_dir(folder).env("NO_COLOR", "1");
    // loom would take these as leave to stop early.
    command.env("LOOM_MAX_PERMUTATIONS", "1").env("LOOM_CHECKPOINT_INTERVAL", "1");
    let output = command.output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|of| String::from_utf8(of).unwrap());
    assert_eq!(output.status.code(), Some(status), "{stdout}{stderr}");
    if status == 2 { stderr } else { stdout }
}

#[test]
fn each_verdict_says_how_far_it_goes() {
    let folder = folder();
    let runs = [
        ("loom", 0),
        ("loom --preemptions 1", 0),
        ("loom --timeout 0s", 3),
        ("shuttle", 0),
        ("shuttle --strategy pct --schedules 100", 0),
        ("random --seed 7 --schedules 100 --shard 2/4", 0),
    ];
    let reports = runs.map(|(engine, status)| {
        let arguments = format!("check two-reservations.toml --semantics juc --engine {engine}");
        format!("$ juc {arguments}\n{}", juc(&folder, &arguments, status))
    });
    insta::assert_snapshot!(reports.join("\n"));
}

#[test]
fn a_violation_is_saved_and_replays_as_it_was_shown() {
    let folder = folder();
    for engine in ["loom", "shuttle", "random"] {
        let shown =
            juc(&folder, &format!("check back-out.toml --semantics jdk --engine {engine}"), 1);
        assert!(shown.starts_with("violated  accepted-task-settles (jdk)"), "{shown}");
        let trace = shown.strip_suffix("  replay  juc replay back-out.trace.json\n").unwrap();
        assert!(juc(&folder, "replay back-out.trace.json", 1).starts_with(trace), "{shown}");
    }
}

#[test]
fn json_has_the_bound_and_what_was_not_checked() {
    let arguments = "check back-out.toml --semantics juc --engine loom --preemptions 1 --json";
    let output: Value = serde_json::from_str(&juc(&folder(), arguments, 0)).unwrap();
    let result = &output["results"][0];
    assert_eq!(result["verdict"], "bounded");
    assert_eq!(result["engine"], "loom");
    assert_eq!(result["preemption_bound"], 1);
    assert_eq!(result["complete"], false);
    assert_eq!(result["unchecked"], json!(["no-livelock", "fair cycles"]));
    assert!(result["schedules"].as_u64().unwrap() > 1);
}

#[test]
fn what_an_engine_cannot_do_is_bad_input() {
    let folder = folder();
    let runs = [
        "clock.toml --engine loom",
        "clock.toml --seed 1",
        "clock.toml --engine shuttle --preemptions 2",
        "clock.toml --engine shuttle --shard 1/2",
        "clock.toml --engine random --shard 0/2",
        "clock.toml --engine random --shard 1/2 --schedules 1",
        "clock.toml --engine random --schedules 0",
    ];
    let messages = runs.map(|arguments| {
        let message = juc(&folder, &format!("check {arguments}"), 2);
        format!("$ juc check {arguments}\n{}\n", message.lines().next().unwrap())
    });
    insta::assert_snapshot!(messages.concat());
}
