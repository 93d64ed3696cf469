//! The comparison of a JVM's runs with a search.

use super::reply::{Excess, Sample};
use crate::properties::{BuiltIn, Outcome, Property};
use crate::search::{self, Coverage};
use crate::{Scenario, Verdict};
use std::collections::BTreeMap;
use std::time::Duration;

/// What a [`Conformance`](super::Conformance) found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// Where the JVM differs from the scenario or from the search.
    pub disagreements: Vec<Disagreement>,
    /// Each outcome that the JVM showed, and in how many runs.
    pub outcomes: BTreeMap<Outcome, u64>,
    /// How many runs were asked for.
    pub runs_wanted: u64,
    /// How many runs left a thread waiting for good, idle workers aside. They have an outcome.
    pub hung: u64,
    /// How many runs were given up, for each reason. They have no outcome.
    pub abandoned: BTreeMap<Excess, u64>,
    /// What the scenario asks that was not looked at on the JVM, or only in part.
    pub unchecked: Vec<String>,
    /// The search that the runs were compared with.
    pub search: search::Report,
    /// How long the runs and the search took.
    pub elapsed: Duration,
}

/// Something that a JVM did and should not have, and in how many runs.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Disagreement {
    /// An `expect`, `always` or `finally` was false.
    False {
        /// Which.
        property: Property,
        /// The figures that it read the first time, in the order in which it names them.
        readings: Vec<String>,
        /// In how many runs.
        runs: u64,
    },
    /// The complete search has no such outcome.
    Outcome(Outcome, u64),
    /// A thread was left waiting for good, which happens nowhere in the complete search.
    Hang(u64),
}

impl Report {
    pub(super) fn new(
        scenario: &Scenario,
        runs_wanted: u64,
        sample: Sample,
        search: search::Report,
        elapsed: Duration,
    ) -> Self {
        let Sample { outcomes, hung, abandoned, falsified } = sample;
        let mut disagreements: Vec<_> = falsified
            .into_iter()
            .map(|(property, (runs, readings))| Disagreement::False { property, readings, runs })
            .collect();
        if search.coverage == Coverage::Complete {
            let lacking = outcomes.iter().filter(|(seen, _)| !search.outcomes.contains(seen));
            disagreements
                .extend(lacking.map(|(seen, &runs)| Disagreement::Outcome(seen.clone(), runs)));
            let may_hang = scenario.checks.skip.contains(&BuiltIn::NoDeadlock)
                || finds(&search, Property::BuiltIn(BuiltIn::NoDeadlock));
            disagreements.extend((hung > 0 && !may_hang).then_some(Disagreement::Hang(hung)));
        }
        let checks = &scenario.checks;
        let always = checks.always.iter().map(|&id| Property::Always(id).name(scenario));
        let unchecked = std::iter::once("the built-in properties".to_owned())
            .chain(always.map(|name| format!("{name} (between standstills)")))
            .chain(checks.sometimes.iter().map(|&id| Property::Sometimes(id).name(scenario)))
            .collect();
        Self { disagreements, outcomes, runs_wanted, hung, abandoned, unchecked, search, elapsed }
    }

    /// How many runs came to an outcome.
    pub fn runs(&self) -> u64 {
        self.outcomes.values().sum()
    }

    /// Why agreement cannot be claimed even as a sample, if it cannot.
    pub fn shortfall(&self) -> Option<String> {
        let (made, wanted) = (self.runs() + self.abandoned.values().sum::<u64>(), self.runs_wanted);
        match self.search.coverage {
            Coverage::CutShort(cutoff) => Some(format!("the search stopped: {cutoff}")),
            _ if made < wanted => Some(format!("out of time after {made} of {wanted} runs")),
            _ => (self.runs() == 0).then(|| "no run came to an outcome".to_owned()),
        }
    }

    /// Never `Verified`: a JVM's runs are a sample.
    pub fn verdict(&self) -> Verdict {
        match self.shortfall() {
            _ if !self.disagreements.is_empty() => Verdict::Violated,
            Some(_) => Verdict::Incomplete,
            None => Verdict::Sampled,
        }
    }
}

impl Disagreement {
    /// Its name in reports, such as `expect: queued == 1`.
    pub fn name(&self, scenario: &Scenario) -> String {
        match self {
            Self::False { property, .. } => property.name(scenario),
            Self::Outcome(outcome, _) => format!("outcome: {outcome}"),
            Self::Hang(_) => "hang".to_owned(),
        }
    }

    /// What happened, and what the search of `report` has to say of it.
    pub fn explain(&self, report: &Report) -> String {
        let among = |runs| format!("{runs} of {} runs on the JVM", report.runs_wanted);
        match self {
            Self::False { property, readings, runs } => {
                let read = match readings.is_empty() {
                    true => String::new(),
                    false => format!(", where it read {}", readings.join(", ")),
                };
                let search = match report.search.coverage {
                    _ if finds(&report.search, *property) => "The search finds it false too.",
                    Coverage::Complete => "It holds in every schedule of the search.",
                    _ => "The search did not finish.",
                };
                format!("It was false in {}{read}. {search}", among(runs))
            }
            Self::Outcome(_, runs) => {
                format!("No schedule of the search ends so, but {} did.", among(runs))
            }
            Self::Hang(runs) => format!(
                "No schedule of the search leaves a thread waiting for good, but {} did.",
                among(runs)
            ),
        }
    }
}

fn finds(search: &search::Report, property: Property) -> bool {
    search.findings.iter().any(|finding| finding.violation.property == property)
}
