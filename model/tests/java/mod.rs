//! Finding Java, for the tests that need it.
#![allow(dead_code, reason = "each test file uses its own few")]

use juc_model::conform::{Conformance, Jvm, Report, find_java};
use std::io::{Write, stderr};
use std::path::PathBuf;
use std::process::Command;
use std::sync::{LazyLock, Mutex, PoisonError};

/// Ends the test if there is no JDK.
macro_rules! or_skip {
    ($needs_java:expr) => {
        match $needs_java {
            Some(value) => value,
            None => return,
        }
    };
}
pub(crate) use or_skip;

/// The `java` of a JDK. If there is none it says so, and under `CI=true` fails the test.
pub fn jdk() -> Option<PathBuf> {
    static IS_THERE: LazyLock<bool> = LazyLock::new(|| {
        let modules = Command::new(find_java()).arg("--list-modules").output();
        modules.is_ok_and(|output| {
            String::from_utf8_lossy(&output.stdout).lines().any(|line| {
                let version = line.strip_prefix("jdk.compiler@").unwrap_or_default();
                let major = version.split(|letter: char| !letter.is_ascii_digit()).next();
                major.and_then(|major| major.parse().ok()).is_some_and(|major: u32| major >= 17)
            })
        })
    });
    if !*IS_THERE {
        assert!(std::env::var("CI").as_deref() != Ok("true"), "CI needs a JDK, 17 or later");
        let test = std::thread::current().name().unwrap_or_default().to_owned();
        // Straight to stderr, as the test runner would hide an `eprintln`.
        let _ = writeln!(stderr(), "SKIPPED {test}: no JDK, 17 or later, was found");
    }
    IS_THERE.then(find_java)
}

/// Runs `job` on the one JVM that a file's tests share.
pub fn compare(job: &Conformance) -> Option<Report> {
    static JVM: Mutex<Option<Jvm>> = Mutex::new(None);
    let java = jdk()?;
    let mut jvm = JVM.lock().unwrap_or_else(PoisonError::into_inner);
    let jvm = jvm.get_or_insert_with(|| Jvm::start(&java).unwrap_or_else(|why| panic!("{why}")));
    Some(job.run(jvm).unwrap_or_else(|why| panic!("{why}")))
}
