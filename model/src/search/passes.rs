//! Which ways a search goes through the state graph, and in what order.
//!
//! The quick passes can show only that nothing is wrong. What is reported of a violation or a cycle
//! comes from a pass that starts afresh on one thread, so it never depends on the cores.

use super::dfs::Exploration;
use super::reduction::Reduction;
use super::registry::Registry;
use super::space::{Halt, Setting, Space, Tracked};
use super::sprint::{Stop, Tally, sprint};
use super::symbolic::{flood, suits};
use super::{Coverage, Extent, Report, Search};
use crate::budget::{Budget, Cutoff};
use crate::harness::Plan;
use crate::scenario::Clock;
use std::collections::BTreeSet;
use std::num::NonZero;
use std::sync::Mutex;
use std::time::Duration;

/// The plain search looks this many times as far as the first sprint for a violation that a flood can
/// show too.
const PLAIN_REACH: u64 = 10;

type Attempt<'a> =
    dyn Fn(&mut Search<'_>, &mut Space<'_>, &Setting, &mut Report) -> Result<Ending, Halt> + 'a;

struct Passes<'a> {
    search: Search<'a>,
    setting: Setting,
    budget: Budget,
    report: Report,
}

/// How a pass ends.
#[derive(Clone, Copy, PartialEq)]
enum Ending {
    /// The report is final.
    Decided,
    /// It has seen as many states as it was allowed.
    Outgrown,
    /// The report has the violation.
    Violation,
    /// It has met something that only another pass can judge, such as a cycle.
    Unfit,
}

pub(super) fn run(mut search: Search<'_>) -> Report {
    let setting = Setting {
        plan: Plan::new(search.scenario, search.semantics),
        clock: search.scenario.clock.unwrap_or(Clock::Racing),
        reductions: search.reductions,
        tracked: Tracked::at_first(search.scenario, search.reductions),
        branches: search.branches.take().map(Mutex::new),
    };
    let report = Report {
        findings: Vec::new(),
        coverage: Coverage::Complete,
        outcomes: BTreeSet::new(),
        branches: BTreeSet::new(),
        states: 0,
        has_cycles: false,
        executions: 0,
        clock: setting.clock,
        elapsed: Duration::ZERO,
        fingerprint_bits: u64::BITS,
    };
    let mut passes = Passes { budget: Budget::new(search.limits), search, setting, report };
    passes.decide();
    let branches =
        passes.setting.branches.and_then(|taken| taken.into_inner().ok()).unwrap_or_default();
    Report { elapsed: passes.budget.elapsed(), branches, ..passes.report }
}

