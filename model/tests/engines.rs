//! What loom, shuttle and random schedules report, held against the search.

mod common;

use common::{scenario, search_all};
use juc::Semantics::{self, Jdk, Juc};
use juc_model::engines::{Check, Engine, Reach, Report, Sampling, Shard, Strategy, Unsupported};
use juc_model::search::{Coverage, Extent};
use juc_model::sim::Seeded;
use juc_model::trace::{Detail, SavedTrace};
use juc_model::{Cutoff, Limits, Scenario, Search, Verdict, generate};
use std::collections::BTreeSet;
use std::ops::Range;
use std::time::Duration;

const LOOM: Engine = Engine::Loom(None);
const FEW: Sampling = Sampling { strategy: Strategy::Mixed, seed: 1, schedules: 300 };
const ENGINES: [Engine; 4] =
    [LOOM, Engine::Shuttle, Engine::ShuttleSampling(FEW), Engine::Random(FEW, Shard::WHOLE)];

const RACE: &str = "pool = { core = 1, capacity = 1 }
threads = { first = ['execute A'], second = ['execute B'] }\n";

fn check(scenario: &Scenario, engine: Engine) -> Report {
    Check::new(scenario, Juc, engine).run().unwrap()
}

fn unchecked(report: &Report, scenario: &Scenario) -> Vec<String> {
    report.unchecked.iter().map(|open| open.name(scenario)).collect()
}

/// The names of what is violated, each shown again by the plain simulator.
fn replayed(report: &Report, scenario: &Scenario, semantics: Semantics) -> BTreeSet<String> {
    let names = report.findings.iter().map(|finding| {
        if let Some(witness) = &finding.witness {
            let (clock, violation) = (report.clock, &finding.violation);
            SavedTrace::of_witness(scenario, semantics, clock, violation, witness, Detail::Folded);
        }
        finding.violation.property.name(scenario)
    });
    names.collect()
}

/// No engine sees what the search does not, and one that finishes sees all of it. Returns how many
/// of loom and shuttle finished.
fn agree(scenario: &Scenario, semantics: Semantics, most_schedules: u64) -> usize {
    let search = Search::new(scenario, semantics).extent(Extent::AllViolations);
    let search = search.most_states(200_000).run();
    let endless = search.findings.iter().filter_map(|found| found.witness.as_ref()?.cycle_start);
    if search.coverage != Coverage::Complete || endless.count() > 0 {
        return 0;
    }
    let violated = BTreeSet::from_iter(common::violated(&search, scenario));
    let mut finished = Vec::new();
    for engine in ENGINES {
        let check = Check::new(scenario, semantics, engine).extent(Extent::AllViolations);
        // loom refuses a racing clock that is read.
        let Ok(report) = check.most_schedules(most_schedules).run() else { continue };
        let context = format!("{engine:?} under {semantics}\n{}", scenario.text);
        let found = replayed(&report, scenario, semantics);
        assert!(report.outcomes.is_subset(&search.outcomes), "{context}");
        assert!(found.is_subset(&violated), "{found:?} {context}");
        if report.reach == Reach::Complete {
            assert_eq!(report.outcomes, search.outcomes, "{context}");
            assert_eq!(found, violated, "{context}");
            finished.push(report.ctl_races);
        }
    }
    assert!(
        finished.windows(2).all(|races| races[0] == races[1]),
        "{finished:?}\n{}",
        scenario.text
    );
    finished.len()
}

fn agree_on_generated(seeds: Range<u64>, most_steps: usize, most_schedules: u64) {
    let (mut both_finished, wanted) = (0, seeds.clone().count());
    for seed in seeds {
        let generate = if seed % 3 == 0 { generate::racing_with_futures } else { generate::racing };
        let scenario = scenario(&generate(&mut Seeded::new(seed), most_steps));
        for semantics in [Jdk, Juc] {
            both_finished += usize::from(agree(&scenario, semantics, most_schedules) == 2);
        }
    }
    println!("loom and shuttle both finished {both_finished} of {}", 2 * wanted);
    assert!(both_finished >= wanted / 2, "only {both_finished} were compared in full");
}

