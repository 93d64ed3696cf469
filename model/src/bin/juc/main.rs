//! The `juc` command. `docs/commands.md` is its manual.

mod check;
mod cli;
mod conform;
mod cores;
mod engine_arguments;
mod engine_report;
mod json;
mod json_load;
mod large;
mod output;
mod page_file;
mod progress;
mod replay;
mod run;
mod setup;
mod shown;
mod shrink;
mod sweep;
mod trace_files;
mod vary;
mod verify;

use clap::Parser;
use cli::{Cli, Command};
use juc_model::scenario::ScenarioError;
use juc_model::{Limits, Verdict};
use std::process::{self, ExitCode};

/// How a command ends. Of several results, the greatest counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    NothingFound,
    Incomplete,
    Violated,
}

/// A message for stderr, in colour. The command ends with status 2.
struct BadInput(String);

impl From<Verdict> for Status {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Verified | Verdict::Bounded | Verdict::Sampled => Self::NothingFound,
            Verdict::Incomplete => Self::Incomplete,
            Verdict::Violated => Self::Violated,
        }
    }
}

impl BadInput {
    fn new(message: impl std::fmt::Display) -> Self {
        Self(format!("{}: {message}", output::paint(output::BAD, "error")))
    }
}

impl From<ScenarioError> for BadInput {
    fn from(error: ScenarioError) -> Self {
        Self(error.styled())
    }
}

/// The first Ctrl-C ends the work, which then reports what it covered. The second ends the process.
fn stop_at_ctrl_c() {
    let mut was_pressed = false;
    // If this fails, Ctrl-C just ends the process.
    let _ = ctrlc::set_handler(move || {
        if std::mem::replace(&mut was_pressed, true) {
            process::exit(130);
        }
        Limits::interrupt();
    });
}

fn main() -> ExitCode {
    let command = Cli::parse().command;
    // Ctrl-C ends the JVM too, which leaves `conform` nothing to report.
    if !matches!(command, Command::Conform(_)) {
        stop_at_ctrl_c();
    }
    let ending = match command {
        Command::Verify(arguments) if arguments.sweep => sweep::sweep(&arguments),
        Command::Verify(arguments) => verify::verify(&arguments),
        Command::Check(arguments) => check::check(&arguments),
        Command::Run(arguments) => run::run(&arguments),
        Command::Replay(arguments) => replay::replay(&arguments),
        Command::Conform(arguments) => conform::conform(&arguments),
        Command::Init { file } => setup::init(&file),
        Command::Schema => Ok(setup::schema()),
        Command::Completions { shell } => Ok(setup::completions(shell)),
    };
    ExitCode::from(match output::finish().and(ending) {
        Ok(Status::NothingFound) => 0,
        Ok(Status::Violated) => 1,
        Ok(Status::Incomplete) => 3,
        Err(BadInput(message)) => {
            output::aside(&message);
            2
        }
    })
}
