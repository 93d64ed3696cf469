//! The races in `scenarios/races` and the ladder, under loom and shuttle.
//!
//! `cargo test --test engines_races -- --nocapture` prints the figures in `docs/engines.md`.

mod common;

use common::{scenario_path, search_all};
use juc::Semantics::{self, Jdk, Juc};
use juc_model::engines::{Check, CtlRace, Engine, Report, Sampling, Shard, Unchecked};
use juc_model::properties::{BuiltIn, Property};
use juc_model::trace::{Detail, SavedTrace};
use juc_model::{Limits, Scenario, Verdict};

const LOOM: Engine = Engine::Loom(None);

fn load(name: &str) -> Scenario {
    Scenario::load(&scenario_path(&format!("{name}.toml"))).unwrap()
}

fn random() -> Engine {
    Engine::Random(Sampling::default(), Shard::WHOLE)
}

#[track_caller]
fn check(scenario: &Scenario, semantics: Semantics, engine: Engine, verdict: Verdict) -> Report {
    let report = Check::new(scenario, semantics, engine).run().unwrap();
    let file = scenario.name.rsplit('/').next().unwrap();
    let Report { reach, schedules, states, elapsed, .. } = report;
    println!(
        "{file} {semantics} {engine:?}: {reach:?}, {schedules} runs, {states} states, {elapsed:.1?}"
    );
    assert_eq!(report.verdict(), verdict, "{file} under {engine:?}: {:?}", report.findings);
    report
}

/// Both engines see every outcome, every `sometimes` entry and the lost races in `lost`, which are
/// pairs of the winner's function and the loser's.
fn race(name: &str, loom: Engine, lost: &[(&'static str, &'static str)]) {
    let scenario = load(&format!("races/{name}"));
    assert!(!(lost.is_empty() && scenario.checks.sometimes.is_empty()), "nothing shows the race");
    let outcomes = search_all(&scenario, Juc).outcomes;
    let by_loom = if loom == LOOM { Verdict::Verified } else { Verdict::Bounded };
    for (engine, verdict) in [(loom, by_loom), (Engine::Shuttle, Verdict::Verified)] {
        let report = check(&scenario, Juc, engine, verdict);
        assert_eq!(report.outcomes, outcomes, "{engine:?}");
        for &entry in &scenario.checks.sometimes {
            let open = Unchecked::Property(Property::Sometimes(entry));
            assert!(!report.unchecked.contains(&open), "{engine:?}: {}", open.name(&scenario));
        }
        for &(winner, loser) in lost {
            let races = &report.ctl_races;
            assert!(races.contains(&CtlRace { winner, loser }), "{engine:?} saw only {races:?}");
        }
    }
}

macro_rules! races {
    ($($test:ident: $lost:expr,)*) => {$(
        #[test]
        fn $test() {
            race(&stringify!($test).replace('_', "-"), LOOM, &$lost);
        }
    )*};
}

races! {
    running_to_shutdown: [("add_worker", "advance_run_state")],
    running_to_stop: [("add_worker", "advance_run_state")],
    shutdown_to_stop: [("advance_run_state", "try_terminate")],
    shutdown_to_tidying: [("try_terminate", "try_terminate")],
    stop_to_tidying: [("try_terminate", "try_terminate")],
    tidying_to_terminated: [("try_terminate", "try_terminate")],
    two_reservations: [("add_worker", "add_worker")],
    reservation_against_state_change:
        [("add_worker", "advance_run_state"), ("advance_run_state", "add_worker")],
    two_retirements: [("get_task", "get_task")],
    reject_abort: [],
    reject_caller_runs: [],
    reject_discard: [],
    reject_discard_oldest: [],
    resize_grow: [("add_worker", "add_worker")],
    resize_shrink: [],
    keep_alive: [],
    queue_linked: [],
    queue_array: [],
    queue_handoff: [],
}

#[test]
fn larger_races_finish_under_shuttle_and_up_to_a_bound_under_loom() {
    race("keep-alive-queued", Engine::Loom(Some(3)), &[]);
    race("shutdown-to-stop-draining", Engine::Loom(Some(3)), &[]);
}

fn rung(number: u8, engine: Engine) {
    let scenario = load(&format!("ladder-{number}"));
    let report = check(&scenario, Juc, engine, Verdict::Verified);
    assert_eq!(report.outcomes, search_all(&scenario, Juc).outcomes);
}

#[test]
fn the_first_rung_finishes_under_loom() {
    rung(1, LOOM);
}

#[test]
fn rungs_one_two_and_four_finish_under_shuttle() {
    for number in [1, 2, 4] {
        rung(number, Engine::Shuttle);
    }
}

#[test]
fn each_engine_finds_the_back_out_race_in_the_jdk_and_its_witness_replays() {
    for scenario in ["races/back-out", "ladder-5"].map(load) {
        for engine in [LOOM, Engine::Shuttle, random()] {
            let report = check(&scenario, Jdk, engine, Verdict::Violated);
            let (violation, witness) = (&report.findings[0].violation, &report.findings[0].witness);
            assert_eq!(violation.property, Property::BuiltIn(BuiltIn::AcceptedTaskSettles));
            let witness = witness.as_ref().unwrap();
            let (saved, _) = SavedTrace::of_witness(
                &scenario,
                Jdk,
                report.clock,
                violation,
                witness,
                Detail::Folded,
            );
            let run = saved.replay(Detail::Folded, Limits::default()).unwrap();
            assert_eq!(run.violations[0], *violation);
            assert!(run.trace.to_string().contains("backs out"), "{}", run.trace);
        }
    }
}

#[test]
fn no_engine_finds_the_back_out_race_once_it_is_repaired() {
    let scenario = load("races/back-out");
    check(&scenario, Juc, Engine::Loom(Some(2)), Verdict::Bounded);
    check(&scenario, Juc, Engine::Shuttle, Verdict::Verified);
    check(&scenario, Juc, random(), Verdict::Sampled);
}

#[test]
fn the_samplers_find_nothing_on_the_highest_rungs() {
    let sampling = Sampling { schedules: 2000, ..Sampling::default() };
    for scenario in ["ladder-5", "ladder-6", "ladder-7"].map(load) {
        for engine in [Engine::ShuttleSampling(sampling), Engine::Random(sampling, Shard::WHOLE)] {
            assert_eq!(check(&scenario, Juc, engine, Verdict::Sampled).schedules, 2000);
        }
    }
}
