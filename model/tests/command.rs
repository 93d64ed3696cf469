//! The `juc` command, as a user runs it.

mod folder;

use folder::Folder;
use serde_json::json;
use std::fs;

const SPIN: &str = "pool = { core = 1, queue = 'handoff', reject = 'discard-oldest' }
threads.client = ['execute A', 'execute B', 'open gate']
tasks.A = ['wait gate']";

#[test]
fn the_first_four_rungs_are_verified_under_both_semantics() {
    let files = "ladder-1.toml ladder-2.toml ladder-3.toml ladder-4.toml";
    let output = Folder::new().juc(&format!("check --json {files}"), 0).json();
    let results = output["results"].as_array().unwrap();
    assert_eq!(results.len(), 8);
    assert!(
        results.iter().all(|result| result["verdict"] == "verified" && result["complete"] == true)
    );
    let first = &results[0];
    assert_eq!((&first["file"], &first["semantics"]), (&json!("ladder-1.toml"), &json!("jdk")));
    assert_eq!(first["outcomes"], json!([{"A": "ran"}, {"A": "rejected"}]));
    assert_eq!([&first["violations"], &first["unchecked"]], [&json!([]); 2]);
    assert!(
        first["states"].as_u64() > Some(100)
            && first["schedules"] == 0
            && first["seconds"].is_f64()
    );
}

#[test]
fn the_fifth_rung_shows_the_back_out_race_and_its_repair() {
    let folder = Folder::new();
    let checked = folder.juc("check ladder-5.toml", 1);
    insta::assert_snapshot!(checked.report());
    fs::remove_file(folder.path("ladder-5.toml")).unwrap();
    let replayed = folder.juc("replay ladder-5.trace.json", 1);
    assert!(checked.stdout.starts_with(&replayed.stdout), "{}", replayed.stdout);
    let violations =
        &folder.juc("replay ladder-5.trace.json --json", 1).json()["results"][0]["violations"];
    assert_eq!(*violations, json!(["accepted-task-settles", "terminates", "no-deadlock"]));
}

#[test]
fn a_livelock_is_shown_as_a_cycle_and_replays() {
    let folder = Folder::new().with("spin.toml", SPIN);
    let checked = folder.juc("check spin.toml --semantics jdk --all", 1);
    insta::assert_snapshot!(checked.report());
    for trace in ["spin.trace.json", "spin.2.trace.json"] {
        assert!(checked.stdout.contains(&folder.juc(&format!("replay {trace}"), 1).stdout));
    }
    assert!(folder.juc("run spin.toml --semantics jdk", 3).stdout.starts_with("incomplete"));
}

#[test]
fn a_scenarios_own_checks_are_reported_with_their_figures() {
    let folder = Folder::new().with(
        "own checks.toml",
        "semantics = 'juc'
         pool = { core = 1, capacity = 2 }
         threads.client = ['execute A x3', 'expect queued == 2']
         check = { always = ['queued < 2'], sometimes = ['A#3 is rejected'] }",
    );
    insta::assert_snapshot!(folder.juc("check 'own checks.toml' --all", 1).report());
}

#[test]
fn a_verdict_names_its_horizon_and_what_was_skipped() {
    let folder = Folder::new().with(
        "nap.toml",
        "semantics = 'juc'
         until = '1s'
         pool = { core = 1, capacity = 1 }
         threads.client = ['execute A']
         tasks.A = ['sleep 1h']
         check.skip = ['terminates']",
    );
    insta::assert_snapshot!(folder.juc("check nap.toml", 0).report());
    assert_eq!(
        folder.juc("check nap.toml --json", 0).json()["results"][0]["unchecked"],
        json!(["terminates"])
    );
}

#[test]
fn a_search_that_reaches_a_limit_is_incomplete() {
    let folder = Folder::new();
    for (limit, cause) in
        [("--timeout 50ms", "out of time at 50ms"), ("--memory 1MB", "out of memory at 1 MB")]
    {
        let output =
            folder.juc(&format!("check ladder-7.toml --semantics juc --json {limit}"), 3).json();
        let result = &output["results"][0];
        assert_eq!(
            (&result["verdict"], &result["cut_short"]),
            (&json!("incomplete"), &json!(cause))
        );
    }
    insta::assert_snapshot!(
        folder.juc("check ladder-7.toml --semantics juc --timeout 10ms", 3).stdout
    );
    folder.juc("verify admit-core-first --timeout 0s", 3);
}

#[test]
fn endless_recursion_is_incomplete_and_no_crash() {
    let folder = Folder::new().with(
        "deep.toml",
        "pool = { core = 1, capacity = 1 }
         threads.client = ['shutdown', 'execute A']
         hooks.rejected = ['execute A']",
    );
    for command in ["check", "run"] {
        assert!(
            folder.juc(&format!("{command} deep.toml"), 3).stdout.contains("recurses without end")
        );
    }
}

