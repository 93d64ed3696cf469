//! Every small pool, each in the same race. `juc verify --sweep` searches them.

use crate::Scenario;
use crate::engines::Shard;
use crate::search::Branch;

const QUEUES: [(&str, &str); 3] =
    [("handoff", "queue = \"handoff\""), ("queue1", "capacity = 1"), ("queue2", "capacity = 2")];
const POLICIES: [&str; 4] = ["abort", "caller-runs", "discard", "discard-oldest"];
const SHUTDOWNS: [&str; 2] = ["shutdown", "shutdown-now"];

/// The scenarios of one shard. Each has two submitters, a shutdown and a resize.
///
/// ```
/// use juc_model::engines::Shard;
///
/// assert_eq!(juc_model::sweep::scenarios(Shard::WHOLE).len(), 384);
/// ```
pub fn scenarios(shard: Shard) -> Vec<Scenario> {
    let mut all = Vec::new();
    for (policy, shutdown) in pairs(POLICIES, SHUTDOWNS) {
        for ((queue_name, queue), core_timeout) in pairs(QUEUES, [false, true]) {
            // Innermost, as they decide the cost, and each shard should have some of each.
            for (core, max) in pairs([0, 1, 2], [1, 2, 3]).filter(|(core, max)| core <= max) {
                let (new_core, new_max) =
                    if core < 2 { (core + 1, max.max(core + 1)) } else { (1, max - 1) };
                let timeout = if core_timeout { "-timeout" } else { "" };
                let name = format!("core{core}-max{max}{timeout}-{queue_name}-{policy}-{shutdown}");
                let text = format!(
                    "[pool]\ncore = {core}\nmax = {max}\n{queue}\nreject = \"{policy}\"\n\
                     core-timeout = {core_timeout}\n\n\
                     [threads]\ncloser = [\"{shutdown}\", \"await-termination\"]\n\
                     first = [\"execute A\"]\nsecond = [\"execute B\"]\n\
                     tuner = [\"resize {new_core} {new_max}\"]\n"
                );
                all.push(Scenario::parse(&name, &text).expect("every combination is sound"));
            }
        }
    }
    let part = shard.schedules(all.len() as u64);
    all.drain(part.start as usize..part.end as usize).collect()
}

/// Each way that the pool's functions can go, from a step after which they can go several.
///
/// ```
/// let branches = juc_model::sweep::branches();
/// assert!(branches.iter().any(|it| it.to_string() == "execute: remove -> reject"));
/// ```
pub fn branches() -> Vec<Branch> {
    let parse = |line: &str| {
        let (function, (from, to)) =
            line.split_once(": ").and_then(|it| Some((it.0, it.1.split_once(" -> ")?)))?;
        Some(Branch { function: function.to_owned(), from: from.to_owned(), to: to.to_owned() })
    };
    include_str!("branches.txt").lines().map(|line| parse(line).expect("a test wrote it")).collect()
}

fn pairs<A: Copy, B: Copy, const N: usize, const M: usize>(
    firsts: [A; N],
    seconds: [B; M],
) -> impl Iterator<Item = (A, B)> {
    firsts.into_iter().flat_map(move |first| seconds.map(|second| (first, second)))
}
