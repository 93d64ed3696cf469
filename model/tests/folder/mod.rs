//! A working folder in which to run the `juc` command.
#![allow(dead_code, reason = "each test file uses its own few")]

use serde_json::Value;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use tempfile::TempDir;

/// It starts with the ladder scenarios and the examples.
pub struct Folder(TempDir);

pub struct Output {
    pub stdout: String,
    pub stderr: String,
}

impl Folder {
    pub fn new() -> Self {
        let folder = Self(TempDir::new().unwrap());
        let scenarios = Path::new(env!("CARGO_MANIFEST_DIR")).join("scenarios");
        for entry in [scenarios.join("examples"), scenarios]
            .map(fs::read_dir)
            .into_iter()
            .flatten()
            .flatten()
        {
            let entry = entry.unwrap();
            if entry.path().is_file() {
                fs::copy(entry.path(), folder.0.path().join(entry.file_name())).unwrap();
            }
        }
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn with(self, name: &str, text: &str) -> Self {
        fs::write(self.path(name), text).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The command with the words of `arguments`.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_juc"));
        command.args(shlex::split(arguments).unwrap()).current_dir(&self.0).env("NO_COLOR", "1");
        command
    }

    /// Runs the command, and checks its exit status.
    #[track_caller]
    pub fn juc(&self, arguments: &str, status: i32) -> Output {
        Output::of(&mut self.command(arguments), status)
    }
}

impl Output {
    #[track_caller]
    pub fn of(command: &mut Command, status: i32) -> Self {
        let output = command.output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
        assert_eq!(output.status.code(), Some(status), "{stdout}{stderr}");
        Self { stdout, stderr }
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap()
    }

    /// The first of the JSON results.
    pub fn result(&self) -> Value {
        self.json()["results"][0].take()
    }

    pub fn report(&self) -> String {
        without_state_counts(&self.stdout)
    }
}

/// Any better reduction changes them.
pub fn without_state_counts(report: &str) -> String {
    let has_count =
        |line: &str| line.contains("chance of a missed state") || line.starts_with("  covered ");
    report.lines().filter(|line| !has_count(line)).map(|line| format!("{line}\n")).collect()
}
