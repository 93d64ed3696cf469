//! The search of `juc check`, and the hunt that takes over when a scenario is too large for it.

use crate::check::{Checked, Searched};
use crate::cli::LimitArguments;
use crate::output::{count, labelled};
use crate::shown::Shown;
use crate::{json, shrink};
use juc::Semantics;
use juc_model::search::{Coverage, Extent, Report};
use juc_model::simulation::Hunt;
use juc_model::trace::Detail;
use juc_model::{Cutoff, Limits, Scenario, Search, Verdict};
use std::time::{Duration, Instant};

/// Each state holds every task's fate, so past this many a search only fills the memory.
const SEARCHED_TASKS: usize = 1000;

/// Past this many tasks a search seldom ends, so it gets [`USUAL_TIME`] if it is given none.
const FEW_TASKS: usize = 10;
const USUAL_TIME: Duration = Duration::from_secs(30);

/// The hunt is left one part in this many of the time.
const HUNTED_SHARE: u32 = 10;
const LONGEST_HUNT: Duration = Duration::from_secs(10);
const HUNTED_SCHEDULES: u64 = 100_000;

/// A finished search. Its findings include that of the hunt, if there was one.
pub struct Hunted<'a> {
    scenario: &'a Scenario,
    semantics: Semantics,
    report: Report,
    /// How many schedules the hunt took.
    schedules: Option<u64>,
}

impl<'a> Hunted<'a> {
    pub fn run(
        scenario: &'a Scenario,
        semantics: Semantics,
        extent: Extent,
        arguments: &LimitArguments,
        progress: impl FnMut(u64),
    ) -> Self {
        let (start, tasks) = (Instant::now(), shrink::tasks(scenario));
        let usual = if tasks > FEW_TASKS { USUAL_TIME } else { Duration::MAX };
        let time = arguments.timeout.unwrap_or(usual);
        let within = |time| Limits { time: Some(time), ..arguments.get() };
        let for_search = match tasks {
            ..=SEARCHED_TASKS => time - LONGEST_HUNT.min(time / HUNTED_SHARE),
            _ => Duration::ZERO,
        };
        let search = Search::new(scenario, semantics).extent(extent).limits(within(for_search));
        let mut report = search.on_progress(progress).run();
        if let Coverage::CutShort(cutoff @ Cutoff::Time(_)) = &mut report.coverage {
            *cutoff = match tasks {
                ..=SEARCHED_TASKS => Cutoff::Time(time),
                _ => Cutoff::Tasks(SEARCHED_TASKS),
            };
        }

        let is_too_large = matches!(report.coverage, Coverage::CutShort(it) if shrink::helps(it));
        let mut schedules = None;
        if is_too_large && report.findings.is_empty() {
            let limits = within(LONGEST_HUNT.min(time.saturating_sub(start.elapsed())));
            let hunt = Hunt::run(scenario, semantics, HUNTED_SCHEDULES, limits);
            schedules = Some(hunt.schedules);
            report.findings.extend(hunt.finding);
            report.elapsed = start.elapsed();
        }
        Self { scenario, semantics, report, schedules }
    }

    fn searched(&self) -> Searched<'_> {
        Searched { scenario: self.scenario, semantics: self.semantics, report: &self.report }
    }
}

impl Checked for Hunted<'_> {
    fn verdict(&self) -> Verdict {
        self.report.verdict()
    }

    fn subject(&self) -> String {
        self.searched().subject()
    }

    fn findings(&self, extent: Extent, detail: Detail) -> Vec<Shown<'_>> {
        self.searched().shown(extent, detail)
    }

    fn to_json(&self, shown: Vec<Shown<'_>>) -> json::Result {
        let mut result = self.searched().to_json(shown);
        result.schedules = self.schedules.unwrap_or(0);
        result
    }

    fn print(&self, shown: &[Shown<'_>]) {
        self.searched().print(shown);
        match (self.schedules, self.verdict()) {
            (None, _) => {}
            (_, Verdict::Violated) => labelled("hunted", "a random schedule shows this"),
            _ => {
                labelled("hunted", "through random schedules within the limits, and found nothing")
            }
        }
    }

    fn effort(&self) -> String {
        let hunt = self.schedules.map(|it| format!("{} and ", count(it, "random schedule")));
        hunt.unwrap_or_default() + &self.searched().effort()
    }
}
