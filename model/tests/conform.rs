//! The Java driver means by each step and condition what the harness does, and can disagree.

mod common;
mod java;

use java::or_skip;
use juc::Semantics;
use juc_model::conform::{ConformError, Conformance, Disagreement, Excess, Report};
use juc_model::{Limits, Verdict};
use std::time::Duration;

const RUNS: u64 = 20;

fn job(text: &str) -> Conformance {
    Conformance::new(&common::scenario(text)).unwrap().runs(RUNS)
}

fn names(report: &Report, text: &str) -> Vec<String> {
    report.disagreements.iter().map(|found| found.name(&common::scenario(text))).collect()
}

fn outcomes(report: &Report) -> Vec<String> {
    report.outcomes.keys().map(ToString::to_string).collect()
}

/// Every condition holds on both sides, and every run ends in `outcome`.
fn agrees(text: &str, outcome: &str) {
    let report = or_skip!(java::compare(&job(text)));
    assert_eq!(names(&report, text), [""; 0], "{:?}", report.disagreements);
    assert_eq!(common::violated(&report.search, &common::scenario(text)), [""; 0]);
    assert_eq!(outcomes(&report), [outcome]);
    assert_eq!((report.verdict(), report.runs()), (Verdict::Sampled, RUNS));
}

#[test]
fn an_hour_of_keep_alive_passes_at_once_and_exactly() {
    for queue in ["capacity = 1", "queue = 'array', capacity = 1", "queue = 'handoff'"] {
        let text = format!(
            "pool = {{ core = 0, max = 1, keep-alive = '1h', {queue} }}
            threads.client = ['execute A', 'sleep 59m59s', 'settle', 'expect workers == 1',
                'sleep 1s', 'settle', 'expect workers == 0 and now == 1h']"
        );
        agrees(&text, "A ran");
    }
}

#[test]
fn interrupts_cut_short_what_they_should() {
    let text = "
        pool = { core = 3, capacity = 1 }
        [threads]
        client = ['execute Sleeps', 'execute Works', 'execute Waits', 'execute Queued', 'settle',
            'shutdown-now', 'await-termination 1s', 'expect last is timed-out',
            'interrupt other', 'await-termination', 'expect last is ok and now == 2s']
        other = ['await-termination', 'expect last is interrupted and now == 1s',
            'interrupt self', 'sleep 0', 'expect last is interrupted']
        [tasks]
        Sleeps = ['sleep 1h']
        Works = ['work 2s']
        Waits = ['wait never']";
    agrees(text, "Sleeps interrupted, Works ran, Waits interrupted, Queued returned");
}

#[test]
fn copies_children_and_branches_are_counted_alike() {
    let text = "
        pool = { core = 1, capacity = 8 }
        threads.client = ['execute A x3 every 10ms', 'settle', 'if queued > 0: execute Never',
            'set-max 0', 'if last is refused: execute B', 'settle']
        tasks.A = ['execute Child']
        check.always = ['workers <= 1']
        check.finally = ['runs A == 3 and count Child ran == 3 and calls before == 7',
            'started A#2 == 10ms and started A <= 20ms', 'A before B and refused == 1',
            'state-bits == 7 and rejected == 0 and Never is unsubmitted']";
    let outcome = "A#1 ran, A#2 ran, A#3 ran, Never unsubmitted, B ran, \
        Child ran, Child#2 ran, Child#3 ran";
    agrees(text, outcome);
}

#[test]
fn a_terminated_hook_may_wait_with_the_lock_held() {
    let text = "
        pool = { core = 1, capacity = 1 }
        hooks.terminated = ['sleep 1s']
        [threads]
        closer = ['shutdown']
        early = ['await-termination', 'expect now == 1s']
        late = ['sleep 10ms', 'expect state is tidying', 'shutdown-now', 'expect now == 1s',
            'execute A']";
    agrees(text, "A rejected");
}

#[test]
fn the_clock_stops_at_the_horizon() {
    let text = "
        until = '1s'
        pool = { core = 2, capacity = 1 }
        threads.client = ['execute A', 'execute B']
        tasks = { A = ['sleep 1s'], B = ['sleep 1001ms'] }";
    agrees(text, "A ran, B running");
}

#[test]
fn names_are_never_code() {
    let text = r#"
        pool = { core = 1, capacity = 1 }
        threads.'"\u000a' = ['execute ");System.exit(7);//', 'execute 任务', 'open */']"#;
    agrees(text, "\");System.exit(7);// ran, 任务 ran");
}

