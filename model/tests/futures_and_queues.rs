//! Futures and each kind of queue under the search, loom and shuttle.

mod common;

use common::{DEADLOCK, scenario_path, verify_each, verify_under_loom_and_shuttle, violated};
use juc::Semantics;
use juc_model::scenario::Clock;
use juc_model::trace::{Detail, SavedTrace};
use juc_model::{Scenario, Search, Verdict};

fn load(name: &str) -> Scenario {
    Scenario::load(&scenario_path(name)).unwrap()
}

#[test]
fn the_search_verifies_the_futures() {
    verify_each("futures", &Semantics::ALL);
}

/// A queue has no branch on the semantics.
#[test]
fn the_search_finds_each_queue_as_good_as_a_sequential_one() {
    verify_each("queues", &[Semantics::Juc]);
}

#[test]
fn so_is_a_queue_with_its_inbox() {
    for name in ["linked.mixed", "linked.relay", "array.mixed"] {
        let mut scenario = load(&format!("queues/{name}.toml"));
        let without = Search::new(&scenario, Semantics::Juc).run();
        scenario.pool.inbox = true;
        let with = Search::new(&scenario, Semantics::Juc).run();
        assert_eq!(
            (with.verdict(), &with.outcomes),
            (Verdict::Verified, &without.outcomes),
            "{name}"
        );
        assert!(with.states > without.states, "{name}");
    }
}

#[test]
fn loom_and_shuttle_verify_run_against_cancel_against_get() {
    verify_under_loom_and_shuttle(&load("futures/run-cancel-get.toml"), Some(3));
    verify_under_loom_and_shuttle(&load("futures/cancel-interrupt.toml"), None);
}

#[test]
fn loom_and_shuttle_verify_each_queue() {
    for kind in ["linked", "array", "priority", "handoff", "fair-handoff"] {
        verify_under_loom_and_shuttle(&load(&format!("queues/{kind}.put-take.toml")), None);
    }
    for (name, bound) in [("offer-take", None), ("put-take", Some(2))] {
        let mut scenario = load(&format!("queues/delay.{name}.toml"));
        // loom cannot race a clock that is read.
        scenario.clock = Some(Clock::Patient);
        verify_under_loom_and_shuttle(&scenario, bound);
    }
}

#[test]
fn tasks_that_wait_for_subtasks_in_their_own_pool_deadlock() {
    let scenario = load(&format!("futures/{DEADLOCK}"));
    let report = Search::new(&scenario, Semantics::Juc).run();
    assert!(violated(&report, &scenario).contains(&"no-deadlock".to_owned()));
    let (violation, witness) = (&report.findings[0].violation, report.findings[0].witness.as_ref());
    let (saved, _) = SavedTrace::of_witness(
        &scenario,
        Semantics::Juc,
        report.clock,
        violation,
        witness.unwrap(),
        Detail::Folded,
    );
    assert_eq!(
        saved.trace.stuck,
        [
            "client waits for Parent, which is running on worker-1",
            "worker-1, running Parent, waits for Child, which is queued for a worker",
        ]
    );
}
