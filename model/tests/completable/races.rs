//! The races under the search, loom and shuttle, and some of their traces.
//!
//! `cargo test --test completable races -- --nocapture` prints the figures in the manual.

use juc::Semantics;
use juc::completable::CompletableFuture;
use juc_model::engines::{Check, Engine, Sampling};
use juc_model::scenario::Clock;
use juc_model::{Program, Sharing, Sim, Verdict, races};
use std::time::Duration;

/// These start pools, and have too many schedules for any engine but the search.
const LARGE: [&str; 2] = ["complete-cancel-timeout", "stage-against-shutdown"];

fn race(name: &str) -> Program {
    races::completable().into_iter().find(|race| race.name() == name).unwrap()
}

#[track_caller]
fn check(race: &Program, engine: Engine, verdict: Verdict) {
    let report = Check::new(race.scenario(), Semantics::Juc, engine).run().unwrap();
    println!("{} {}: {:?}, {} runs", race.name(), engine.name(), report.reach, report.schedules);
    if let Some(finding) = report.findings.first() {
        panic!("{engine:?}\n{}", race.explain(finding));
    }
    assert_eq!(report.verdict(), verdict, "{}", race.name());
}

#[test]
fn the_search_verifies_each() {
    for race in races::completable() {
        println!("{} search: {} states", race.name(), race.verify().states);
    }
}

#[test]
fn loom_finds_no_fault() {
    for race in races::completable() {
        if LARGE.contains(&race.name()) || race.name() == "sweep-against-complete" {
            check(&race, Engine::Loom(Some(3)), Verdict::Bounded);
        } else {
            check(&race, Engine::Loom(None), Verdict::Verified);
        }
    }
}

#[test]
fn shuttle_finds_no_fault() {
    let sampling = Engine::ShuttleSampling(Sampling { schedules: 10_000, ..Sampling::default() });
    for race in races::completable() {
        if LARGE.contains(&race.name()) {
            check(&race, sampling, Verdict::Sampled);
        } else {
            check(&race, Engine::Shuttle, Verdict::Verified);
        }
    }
}

#[test]
fn stages_can_be_checked_with_no_promise_about_what_they_share() {
    for name in ["complete-against-then", "cancel-against-running-chain"] {
        race(name).sharing(Sharing::Anything).verify();
    }
}

#[test]
fn the_search_lets_a_timeout_win_and_lose() {
    for expected in [true, false] {
        let program = Program::new("one winner", move || {
            let future = CompletableFuture::<u8, Sim>::default();
            let future = future.complete_on_timeout(0, Duration::from_secs(1));
            assert_eq!(future.complete(1), expected);
        });
        assert_eq!(program.sharing(Sharing::OnlyChecked).search().findings.len(), 1);
    }
}

#[test]
fn a_stage_after_one_timeout_can_wait_for_another() {
    let program = Program::new("two timeouts", || {
        let second = Duration::from_secs(1);
        let (first, other) =
            (CompletableFuture::<(), Sim>::default(), CompletableFuture::default());
        let awaited = other.copy();
        let stage = first.clone().then_apply(|()| awaited.join().unwrap());
        first.complete_on_timeout((), second);
        CompletableFuture::<u8, Sim>::complete_on_timeout(other, 7, second);
        assert_eq!(stage.join().unwrap(), 7);
    });
    program.sharing(Sharing::OnlyChecked).clock(Clock::Patient).verify();
}

/// It is long enough for the oldest inputs to be read as the others come.
#[test]
fn a_long_all_of_keeps_its_order_whenever_an_input_ends() {
    let program = Program::new("long all_of", || {
        let late = CompletableFuture::<u16, Sim>::default();
        let completer = late.completer();
        let thread = juc_model::thread::spawn(move || completer.complete(1));
        let done = |n| CompletableFuture::from(Ok(n));
        let inputs = [done(0), late].into_iter().chain((2..65).map(done));
        assert_eq!(CompletableFuture::all_of(inputs).join().unwrap(), Vec::from_iter(0..65));
        thread.join();
    });
    program.sharing(Sharing::OnlyChecked).verify();
}

#[test]
fn traces() {
    for name in [
        "complete-against-then",
        "complete-cancel-timeout",
        "timed-get-beside-waiter",
        "get-against-interrupt",
        "join-against-interrupt",
    ] {
        insta::assert_snapshot!(name, race(name).simulate(1));
    }
}