impl Passes<'_> {
    fn decide(&mut self) {
        let ending = if !self.search.reductions.has(Reduction::StateCaching) {
            Ending::Unfit
        } else if self.search.most_states == u64::MAX && suits(&self.setting) {
            self.sprint_then_flood()
        } else {
            self.sprint(u64::MAX)
        };
        if ending != Ending::Decided {
            self.plain(u64::MAX);
        }
    }

    fn sprint_then_flood(&mut self) -> Ending {
        let sprinted = self.sprint(self.search.single_states);
        let flooded = (sprinted == Ending::Outgrown).then(|| self.flood());
        match flooded.unwrap_or(sprinted) {
            Ending::Unfit if flooded.is_some() => self.sprint(u64::MAX),
            Ending::Violation if self.search.extent == Extent::FirstViolation => {
                let shown = self.report.clone();
                if self.plain(self.search.single_states.saturating_mul(PLAIN_REACH))
                    == Ending::Decided
                {
                    return Ending::Decided;
                }
                self.report = Report { executions: self.report.executions, ..shown };
                match flooded.unwrap_or_else(|| self.flood()) {
                    Ending::Violation => Ending::Decided,
                    ending => ending,
                }
            }
            ending => ending,
        }
    }

    fn sprint(&mut self, allowed: u64) -> Ending {
        self.pass(&|search, space, setting, report| {
            // A program may keep state in a static, and reset it at the start of each run.
            let is_alone = space.runs_program() || search.most_states < u64::MAX;
            let threads = if is_alone { Some(NonZero::<usize>::MIN) } else { search.threads };
            let most_states = allowed.min(search.most_states);
            let (tally, result) =
                sprint(space, setting, threads, most_states, &mut search.progress);
            match result {
                Err(Stop::Halt(Halt::Cutoff(Cutoff::States(_)))) if allowed < u64::MAX => {
                    report.executions += tally.executions;
                    Ok(Ending::Outgrown)
                }
                _ => report.take_in(space, (tally, result), u64::BITS),
            }
        })
    }

    fn flood(&mut self) -> Ending {
        self.pass_without_symmetry(&|search, space, _, report| {
            let flooded = flood(space, &mut search.progress);
            report.take_in(space, flooded, u128::BITS)
        })
    }

    fn plain(&mut self, allowed: u64) -> Ending {
        self.pass_without_symmetry(&|search, space, _, report| {
            let mut found =
                Exploration::new(search.scenario, search.extent, allowed.min(search.most_states));
            report.coverage = match found.explore(space, &mut search.progress) {
                Err(Halt::Cutoff(Cutoff::States(_))) if allowed < u64::MAX => {
                    return Ok(Ending::Outgrown);
                }
                Err(Halt::Cutoff(cutoff)) => Coverage::CutShort(cutoff),
                ending => ending?,
            };
            (report.states, report.has_cycles) = (found.states(), found.has_cycles());
            (report.outcomes, report.fingerprint_bits) =
                (space.outcomes(found.final_histories()), u64::BITS);
            let findings = found.into_findings(space, report.coverage);
            if !findings.is_empty() {
                report.findings = findings;
            }
            Ok(Ending::Decided)
        })
    }

    /// Only a sprint has a use for the images of each value.
    fn pass_without_symmetry(&mut self, attempt: &Attempt<'_>) -> Ending {
        self.setting.reductions = self.search.reductions.without(Reduction::Symmetry);
        let ending = self.pass(attempt);
        self.setting.reductions = self.search.reductions;
        ending
    }

    /// Makes `attempt` until it has assumed nothing false. It starts with nothing learned, as the
    /// order in which a sprint learns things depends on chance.
    fn pass(&mut self, attempt: &Attempt<'_>) -> Ending {
        let Self { search, setting, budget, report } = self;
        setting.tracked = Tracked::at_first(search.scenario, search.reductions);
        loop {
            let mut space = Space::new(setting, Registry::new(setting.fusing()), budget);
            let result = loop {
                match attempt(search, &mut space, setting, report) {
                    Err(Halt::Reclassify) => space.reclassify(),
                    result => break result,
                }
            };
            report.executions += space.executions();
            drop(space);
            match result {
                Ok(ending) => return ending,
                Err(Halt::Track(more)) => setting.tracked = more,
                Err(_) => unreachable!("the others are dealt with where they arise"),
            }
        }
    }
}

impl Report {
    /// Takes in what a quick pass has seen.
    fn take_in(
        &mut self,
        space: &Space<'_>,
        (tally, result): (Tally, Result<(), Stop>),
        fingerprint_bits: u32,
    ) -> Result<Ending, Halt> {
        self.executions += tally.executions;
        let mut ending = Ending::Decided;
        self.coverage = match result {
            Ok(()) => {
                self.findings.extend(space.never_reached(tally.unreached));
                Coverage::Complete
            }
            Err(Stop::Violation(finding)) => {
                (self.findings, ending) = (vec![finding], Ending::Violation);
                Coverage::UpToViolation
            }
            // A violation may come before these in one order, and after them in another.
            Err(
                Stop::Unfit | Stop::Halt(Halt::Cutoff(Cutoff::TooDeep | Cutoff::TooManyObjects)),
            ) => {
                return Ok(Ending::Unfit);
            }
            Err(Stop::Halt(Halt::Cutoff(cutoff))) => Coverage::CutShort(cutoff),
            Err(Stop::Halt(halt)) => return Err(halt),
            Err(Stop::Overtaken) => unreachable!("the thread that overtook has a result"),
        };
        (self.states, self.outcomes, self.fingerprint_bits) =
            (tally.states, tally.outcomes, fingerprint_bits);
        Ok(ending)
    }
}
