//! The arguments of each command.

use crate::BadInput;
use crate::engine_arguments::EngineArguments;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand};
use clap_complete::Shell;
use juc::Semantics;
use juc_model::engines::Shard;
use juc_model::load::Variation;
use juc_model::trace::Detail;
use juc_model::{Limits, Scenario};
use std::path::PathBuf;
use std::time::Duration;

/// Decides claims about Java's executors by running every schedule of a line-by-line port.
#[derive(Parser)]
#[command(name = "juc", version)]
#[command(
    after_help = "Exit status: 0 verified or nothing found, 1 violated, 2 bad input, 3 incomplete."
)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Decide the claims of SPEC.md, and compare with the recorded verdicts
    Verify(Verify),
    /// Search every schedule of each scenario
    Check(Check),
    /// Run one schedule on virtual time, and report throughput and waiting times
    Run(Run),
    /// Run a saved schedule again
    Replay(Replay),
    /// Run each scenario on a real JDK, and compare with the search
    Conform(crate::conform::Conform),
    /// Write a commented scenario to start from
    Init {
        /// The file to make
        #[arg(default_value = "scenario.toml")]
        file: PathBuf,
    },
    /// Print the JSON schema of scenario files, for editors
    Schema,
    /// Print a script that completes juc's arguments
    Completions {
        /// The shell that is to read it
        #[arg(ignore_case = true)]
        shell: Shell,
    },
}

#[derive(Args)]
pub struct Verify {
    /// Claims to decide and explain [default: all, a line each]
    #[arg(value_name = "ID")]
    pub ids: Vec<String>,
    /// Search every small pool in one race, instead of the claims
    #[arg(long, conflicts_with = "ids")]
    pub sweep: bool,
    /// Take only this part of the sweep, from 1/N to N/N
    #[arg(long, value_name = "I/N", requires = "sweep", conflicts_with = "ids")]
    pub shard: Option<Shard>,
    #[command(flatten)]
    pub limits: LimitArguments,
    #[command(flatten)]
    pub format: Format,
}

#[derive(Args)]
pub struct Check {
    /// Scenario files
    #[arg(value_name = "FILE", required = true)]
    pub files: Vec<PathBuf>,
    /// Go on after the first violation
    #[arg(long)]
    pub all: bool,
    /// Where to save a violation's trace [default: NAME.trace.json, or none with --json]
    #[arg(long, value_name = "FILE")]
    pub trace: Option<PathBuf>,
    #[command(flatten)]
    pub page: PageArgument,
    #[command(flatten)]
    pub engine: EngineArguments,
    #[command(flatten)]
    pub semantics: SemanticsArgument,
    #[command(flatten)]
    pub limits: LimitArguments,
    #[command(flatten)]
    pub format: Format,
}

#[derive(Args)]
pub struct Run {
    /// A scenario file
    pub file: PathBuf,
    /// The same seed gives the same run
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    /// Run once for each value of a [pool] key: core=4..64, core=4..64:2 or core=4,8,16
    #[arg(long, value_name = "KEY=VALUES", conflicts_with_all = ["rows", "trace", "verbose"])]
    pub vary: Option<Variation>,
    /// Show at most this many rows of the trace [default: 200, or none past 100 tasks]
    #[arg(long, value_name = "N")]
    pub rows: Option<usize>,
    /// Where to save the trace
    #[arg(long, value_name = "FILE")]
    pub trace: Option<PathBuf>,
    #[command(flatten)]
    pub page: PageArgument,
    #[command(flatten)]
    pub semantics: SemanticsArgument,
    #[command(flatten)]
    pub limits: LimitArguments,
    #[command(flatten)]
    pub format: Format,
}

#[derive(Args)]
pub struct Replay {
    /// A file that `check` or `run` saved
    pub trace: PathBuf,
    #[command(flatten)]
    pub page: PageArgument,
    #[command(flatten)]
    pub limits: LimitArguments,
    #[command(flatten)]
    pub format: Format,
}

#[derive(Args)]
pub struct PageArgument {
    /// Also write the results as a web page, with a timeline and a stepper
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
}

#[derive(Args)]
pub struct SemanticsArgument {
    /// Only this semantics [default: the scenario's, or both]
    #[arg(long, ignore_case = true, value_parser = semantics())]
    semantics: Option<Semantics>,
}

#[derive(Args)]
pub struct LimitArguments {
    /// Give up on a result after this long, such as 30s
    #[arg(long, value_name = "TIME", value_parser = humantime::parse_duration)]
    pub timeout: Option<Duration>,
    /// Give up at this much memory, such as 2GB [default: three quarters of what is free]
    #[arg(long, value_name = "SIZE", value_parser = bytes)]
    memory: Option<u64>,
}

#[derive(Args)]
pub struct Format {
    /// Print one JSON object
    #[arg(long)]
    pub json: bool,
    /// Show every shared read and write in traces
    #[arg(short, long)]
    verbose: bool,
}

impl SemanticsArgument {
    /// The semantics under which to take `scenario`.
    pub fn of(&self, scenario: &Scenario) -> Result<Vec<Semantics>, BadInput> {
        match self.semantics {
            None => Ok(scenario.semantics.clone()),
            Some(wanted) if scenario.semantics.contains(&wanted) => Ok(vec![wanted]),
            Some(wanted) => Err(BadInput::new(format!(
                "--semantics {wanted} does not fit {}, which says semantics = \"{}\"",
                scenario.name, scenario.semantics[0]
            ))),
        }
    }
}

impl LimitArguments {
    /// There is always a limit on time, as that is what Ctrl-C ends.
    pub fn get(&self) -> Limits {
        Limits { time: Some(self.timeout.unwrap_or(Duration::MAX)), memory: self.memory }
    }
}

impl Format {
    pub fn detail(&self) -> Detail {
        if self.verbose { Detail::Full } else { Detail::Folded }
    }
}

fn semantics() -> impl TypedValueParser<Value = Semantics> {
    PossibleValuesParser::new(Semantics::ALL.map(Semantics::name)).map(|word| {
        if word.eq_ignore_ascii_case(Semantics::Jdk.name()) {
            Semantics::Jdk
        } else {
            Semantics::Juc
        }
    })
}

fn bytes(size: &str) -> Result<u64, String> {
    if size.trim().bytes().all(|byte| byte.is_ascii_digit()) {
        return Err("it needs a unit, as in 500MB or 2GB".to_owned());
    }
    parse_size::parse_size(size).map_err(|_| "it is not a size, such as 500MB or 2GB".to_owned())
}
