//! The cases that are compared with the JDK. Each is a line of words, in the order of time.
//!
//! | word | does |
//! | --- | --- |
//! | `a:ok`, `b:fail`, `tail:cancel` | Completes a future by hand. |
//! | `then_apply/pool/throws` | Adds a stage to `tail`, which starts as `a`. `b` is its second input, and `c` its third or the future that it composes with. |
//! | `hold`, `run` | Stops the pool from running its tasks, and lets it go on. |

const ENDS: [&str; 3] = ["ok", "fail", "cancel"];
const PLACES: [&str; 3] = ["direct", "pool", "full"];
const BODIES: [&str; 2] = ["returns", "throws"];

/// These give text, as `a` does, so another stage can follow.
const LINKS: [&str; 6] = [
    "then_apply",
    "then_compose",
    "exceptionally",
    "exceptionally_compose",
    "handle",
    "when_complete",
];
const SINKS: [&str; 2] = ["then_accept", "then_run"];
pub const OF_TWO: [&str; 6] = [
    "then_combine",
    "then_accept_both",
    "run_after_both",
    "apply_to_either",
    "accept_either",
    "run_after_either",
];

/// Every stage, place and body, with every end of each input, in every order.
pub fn single_stages() -> Vec<String> {
    let mut cases = orders(&[plain("copy"), ends("a"), ends("tail")]);
    for stage in LINKS.into_iter().chain(SINKS).chain(OF_TWO) {
        let mut events = vec![stages(stage, &PLACES), ends("a")];
        if OF_TWO.contains(&stage) {
            events.push(ends("b"));
        } else if stage.ends_with("compose") {
            events.push(ends("c"));
        }
        cases.extend(orders(&events));
        events.push(words(&["tail:ok", "tail:cancel"]));
        cases.extend(orders(&events));
    }
    for stage in ["all_of", "any_of"] {
        cases.extend(orders(&[plain(stage), ends("a"), ends("b"), ends("c")]));
    }
    cases
}

/// A stage whose future is completed while its task is queued, with or without a stage after it.
pub fn queued_stages() -> Vec<String> {
    let starts = ["supply_async", "run_async", "then_apply", "handle", "when_complete"];
    let each = starts.into_iter().chain(SINKS).chain(OF_TWO).flat_map(|stage| {
        let mut after = words(&["run"]);
        if ["supply_async", "then_apply", "then_combine"].contains(&stage) {
            after.extend(stages("handle", &["direct", "pool"]));
        }
        let first = words(&["hold a:ok b:ok"]);
        sequences(&[first, stages(stage, &["pool"]), after, ends("tail"), words(&["run"])])
    });
    each.collect()
}

/// Every two stages in a row, which may share a node, with the ends of `a`, `c` and `tail` after.
pub fn chains() -> Vec<String> {
    let links = || LINKS.iter().flat_map(|stage| stages(stage, &["direct", "pool"])).collect();
    let events = orders(&[ends("a"), words(&["c:ok", "c:fail"]), words(&["tail:cancel"])]);
    sequences(&[links(), links(), events])
}

fn words(words: &[&str]) -> Vec<String> {
    words.iter().map(|&word| word.to_owned()).collect()
}

fn ends(future: &str) -> Vec<String> {
    ENDS.map(|end| format!("{future}:{end}")).into()
}

fn plain(stage: &str) -> Vec<String> {
    vec![format!("{stage}/direct/returns")]
}

fn stages(stage: &str, places: &[&str]) -> Vec<String> {
    places.iter().flat_map(|place| BODIES.map(|body| format!("{stage}/{place}/{body}"))).collect()
}

/// One word of each event, in this order.
fn sequences(events: &[Vec<String>]) -> Vec<String> {
    let joined = events.iter().cloned().reduce(|starts, words| {
        starts
            .iter()
            .flat_map(|start| words.iter().map(move |word| format!("{start} {word}")))
            .collect()
    });
    joined.unwrap_or_default()
}

/// One word of each event, in any order.
fn orders(events: &[Vec<String>]) -> Vec<String> {
    if let [only] = events {
        return only.clone();
    }
    let starting_with = |first| {
        let mut rest = events.to_vec();
        sequences(&[rest.remove(first), orders(&rest)])
    };
    (0..events.len()).flat_map(starting_with).collect()
}
