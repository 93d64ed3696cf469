//! `juc verify`.

use crate::check::{Checked, Searched};
use crate::output::{self, BAD, GOOD, UNSURE, count, paint};
use crate::{BadInput, Status, cli, cores, json, progress};
use juc::Semantics;
use juc_model::claims::{Claim, Decision, Evidence, Ruling, Scope};
use juc_model::search::Extent;
use juc_model::trace::Detail;
use juc_model::{Limits, Verdict};
use serde::Serialize;
use std::sync::LazyLock;
use std::time::Instant;

static CLAIMS: LazyLock<Vec<Claim>> = LazyLock::new(Claim::all);

/// Room for the longest ruling.
const RULING_WIDTH: usize = 16;

/// A claim and its decisions, in the order of [`Semantics::ALL`].
struct Decided<'a> {
    claim: &'a Claim,
    decisions: &'a [Decision<'a>],
}

#[derive(Serialize)]
struct Json<'a> {
    id: &'a str,
    jdk: &'static str,
    juc: &'static str,
    as_recorded: bool,
    text: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    condition: Option<&'a str>,
    notes: &'a [String],
    #[serde(skip_serializing_if = "Option::is_none")]
    not_applicable: Option<&'a str>,
    results: Vec<json::Result>,
}

pub fn verify(arguments: &cli::Verify) -> Result<Status, BadInput> {
    let start = Instant::now();
    let claims = select(&arguments.ids)?;
    let decisions = decide(&claims, arguments.limits.get());
    let decided = claims.iter().zip(decisions.chunks(Semantics::ALL.len()));
    let decided: Vec<_> = decided.map(|(claim, decisions)| Decided { claim, decisions }).collect();
    let status = decided.iter().map(Decided::status).max().unwrap_or(Status::NothingFound);
    // Witnesses are shown only for the claims that were asked for.
    let detail = (!arguments.ids.is_empty()).then(|| arguments.format.detail());
    if arguments.format.json {
        json::print("claims", &decided.iter().map(|it| it.to_json(detail)).collect::<Vec<_>>());
        return Ok(status);
    }

    match detail {
        Some(detail) => decided.iter().for_each(|claim| claim.explain(detail)),
        None => print_table(&decided),
    }
    let differing = decided.iter().filter(|claim| claim.status() != Status::NothingFound).count();
    let total = count(decided.len() as u64, "claim");
    output::line(&match differing {
        0 if arguments.ids.is_empty() => {
            format!("{total} decided as SPEC.md records. `juc verify ID` explains one.")
        }
        0 => format!("{total} decided as SPEC.md records."),
        _ => format!("{differing} of {total} not decided as SPEC.md records."),
    });
    let searches = || decisions.iter().flat_map(|decision| &decision.evidence);
    let states = count(searches().map(|evidence| evidence.report.states).sum(), "state");
    output::aside(&format!(
        "{states} of {} in {:.2?}",
        count(searches().count() as u64, "scenario run"),
        start.elapsed()
    ));
    Ok(status)
}

fn select(ids: &[String]) -> Result<Vec<&'static Claim>, BadInput> {
    let all = &*CLAIMS;
    if ids.is_empty() {
        return Ok(all.iter().collect());
    }
    let find = |id: &String| {
        let spelled = id.to_lowercase().replace('_', "-");
        all.iter().find(|claim| claim.id == spelled).ok_or_else(|| {
            let likeness = |claim: &&Claim| strsim::jaro_winkler(&claim.id, &spelled);
            let nearest = all.iter().max_by(|one, other| likeness(one).total_cmp(&likeness(other)));
            let hint =
                nearest.map_or(String::new(), |claim| format!("; the nearest is `{}`", claim.id));
            BadInput::new(format!("there is no claim `{id}`{hint}. `juc verify` lists them all"))
        })
    };
    ids.iter().map(find).collect()
}

