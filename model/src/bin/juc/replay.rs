//! `juc replay`.

use crate::{BadInput, Status, cli, json, output, run};
use juc_model::Verdict;
use juc_model::trace::{SavedTrace, Unfaithful};
use std::fs;
use std::time::Instant;

pub fn replay(arguments: &cli::Replay) -> Result<Status, BadInput> {
    let path = arguments.trace.display();
    let bad =
        |cause: &dyn std::fmt::Display| BadInput::new(format!("cannot replay {path}: {cause}"));
    let text = fs::read_to_string(&arguments.trace).map_err(|error| bad(&error))?;
    let saved = SavedTrace::from_json(&text).map_err(|error| bad(&error))?;
    let SavedTrace { scenario, semantics, .. } = &saved;

    let start = Instant::now();
    let run = saved.replay(arguments.format.detail(), arguments.limits.get()).map_err(
        |cause: Unfaithful| {
            if !arguments.format.json {
                output::line("As it was saved, and not run again:");
                output::table(&saved.trace);
            }
            bad(&format!(
                "{cause}. The file was edited, or saved by a version of juc that takes other steps"
            ))
        },
    )?;
    if arguments.format.json {
        json::print(
            "results",
            &[json::Result::of_run(scenario, *semantics, &run, start.elapsed())],
        );
    } else {
        run::print(&run, "the saved schedule", *semantics, scenario);
        if run.verdict() != Verdict::Violated {
            run::print_figures(&run);
        }
    }
    Ok(run.verdict().into())
}
