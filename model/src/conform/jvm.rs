//! The process that runs the driver.

use super::ConformError;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;
use std::{env, fs, thread};
use tempfile::TempDir;

/// Java launches the first class of a source file.
const SOURCES: &[&str] = &[
    include_str!("driver/Driver.java"),
    include_str!("driver/Actor.java"),
    include_str!("driver/Caller.java"),
    include_str!("driver/Clock.java"),
    include_str!("driver/DueQueue.java"),
    include_str!("driver/Handle.java"),
    include_str!("driver/Handles.java"),
    include_str!("driver/Internals.java"),
    include_str!("driver/InvokeAll.java"),
    include_str!("driver/InvokeAny.java"),
    include_str!("driver/Job.java"),
    include_str!("driver/JobFuture.java"),
    include_str!("driver/Ledger.java"),
    include_str!("driver/NanoTime.java"),
    include_str!("driver/Plan.java"),
    include_str!("driver/Pool.java"),
    include_str!("driver/Predicate.java"),
    include_str!("driver/RankedQueue.java"),
    include_str!("driver/Rewiring.java"),
    include_str!("driver/Run.java"),
    include_str!("driver/Script.java"),
    include_str!("driver/Submission.java"),
    include_str!("driver/Timer.java"),
    include_str!("driver/VirtualCondition.java"),
    include_str!("driver/WatchedQueue.java"),
    include_str!("driver/Words.java"),
];

const SOURCE_FILE: &str = "Driver.java";

const OPTIONS: [&str; 3] = [
    "--add-opens=java.base/java.util.concurrent=ALL-UNNAMED",
    // The optimising compiler would cost more than it saves, and take a core from the runs.
    "-XX:TieredStopAtLevel=1",
    // Each thread that fails to start would be logged, in the midst of the driver's lines.
    "-Xlog:disable",
];

/// How long the JVM may take to compile the driver, or to answer after its time is up.
const GRACE: Duration = Duration::from_secs(120);

const QUOTED_LINES: usize = 12;

/// The `java` of `JAVA_HOME`, or if that is not set, the one on the `PATH`.
pub fn find_java() -> PathBuf {
    match env::var_os("JAVA_HOME").filter(|home| !home.is_empty()) {
        Some(home) => Path::new(&home).join("bin").join("java"),
        None => PathBuf::from("java"),
    }
}

/// A JVM that runs scenarios, any number of them. Dropping it ends the process.
#[derive(Debug)]
pub struct Jvm {
    process: Child,
    lines: Receiver<String>,
    version: String,
    stderr: File,
}

impl Jvm {
    /// Starts `java` on the driver, which takes a second or two to compile.
    ///
    /// # Errors
    /// `java` cannot be run, or is not a JDK of version 17 or later.
    pub fn start(java: &Path) -> Result<Self, ConformError> {
        let (folder, [stderr, its_stderr]) = unpack().map_err(|error| {
            ConformError::Driver(format!("cannot write it to a temporary folder: {error}"))
        })?;
        let mut process = Command::new(java)
            .args(OPTIONS)
            .arg(folder.path().join(SOURCE_FILE))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(its_stderr)
            .spawn()
            .map_err(|error| ConformError::NoJava(java.to_owned(), error))?;
        let stdout = BufReader::new(process.stdout.take().expect("it was piped"));
        let (sender, lines) = mpsc::channel();
        thread::spawn(move || {
            let lines = stdout.split(b'\n').map_while(Result::ok);
            lines
                .filter_map(|line| {
                    Some(str::from_utf8(&line).ok()?.strip_prefix("juc ")?.trim_end().to_owned())
                })
                .try_for_each(|line| sender.send(line))
        });
        let mut jvm = Self { process, lines, version: String::new(), stderr };
        let unfit = |said| ConformError::UnfitJava(java.to_owned(), said);
        let greeting = jvm.next_line(GRACE).map_err(unfit)?;
        jvm.version =
            greeting.strip_prefix("ready ").ok_or_else(|| unfit(greeting.clone()))?.into();
        Ok(jvm)
    }

    /// The JDK's version, such as `25.0.3+9-LTS`.
    pub fn version(&self) -> &str {
        &self.version
    }

    /// Sends `request`, which is to take no longer than `time`, and returns the lines before `done`.
    pub(super) fn exchange(
        &mut self,
        request: &str,
        time: Option<Duration>,
    ) -> Result<Vec<String>, ConformError> {
        // If the process has gone, the reading below says why.
        let _ = self.process.stdin.as_mut().map(|stdin| stdin.write_all(request.as_bytes()));
        let patience = time.map_or(Duration::MAX, |time| time.saturating_add(GRACE));
        let mut lines = Vec::new();
        loop {
            match self.next_line(patience).map_err(ConformError::Driver)? {
                line if line == "done" => return Ok(lines),
                line => lines.push(line),
            }
        }
    }

    fn next_line(&mut self, patience: Duration) -> Result<String, String> {
        let failure = match self.lines.recv_timeout(patience) {
            Ok(line) => return Ok(line),
            Err(RecvTimeoutError::Timeout) => "it does not answer",
            Err(RecvTimeoutError::Disconnected) => "it has ended",
        };
        self.stop();
        let mut stderr = Vec::new();
        let _ = self.stderr.rewind().and_then(|()| self.stderr.read_to_end(&mut stderr));
        let stderr = String::from_utf8_lossy(&stderr);
        let quoted = stderr.lines().take(QUOTED_LINES).map(|line| format!("\n  {line}"));
        Err(format!("{failure}{}", quoted.collect::<String>()))
    }

    fn stop(&mut self) {
        // Closing stdin also ends a JVM that a wrapper script has started.
        drop(self.process.stdin.take());
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

impl Drop for Jvm {
    fn drop(&mut self) {
        self.stop();
    }
}

/// A folder with the driver as one source file, and two handles on a file for its stderr.
fn unpack() -> io::Result<(TempDir, [File; 2])> {
    let mut lines: Vec<_> = SOURCES.iter().flat_map(|source| source.lines()).collect();
    lines.sort_by_key(|line| !line.starts_with("import "));
    let folder = TempDir::with_prefix("juc-conform-")?;
    fs::write(folder.path().join(SOURCE_FILE), lines.join("\n"))?;
    let stderr = tempfile::tempfile()?;
    Ok((folder, [stderr.try_clone()?, stderr]))
}