/// Decides each claim under each semantics, on every core.
fn decide(claims: &[&'static Claim], limits: Limits) -> Vec<Decision<'static>> {
    let jobs = claims
        .iter()
        .flat_map(|&claim| Semantics::ALL.map(|semantics| move || claim.decide(semantics, limits)));
    let decisions = cores::in_order(jobs);
    progress::bar(decisions.len()).wrap_iter(decisions).collect()
}

fn print_table(decided: &[Decided<'_>]) {
    let width = decided.iter().map(|decided| decided.claim.id.len()).max().unwrap_or(0) + 2;
    output::line(&format!("{:width$}{:RULING_WIDTH$}juc", "claim", "jdk"));
    for decided in decided {
        let mut text = decided.claim.text.clone();
        if decided.status() != Status::NothingFound {
            let [jdk, juc] = decided.claim.recorded;
            text = format!("RECORDED AS {jdk} AND {juc}. {text}");
        }
        let margin = width + 2 * RULING_WIDTH;
        let text = textwrap::wrap(&text, 100_usize.saturating_sub(margin).max(30))
            .join(&format!("\n{:margin$}", ""));
        let [jdk, juc] = [0, 1].map(|place| painted(decided.decisions[place].ruling, RULING_WIDTH));
        output::line(&format!("{:width$}{jdk}{juc}{text}", decided.claim.id));
    }
    output::line("");
}

fn painted(ruling: Ruling, width: usize) -> String {
    let style = match ruling {
        Ruling::Holds => GOOD,
        Ruling::False => BAD,
        _ => UNSURE,
    };
    paint(style, &format!("{ruling:width$}"))
}

impl Decided<'_> {
    fn each(&self) -> impl Iterator<Item = (Semantics, &Decision<'_>)> {
        Semantics::ALL.into_iter().zip(self.decisions)
    }

    fn searches(&self) -> impl Iterator<Item = (&Evidence<'_>, Searched<'_>)> {
        self.each().flat_map(move |(semantics, decision)| {
            decision.evidence.iter().map(move |evidence @ Evidence { case, report, .. }| {
                (evidence, Searched { scenario: &case.scenario, semantics, report })
            })
        })
    }

    fn status(&self) -> Status {
        let status = |(semantics, decision): (Semantics, &Decision<'_>)| match decision.ruling {
            Ruling::Incomplete => Status::Incomplete,
            ruling if ruling == self.claim.recorded(semantics) => Status::NothingFound,
            _ => Status::Violated,
        };
        self.each().map(status).max().unwrap_or(Status::NothingFound)
    }

    fn to_json(&self, detail: Option<Detail>) -> Json<'_> {
        let result = |(_, searched): (_, Searched<'_>)| {
            let shown = detail.map(|detail| searched.findings(Extent::FirstViolation, detail));
            searched.to_json(shown.unwrap_or_default())
        };
        Json {
            id: &self.claim.id,
            jdk: self.decisions[0].ruling.name(),
            juc: self.decisions[1].ruling.name(),
            as_recorded: self.status() == Status::NothingFound,
            text: &self.claim.text,
            condition: self.claim.condition.as_deref(),
            notes: &self.claim.notes,
            not_applicable: self.claim.not_applicable.as_deref(),
            results: self.searches().map(result).collect(),
        }
    }

    fn explain(&self, detail: Detail) {
        output::line(&self.claim.id);
        output::labelled("claim", &self.claim.text);
        self.claim.condition.iter().for_each(|condition| output::labelled("only if", condition));
        for (semantics, decision) in self.each() {
            let recorded = self.claim.recorded(semantics);
            let note = if recorded == decision.ruling {
                String::new()
            } else {
                format!(", but recorded as {recorded}")
            };
            output::line(&format!("  {semantics:8}{}{note}", painted(decision.ruling, 0)));
        }
        self.claim.not_applicable.iter().for_each(|reason| output::labelled("why", reason));
        self.claim.notes.iter().for_each(|note| output::labelled("note", note));
        for (evidence, searched) in self.searches() {
            output::line("");
            searched.print(&searched.findings(Extent::FirstViolation, detail));
            print_bounds(evidence);
        }
        output::line("");
    }
}

/// What a search covered. One that is verified has already given its states and its clock.
fn print_bounds(Evidence { case, report, testimony }: &Evidence<'_>) {
    let label = match case.scope {
        Scope::AsStated => "about",
        Scope::UnderCondition => "if so",
        Scope::Instead => "instead",
    };
    output::labelled(label, &case.scenario.about);
    if report.verdict() != Verdict::Verified {
        let states = count(report.states, "state");
        return output::labelled("covered", &format!("{states}, {} clock", report.clock));
    }
    let checks = case.scenario.checks.sometimes.iter();
    let checks = checks.map(|condition| (&*case.scenario.conditions[condition.0].text, true));
    let situations = testimony.situations.iter().map(|(&text, &was_reached)| (text, was_reached));
    for (situation, was_reached) in checks.chain(situations) {
        output::labelled(if was_reached { "reached" } else { "missed" }, situation);
    }
}
