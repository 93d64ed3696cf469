//! What an engine found, and what it did not look for.

use crate::budget::Cutoff;
use crate::properties::{BuiltIn, Outcome, Property};
use crate::scenario::{Clock, Scenario};
use crate::search::Finding;
use crate::verdict::Verdict;
use std::collections::BTreeSet;
use std::time::Duration;

/// What a [`Check`](super::Check) found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// One for each property that was violated, the most telling first. Each witness is a schedule
    /// of the plain simulator.
    pub findings: Vec<Finding>,
    /// How far it got.
    pub reach: Reach,
    /// What it did not check, or not in full, beside what the scenario skips.
    pub unchecked: Vec<Unchecked>,
    /// The final fates of the runs that it took to their end.
    pub outcomes: BTreeSet<Outcome>,
    /// The races on ctl that some thread lost. Only loom and shuttle collect them.
    pub ctl_races: BTreeSet<CtlRace>,
    /// How many runs it made in all.
    pub schedules: u64,
    /// The distinct states that shuttle's exhaustive scheduler saw. 0 for the others.
    pub states: u64,
    /// The highest bound on preemptions that loom finished.
    pub preemptions: Option<u8>,
    /// The clock that it ran on.
    pub clock: Clock,
    /// How long it took.
    pub elapsed: Duration,
}

/// How far an engine got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    /// Through every interleaving, or one that is equivalent to it.
    Complete,
    /// Through those with at most this many preemptions, as loom counts them.
    Bounded(u8),
    /// Through the schedules that it was asked to draw.
    Sampled,
    /// As far as a violation.
    UpToViolation,
    /// As far as its limits.
    CutShort(Cutoff),
}

/// Something that an engine cannot vouch for. It still reports a violation that it comes upon.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Unchecked {
    /// A property: an `always` that was judged in only some states, a `sometimes` that was not
    /// reached, or `no-livelock`.
    Property(Property),
    /// Whether tasks settle, the pool terminates and threads end in a run that goes on for ever.
    FairCycles,
    /// `no-lost-wakeup`, in a run in which a timeout has fired while some thread could move.
    WakeupsAfterEarlyTimeout,
    /// Each time that a program can read from a racing clock. loom tries only the orders of timeouts.
    ReadingsOfRacingClock,
}

/// A compare-and-set on ctl that failed, by the names of the pool's functions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct CtlRace {
    /// Where the last write before it was made.
    pub winner: &'static str,
    /// Where it failed.
    pub loser: &'static str,
}

impl Report {
    /// `Verified` only if an exploration with no bound finished and nothing is violated.
    pub fn verdict(&self) -> Verdict {
        match self.reach {
            _ if !self.findings.is_empty() => Verdict::Violated,
            Reach::Complete => Verdict::Verified,
            Reach::Bounded(_) => Verdict::Bounded,
            Reach::Sampled => Verdict::Sampled,
            Reach::UpToViolation | Reach::CutShort(_) => Verdict::Incomplete,
        }
    }
}

impl Unchecked {
    /// Its name in reports.
    pub fn name(self, scenario: &Scenario) -> String {
        match self {
            Self::Property(property) => property.name(scenario),
            Self::FairCycles => "fair cycles".to_owned(),
            Self::ReadingsOfRacingClock => "every reading of a racing clock".to_owned(),
            Self::WakeupsAfterEarlyTimeout => {
                format!("{} after an early timeout", BuiltIn::NoLostWakeup)
            }
        }
    }
}
