//! `juc verify --sweep`.

use crate::check::{Checked, Searched};
use crate::output::{self, count};
use crate::{BadInput, Status, cli, cores, json, progress};
use juc::Semantics;
use juc_model::engines::Shard;
use juc_model::search::{Branch, Coverage, Extent, Report};
use juc_model::{Cutoff, Limits, Scenario, Search, Verdict, sweep};
use serde::Serialize;
use std::num::NonZero;

/// A fault of the JDK that has no repair yet is a fault of this too, and no known one hides it.
const SEMANTICS: Semantics = Semantics::Juc;

#[derive(Serialize)]
struct Json {
    results: Vec<json::Result>,
    unreached: Vec<String>,
}

pub fn sweep(arguments: &cli::Verify) -> Result<Status, BadInput> {
    let shard = arguments.shard.unwrap_or(Shard::WHOLE);
    let scenarios = sweep::scenarios(shard);
    if scenarios.is_empty() {
        return Err(BadInput::new(format!("shard {shard} has no scenario: use fewer shards")));
    }
    let (limits, bar) = (arguments.limits.get(), progress::bar(scenarios.len()));
    let jobs = scenarios.iter().cloned().map(|scenario| move || search(&scenario, limits));
    let (mut status, mut verified) = (Status::NothingFound, 0);
    let (mut results, mut unreached) = (Vec::new(), sweep::branches());
    for (scenario, report) in scenarios.iter().zip(bar.wrap_iter(cores::in_order(jobs))) {
        status = status.max(report.verdict().into());
        verified += u64::from(report.verdict() == Verdict::Verified);
        unreached.retain(|branch| !report.branches.contains(branch));
        let searched = Searched { scenario, semantics: SEMANTICS, report: &report };
        let shown = searched.findings(Extent::FirstViolation, arguments.format.detail());
        if arguments.format.json {
            results.push(searched.to_json(shown));
        } else if shown.is_empty() {
            bar.suspend(|| {
                output::headline(report.verdict(), &searched.subject(), SEMANTICS, scenario);
                output::aside(&format!("{}: {}", scenario.name, searched.effort()));
            });
        } else {
            bar.suspend(|| {
                searched.print(&shown);
                output::list("file", scenario.text.lines().map(str::to_owned));
            });
        }
        if report.coverage == Coverage::CutShort(Cutoff::Interrupted) {
            break;
        }
    }
    bar.finish_and_clear();
    let unreached: Vec<_> = unreached.iter().map(Branch::to_string).collect();
    if arguments.format.json {
        json::print_object(&Json { results, unreached });
        return Ok(status);
    }
    let (branches, scenarios) =
        (sweep::branches().len(), count(scenarios.len() as u64, "scenario"));
    output::line(&format!("{} of {branches} branches reached.", branches - unreached.len()));
    output::list("not", unreached);
    output::line(&format!("{verified} of {scenarios} verified."));
    Ok(status)
}

/// Each has a core to itself, and nearly all are too large to take state by state.
fn search(scenario: &Scenario, limits: Limits) -> Report {
    let search = Search::new(scenario, SEMANTICS).threads(NonZero::<usize>::MIN).diagrams_after(0);
    search.limits(limits).noting_branches().run()
}
