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

fn read(name: &str) -> String {
    std::fs::read_to_string(common::scenario_path(name)).unwrap()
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
fn a_future_is_waited_for_cancelled_removed_and_purged_alike() {
    let text = "
        pool = { core = 1, capacity = 2 }
        [threads]
        client = ['submit A', 'submit B', 'submit C', 'submit D', 'get D', 'expect last is rejected',
            'get A 1h', 'expect last is timed-out and now == 1h', 'cancel B', 'expect queued == 2',
            'purge', 'remove C', 'expect queued == 0', 'cancel C', 'expect last is ok',
            'cancel A interrupt', 'cancel A', 'expect last is failed', 'submit E']
        reader = ['get E', 'expect last is ok and now == 61m', 'forget E']
        [tasks]
        A = ['wait never']
        E = ['sleep 1m']";
    agrees(text, "A cancelled, B cancelled, C removed, D rejected, E ran");
}

#[test]
fn invocations_keep_virtual_time() {
    let text = "
        pool = { core = 1, capacity = 4 }
        threads.client = ['invoke-all A B within 90m', 'expect last is timed-out and now == 90m',
            'invoke-all C within 0s', 'invoke-any Fails D within 90m',
            'expect last is timed-out and now == 3h', 'invoke-any E', 'expect last is ok',
            'invoke-any F', 'expect last is failed and now == 4h']
        [tasks]
        A = ['sleep 1h']
        B = ['sleep 1h']
        Fails = ['sleep 1h', 'panic']
        D = ['sleep 1h']
        E = ['sleep 1h']
        F = ['panic']";
    agrees(text, "A ran, B cancelled, C cancelled, Fails failed, D cancelled, E ran, F failed");
}

#[test]
fn a_cancelled_task_of_an_invocation_stays_queued_where_java_wraps_it() {
    let plain = "core = 1, capacity = 1";
    let scheduled = "kind = 'scheduled', core = 1, remove-on-cancel = true";
    let pools = [(plain, "all", 0), (plain, "any", 1)];
    for (pool, verb, queued) in
        pools.into_iter().chain([(scheduled, "all", 1), (scheduled, "any", 1)])
    {
        let text = format!(
            "pool = {{ {pool} }}
            threads.client = ['execute Busy', 'settle', 'invoke-{verb} A within 1s', 'purge',
                'expect queued == {queued}', 'open go']
            tasks.Busy = ['wait go']"
        );
        agrees(&text, "Busy ran, A cancelled");
    }
}

#[test]
fn an_invocation_hangs_if_a_scheduled_pool_stops_as_its_task_is_about_to_run() {
    let text = "
        pool = { kind = 'scheduled', core = 1 }
        threads = { client = ['invoke-all A'], closer = ['settle', 'shutdown-now'] }
        hooks.before = ['work 1ms']";
    let report = or_skip!(java::compare(&job(text)));
    assert_eq!((report.verdict(), report.hung), (Verdict::Sampled, RUNS));
    let report = or_skip!(java::compare(&job(text).against(Semantics::Juc)));
    assert!(report.disagreements.contains(&Disagreement::Hang(RUNS)), "{report:?}");
}

#[test]
fn an_invocation_ends_where_a_thread_fails_to_start() {
    for (verb, outcome) in
        [("all", "A cancelled, B unsubmitted, C ran"), ("any", "A ran, B unsubmitted, C ran")]
    {
        let text = format!(
            "pool = {{ core = 0, max = 1, capacity = 4 }}
            threads.client = ['fail-next-spawn', 'invoke-{verb} A B',
                'expect last is failed and queued == 1', 'execute C']"
        );
        let report = or_skip!(java::compare(&job(&text)));
        assert_eq!((report.verdict(), outcomes(&report)), (Verdict::Sampled, vec![outcome.into()]));
    }
}

#[test]
fn a_task_on_its_caller_uses_up_the_time_of_an_invocation() {
    let text = "
        pool = { core = 1, queue = 'handoff', reject = 'caller-runs' }
        threads.client = ['invoke-all A B C within 1s', 'expect last is timed-out and now == 2s']
        tasks = { A = ['wait never'], B = ['sleep 2s'] }";
    agrees(text, "A cancelled, B ran-on-caller, C cancelled");
}

#[test]
fn only_a_failure_that_ends_a_worker_is_reported() {
    let text = "
        pool = { core = 1, capacity = 1 }
        threads.client = ['submit A', 'forget A', 'settle', 'expect reported == 0', 'execute B',
            'settle', 'panic']
        tasks = { A = ['panic'], B = ['panic'] }
        check.finally = ['reported == 1']";
    agrees(text, "A failed, B failed");
}

#[test]
fn a_priority_queue_keeps_equals_in_turn() {
    let text = "
        pool = { core = 1, queue = 'priority', capacity = 'unbounded' }
        threads.client = ['execute A', 'submit B priority 5', 'execute C priority 5',
            'submit D priority 5', 'submit E priority -1', 'open go']
        tasks.A = ['wait go']
        check.finally = ['E before B and B before C and C before D']";
    agrees(text, "A ran, B ran, C ran, D ran, E ran");
}

#[test]
fn a_putter_waits_for_room() {
    for queue in ["linked", "array"] {
        let text = format!(
            "pool = {{ core = 1, queue = '{queue}', capacity = 1 }}
            [threads]
            putter = ['offer A', 'offer B', 'put C within 1h', 'expect last is timed-out',
                'put D', 'expect now == 2h']
            taker = ['sleep 2h', 'poll', 'settle', 'drain', 'take 1h', 'expect last is timed-out']"
        );
        agrees(&text, "A removed, B rejected, C rejected, D removed");
    }
}

#[test]
fn the_scenarios_of_futures_and_of_the_fair_hand_off_agree() {
    let folders = ["futures", "queues"].map(|name| common::scenario_path(name).read_dir().unwrap());
    let paths: Vec<_> = (folders.into_iter().flatten().map(|entry| entry.unwrap().path()))
        .filter(|path| {
            let name = path.file_name().unwrap().to_string_lossy();
            path.parent().unwrap().ends_with("futures") || name.starts_with("fair-handoff")
        })
        .collect();
    assert!(paths.len() > 10);
    for path in paths {
        let text = std::fs::read_to_string(&path).unwrap();
        let report = or_skip!(java::compare(&job(&text)));
        assert_eq!(names(&report, &text), [""; 0], "{}", path.display());
        assert_eq!(report.verdict(), Verdict::Sampled, "{}", path.display());
    }
}

#[test]
fn timers_fire_exactly_on_virtual_time() {
    let text = "
        pool = { kind = 'scheduled', core = 3 }
        threads.client = ['schedule-at-rate Rate 1h 1h', 'schedule-with-delay Delay 1h 1h',
            'schedule Once 1y', 'sleep 59m59s', 'settle', 'expect runs Rate == 0 and timers >= 1',
            'sleep 3h1s', 'settle', 'expect runs Rate == 4 and started Rate == 4h',
            'expect runs Delay == 3 and started Delay == 4h', 'shutdown', 'get Once',
            'expect last is ok and now == 1y']
        tasks = { Rate = ['sleep 30m'], Delay = ['sleep 30m'] }";
    agrees(text, "Rate cancelled, Delay cancelled, Once ran");
}

#[test]
fn a_wrong_expectation_about_timers_is_caught() {
    let conditions =
        ["runs A == 2", "started A == 24ms", "timers == 0", "queued == 1", "B is pending"];
    let expects = conditions.map(|condition| format!("'expect {condition}'")).join(", ");
    let text = format!(
        "pool = {{ kind = 'scheduled', core = 1 }}
        threads.client = ['schedule-at-rate A 5ms 10ms', 'schedule B 1h', 'cancel B', 'sleep 25ms',
            'settle', {expects}, 'shutdown']"
    );
    let report = or_skip!(java::compare(&job(&text)));
    assert_eq!(names(&report, &text), conditions.map(|condition| format!("expect: {condition}")));
    for (found, read) in report.disagreements.iter().zip(["3", "25ms", "1", "2", "cancelled"]) {
        let why = found.explain(&report);
        assert!(why.contains(&format!("20 of 20 runs on the JVM, where it read {read}.")), "{why}");
    }
}

#[test]
fn the_scenarios_of_timers_agree() {
    let mut compared = 0;
    for entry in common::scenario_path("timers").read_dir().unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_name().unwrap().to_string_lossy();
        let text = read(&format!("timers/{name}"));
        if name == "go-on.toml" || !common::scenario(&text).semantics.contains(&Semantics::Jdk) {
            continue;
        }
        let report = or_skip!(java::compare(&job(&text)));
        assert_eq!(names(&report, &text), [""; 0], "{name}");
        assert_eq!(report.verdict(), Verdict::Sampled, "{name}");
        compared += 1;
    }
    assert!(compared > 10);
}

