//! `juc replay`.

use crate::page_file::{self, PageFile};
use crate::{BadInput, Status, cli, json, output, run};
use juc_model::Verdict;
use juc_model::trace::{SavedTrace, Unfaithful};
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::time::Instant;

const SUBJECT: &str = "the saved schedule";

const MOST_MIB: u64 = 512;

pub fn replay(arguments: &cli::Replay) -> Result<Status, BadInput> {
    let path = arguments.trace.display();
    let bad =
        |cause: &dyn std::fmt::Display| BadInput::new(format!("cannot replay {path}: {cause}"));
    let text = read(&arguments.trace).map_err(|error| bad(&error))?;
    let saved = SavedTrace::from_json(&text).map_err(|error| bad(&error))?;
    let SavedTrace { scenario, semantics, .. } = &saved;
    let mut page = PageFile::new(&arguments.page, std::slice::from_ref(&arguments.trace))?;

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
        run::print(&run, SUBJECT, *semantics, scenario);
        if run.verdict() != Verdict::Violated {
            run::print_figures(&run);
        }
    }
    page.add(|| {
        let tab = page_file::of_run(&run, SUBJECT, scenario, *semantics);
        [page_file::with_saved(tab, &saved, arguments.format.detail())]
    });
    page.finish().map(|()| run.verdict().into())
}

fn read(path: &Path) -> io::Result<String> {
    let (file, most) = (File::open(path)?, MOST_MIB << 20);
    if file.metadata()?.len() > most {
        return Err(io::Error::other(format!("it is larger than the limit of {MOST_MIB} MiB")));
    }
    io::read_to_string(file.take(most))
}
