//! The page of `--html`, as a browser shows it.

use crate::browser::ask;
use crate::folder::Folder;
use juc::Semantics;
use juc_model::page::{self, Tab};
use juc_model::sim::Seeded;
use juc_model::{Program, Simulation, Verdict};
use serde_json::json;

const WIDE: u32 = 1200;

const RACE: &str = "pool = { core = 1, capacity = 1 }
    threads.first = ['execute A']
    threads.second = ['execute B']
    threads.closer = ['shutdown', 'await-termination']";

/// Defines `shown()`: the current step, and the state after it.
const SHOWN: &str = r#"
    const shown = () => [
        texts(".story [aria-current] span")[0].trim(),
        texts(".lifecycle [aria-current]")[0],
        texts(".bits").join(" "),
        texts(".queue li").join(),
        texts(".threads .chip").join(" "),
    ];"#;

fn busy(copies: usize, check: &str) -> String {
    format!(
        "semantics = 'jdk'
         pool = {{ core = 2, max = 5, capacity = 30 }}
         threads.client = ['execute A x{copies} every 10ms']
         tasks.A = ['sleep 55ms']
         check.always = [{check}]"
    )
}

#[test]
fn the_stepper_follows_the_back_out_race() {
    let folder = Folder::new().with("race.toml", RACE);
    folder.juc("check race.toml --html race.html", 1);
    let script = r#"
        const seen = [shown()];
        press("Home"); press("ArrowLeft"); seen.push(shown());
        press("ArrowRight"); press("ArrowRight"); seen.push(shown());
        const slider = all("input")[0];
        slider.value = 7; slider.dispatchEvent(new Event("input")); seen.push(shown());
        press("End"); press("v"); seen.push(shown());
        const lanes = texts(".names div"), marks = all(".lanes .violation").length;
        all("nav button")[1].click();
        return { seen, lanes, marks, other: texts("h1 .verdict") };"#;
    let Some(answer) = ask(&folder, "race.html", WIDE, &format!("{SHOWN}{script}")) else { return };
    let bits = |state: &str, count: u32| format!("{state} {count:029b}");
    let violation = "violates accepted-task-settles, terminates, no-deadlock";
    let violation = json!([violation, "SHUTDOWN", bits("000", 0), "B", "ended ended blocked"]);
    let seen = json!([
        violation,
        ["The threads start.", "RUNNING", bits("111", 0), "empty", "active active active"],
        ["add_worker: count 0 -> 1", "RUNNING", bits("111", 1), "empty", "active active active"],
        ["sets the state", "SHUTDOWN", bits("000", 1), "B", "active ended active"],
        violation,
    ]);
    let lanes = ["time", "ctl", "queue", "first", "second", "closer"];
    assert_eq!(answer, json!({"seen": seen, "lanes": lanes, "marks": 1, "other": ["verified"]}));
}

#[test]
fn each_finding_has_a_tab_and_a_cycle_is_marked() {
    let spin = "pool = { core = 1, queue = 'handoff', reject = 'discard-oldest' }
        threads.client = ['execute A', 'execute B', 'open gate']
        tasks.A = ['wait gate']";
    let folder = Folder::new().with("spin.toml", spin);
    folder.juc("check spin.toml --semantics jdk --all --html spin.html", 1);
    let script = r#"
        const names = all("nav button").map((button) => button.firstChild.data);
        return [names, texts(".story [aria-current] span")[0]];"#;
    let Some(answer) = ask(&folder, "spin.html#tab=2", WIDE, script) else { return };
    let names = ["jdk: no-livelock", "jdk: no-deadlock"];
    assert_eq!(answer, json!([names, "The steps from here repeat for ever."]));
}

#[test]
fn a_replay_draws_what_the_check_drew() {
    let folder = Folder::new().with("race.toml", RACE);
    folder.juc("check race.toml --semantics jdk --html checked.html", 1);
    folder.juc("replay race.trace.json --html replayed.html", 1);
    assert_eq!(folder.read("checked.html"), folder.read("replayed.html"));
}