#[test]
fn every_outcome_that_an_engine_sees_is_among_the_searchs() {
    agree_on_generated(0..50, 2, 1500);
}

#[test]
#[ignore = "takes minutes"]
fn every_outcome_is_among_the_searchs_on_many_larger_scenarios() {
    agree_on_generated(1000..1200, 3, 5000);
}

#[test]
fn the_engines_agree_on_timeouts_choices_questions_and_deadlocks() {
    let texts = [
        // Only a timeout that fires early lets B be handed in.
        "threads.closer = ['shutdown']
         threads.waiter = ['await-termination 1s', 'if last is timed-out: execute B']",
        // Only the longer sleep ends after the shutdown.
        "clock = 'patient'
         threads.a = ['sleep 1ms..3ms', 'execute A']
         threads.b = ['sleep 2ms', 'shutdown']",
        // Only a sleep inside the range would find the pool at its larger size.
        "clock = 'patient'
         threads.a = ['sleep 1ms..9ms', 'expect max == 1']
         threads.b = ['sleep 2ms', 'set-max 2', 'sleep 6ms', 'set-max 1']",
        "threads.a = ['execute A']\nthreads.b = ['expect A is not running']",
        "threads.a = ['execute A', 'execute B']\nthreads.b = ['if queued == 1: remove B']",
        "threads.a = ['execute A', 'expect completed == 0']",
        "threads.a = ['sleep 1ms', 'execute A']\nthreads.b = ['settle', 'expect A is unsubmitted']",
        "threads.a = ['execute A']\nthreads.b = ['execute B']\ncheck.finally = ['A before B']",
        "threads.a = ['execute A', 'await-termination']",
        "until = '1s'\nthreads.a = ['execute A', 'shutdown']\ntasks.A = ['sleep 2s']",
    ];
    for text in texts {
        let scenario = scenario(&format!("pool = {{ core = 1, capacity = 1 }}\n{text}"));
        assert_eq!(agree(&scenario, Juc, 100_000), 2, "{text}");
    }
}

#[test]
fn shuttle_judges_conditions_in_every_state_and_the_others_say_that_they_do_not() {
    let text =
        format!("{RACE}check = {{ always = ['workers <= 1'], sometimes = ['queued == 2'] }}");
    let scenario = scenario(&text);
    for engine in ENGINES {
        let report = check(&scenario, engine);
        let mut open = vec!["no-livelock", "fair cycles"];
        if engine == Engine::Shuttle {
            assert_eq!(
                Vec::from_iter(replayed(&report, &scenario, Juc)),
                ["sometimes: queued == 2"]
            );
        } else {
            assert!(report.findings.is_empty());
            open.extend(["always: workers <= 1", "sometimes: queued == 2"]);
        }
        assert_eq!(unchecked(&report, &scenario), open);
    }
}

#[test]
fn shuttle_sees_a_state_that_lasts_only_while_a_lock_is_held() {
    let scenario = scenario(&format!("{RACE}check.always = ['pool-size <= largest']"));
    assert_eq!(search_all(&scenario, Juc).verdict(), Verdict::Violated);
    let report = check(&scenario, Engine::Shuttle);
    assert_eq!(Vec::from_iter(replayed(&report, &scenario, Juc)), ["always: pool-size <= largest"]);
}

