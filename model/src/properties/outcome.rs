use super::{History, Instance};
use crate::scenario::{Fate, Scenario};
use std::fmt;

impl Instance {
    /// `A` if the scenario hands `A` in at most once, and else `A#1`, `A#2` and so on.
    pub fn name(self, scenario: &Scenario) -> String {
        let task = &scenario.tasks[self.task.0];
        if self.number == 0 && task.planned <= 1 {
            return task.name.clone();
        }
        format!("{}#{}", task.name, self.number + 1)
    }
}

/// The fate of every instance, by name, in the order of the scenario's tasks.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Outcome(pub Vec<(String, Fate)>);

impl Outcome {
    /// The fates in `history`.
    pub fn of(history: &History, scenario: &Scenario) -> Self {
        Self(history.instances().map(|(task, life)| (task.name(scenario), life.fate)).collect())
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (place, (name, fate)) in self.0.iter().enumerate() {
            write!(f, "{}{name} {fate}", if place == 0 { "" } else { ", " })?;
        }
        Ok(())
    }
}
