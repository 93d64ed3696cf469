//! What `juc check` says of a check by loom, shuttle or random schedules.

use crate::check::{Checked, every_interleaving, print_fates};
use crate::json;
use crate::output::{self, count};
use crate::shown::Shown;
use juc::Semantics;
use juc_model::engines::{Engine, Reach, Report, Shard};
use juc_model::search::Extent;
use juc_model::trace::Detail;
use juc_model::{Scenario, Verdict};

/// A finished check.
pub struct Explored<'a> {
    pub scenario: &'a Scenario,
    pub semantics: Semantics,
    pub engine: Engine,
    pub report: &'a Report,
}

impl Checked for Explored<'_> {
    fn verdict(&self) -> Verdict {
        self.report.verdict()
    }

    fn subject(&self) -> String {
        match self.report.reach {
            Reach::Complete | Reach::UpToViolation => every_interleaving(self.scenario),
            Reach::Bounded(bound) => format!("up to {}", count(bound.into(), "preemption")),
            Reach::Sampled => "nothing found, which proves nothing".to_owned(),
            Reach::CutShort(cutoff) => cutoff.to_string(),
        }
    }

    fn findings(&self, _: Extent, detail: Detail) -> Vec<Shown<'_>> {
        let Self { scenario, semantics, report, .. } = *self;
        let most = if report.reach == Reach::UpToViolation { 1 } else { usize::MAX };
        let show = |finding| Shown::new(finding, scenario, semantics, report.clock, detail);
        report.findings.iter().take(most).map(show).collect()
    }

    fn to_json(&self, shown: Vec<Shown<'_>>) -> json::Result {
        let Self { scenario, semantics, engine, report } = *self;
        Shown::attach(shown, json::Result::of_engine(scenario, semantics, engine, report))
    }

    fn print(&self, shown: &[Shown<'_>]) {
        let Self { scenario, semantics, report, .. } = *self;
        if report.reach == Reach::UpToViolation {
            return Shown::print(shown, scenario, semantics);
        }
        let (verdict, subject) = (report.verdict(), self.subject());
        if verdict == Verdict::Violated {
            Shown::print(shown, scenario, semantics);
            if let Reach::CutShort(_) = report.reach {
                output::labelled("partial", &format!("{subject}, so more may be violated"));
            }
        } else {
            output::headline(verdict, &subject, semantics, scenario);
            output::labelled("", &self.summary());
        }
        let skipped = scenario.checks.skip.iter().map(ToString::to_string);
        let open = report.unchecked.iter().map(|open| open.name(scenario));
        let unchecked: Vec<_> = skipped.chain(open).collect();
        output::labelled("", &format!("not checked: {}", unchecked.join("; ")));
        if verdict == Verdict::Verified {
            print_fates(scenario, &report.outcomes);
        }
    }

    fn effort(&self) -> String {
        format!("{} in {:.2?}", count(self.report.schedules, "schedule"), self.report.elapsed)
    }
}

impl Explored<'_> {
    /// How far a check that was cut short got depends on the machine, so that is left out.
    fn summary(&self) -> String {
        let Self { engine, report, .. } = *self;
        let name = engine.name();
        if let Reach::CutShort(_) = report.reach {
            return match report.preemptions.map(|bound| count(bound.into(), "preemption")) {
                Some(bound) => format!("{name} finished up to {bound}, and found nothing there."),
                None => format!("{name} found nothing before that, which proves nothing."),
            };
        }
        let mut parts = vec![count(report.schedules, "schedule")];
        match engine {
            Engine::Loom(_) => {}
            Engine::Shuttle => parts.push(count(report.states, "state")),
            Engine::ShuttleSampling(sampling) | Engine::Random(sampling, Shard::WHOLE) => {
                parts.push(format!("seed {}", sampling.seed));
            }
            Engine::Random(sampling, shard) => {
                parts.push(format!("seed {}, shard {shard}", sampling.seed));
            }
        }
        parts.push(count(report.outcomes.len() as u64, "outcome"));
        format!("{name}: {}, {} clock", parts.join(", "), report.clock)
    }
}