#[test]
fn a_plain_pools_delay_queue_holds_tasks_back() {
    let text = "
        pool = { core = 1, queue = 'delay', capacity = 'unbounded' }
        threads.client = ['offer A delay 2h', 'submit B delay 1h', 'offer C delay 2h',
            'put D delay 2h', 'poll', 'expect last is failed', 'take 1m',
            'expect last is timed-out', 'submit E delay 1h', 'get E', 'expect now == 61m']
        check.finally = ['started B == 0 and started A == 2h and A before C and C before D']";
    agrees(text, "A ran, B ran, C ran, D ran, E ran");
}

#[test]
fn a_run_whose_worker_spins_is_no_agreement() {
    let text = "
        pool = { kind = 'scheduled', core = 0, keep-alive = '0s' }
        threads.client = ['schedule A 1h']";
    let report = or_skip!(java::compare(&job(text)));
    assert_eq!(report.abandoned[&Excess::Spinning], RUNS);
    assert_eq!(report.verdict(), Verdict::Incomplete);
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

#[test]
fn set_core_fails_on_both_sides_if_a_thread_does() {
    let text = "
        pool = { core = 1, max = 2, capacity = 1 }
        threads.client = ['execute A', 'execute B', 'fail-next-spawn', 'set-core 2',
            'expect last is failed and core == 2', 'open go']
        tasks.A = ['wait go']";
    let report = or_skip!(java::compare(&job(text)));
    assert_eq!(report.verdict(), Verdict::Sampled);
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
    let usual = "pool.core = 1\npool.capacity = 1\nthreads.client = ['shutdown']";
    for (more, expected) in [
        ("semantics = 'juc'", "none of the repairs"),
        ("threads.tuner = ['set-max 2147483648']", "does not fit in a Java int"),
        ("hooks.terminated = ['if core == 1: await-termination 1s']", "terminated hook"),
        ("hooks.terminated = ['shutdown-gracefully 1s 1s']", "terminated hook"),
        ("threads.tuner = ['set-capacity 2']", "`set-capacity`"),
        ("threads.other = ['settle', 'purge', 'expect timers == 0']", "`timers`"),
        ("threads.other = ['if timers == 0: purge']", "`timers`"),
        ("pool.queue = 'priority'", "priority queue has a capacity"),
        ("pool.queue = 'delay'", "delay queue has a capacity"),
    ] {
        is_refused(&format!("{usual}\n{more}"), expected);
    }
    let delay_queue = "pool = { core = 1, queue = 'delay', capacity = 'unbounded' }";
    is_refused(&format!("{delay_queue}\nthreads.client = ['invoke-any A']"), "`invoke-any`");
    is_refused(&read("timers/go-on.toml"), "`go-on`");
}

fn is_refused(text: &str, expected: &str) {
    let refusal = Conformance::new(&common::scenario(text)).unwrap_err();
    assert!(matches!(refusal, ConformError::Unsupported { .. }));
    assert!(refusal.to_string().contains(expected), "{refusal}");
}
