//! Each stage against the real JDK: what it is called with, and its future after every event.

use crate::cases::{self, OF_TWO};
use crate::java::{self, or_skip};
use crate::player::{Handles, play};
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

fn in_java(java: &Path, cases: &[String]) -> Vec<String> {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("java/completable/Cases.java");
    let mut command = Command::new(java);
    command.arg("-XX:TieredStopAtLevel=1").arg(source).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut process = command.spawn().unwrap();
    // It prints nothing until its input has ended.
    process.stdin.take().unwrap().write_all(cases.join("\n").as_bytes()).unwrap();
    let output = process.wait_with_output().unwrap();
    assert!(output.status.success());
    String::from_utf8(output.stdout).unwrap().lines().map(str::to_owned).collect()
}

/// Depending on when it is added, Java hands a stage of two to the executor even if an input has
/// failed, and a rejection then takes the place of that failure. Here the failure is always kept.
fn is_needless_rejection(case: &str, theirs: &str, ours: &str) -> bool {
    OF_TWO.iter().any(|stage| case.contains(&format!("{stage}/full")))
        && theirs.contains("!rejected")
        && ours == play(&case.replace("/full/", "/direct/"), Handles::Moved)
}

#[test]
fn every_stage_gives_what_java_gives() {
    let java = or_skip!(java::jdk());
    let cases = [cases::single_stages(), cases::queued_stages(), cases::chains()].concat();
    let answers = in_java(&java, &cases);
    assert_eq!(answers.len(), cases.len());
    let mut kept_outcomes = 0;
    for (case, theirs) in cases.iter().zip(answers) {
        let ours = play(case, Handles::Moved);
        assert_eq!(ours, play(case, Handles::Cloned), "{case}");
        if ours != theirs {
            assert!(is_needless_rejection(case, &theirs, &ours), "{case}\n{theirs}\n{ours}");
            kept_outcomes += 1;
        }
    }
    assert_eq!(
        (cases.len(), kept_outcomes),
        (47_076, 1_386),
        "docs/completable-future.md has these figures"
    );
}
