//! The parts of a scenario that only a scheduled pool has.

use super::Dice;
use crate::scenario::TimerPolicy;

/// The top of the file. The clock stops, as a periodic task may never.
pub(super) fn pool(dice: &mut impl Dice) -> String {
    let core = dice.pick(&[1, 2, 0]);
    let reject = dice.pick(&["abort", "caller-runs", "discard", "discard-oldest"]);
    let core_timeout = dice.one_in(4);
    let policy = match dice.roll(5) {
        3 => "delayed-after-shutdown = false\n",
        4 => "periodic-after-shutdown = true\n",
        5 => "remove-on-cancel = false\n",
        _ => "",
    };
    format!(
        "until = \"40ms\"\n\n[pool]\nkind = \"scheduled\"\ncore = {core}\nkeep-alive = \"20ms\"\n\
         core-timeout = {core_timeout}\nreject = \"{reject}\"\n{policy}"
    )
}

/// A step that schedules the task with this number.
pub(super) fn schedule(dice: &mut impl Dice, task: usize) -> String {
    let delay = dice.pick(&["10ms", "0s", "20ms"]);
    match dice.roll(4) {
        0 | 1 => format!("schedule T{task} {delay}"),
        2 => format!("schedule-at-rate T{task} {delay} 20ms"),
        3 => format!("schedule-with-delay T{task} {delay} 20ms"),
        _ => format!("schedule-at-rate T{task} {delay} 20ms go-on"),
    }
}

pub(super) fn set_policy(dice: &mut impl Dice) -> String {
    format!("set-{} {}", dice.pick(TimerPolicy::ALL), dice.pick(&["on", "off"]))
}
