//! `juc verify --sweep`.

use crate::check::{Checked, Searched};
use crate::output::{self, count};
use crate::{BadInput, Status, cli, json, progress};
use juc::Semantics;
use juc_model::engines::Shard;
use juc_model::search::{Coverage, Extent};
use juc_model::{Cutoff, Search, Verdict, sweep};

/// A fault of the JDK that has no repair yet is a fault of this too, and no known one hides it.
const SEMANTICS: Semantics = Semantics::Juc;

pub fn sweep(arguments: &cli::Verify) -> Result<Status, BadInput> {
    let shard = arguments.shard.unwrap_or(Shard::WHOLE);
    let scenarios = sweep::scenarios(shard);
    if scenarios.is_empty() {
        return Err(BadInput::new(format!("shard {shard} has no scenario: use fewer shards")));
    }
    let (mut status, mut verified, mut results) = (Status::NothingFound, 0, Vec::new());
    for scenario in &scenarios {
        let spinner = progress::spinner(scenario.name.clone(), "states");
        let search = Search::new(scenario, SEMANTICS).limits(arguments.limits.get());
        let report = search.on_progress(move |states| spinner.set_position(states)).run();
        status = status.max(report.verdict().into());
        verified += u64::from(report.verdict() == Verdict::Verified);
        let searched = Searched { scenario, semantics: SEMANTICS, report: &report };
        let shown = searched.findings(Extent::FirstViolation, arguments.format.detail());
        if arguments.format.json {
            results.push(searched.to_json(shown));
        } else if shown.is_empty() {
            output::headline(report.verdict(), &searched.subject(), SEMANTICS, scenario);
            output::aside(&format!("{}: {}", scenario.name, searched.effort()));
        } else {
            searched.print(&shown);
            output::list("file", scenario.text.lines().map(str::to_owned));
        }
        if report.coverage == Coverage::CutShort(Cutoff::Interrupted) {
            break;
        }
    }
    if arguments.format.json {
        json::print("results", &results);
    } else {
        output::line(&format!(
            "{verified} of {} verified.",
            count(scenarios.len() as u64, "scenario")
        ));
    }
    Ok(status)
}
