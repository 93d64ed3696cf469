//! `juc check` on scenarios that are too large to search.

use crate::folder::Folder;
use serde_json::json;

const BUSY: &str = "semantics = 'juc'
    pool = { core = 40, capacity = 100 }
    threads.client = ['execute A x1500 every 1ms']
    tasks.A = ['sleep 50ms']";

#[test]
fn a_hunt_that_finds_nothing_is_incomplete_and_says_what_to_shrink() {
    let folder = Folder::new().with("busy.toml", BUSY);
    let result = folder.juc("check busy.toml --timeout 200ms --json", 3).result();
    assert_eq!([&result["verdict"], &result["complete"]], [&json!("incomplete"), &json!(false)]);
    assert_eq!(result["cut_short"], "more than 1000 tasks to search");
    let advice = json!([
        "tasks: from 1,500 to 3 (`A` has 1,500 copies)",
        "core: from 40 to 1 or 2",
        "max: from 40 to 2",
        "capacity: from 100 to 1 or 2, so that it fills",
        "clock: \"patient\", unless a timeout has to race with a step",
    ]);
    assert_eq!(result["shrink"], advice);
}

#[test]
fn a_violation_that_a_hunt_finds_replays() {
    let folder =
        Folder::new().with("busy.toml", &format!("{BUSY}\ncheck.always = ['rejected == 0']"));
    let checked = folder.juc("check busy.toml", 1).stdout;
    assert!(checked.contains("a random schedule shows this"), "{checked}");
    assert!(checked.lines().count() < 10, "{checked}");
    let replayed = folder.juc("replay busy.trace.json --json", 1).result();
    assert_eq!(replayed["violations"], json!(["always: rejected == 0"]));
}

/// The search gives up at about 25 workers, and only the fortieth task completes the deadlock.
#[test]
fn a_hunt_takes_over_from_a_search_that_gives_up() {
    let folder = Folder::new().with(
        "wide.toml",
        "semantics = 'juc'
         clock = 'patient'
         pool = { core = 40, capacity = 40 }
         threads.client = ['execute A x40', 'open go']
         tasks.A = ['wait go', 'submit B', 'get B']",
    );
    let result = folder.juc("check wide.toml --json", 1).result();
    assert_eq!(result["cut_short"], "more than about 25 workers were alive at once");
    assert!(result["states"].as_u64() > Some(1) && result["schedules"].as_u64() > Some(0));
    assert_eq!(result["violations"], json!(["accepted-task-settles"]));
}
