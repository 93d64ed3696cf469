//! Claims about executors, each decided by searching its scenarios.

use crate::properties::{BuiltIn, Property};
use crate::search::{Finding, Report};
use crate::worded::worded;
use crate::{Limits, Scenario, Search, Verdict};
use include_dir::{Dir, include_dir};
use juc::Semantics;
use serde::Deserialize;

static FILES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/claims");

/// A statement about executors, and the scenarios that decide it.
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
    /// The built-in properties that it is about.
    pub properties: Vec<BuiltIn>,
    /// The scenarios.
    pub cases: Vec<Case>,
    /// What `SPEC.md` records, in the order of [`Semantics::ALL`].
    pub recorded: [Ruling; 2],
}

/// One scenario of a claim.
#[derive(Clone, Debug)]
pub struct Case {
    /// The scenario.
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
}

worded! {
    /// The verdict on a claim.
    Ruling {
        /// Every scenario is verified.
        Holds = "holds",
        /// A witness violates it.
        False = "false",
        /// A witness violates it, and the scenarios that meet its condition are verified.
        Conditional = "conditional",
        /// A search was cut short.
        Incomplete = "incomplete",
        /// A scenario fails in a way that says nothing about the claim.
        Undecided = "undecided",
    }
}

/// A ruling and the searches behind it.
#[derive(Clone, Debug)]
pub struct Decision {
    /// The verdict.
    pub ruling: Ruling,
    /// A report for each case that applies to the semantics, with its place in [`Claim::cases`].
    pub reports: Vec<(usize, Report)>,
}

#[derive(Deserialize)]
struct Index {
    claim: Vec<Entry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    id: String,
    text: String,
    condition: Option<String>,
    #[serde(default)]
    properties: Vec<String>,
    jdk: String,
    juc: String,
}

impl Claim {
    /// The claims that are built in, in the order of `SPEC.md`.
    pub fn all() -> Vec<Self> {
        let index = FILES.get_file("claims.toml").and_then(|file| file.contents_utf8());
        let index: Index =
            toml::from_str(index.unwrap_or_default()).expect("the built-in claims are sound");
        index.claim.into_iter().map(Entry::into_claim).collect()
    }

    /// The ruling that `SPEC.md` records.
    pub fn recorded(&self, semantics: Semantics) -> Ruling {
        self.recorded[semantics as usize]
    }

    /// Searches each of its scenarios, within `limits` for each.
    pub fn decide(&self, semantics: Semantics, limits: Limits) -> Decision {
        let cases = self.cases.iter().enumerate();
        let reports: Vec<_> = cases
            .filter(|(_, case)| case.scenario.semantics.contains(&semantics))
            .map(|(place, case)| {
                (place, Search::new(&case.scenario, semantics).limits(limits).run())
            })
            .collect();
        Decision { ruling: self.rule(&reports), reports }
    }

    fn rule(&self, reports: &[(usize, Report)]) -> Ruling {
        let within = |scope| {
            let reports = reports.iter().filter(move |(case, _)| self.cases[*case].scope == scope);
            reports.map(|(_, report)| report)
        };
        let violated = |report: &Report| report.verdict() == Verdict::Violated;
        let beside_the_point = |report: &Report| {
            violated(report) && !report.findings.iter().any(|found| self.is_witness(found))
        };
        if within(Scope::AsStated).count() == 0
            || within(Scope::AsStated).any(beside_the_point)
            || within(Scope::UnderCondition).any(violated)
        {
            Ruling::Undecided
        } else if reports.iter().any(|(_, report)| report.verdict() == Verdict::Incomplete) {
            Ruling::Incomplete
        } else if !within(Scope::AsStated).any(violated) {
            Ruling::Holds
        } else if within(Scope::UnderCondition).count() == 0 {
            Ruling::False
        } else {
            Ruling::Conditional
        }
    }

    fn is_witness(&self, finding: &Finding) -> bool {
        finding.witness.is_some()
            && match finding.violation.property {
                Property::BuiltIn(property) => self.properties.contains(&property),
                _ => true,
            }
    }
}

impl Entry {
    fn into_claim(self) -> Claim {
        let Self { id, text, condition, properties, jdk, juc } = self;
        let mut files: Vec<_> = FILES.get_dir(&id).into_iter().flat_map(Dir::files).collect();
        files.sort_by_key(|file| file.path());
        let case = |file: &include_dir::File<'_>| {
            let name = file.path().file_name().unwrap_or_default().to_string_lossy();
            let scenario =
                Scenario::parse(&format!("{id}/{name}"), file.contents_utf8().unwrap_or_default());
            Case {
                scenario: scenario
                    .unwrap_or_else(|error| panic!("a built-in scenario is unsound\n{error}")),
                scope: if name.starts_with("if-") {
                    Scope::UnderCondition
                } else {
                    Scope::AsStated
                },
            }
        };
        let unknown = |word: &str| format!("the claim {id} has the unknown word {word:?}");
        Claim {
            cases: files.into_iter().map(case).collect(),
            properties: properties
                .iter()
                .map(|word| BuiltIn::named(word).unwrap_or_else(|| panic!("{}", unknown(word))))
                .collect(),
            recorded: [jdk, juc]
                .map(|word| Ruling::named(&word).unwrap_or_else(|| panic!("{}", unknown(&word)))),
            id,
            text,
            condition,
        }
    }
}
