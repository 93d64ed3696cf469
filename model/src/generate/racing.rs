use super::Dice;
use super::futures::Futures;
use super::timers;
use std::fmt::Write;

const THREADS: [&str; 3] = ["first", "second", "third"];

const QUEUES: [&str; 8] = [
    "capacity = 1",
    "capacity = 2",
    "queue = \"handoff\"",
    "queue = \"array\"\ncapacity = 1",
    "capacity = \"unbounded\"",
    "queue = \"fair-handoff\"",
    "queue = \"priority\"\ncapacity = 2",
    "queue = \"delay\"\ncapacity = 2",
];

/// How many of [`QUEUES`] are first in, first out, and have their like in the JDK.
const PLAIN_QUEUES: usize = 5;

/// The parts of a scenario after its pool, for [`Dice::begin_part`]. Each step is one.
const HOOK_PART: usize = 1;
const FIRST_STEP_PART: usize = 2;

/// The text of a scenario in which up to three threads share at most `most_steps` steps.
///
/// Nothing in it waits for what may never come, so under `juc` it must violate nothing.
///
/// ```
/// use juc_model::{Scenario, generate, sim::Seeded};
///
/// let text = generate::racing(&mut Seeded::new(1), 4);
/// assert!(Scenario::parse("generated.toml", &text).is_ok());
/// ```
pub fn racing(dice: &mut impl Dice, most_steps: usize) -> String {
    let pool = pool(dice);
    scenario(dice, pool, most_steps, None)
}

/// Like [`racing`], with every kind of queue, and with tasks that are also submitted, invoked,
/// waited for and cancelled.
pub fn racing_with_futures(dice: &mut impl Dice, most_steps: usize) -> String {
    let pool = pool_with(dice, &QUEUES);
    scenario(dice, pool, most_steps, Some(Futures::default()))
}

/// Like [`racing_with_futures`], on a scheduled pool, with delayed and periodic tasks.
pub fn racing_with_timers(dice: &mut impl Dice, most_steps: usize) -> String {
    let pool = timers::pool(dice);
    scenario(dice, pool, most_steps, Some(Futures::with_timers()))
}

fn scenario(
    dice: &mut impl Dice,
    pool: String,
    most_steps: usize,
    mut futures: Option<Futures>,
) -> String {
    let mut text = pool;
    let mut scripts = vec![Vec::new(); 1 + dice.roll(THREADS.len() - 1)];
    let mut bodies = Vec::new();
    for place in 0..most_steps - dice.roll(most_steps / 2) {
        dice.begin_part(FIRST_STEP_PART + place);
        let thread = if place < scripts.len() { place } else { dice.roll(scripts.len() - 1) };
        let roll = if place == 0 {
            dice.roll(9) % 4
        } else {
            dice.roll(if futures.is_some() { 13 } else { 9 })
        };
        let step = match roll {
            ..4 => {
                bodies.push(body(dice));
                match &mut futures {
                    Some(futures) => futures.hand_in(dice, bodies.len()),
                    None => format!("execute T{}", bodies.len()),
                }
            }
            4 | 5 => closing(dice, &scripts[thread]),
            6 => setting(dice),
            7 => format!("remove T{}", 1 + dice.roll(bodies.len() - 1)),
            8 => (*dice.pick(&["sleep 10ms", "settle", "prestart", "interrupt first"])).to_owned(),
            9 => (*dice.pick(&["fail-next-spawn", "decline-next-spawn"])).to_owned(),
            _ => futures.as_ref().map(|futures| futures.step(dice)).unwrap_or_default(),
        };
        scripts[thread].push(step);
    }

    text += "\n[threads]\n";
    for (name, steps) in THREADS.iter().zip(&scripts).filter(|(_, steps)| !steps.is_empty()) {
        let _ = writeln!(text, "{name} = {steps:?}");
    }
    text += "\n[tasks]\n";
    for (place, steps) in bodies.iter().enumerate().filter(|(_, steps)| !steps.is_empty()) {
        let _ = writeln!(text, "T{} = {steps:?}", place + 1);
    }
    dice.begin_part(HOOK_PART);
    if dice.one_in(8) {
        let hook = dice.pick(&["before", "after", "terminated", "rejected"]);
        let step = if dice.one_in(2) { setting(dice) } else { "panic".to_owned() };
        let _ = writeln!(text, "\n[hooks]\n{hook} = [{step:?}]");
    }
    text
}

/// A `[pool]` table with at most three workers.
pub(super) fn pool(dice: &mut impl Dice) -> String {
    pool_with(dice, &QUEUES[..PLAIN_QUEUES])
}

fn pool_with(dice: &mut impl Dice, queues: &[&str]) -> String {
    let core = *dice.pick(&[1, 0, 2]);
    let max = core.max(1) + dice.roll(1);
    let queue = dice.pick(queues);
    let reject = dice.pick(&["abort", "caller-runs", "discard", "discard-oldest"]);
    let core_timeout = dice.one_in(4);
    format!(
        "[pool]\ncore = {core}\nmax = {max}\n{queue}\nkeep-alive = \"20ms\"\n\
         core-timeout = {core_timeout}\nreject = \"{reject}\"\n"
    )
}

fn body(dice: &mut impl Dice) -> Vec<String> {
    match dice.roll(9) {
        ..=4 => Vec::new(),
        5 => vec!["panic".to_owned()],
        6 => vec![(*dice.pick(&["sleep 10ms", "work 10ms", "sleep 10ms..30ms"])).to_owned()],
        7 => vec![setting(dice)],
        8 => vec![(*dice.pick(&["interrupt self", "execute Child"])).to_owned()],
        _ => vec![(*dice.pick(&["shutdown", "shutdown-now"])).to_owned()],
    }
}

/// A thread waits without a timeout only for a pool that it has shut down.
fn closing(dice: &mut impl Dice, earlier: &[String]) -> String {
    let has_closed = earlier.iter().any(|step| step.starts_with("shutdown"));
    let steps: &[&str] = match has_closed {
        true => &["await-termination", "shutdown-now", "await-termination 10ms"],
        false => &["shutdown", "shutdown-now", "shutdown"],
    };
    (*dice.pick(steps)).to_owned()
}

fn setting(dice: &mut impl Dice) -> String {
    match dice.roll(4) {
        0 => format!("set-core {}", dice.roll(2)),
        1 => format!("set-max {}", 1 + dice.roll(2)),
        2 => format!("resize {} {}", dice.roll(2), 1 + dice.roll(2)),
        3 => format!("set-keep-alive {}", dice.pick(&["10ms", "0s", "40ms"])),
        _ => format!("set-core-timeout {}", dice.pick(&["on", "off"])),
    }
}
