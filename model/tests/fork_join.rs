//! The races of `ForkJoinPool`, under every engine.
//!
//! `cargo test -p juc-model --test fork_join -- --nocapture` prints the figures in
//! `docs/fork-join.md`.
#![allow(clippy::disallowed_types, reason = "one test looks at a run from outside")]

use juc::Semantics;
use juc::fork_join::{ForkJoinPool, Forks};
use juc_model::engines::{Check, Engine, Report, Sampling};
use juc_model::sync::{AtomicBool, Ordering::SeqCst};
use juc_model::{Program, Sharing, Sim, Verdict, races};
use std::sync::{Arc, Mutex};

/// To save time, shuttle only samples these, and loom stops at 1 preemption.
const LARGEST: [&str; 2] = ["a blocked worker gets a spare", "a blocked worker shares its forks"];

fn race(name: &str) -> Program {
    races::fork_join().into_iter().find(|race| race.name() == name).expect(name)
}

#[track_caller]
fn check(program: &Program, engine: Engine, verdict: Verdict) -> Report {
    let report = Check::new(program.scenario(), Semantics::Juc, engine).run().unwrap();
    let findings: String = report.findings.iter().map(|found| program.explain(found)).collect();
    assert_eq!(report.verdict(), verdict, "{} under {engine:?}\n{findings}", program.name());
    println!(
        "{}, {}: {:?}, {} runs",
        engine.name(),
        program.name(),
        report.reach,
        report.schedules
    );
    report
}

#[test]
fn the_search_verifies_every_race() {
    assert!(LARGEST.map(race).len() < races::fork_join().len());
    for race in races::fork_join() {
        println!("search, {}: {} states", race.name(), race.verify().states);
    }
}

#[test]
fn shuttle_finds_nothing() {
    let sampling = Engine::ShuttleSampling(Sampling { schedules: 2000, ..Sampling::default() });
    for race in races::fork_join() {
        match LARGEST.contains(&race.name()) {
            true => check(&race, sampling, Verdict::Sampled),
            false => check(&race, Engine::Shuttle, Verdict::Verified),
        };
    }
}

#[test]
fn loom_finds_nothing_within_its_bound() {
    for race in races::fork_join() {
        let preemptions = if LARGEST.contains(&race.name()) { 1 } else { 2 };
        check(&race, Engine::Loom(Some(preemptions)), Verdict::Bounded);
    }
}

#[test]
fn the_search_tries_both_orders_of_closures_that_share_unseen() {
    let expecting = |order: [&'static str; 2]| {
        Program::new("an order that is not promised", move || {
            let halves = move || {
                let log = Mutex::new(Vec::new());
                let note = |half| log.lock().unwrap().push(half);
                Forks::<Sim>::join(|| note("first"), || note("second"));
                assert_eq!(log.into_inner().unwrap(), order);
            };
            ForkJoinPool::<Sim>::common().execute(halves).unwrap();
        })
    };
    for order in [["first", "second"], ["second", "first"]] {
        assert_eq!(expecting(order).search().verdict(), Verdict::Violated, "{order:?}");
    }
    race("a join runs each half once").sharing(Sharing::Anything).verify();
}

/// Each engine gives a deadlocked run up by unwinding its threads, the lender's first.
#[test]
fn a_borrower_is_unwound_before_its_lender() {
    struct Noted<'a>(&'static str, &'a Mutex<Vec<&'static str>>);
    impl Drop for Noted<'_> {
        fn drop(&mut self) {
            self.1.lock().unwrap().push(self.0);
        }
    }
    let log = Arc::new(Mutex::new(Vec::new()));
    let theirs = Arc::clone(&log);
    let stuck = Program::new("a thief that never ends", move || {
        let log = Arc::clone(&theirs);
        let lender = move || {
            let (stolen, never) = (AtomicBool::new(false), AtomicBool::new(false));
            let _lender = Noted("lender", &log);
            let borrower = || {
                stolen.store(true, SeqCst);
                let _borrower = Noted("borrower", &log);
                never.wait_while(false);
            };
            Forks::<Sim>::join(|| stolen.wait_while(false), borrower);
        };
        ForkJoinPool::<Sim>::common().execute(lender).unwrap();
    })
    .sharing(Sharing::OnlyChecked);
    let last_unwound = || {
        let log = std::mem::take(&mut *log.lock().unwrap());
        log[log.len() - 2..].to_vec()
    };

    assert!(!stuck.run(0).violations.is_empty());
    assert_eq!(last_unwound(), ["borrower", "lender"]);
    for engine in [Engine::Shuttle, Engine::Loom(None)] {
        check(&stuck, engine, Verdict::Violated);
        assert_eq!(last_unwound(), ["borrower", "lender"], "{engine:?}");
    }
}

#[test]
fn traces() {
    for (snapshot, name) in [
        ("a_fork_is_stolen", "each fork runs once"),
        ("a_joiner_helps_its_thief", "a fork meets a sleeping joiner"),
        ("a_spare_stands_in", "a blocked worker gets a spare"),
        ("shutdown_now_meets_an_invoke", "an invoke races shutdown_now"),
    ] {
        insta::assert_snapshot!(snapshot, race(name).simulate(1));
    }
}
