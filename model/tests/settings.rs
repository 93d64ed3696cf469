//! What each setter does to the workers, and how hard the pool tries for a thread.

mod common;

use common::{scenario, search_all, violated};
use juc::Semantics;
use juc_model::Verdict;

/// `rest` holds a client's steps, whose `expect`s must hold on a patient clock.
#[track_caller]
fn assert_verified(pool: &str, rest: &str) {
    let scenario =
        scenario(&format!("clock = 'patient'\npool = {{ {pool} }}\nthreads.client = {rest}"));
    let report = search_all(&scenario, Semantics::Juc);
    assert_eq!(report.verdict(), Verdict::Verified, "{:?}", violated(&report, &scenario));
}

#[test]
fn only_a_shorter_keep_alive_starts_the_wait_afresh() {
    let pool = "core = 0, max = 1, capacity = 1, keep-alive = '10s'";
    for (keep_alive, gone_after) in [("1s", "2s"), ("10s", "5s"), ("20s", "5s")] {
        let steps = format!(
            "['execute A', 'sleep 6s', 'set-keep-alive {keep_alive}', 'sleep {gone_after}', 'expect workers == 0']"
        );
        assert_verified(pool, &steps);
    }
}

#[test]
fn switching_core_timeout_on_again_leaves_the_wait_alone() {
    assert_verified(
        "core = 1, capacity = 1, keep-alive = '10s', core-timeout = true",
        "['execute A', 'sleep 6s', 'set-core-timeout on', 'sleep 5s', 'expect workers == 0']",
    );
}

#[test]
fn a_size_wakes_idle_workers_only_if_there_are_more_than_it() {
    let (pool, two_idle) =
        ("core = 0, max = 2, queue = 'handoff', keep-alive = '10s'", "'execute A x2', 'sleep 6s'");
    let body = "\ntasks.A = ['work 1ms']";
    assert_verified(
        pool,
        &format!("[{two_idle}, 'set-max 1', 'settle', 'expect workers == 1']{body}"),
    );
    assert_verified(
        pool,
        &format!("[{two_idle}, 'set-max 2', 'sleep 5s', 'expect workers == 0']{body}"),
    );
}

#[test]
fn a_task_with_a_worker_to_wait_for_outlasts_any_number_of_failed_starts() {
    let declines = "'decline-next-spawn', ".repeat(8);
    assert_verified(
        "core = 2, capacity = 1",
        &format!(
            "['execute A', {declines} 'execute B', 'open go', 'settle', 'expect B is ran']\ntasks.A = ['wait go']"
        ),
    );
}

#[test]
fn a_task_with_no_worker_is_given_up_after_three_more_failed_starts() {
    // B trusts the slot of A, whose thread is the first to fail.
    for (failures, check) in
        [(3, "always = ['B is not failed']"), (4, "sometimes = ['B is failed']")]
    {
        let failures = "'fail-next-spawn', ".repeat(failures);
        assert_verified(
            "core = 1, capacity = 1",
            &format!(
                "[{failures} 'open go', 'execute A']\nthreads.other = ['wait go', 'execute B']\ncheck.{check}"
            ),
        );
    }
}
