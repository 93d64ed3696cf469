//! The scheduled pool under every engine, and on a virtual clock that a test drives.

mod common;

use common::{
    scenario, scenario_path, search_all, verify_each, verify_under_loom_and_shuttle, violated,
};
use juc::{Builder, ScheduledExecutorService, Semantics};
use juc_model::engines::{Check, Engine, Sampling, Shard};
use juc_model::generate::racing_with_timers;
use juc_model::properties::{BuiltIn, Event, Fault, History, Instance, Runner, Start};
use juc_model::scenario::TaskId;
use juc_model::sim::Seeded;
use juc_model::sync::{Arc, AtomicU32, Ordering::SeqCst};
use juc_model::trace::Detail;
use juc_model::{Clock, Program, Scenario, Search, Sim, Simulation, Verdict, time};
use std::sync::Mutex;
use std::time::Duration;

const MINUTE: Duration = Duration::from_secs(60);

fn load(name: &str) -> Scenario {
    Scenario::load(&scenario_path(&format!("{name}.toml"))).unwrap()
}

#[test]
fn the_search_verifies_the_timers() {
    verify_each("timers", &Semantics::ALL);
}

#[test]
fn loom_and_shuttle_see_what_the_search_sees() {
    for name in [
        "timers/cancel-against-fire",
        "timers/periodic-then-shutdown",
        "timers/two-workers-three-timers",
        "repairs/schedule-races-shutdown",
    ] {
        let mut scenario = load(name);
        let report = Check::new(&scenario, Semantics::Juc, Engine::Shuttle).run().unwrap();
        assert_eq!(report.verdict(), Verdict::Verified, "{name}");
        // loom cannot race a clock that is read, and some of these states need that.
        scenario.clock = Some(Clock::Patient);
        scenario.checks.sometimes.clear();
        verify_under_loom_and_shuttle(&scenario, Some(2));
    }
}

#[test]
fn each_engine_finds_schedule_racing_shutdown_in_the_jdk() {
    let mut scenario = load("repairs/schedule-races-shutdown");
    scenario.clock = Some(Clock::Patient);
    let random = Engine::Random(Sampling::default(), Shard::WHOLE);
    for engine in [Engine::Loom(None), Engine::Shuttle, random] {
        let report = Check::new(&scenario, Semantics::Jdk, engine).run().unwrap();
        let property = report.findings[0].violation.property.name(&scenario);
        assert_eq!(property, "accepted-task-settles", "{engine:?}");
    }
}

#[test]
fn generated_timers_violate_nothing_and_no_run_leaves_the_search() {
    let mut searched = 0;
    for seed in 0..120 {
        let mut dice = Seeded::new(seed);
        let scenario = scenario(&racing_with_timers(&mut dice, 4));
        let report = Search::new(&scenario, Semantics::Juc).most_states(20_000).run();
        assert_eq!(violated(&report, &scenario), [""; 0], "{}", scenario.text);
        searched += usize::from(report.verdict() == Verdict::Verified);
        for _ in 0..20 {
            let run =
                Simulation::new(&scenario, Semantics::Juc).clock(Clock::Racing).run(&mut dice);
            assert_eq!(run.violations, [], "{}", scenario.text);
            let is_known = report.outcomes.contains(&run.outcome);
            assert!(is_known || report.verdict() != Verdict::Verified, "{}", scenario.text);
        }
    }
    assert!(searched > 40, "{searched}");
}

#[test]
fn a_trace_shows_the_leader_and_each_run() {
    let scenario = load("timers/fixed-rate");
    let run = Simulation::new(&scenario, Semantics::Juc)
        .traced(Detail::Folded, 100)
        .run(&mut Seeded::new(1));
    insta::assert_snapshot!(run.trace);
}

#[test]
fn a_timer_that_waits_behind_a_busy_worker_is_seen_to_be_late() {
    let text = load("timers/two-workers-three-timers").text.replace("core = 2", "core = 1");
    let one_worker = scenario(&text);
    let found = violated(&search_all(&one_worker, Semantics::Juc), &one_worker);
    assert!(found.contains(&"finally: started B == 20ms".to_owned()), "{found:?}");
}

#[test]
fn a_periodic_task_may_start_again_only_once_it_has_paused() {
    let instance = Instance { task: TaskId(0), number: 0 };
    let start = Event::Started(Start { instance, at: None, ranked: false }, Runner::Caller);
    let mut history = History::new(&load("timers/fixed-delay"));
    for event in [&Event::Submitting(instance), &start, &Event::Paused(instance), &start] {
        assert_eq!(history.apply(event), None);
    }
    assert_eq!(history.apply(&start).map(Fault::property), Some(BuiltIn::RunAtMostOnce));
}

#[test]
fn steps_and_keys_that_do_not_suit_the_pool_are_refused() {
    let (plain, scheduled) = ("core = 1, capacity = 1", "kind = 'scheduled', core = 1");
    for (pool, step, message) in [
        (plain, "schedule A 1s", "`schedule` needs a scheduled pool"),
        ("core = 1, capacity = 1, remove-on-cancel = true", "purge", "only a scheduled pool has"),
        ("kind = 'scheduled', core = 1, max = 2", "purge", "a scheduled pool takes no `max`"),
        (scheduled, "offer A", "`offer` uses the queue directly"),
        (scheduled, "schedule A", "expected a duration after `A`"),
        (scheduled, "schedule A 1s go-on", "unknown modifier `go-on`"),
        (scheduled, "schedule-at-rate A 1s', 'shutdown", "expected a duration after `1s`"),
        (scheduled, "scheduleAtFixedRate A 0s 1s", "nothing stops this periodic task"),
    ] {
        let text = format!("pool = {{ {pool} }}\nthreads.client = ['{step}']");
        let error = Scenario::parse("bad.toml", &text).unwrap_err();
        assert!(error.message().starts_with(message), "{error}");
    }
}

#[test]
fn a_year_of_a_task_that_runs_once_a_minute() {
    Program::new("a year", || {
        let (pool, runs) = (
            Builder::<Sim>::scheduled().core_pool_size(1).build().unwrap(),
            Arc::new(Mutex::new(0)),
        );
        let theirs = Arc::clone(&runs);
        let timer =
            pool.schedule_at_fixed_rate(MINUTE, MINUTE, move || *theirs.lock().unwrap() += 1);
        time::advance(365 * 24 * 60 * MINUTE);
        assert_eq!((*runs.lock().unwrap(), timer.unwrap().delay()), (525_600, MINUTE));
    })
    .simulate(0);
}

#[test]
fn the_remaining_delay_follows_the_clock_in_every_interleaving() {
    Program::new("delays", || {
        let pool = Builder::<Sim>::scheduled().core_pool_size(1).build().unwrap();
        let runs = Arc::new(AtomicU32::new(0));
        let theirs = Arc::clone(&runs);
        let once = pool.schedule(30 * MINUTE, || {}).unwrap();
        let slow = move || {
            theirs.fetch_add(1, SeqCst);
            time::advance(2 * MINUTE);
        };
        let periodic = pool.schedule_with_fixed_delay(MINUTE, 20 * MINUTE, slow).unwrap();
        time::advance(10 * MINUTE);
        assert_eq!((once.delay(), periodic.delay()), (20 * MINUTE, 13 * MINUTE));
        time::advance(25 * MINUTE);
        assert_eq!((once.delay(), once.is_done(), runs.load(SeqCst)), (Duration::ZERO, true, 2));
    })
    .clock(Clock::Patient)
    .verify();
}
