//! `juc verify`.

use crate::check::{Checked, Searched};
use crate::output::{self, BAD, GOOD, UNSURE, count, paint};
use crate::{BadInput, Status, cli, json, progress};
use juc::queue::LinkedBlockingQueue;
use juc::{Limit, Semantics, ThreadPoolExecutor};
use juc_model::Limits;
use juc_model::claims::{Claim, Decision, Ruling, Scope};
use juc_model::search::Extent;
use juc_model::trace::Detail;
use serde::Serialize;
use std::sync::{Arc, mpsc};
use std::time::Instant;

/// A claim and its decisions, in the order of [`Semantics::ALL`].
struct Decided<'a> {
    claim: &'a Claim,
    decisions: &'a [Decision],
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
    results: Vec<json::Result>,
}

pub fn verify(arguments: &cli::Verify) -> Result<Status, BadInput> {
    let start = Instant::now();
    let claims = select(&arguments.ids)?;
    let decisions = decide(&claims, arguments.limits.get());
    let decided = claims.iter().zip(decisions.chunks(Semantics::ALL.len()));
    let decided: Vec<_> = decided.map(|(claim, decisions)| Decided { claim, decisions }).collect();
    let status = decided.iter().map(Decided::status).max().unwrap_or(Status::NothingFound);
    if arguments.format.json {
        json::print("claims", &decided.iter().map(Decided::to_json).collect::<Vec<_>>());
        return Ok(status);
    }

    if arguments.ids.is_empty() {
        print_table(&decided);
    } else {
        decided.iter().for_each(|claim| claim.explain(arguments.format.detail()));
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
    let reports = || decisions.iter().flat_map(|decision| &decision.reports);
    let states = count(reports().map(|(_, report)| report.states).sum(), "state");
    output::aside(&format!(
        "{states} of {} in {:.2?}",
        count(reports().count() as u64, "scenario run"),
        start.elapsed()
    ));
    Ok(status)
}

fn select(ids: &[String]) -> Result<Arc<[Claim]>, BadInput> {
    let all = Claim::all();
    if ids.is_empty() {
        return Ok(all.into());
    }
    let find = |id: &String| {
        let spelled = id.to_lowercase().replace('_', "-");
        all.iter().find(|claim| claim.id == spelled).cloned().ok_or_else(|| {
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
fn decide(claims: &Arc<[Claim]>, limits: Limits) -> Vec<Decision> {
    let jobs: Vec<_> = (0..claims.len())
        .flat_map(|claim| Semantics::ALL.map(|semantics| (claim, semantics)))
        .collect();
    let builder = ThreadPoolExecutor::builder().queue(LinkedBlockingQueue::new(Limit::Unbounded));
    let pool = builder.build().expect("the default sizes are sound");
    let (sender, receiver) = mpsc::channel();
    for (place, &(claim, semantics)) in jobs.iter().enumerate() {
        let (claims, sender) = (Arc::clone(claims), sender.clone());
        let job = move || drop(sender.send((place, claims[claim].decide(semantics, limits))));
        if let Err(rejected) = pool.execute(job) {
            rejected.into_task().run();
        }
    }
    drop(sender);
    let mut decisions: Vec<_> = progress::bar(jobs.len()).wrap_iter(receiver.iter()).collect();
    assert_eq!(decisions.len(), jobs.len(), "a search panicked");
    decisions.sort_by_key(|(place, _)| *place);
    decisions.into_iter().map(|(_, decision)| decision).collect()
}

fn print_table(decided: &[Decided<'_>]) {
    let width = decided.iter().map(|decided| decided.claim.id.len()).max().unwrap_or(0) + 2;
    output::line(&format!("{:width$}{:13}juc", "claim", "jdk"));
    for decided in decided {
        let mut text = decided.claim.text.clone();
        if decided.status() != Status::NothingFound {
            let [jdk, juc] = decided.claim.recorded;
            text = format!("RECORDED AS {jdk} AND {juc}. {text}");
        }
        let (first, rest) = (width + 26, " ".repeat(width + 26));
        let text = textwrap::wrap(&text, 100_usize.saturating_sub(first).max(30))
            .join(&format!("\n{rest}"));
        let [jdk, juc] = [0, 1].map(|place| painted(decided.decisions[place].ruling, 13));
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
    fn each(&self) -> impl Iterator<Item = (Semantics, &Decision)> {
        Semantics::ALL.into_iter().zip(self.decisions)
    }

    fn searches(&self) -> impl Iterator<Item = (Scope, Searched<'_>)> {
        self.each().flat_map(move |(semantics, decision)| {
            decision.reports.iter().map(move |(case, report)| {
                let case = &self.claim.cases[*case];
                (case.scope, Searched { scenario: &case.scenario, semantics, report })
            })
        })
    }

    fn status(&self) -> Status {
        let status = |(semantics, decision): (Semantics, &Decision)| match decision.ruling {
            Ruling::Incomplete => Status::Incomplete,
            ruling if ruling == self.claim.recorded(semantics) => Status::NothingFound,
            _ => Status::Violated,
        };
        self.each().map(status).max().unwrap_or(Status::NothingFound)
    }

    fn to_json(&self) -> Json<'_> {
        Json {
            id: &self.claim.id,
            jdk: self.decisions[0].ruling.name(),
            juc: self.decisions[1].ruling.name(),
            as_recorded: self.status() == Status::NothingFound,
            text: &self.claim.text,
            condition: self.claim.condition.as_deref(),
            results: self.searches().map(|(_, searched)| searched.to_json(Vec::new())).collect(),
        }
    }

    fn explain(&self, detail: Detail) {
        output::line(&self.claim.id);
        output::labelled("claim", &self.claim.text);
        if let Some(condition) = &self.claim.condition {
            output::labelled("only if", condition);
        }
        for (semantics, decision) in self.each() {
            let recorded = self.claim.recorded(semantics);
            let note = if recorded == decision.ruling {
                String::new()
            } else {
                format!(", but recorded as {recorded}")
            };
            output::line(&format!("  {semantics:8}{}{note}", painted(decision.ruling, 0)));
        }
        for (scope, searched) in self.searches() {
            output::line("");
            searched.print(&searched.findings(Extent::FirstViolation, detail));
            let label = if scope == Scope::UnderCondition { "if so" } else { "about" };
            output::labelled(label, &searched.scenario.about);
        }
        output::line("");
    }
}
