//! The `juc` command. `docs/commands.md` is its manual.

mod check;
mod cli;
mod conform;
mod json;
mod output;
mod progress;
mod replay;
mod run;
mod trace_files;
mod verify;

use clap::Parser;
use cli::{Cli, Command};
use juc_model::Verdict;
use juc_model::scenario::ScenarioError;
use std::process::ExitCode;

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
            Verdict::Verified | Verdict::Sampled => Self::NothingFound,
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

fn main() -> ExitCode {
    let ending = match Cli::parse().command {
        Command::Verify(arguments) => verify::verify(&arguments),
        Command::Check(arguments) => check::check(&arguments),
        Command::Run(arguments) => run::run(&arguments),
        Command::Replay(arguments) => replay::replay(&arguments),
        Command::Conform(arguments) => conform::conform(&arguments),
    };
    ExitCode::from(match ending {
        Ok(Status::NothingFound) => 0,
        Ok(Status::Violated) => 1,
        Ok(Status::Incomplete) => 3,
        Err(BadInput(message)) => {
            output::aside(&message);
            2
        }
    })
}
