use super::{Dice, timers};

/// Makes up the steps that concern futures. A step names only tasks that an earlier one submitted,
/// so no two threads wait for each other's handles.
#[derive(Default)]
pub(super) struct Futures {
    submitted: Vec<usize>,
    is_scheduled: bool,
}

impl Futures {
    pub(super) fn with_timers() -> Self {
        Self { is_scheduled: true, ..Self::default() }
    }

    /// A step that hands in the task with this number.
    pub(super) fn hand_in(&mut self, dice: &mut impl Dice, task: usize) -> String {
        if self.is_scheduled && !dice.one_in(4) {
            self.submitted.push(task);
            return timers::schedule(dice, task);
        }
        let order = dice.pick(&["", "", " priority -1", " delay 10ms"]);
        match dice.roll(7) {
            ..=4 => {
                self.submitted.push(task);
                format!("submit T{task}{order}")
            }
            5 => format!("execute T{task}{order}"),
            roll => {
                let verb = if roll == 6 { "invoke-all" } else { "invoke-any" };
                format!("{verb} T{task} U{task}{}", dice.pick(&["", " within 10ms"]))
            }
        }
    }

    /// Any other step.
    pub(super) fn step(&self, dice: &mut impl Dice) -> String {
        if self.submitted.is_empty() || dice.one_in(5) {
            let steps =
                ["purge", "set-capacity 1", "set-capacity 3", "shutdown-gracefully 10ms 10ms"];
            return match *dice.pick(&steps) {
                step if self.is_scheduled && step.starts_with("set-") => timers::set_policy(dice),
                step => step.to_owned(),
            };
        }
        let forms = [
            ("cancel", " interrupt"),
            ("get", ""),
            ("cancel", ""),
            ("get", " 10ms"),
            ("forget", ""),
        ];
        let (verb, rest) = dice.pick(&forms);
        format!("{verb} T{}{rest}", dice.pick(&self.submitted))
    }
}
