//! Each defect that `juc` repairs shows on a real JVM.

mod java;

use java::or_skip;
use juc::Repair;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

/// On a JDK without the defect, a program may wait for ever for it.
const PATIENCE: Duration = Duration::from_secs(120);

/// `size-masked` has `SizeMasked.java`.
fn program(repair: Repair) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("java/races/{repair:?}.java"))
}

#[test]
fn every_repair_has_a_program() {
    for &repair in Repair::ALL {
        assert!(program(repair).is_file(), "{} is missing", program(repair).display());
    }
}

#[test]
fn every_program_shows_its_defect() {
    let java = or_skip!(java::jdk());
    for &repair in Repair::ALL {
        let mut command = Command::new(&java);
        let mut process =
            command.arg("-XX:TieredStopAtLevel=1").arg(program(repair)).spawn().unwrap();
        let start = Instant::now();
        while process.try_wait().unwrap().is_none() && start.elapsed() < PATIENCE {
            std::thread::sleep(Duration::from_millis(20));
        }
        let _ = process.kill();
        assert!(process.wait().unwrap().success(), "{} did not show", repair.id());
    }
}
