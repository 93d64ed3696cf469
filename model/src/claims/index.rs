//! Reading the built-in claims, and finding the cases of each.

use super::{Case, Claim, Ruling, Scope, programs};
use crate::Scenario;
use crate::properties::BuiltIn;
use include_dir::{Dir, File, include_dir};
use serde::Deserialize;
use std::collections::BTreeMap;

static FILES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/claims");

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Index {
    /// What is to be noted of every claim whose id starts with the key.
    shared_notes: BTreeMap<String, String>,
    claim: Vec<Entry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Entry {
    id: String,
    text: String,
    condition: Option<String>,
    note: Option<String>,
    not_applicable: Option<String>,
    #[serde(default)]
    properties: Vec<String>,
    jdk: String,
    juc: String,
}

pub(super) fn read() -> Vec<Claim> {
    let index = FILES.get_file("claims.toml").and_then(File::contents_utf8);
    let index: Index =
        toml::from_str(index.unwrap_or_default()).expect("the built-in claims are sound");
    let mut claims: Vec<_> =
        index.claim.into_iter().map(|entry| entry.into_claim(&index.shared_notes)).collect();
    let mut scenarios: Vec<_> =
        FILES.dirs().flat_map(Dir::files).map(parse).chain(programs::all()).collect();
    scenarios.sort_by(|one, other| one.name.cmp(&other.name));
    for scenario in scenarios {
        let (id, name) = scenario.name.split_once('/').unwrap_or_default();
        let scope = match name.split('-').next() {
            Some("if") => Scope::UnderCondition,
            Some("instead") => Scope::Instead,
            _ => Scope::AsStated,
        };
        let claim = claims.iter_mut().find(|claim| claim.id == id);
        let claim = claim.unwrap_or_else(|| panic!("{} belongs to no claim", scenario.name));
        claim.cases.push(Case { scenario, scope });
    }
    claims
}

fn parse(file: &File<'_>) -> Scenario {
    Scenario::parse(&file.path().to_string_lossy(), file.contents_utf8().unwrap_or_default())
        .unwrap_or_else(|error| panic!("a built-in scenario is unsound\n{error}"))
}

impl Entry {
    fn into_claim(self, shared_notes: &BTreeMap<String, String>) -> Claim {
        let Self { id, text, condition, note, not_applicable, properties, jdk, juc } = self;
        let unknown = |word: &str| -> ! { panic!("the claim {id} has the unknown word {word:?}") };
        let shared_notes = shared_notes.iter().filter(|(prefix, _)| id.starts_with(*prefix));
        Claim {
            notes: shared_notes.map(|(_, note)| note.clone()).chain(note).collect(),
            properties: properties
                .iter()
                .map(|word| BuiltIn::named(word).unwrap_or_else(|| unknown(word)))
                .collect(),
            recorded: [jdk, juc].map(|word| Ruling::named(&word).unwrap_or_else(|| unknown(&word))),
            cases: Vec::new(),
            id,
            text,
            condition,
            not_applicable,
        }
    }
}