#[test]
fn a_seed_gives_one_run_which_can_be_saved() {
    let folder = Folder::new();
    let run = |seed| {
        folder
            .juc(&format!("run ladder-2.toml --semantics juc --seed {seed} --trace r.json"), 0)
            .stdout
    };
    assert_ne!(run(1), run(4));
    insta::assert_snapshot!(run(4));
    let ran = folder.juc("run ladder-2.toml --semantics juc --seed 4 --json", 0).json();
    let replayed = folder.juc("replay r.json --json", 0).json();
    assert_eq!(ran["results"][0]["verdict"], "sampled");
    for field in ["trace", "outcomes", "figures", "steps"] {
        assert_eq!(ran["results"][0][field], replayed["results"][0][field]);
    }
}

#[test]
fn verify_explains_a_claim() {
    let folder = Folder::new();
    insta::assert_snapshot!(folder.juc("verify admit-max-reached", 0).report());
    let claim = &folder.juc("verify life-shutdown --json", 0).json()["claims"][0];
    assert_eq!(
        [&claim["id"], &claim["jdk"], &claim["juc"]],
        ["life-shutdown", "conditional", "holds"]
    );
}

#[test]
fn a_shard_of_the_sweep_is_verified_unless_it_is_cut_short() {
    let folder = Folder::new();
    let whole = folder.juc("verify --sweep --shard 1/384", 0).stdout;
    assert!(whole.ends_with("1 of 1 scenario verified.\n"), "{whole}");
    // This pool has no queue to poll, but it does reject a task.
    assert!(
        whole.contains("rescue_queue: read ctl -> queue.poll")
            && !whole.contains("execute: add_worker -> reject")
    );
    let cut = folder.juc("verify --sweep --shard 2/48 --timeout 0s --json", 3).json();
    assert!(cut["unreached"].as_array().unwrap().len() > 100);
    assert_eq!(cut["results"].as_array().unwrap().len(), 8);
    folder.juc("verify --sweep --shard 1/1000", 2);
}

#[test]
fn bad_input_names_its_cause_and_exits_2() {
    let folder = Folder::new()
        .with("typo.toml", "[pool]\ncore = 1\ncapacity = 1\n[threads]\nclient = [\"shutdwon\"]\n")
        .with("juc.toml", &format!("semantics = 'juc'\n{SPIN}"))
        .with("future.json", r#"{"format": "juc-trace", "version": 99}"#);
    let mistakes = [
        "check ladder-1.toml typo.toml",
        "run missing.toml",
        "check juc.toml --semantics jdk",
        "check ladder-1.toml --trace ladder-1.toml",
        "check ladder-1.toml --trace nowhere/t.json",
        "check ladder-1.toml --memory 500",
        "replay ladder-1.toml",
        "replay future.json",
        "verify admit-fifi",
    ];
    let message = |arguments: &str| {
        let output = folder.juc(arguments, 2);
        assert_eq!(output.stdout, "");
        format!("$ juc {arguments}\n{}\n", output.stderr)
    };
    insta::assert_snapshot!(mistakes.map(message).concat());
}

#[test]
fn a_trace_that_goes_another_way_is_shown_as_saved_and_gets_no_verdict() {
    let folder = Folder::new();
    folder.juc("check ladder-5.toml --semantics jdk --trace saved.json", 1);
    let saved = folder.read("saved.json");
    let folder = folder
        .with("repaired.json", &saved.replace(r#""semantics": "jdk""#, r#""semantics": "juc""#));
    let output = folder.juc("replay repaired.json", 2);
    assert!(output.stdout.contains("not run again") && output.stdout.contains("backs out"));
    assert!(output.stderr.contains("its schedule"), "{}", output.stderr);
}

/// The file was saved by the first version of the format. It must replay in every release.
#[test]
fn a_trace_in_format_version_1_replays() {
    let folder = Folder::new().with("old.json", include_str!("saved/version-1.json"));
    assert!(
        folder
            .juc("replay old.json", 1)
            .stdout
            .starts_with("violated  accepted-task-settles (jdk)")
    );
}

#[test]
fn the_readme_shows_what_the_command_prints() {
    let readme = fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../README.md")).unwrap();
    let block =
        |language: &str| readme.split(&format!("```{language}\n")).nth(1)?.split("```").next();
    let folder = Folder::new().with("race.toml", block("toml").unwrap());
    assert_eq!(folder.juc("check race.toml", 1).stdout, block("text").unwrap());
}
