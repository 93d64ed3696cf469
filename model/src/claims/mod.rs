//! Claims about executors, each decided by searching its scenarios and programs.

mod index;
mod programs;
mod testimony;

pub use testimony::{Testimony, claim, sometimes};

use crate::properties::{BuiltIn, Property};
use crate::search::{Finding, Report};
use crate::worded::worded;
use crate::{Limits, Scenario, Search, Verdict};
use juc::Semantics;

/// A statement about executors, and the cases that decide it.
///
/// ```
/// use juc::Semantics;
/// use juc_model::claims::{Claim, Ruling};
///
/// let claim = Claim::all().into_iter().find(|claim| claim.id == "admit-precreated").unwrap();
/// assert_eq!(claim.decide(Semantics::Jdk, Default::default()).ruling, Ruling::False);
/// ```
#[derive(Clone, Debug)]
pub struct Claim {
    /// Its name in `SPEC.md`.
    pub id: String,
    /// What it says.
    pub text: String,
    /// What must be so for it to hold, if it does not hold as it stands.
    pub condition: Option<String>,
    /// How it is read, and where the cases stand in for something that only Java has.
    pub notes: Vec<String>,
    /// Why no search can decide it, under a semantics for which it has no case.
    pub not_applicable: Option<String>,
    /// The built-in properties that it is about.
    pub properties: Vec<BuiltIn>,
    /// The scenarios and programs.
    pub cases: Vec<Case>,
    /// What `SPEC.md` records, in the order of [`Semantics::ALL`].
    pub recorded: [Ruling; 2],
}

/// One scenario or program of a claim. A program states the claim with [`claim`].
#[derive(Clone, Debug)]
pub struct Case {
    /// What is searched.
    pub scenario: Scenario,
    /// What it stands for.
    pub scope: Scope,
}

/// What a [`Case`] stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// The claim as it is stated.
    AsStated,
    /// The claim where its condition is met.
    UnderCondition,
    /// What is so in the claim's place. One witness cannot refute "this can happen".
    Instead,
}

worded! {
    /// The verdict on a claim.
    Ruling {
        /// Every case is verified.
        Holds = "holds",
        /// A witness violates it.
        False = "false",
        /// A witness violates it, and the cases that meet its condition are verified.
        Conditional = "conditional",
        /// It is about the JVM or the Java language.
        NotApplicable = "not-applicable",
        /// A search was cut short.
        Incomplete = "incomplete",
        /// A case fails in a way that says nothing about the claim, or passes without testing it.
        Undecided = "undecided",
    }
}

/// A ruling and the searches behind it.
#[derive(Clone, Debug)]
pub struct Decision<'a> {
    /// The verdict.
    pub ruling: Ruling,
    /// One for each case that applies to the semantics.
    pub evidence: Vec<Evidence<'a>>,
}

/// The search of one case.
#[derive(Clone, Debug)]
pub struct Evidence<'a> {
    /// The case.
    pub case: &'a Case,
    /// What the search found.
    pub report: Report,
    /// What the case's program, if it is one, said along the way.
    pub testimony: Testimony,
}

/// What one search means for the claim.
#[derive(Clone, Copy, PartialEq)]
enum Bearing {
    Supports,
    Refutes,
    CutShort,
    BesideThePoint,
}

impl Claim {
    /// The claims that are built in, in the order of `SPEC.md`.
    pub fn all() -> Vec<Self> {
        index::read()
    }

    /// The ruling that `SPEC.md` records.
    pub fn recorded(&self, semantics: Semantics) -> Ruling {
        self.recorded[semantics as usize]
    }

    /// Searches each of its cases, within `limits` for each.
    pub fn decide(&self, semantics: Semantics, limits: Limits) -> Decision<'_> {
        let cases = self.cases.iter().filter(|case| case.scenario.semantics.contains(&semantics));
        let evidence: Vec<_> = cases
            .map(|case| {
                let search = || Search::new(&case.scenario, semantics).limits(limits).run();
                let (report, testimony) = Testimony::of(search);
                Evidence { case, report, testimony }
            })
            .collect();
        Decision { ruling: self.rule(&evidence), evidence }
    }

    fn rule(&self, evidence: &[Evidence<'_>]) -> Ruling {
        let found: Vec<_> = evidence.iter().map(|it| (it.case.scope, self.bearing(it))).collect();
        let has_scope = |scope| found.iter().any(|found| found.0 == scope);
        let has = |bearing| found.iter().any(|found| found.1 == bearing);
        if found.is_empty() && self.not_applicable.is_some() {
            Ruling::NotApplicable
        } else if !has_scope(Scope::AsStated) || has(Bearing::BesideThePoint) {
            Ruling::Undecided
        } else if has(Bearing::CutShort) {
            Ruling::Incomplete
        } else if !has(Bearing::Refutes) {
            Ruling::Holds
        } else if has_scope(Scope::UnderCondition) {
            Ruling::Conditional
        } else {
            Ruling::False
        }
    }

    fn bearing(&self, Evidence { case, report, testimony }: &Evidence<'_>) -> Bearing {
        let has_witness = report.findings.iter().any(|finding| self.is_witness(finding));
        let is_vacuous = case.scenario.code.is_some() && testimony.is_vacuous();
        match report.verdict() {
            Verdict::Verified if !is_vacuous => Bearing::Supports,
            Verdict::Violated if has_witness && case.scope == Scope::AsStated => Bearing::Refutes,
            Verdict::Incomplete => Bearing::CutShort,
            _ => Bearing::BesideThePoint,
        }
    }

    fn is_witness(&self, Finding { violation, witness }: &Finding) -> bool {
        witness.is_some()
            && match violation.property {
                Property::BuiltIn(property) => self.properties.contains(&property),
                Property::NoPanic => testimony::is_failed_claim(violation),
                _ => true,
            }
    }
}