#[test]
fn only_a_finished_exploration_with_no_bound_is_verified() {
    let scenario = scenario(RACE);
    let verdicts = ENGINES.map(|engine| check(&scenario, engine).verdict());
    assert_eq!(
        verdicts,
        [Verdict::Verified, Verdict::Verified, Verdict::Sampled, Verdict::Sampled]
    );
    let bounded = check(&scenario, Engine::Loom(Some(1)));
    assert_eq!((bounded.verdict(), bounded.reach), (Verdict::Bounded, Reach::Bounded(1)));
    for engine in ENGINES {
        let limits = Limits { time: Some(Duration::ZERO), memory: None };
        let report = Check::new(&scenario, Juc, engine).limits(limits).run().unwrap();
        assert_eq!(report.reach, Reach::CutShort(Cutoff::Time(Duration::ZERO)));
        assert_eq!(report.verdict(), Verdict::Incomplete);
    }
}

#[test]
fn loom_has_room_for_a_client_and_four_workers_and_no_more() {
    let with_workers = |workers| {
        let pool = format!("pool = {{ core = {workers}, capacity = 1 }}");
        check(&scenario(&format!("{pool}\nthreads.a = ['prestart all']")), Engine::Loom(Some(0)))
    };
    assert_eq!(with_workers(4).verdict(), Verdict::Bounded);
    assert_eq!(with_workers(5).reach, Reach::CutShort(Cutoff::Threads(5)));
}

#[test]
fn loom_is_incomplete_on_a_run_that_never_ends() {
    let spin = scenario(
        "pool = { core = 1, queue = 'handoff', reject = 'discard-oldest' }
         threads.client = ['execute A', 'execute B', 'open gate']
         tasks.A = ['wait gate']",
    );
    let report = Check::new(&spin, Jdk, LOOM).run().unwrap();
    assert!(matches!(report.reach, Reach::CutShort(Cutoff::Steps(_))), "{:?}", report.reach);
}

#[test]
fn loom_says_what_it_cannot_do_with_a_racing_clock() {
    let text = "pool = { core = 0, max = 1, capacity = 1 }\nthreads.a = ['execute A']\n";
    let timed = scenario(text);
    let open = unchecked(&check(&timed, LOOM), &timed);
    assert_eq!(open.last().unwrap(), "no-lost-wakeup after an early timeout");

    let text = format!("{text}check.finally = ['now == 60s']");
    let refusal = Check::new(&scenario(&text), Juc, LOOM).run().unwrap_err();
    assert_eq!(refusal, Unsupported::RacingClockIsRead);
    let patient = scenario(&format!("clock = 'patient'\n{text}"));
    assert_eq!(check(&patient, LOOM).verdict(), Verdict::Verified);
}

#[test]
fn the_shards_of_a_campaign_take_the_schedules_of_the_whole() {
    let scenario = Scenario::load(&common::scenario_path("ladder-7.toml")).unwrap();
    let sample = |seed, shard| {
        check(&scenario, Engine::Random(Sampling { seed, schedules: 20, ..FEW }, shard))
    };
    let whole = sample(1, Shard::WHOLE);
    let parts = [1, 2, 3].map(|number| sample(1, Shard::new(number, 3).unwrap()));
    assert_eq!(parts.iter().map(|part| part.schedules).sum::<u64>(), 20);
    assert!(parts.iter().all(|part| part.outcomes != whole.outcomes));
    assert_eq!(
        BTreeSet::from_iter(parts.into_iter().flat_map(|part| part.outcomes)),
        whole.outcomes
    );
    assert_ne!(sample(2, Shard::WHOLE).outcomes, whole.outcomes);
}

#[test]
fn each_strategy_alone_finds_the_back_out_race() {
    let scenario = Scenario::load(&common::scenario_path("ladder-5.toml")).unwrap();
    for strategy in [Strategy::Pct, Strategy::Uniform] {
        let sampling = Sampling { strategy, ..Sampling::default() };
        for engine in [Engine::ShuttleSampling(sampling), Engine::Random(sampling, Shard::WHOLE)] {
            let report = Check::new(&scenario, Jdk, engine).run().unwrap();
            assert!(replayed(&report, &scenario, Jdk).contains("accepted-task-settles"));
        }
    }
}