#[test]
fn every_kind_of_atom_can_be_false() {
    let conditions = [
        "completed == 1",
        "largest != 1",
        "queued < 0",
        "now > 5ms",
        "state is not running",
        "A is not ran",
        "B before A",
        "last is failed",
        "started B <= 1ms",
        "started C >= 0",
        "runs A >= 2",
        "count B ran == 0",
        "calls after == 0",
        "discarded == 1 or refused == 1",
        "core == 1 and max == 2",
    ];
    let expects = conditions.map(|condition| format!("'expect {condition}'")).join(", ");
    let text = format!(
        "pool = {{ core = 1, capacity = 1 }}
        threads.client = ['execute A', 'sleep 5ms', 'execute B', 'settle', {expects}, 'execute C']
        check = {{ always = ['workers == 0'], finally = ['C is pending'] }}"
    );
    let report = or_skip!(java::compare(&job(&text)));
    let mut expected = conditions.map(|condition| format!("expect: {condition}")).to_vec();
    expected.extend(["always: workers == 0", "finally: C is pending"].map(String::from));
    assert_eq!(names(&report, &text), expected);
    assert_eq!(report.verdict(), Verdict::Violated);
    assert_eq!(
        report.disagreements[0].explain(&report),
        "It was false in 20 of 20 runs on the JVM, where it read 2. The search finds it false too."
    );
}

#[test]
fn an_outcome_that_the_search_lacks_is_a_violation() {
    let text = "
        pool = { core = 1, capacity = 1, reject = 'caller-runs' }
        threads.client = ['shutdown', 'execute A']";
    agrees(text, "A discarded");
    let report = or_skip!(java::compare(&job(text).against(Semantics::Juc)));
    assert_eq!(names(&report, text), ["outcome: A discarded"]);
    assert_eq!(report.verdict(), Verdict::Violated);
}

/// The known difference in `docs/conform.md`, which `generate::stepwise` steers round.
#[test]
fn java_throws_from_set_core_where_the_port_returns() {
    let text = "
        pool = { core = 1, max = 2, capacity = 1 }
        threads.client = ['execute A', 'execute B', 'fail-next-spawn', 'set-core 2',
            'expect last is ok', 'open go']
        tasks.A = ['wait go']";
    let report = or_skip!(java::compare(&job(text)));
    assert_eq!(names(&report, text), ["expect: last is ok"]);
    assert_eq!(report.search.verdict(), Verdict::Verified);
}

#[test]
fn a_hang_ends_and_counts_only_if_the_search_has_one() {
    let text = "
        pool = { core = 0, max = 1, capacity = 1 }
        threads.client = ['decline-next-spawn', 'execute A', 'shutdown', 'await-termination']";
    let report = or_skip!(java::compare(&job(text)));
    assert_eq!((report.verdict(), report.hung), (Verdict::Sampled, RUNS));
    assert_eq!(outcomes(&report), ["A pending"]);
    let report = or_skip!(java::compare(&job(text).against(Semantics::Juc)));
    assert!(report.disagreements.contains(&Disagreement::Hang(RUNS)), "{report:?}");
}

#[test]
fn runs_differ_in_their_order_and_in_their_timing() {
    let in_order = "
        pool = { core = 1, capacity = 1 }
        threads = { client = ['execute A'], closer = ['shutdown'] }";
    let in_time = "
        clock = 'racing'
        pool = { core = 1, capacity = 1 }
        threads.client = ['execute A', 'settle', 'shutdown-now']
        tasks.A = ['sleep 1h']";
    for text in [in_order, in_time] {
        // More batches make it certain, without making it slow.
        let mut seen = std::collections::BTreeSet::new();
        for _ in 0..500 {
            let report = or_skip!(java::compare(&job(text)));
            assert_eq!(report.verdict(), Verdict::Sampled);
            seen.extend(report.outcomes.into_keys());
            if seen.len() == 2 {
                break;
            }
        }
        assert_eq!(seen.len(), 2, "{text}");
    }
}

#[test]
fn a_run_that_would_overflow_the_stack_is_no_agreement() {
    let text = "
        pool = { core = 1, queue = 'handoff', reject = 'discard-oldest' }
        threads.client = ['execute A', 'execute B']
        tasks.A = ['wait never']";
    let report = or_skip!(java::compare(&job(text)));
    assert_eq!(report.abandoned[&Excess::Recursion], RUNS);
    assert_eq!(report.verdict(), Verdict::Incomplete);
}

#[test]
fn running_out_of_time_or_memory_is_incomplete() {
    let text = "pool = { core = 1, capacity = 1 }\nthreads.client = ['execute A']";
    let little_time = Limits { time: Some(Duration::from_millis(100)), memory: None };
    let report = or_skip!(java::compare(&job(text).runs(u64::MAX).limits(little_time)));
    assert_eq!(report.verdict(), Verdict::Incomplete);

    let little_memory = Limits { time: None, memory: Some(1) };
    let report = or_skip!(java::compare(&job(text).limits(little_memory)));
    assert_eq!((report.verdict(), report.runs()), (Verdict::Incomplete, RUNS));
}

#[test]
fn what_a_jvm_cannot_run_is_refused() {
    let usual = "pool = { core = 1, capacity = 1 }\nthreads.client = ['shutdown']";
    for (more, expected) in [
        ("semantics = 'juc'", "none of the repairs"),
        ("threads.tuner = ['set-max 2147483648']", "does not fit in a Java int"),
        ("hooks.terminated = ['if core == 1: await-termination 1s']", "terminated hook"),
    ] {
        let refusal = Conformance::new(&common::scenario(&format!("{usual}\n{more}"))).unwrap_err();
        assert!(matches!(refusal, ConformError::Unsupported { .. }));
        assert!(refusal.to_string().contains(expected), "{refusal}");
    }
}
