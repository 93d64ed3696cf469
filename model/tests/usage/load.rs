//! The figures of `juc run`, on scenarios whose figures can be worked out on paper.

use crate::folder::Folder;
use serde_json::{Value, json};

fn load(text: &str) -> Value {
    let folder = Folder::new().with("load.toml", text);
    folder.juc("run load.toml --semantics jdk --json", 0).result()["load"].take()
}

#[test]
fn a_burst_through_one_worker_has_exact_percentiles() {
    let load = load(
        "pool = { core = 1, capacity = 99 }
         threads.client = ['sleep 5s', 'execute A x103']
         tasks.A = ['sleep 1s']",
    );
    let expected = json!({
        "handed_in": 103, "finished": 100, "span_seconds": 100.0, "throughput": 1.0,
        "wait_seconds": {"p50": 49.0, "p90": 89.0, "p99": 98.0, "max": 99.0},
        "peak_threads": 1, "peak_queued": 99, "rejections": 3,
    });
    assert_eq!(load, expected);
}

#[test]
fn the_time_in_which_workers_only_time_out_is_not_counted() {
    let load = load(
        "pool = { core = 0, max = 4, queue = 'handoff' }
         threads.client = ['execute A x4']
         tasks.A = ['sleep 2s']",
    );
    assert_eq!([&load["throughput"], &load["span_seconds"]], [2.0, 2.0]);
    assert_eq!([&load["peak_threads"], &load["peak_queued"]], [4, 0]);
}

/// The second copy runs on the caller from 1 s to 11 s, so the third, due at 2 s, waits until then.
#[test]
fn a_caller_that_is_held_up_hides_no_wait() {
    let load = load(
        "pool = { core = 1, queue = 'handoff', reject = 'caller-runs' }
         threads.client = ['execute A x3 every 1s']
         tasks.A = ['sleep 10s']",
    );
    assert_eq!(load["wait_seconds"]["max"], 9.0);
    assert_eq!([&load["finished"], &load["rejections"]], [3, 1]);
}

/// Runs are due at 1, 3, 5 and 7 s, and start at 1, 4, 7 and 10 s.
#[test]
fn a_periodic_task_waits_from_each_time_that_it_is_due() {
    let load = load(
        "until = '11s'
         pool = { kind = 'scheduled', core = 1 }
         threads.client = ['schedule-at-rate A 1s 2s']
         tasks.A = ['sleep 3s']",
    );
    assert_eq!(load["wait_seconds"], json!({"p50": 1.0, "p90": 3.0, "p99": 3.0, "max": 3.0}));
    assert_eq!([&load["handed_in"], &load["finished"]], [1, 3]);
}

#[test]
fn the_production_figures_agree_with_the_pools_own() {
    let result = Folder::new().juc("run production.toml --json", 0).result();
    let (load, figures) = (&result["load"], &result["figures"]);
    let fates = result["outcomes"][0].as_object().unwrap();
    assert_eq!([&load["handed_in"], &load["peak_queued"]], [100_000, 1000]);
    assert_eq!([&load["peak_threads"], &figures["largest"]], [200, 200]);
    assert_eq!(load["finished"], figures["completed"]);
    assert_eq!(load["rejections"], fates.values().filter(|&fate| fate == "rejected").count());
}

#[test]
fn a_run_with_too_many_live_threads_is_incomplete() {
    let folder = Folder::new().with(
        "cached.toml",
        "pool = { core = 0, max = 'unbounded', queue = 'handoff' }
         threads.client = ['execute A x100000']
         tasks.A = ['sleep 1s']",
    );
    let output = folder.juc("run cached.toml --semantics juc", 3);
    assert!(output.stdout.starts_with("incomplete more than 5000 threads"), "{}", output.stdout);
}

const STEADY: &str = "semantics = 'jdk'
    [Pool]
    CORE = 1
    capacity = 1000
    [threads]
    client = ['execute A x400 every 10ms']
    [tasks]
    A = ['sleep 40ms']";

#[test]
fn varying_a_setting_gives_what_editing_it_would() {
    let folder = Folder::new().with("steady.toml", STEADY);
    let vary = folder.juc("run steady.toml --vary core=1..6 --json", 0).result()["vary"].take();
    assert_eq!(vary["runs"].as_array().unwrap().len(), 6);
    assert_eq!(vary["runs"][2]["load"], load(&STEADY.replace("CORE = 1", "CORE = 3")));
    assert_eq!(vary["levels_off"], json!({"throughput": "4", "waiting": "4", "rejections": "1"}));
    let short = folder.juc("run steady.toml --vary core=1..3", 0).stdout;
    assert!(short.contains("throughput: still gaining at core = 3"), "{short}");
}

#[test]
fn a_varied_run_that_goes_wrong_decides_the_verdict() {
    let folder =
        Folder::new().with("own.toml", &format!("{STEADY}\n[check]\nalways = ['queued < 5']"));
    let violated = folder.juc("run own.toml --vary core=3,8", 1).stdout;
    assert!(violated.contains("core = 3 violates always: queued < 5"), "{violated}");
    assert!(!violated.contains("core = 8 violates"), "{violated}");
    let cut = folder.juc("run own.toml --vary core=3,8 --timeout 0s", 3).stdout;
    assert!(cut.contains("core = 8 is incomplete") && !cut.contains("gain"), "{cut}");
}

#[test]
fn a_variation_that_cannot_be_run_is_bad_input() {
    let folder = Folder::new().with("steady.toml", STEADY);
    for (variation, cause) in [
        ("core", "write a key of [pool] and its values"),
        ("cor=1..3", "did you mean `core`?"),
        ("core=9..3", "must go up"),
        ("core=1..3:0", "must go up"),
        ("core=1..2s", "not a range"),
        ("core=1..18446744073709551615:1", "limit of 256 values"),
        ("capacity=0..3", "steady.toml with capacity = 0"),
    ] {
        let output = folder.juc(&format!("run steady.toml --vary {variation}"), 2);
        assert!(output.stderr.contains(cause) && output.stdout.is_empty(), "{}", output.stderr);
    }
}