#[test]
fn names_stay_text_and_fit_a_narrow_window() {
    let about = "</script><img src=x onerror=document.title='x'><!--<script> {data} &lt;";
    let (thread, task) = ("客户&amp;\"{script}", "${__proto__}&#".replace('#', &"长".repeat(60)));
    let text = format!(
        "about = '''{about}'''\npool = {{ core = 1, capacity = 1 }}
         threads.'{thread}' = ['execute {task}']\ntasks.'{task}' = ['wait gate']"
    );
    let folder = Folder::new().with("a&b.toml", &text);
    folder.juc("run 'a&b.toml' --html names.html", 1);
    let script = r#"return [
        texts(".source")[0], texts(".threads th")[0], texts(".threads .task")[0], all("img").length,
        document.documentElement.scrollWidth <= innerWidth,
        performance.getEntriesByType("resource").length,
    ];"#;
    let Some(answer) = ask(&folder, "names.html", 500, script) else { return };
    assert_eq!(answer, json!([format!("a&b.toml: {about}"), thread, task, 0, true, 0]));
}

#[test]
fn a_long_run_is_plotted_with_its_late_violation() {
    let folder = Folder::new().with("busy.toml", &busy(2000, "'rejected < 100'"));
    let load = folder.juc("run busy.toml --html busy.html --json", 1).result()["load"].take();
    let script = r#"return [
        texts("figcaption b"), texts("figcaption output"), all("figure .violation").length,
        shown().slice(0, 4), texts(".timeline h2")[0].includes("first 10,000 moves"),
    ];"#;
    let Some(answer) = ask(&folder, "busy.html", WIDE, &format!("{SHOWN}{script}")) else { return };
    let peaks = ["at most 5", "at most 30", &format!("at most {}", load["rejections"])];
    let state =
        ["violates always: rejected < 100", "RUNNING", &format!("111 {:029b}", 5), "29 waiting"];
    assert_eq!(
        answer,
        json!([["threads", "queue length", "rejections so far"], peaks, 3, state, true])
    );
}

#[test]
fn a_varied_setting_is_plotted() {
    let folder = Folder::new().with("busy.toml", &busy(100, ""));
    folder.juc("run busy.toml --vary core=1..5 --html vary.html", 0);
    let script = r#"return [texts(".axis span"), texts("figcaption b")[0], texts("h1 .verdict")];"#;
    let Some(answer) = ask(&folder, "vary.html", WIDE, script) else { return };
    assert_eq!(answer, json!([["1", "2", "3", "4", "5"], "tasks/s", ["sampled"]]));
}

#[test]
fn ten_times_the_tasks_make_no_larger_page() {
    let [small, large] = [2000, 20_000].map(|copies| {
        let folder = Folder::new().with("busy.toml", &busy(copies, ""));
        folder.juc("run busy.toml --html busy.html", 0);
        folder.read("busy.html").len()
    });
    assert!(large < small + small / 20, "{small} and {large}");
}

#[test]
fn a_program_has_a_page_with_threads_and_no_pool() {
    let program = Program::new("two threads", || juc_model::thread::spawn(|| ()).join());
    let scenario = program.scenario();
    let tab = Tab::new(scenario, Semantics::Juc, Verdict::Sampled, "one schedule")
        .with_run(&Simulation::new(scenario, Semantics::Juc), &mut Seeded::new(0));
    let folder = Folder::new().with("program.html", &page::html(&[tab]));
    let script = r#"return [texts(".threads th"), all(".ctl").length];"#;
    let Some(answer) = ask(&folder, "program.html#step=99", WIDE, script) else { return };
    assert_eq!(answer, json!([["main", "thread-1"], 0]));
}

#[test]
fn a_page_is_not_written_over_its_scenario() {
    let output = Folder::new().juc("check ladder-1.toml --html ladder-1.toml", 2);
    assert!(output.stderr.contains("cannot save the page") && output.stdout.is_empty());
}
