//! `juc conform`, as a user runs it.

mod java;

use java::or_skip;
use serde_json::{Value, json};
use std::process::{Command, Output};
use tempfile::TempDir;

/// A folder with `true.toml` and `false.toml`, and the command to run in it.
fn conform(arguments: &[&str]) -> (TempDir, Command) {
    let folder = TempDir::new().unwrap();
    for (name, completed) in [("true.toml", 1), ("false.toml", 2)] {
        let text = format!(
            "pool = {{ core = 1, capacity = 1 }}
            threads.client = ['execute A', 'settle', 'expect completed == {completed}']
            check.sometimes = ['A is running']"
        );
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    let mut command = Command::new(env!("CARGO_BIN_EXE_juc"));
    command.current_dir(folder.path()).arg("conform").args(arguments);
    (folder, command)
}

fn assert_bad_input(output: &Output, message: &str) {
    let stderr = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(2), "{stderr}");
    assert!(stderr.contains(message) && output.stdout.is_empty(), "{stderr}");
}

#[test]
fn agreement_is_only_a_sample() {
    or_skip!(java::jdk());
    let (_folder, mut command) = conform(&["true.toml", "--runs", "5"]);
    let output = command.output().unwrap();
    let stdout = String::from_utf8_lossy(&output.stdout);
    assert_eq!(output.status.code(), Some(0), "{output:?}");
    assert!(stdout.starts_with("sampled ") && stdout.contains("A ran (5 runs)"), "{stdout}");
    assert!(!stdout.contains("verified"), "{stdout}");
}

#[test]
fn json_has_a_result_for_each_file() {
    let java = or_skip!(java::jdk());
    let (_folder, mut command) = conform(&["false.toml", "true.toml", "--runs", "5", "--json"]);
    let output = command.arg("--java").arg(java).env("JAVA_HOME", "missing").output().unwrap();
    assert_eq!(output.status.code(), Some(1), "{output:?}");
    let printed: Value = serde_json::from_slice(&output.stdout).unwrap();
    let [wrong, right] = [0, 1].map(|place| &printed["results"][place]);
    assert_eq!(wrong["verdict"], "violated");
    assert_eq!(wrong["violations"], json!(["expect: completed == 2"]));
    assert_eq!(right["verdict"], "sampled");
    assert_eq!(right["schedules"], 5);
    assert_eq!(right["outcomes"], json!([{"A": "ran"}]));
    assert_eq!(right["unchecked"][1], "sometimes: A is running");
}

#[test]
fn without_java_it_says_so() {
    let (folder, mut command) = conform(&["true.toml"]);
    command.env_remove("JAVA_HOME").env("PATH", folder.path());
    assert_bad_input(&command.output().unwrap(), "no Java: cannot run `java`");
    command.env("JAVA_HOME", "some-home");
    assert_bad_input(&command.output().unwrap(), "no Java: cannot run `some-home");
    command.args(["--java", "some-java"]);
    assert_bad_input(&command.output().unwrap(), "no Java: cannot run `some-java`");
}

#[test]
fn a_program_that_is_not_java_is_bad_input() {
    let (_folder, mut command) = conform(&["true.toml", "--java", env!("CARGO_BIN_EXE_juc")]);
    assert_bad_input(&command.output().unwrap(), "did not start the Java driver");
}

#[test]
fn no_runs_at_all_is_bad_input() {
    let (_folder, mut command) = conform(&["true.toml", "--runs", "0"]);
    assert_bad_input(&command.output().unwrap(), "--runs");
}
