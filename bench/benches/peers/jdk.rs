//! Finding a JDK, and running the Java side on it.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

const PREFERRED_VERSION: u32 = 25;
const OLDEST_VERSION: u32 = 17;
const FLAGS: [&[&str]; 2] = [
    &[],
    &[
        "-XX:+UseParallelGC",
        "-Xms1g",
        "-Xmx1g",
        "-XX:+AlwaysPreTouch",
        "-XX:+UseTransparentHugePages",
    ],
];

pub struct Jdk {
    home: PathBuf,
    classes: PathBuf,
}

impl Jdk {
    /// Compiles the Java side, and says on stderr with which JDK, or that there is none.
    pub fn prepare() -> Option<Self> {
        let found = homes().filter_map(|home| Some((version_of(&home)?, home)));
        let usable = found.filter(|(version, _)| *version >= OLDEST_VERSION);
        let Some((version, home)) = usable.min_by_key(|(it, _)| *it != PREFERRED_VERSION) else {
            eprintln!(
                "Skipping the JDK: found none of version {OLDEST_VERSION} or later. Set JAVA_HOME."
            );
            return None;
        };
        eprintln!("JDK {version}, in {}", home.display());
        let classes = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("peers-jdk-{version}"));
        let sources = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/peers/java");
        let mut javac = Command::new(home.join("bin/javac"));
        let status = javac.arg("-d").arg(&classes).args(entries_of(&sources)).status();
        assert!(status.is_ok_and(|status| status.success()), "{javac:?} failed");
        Some(Self { home, classes })
    }

    /// One for each set of flags.
    pub fn commands(&self, arguments: &[String]) -> Vec<Command> {
        let with = |flags| {
            let mut java = Command::new(self.home.join("bin/java"));
            java.args(flags).arg("-cp").arg(&self.classes).arg("Peers").args(arguments);
            java
        };
        FLAGS.into_iter().map(with).collect()
    }
}

fn homes() -> impl Iterator<Item = PathBuf> {
    let path: Vec<_> = env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect();
    let compilers = path.into_iter().filter_map(|folder| folder.join("javac").canonicalize().ok());
    let on_path = compilers.filter_map(|javac| Some(javac.parent()?.parent()?.to_owned()));
    let named = env::var_os("JAVA_HOME").map(PathBuf::from);
    named.into_iter().chain(on_path).chain(entries_of(Path::new("/usr/lib/jvm")))
}

fn entries_of(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

/// `None` unless it has a compiler.
fn version_of(home: &Path) -> Option<u32> {
    let release = fs::read_to_string(home.join("release")).ok()?;
    let version = release.lines().find_map(|line| line.strip_prefix("JAVA_VERSION=\""))?;
    let major = version.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()?;
    home.join("bin/javac").exists().then_some(major)
}
