//! What the driver says of a scenario's runs.
//!
//! ```text
//! false expect|always|finally CONDITION [LEFT][RIGHT]...   the two sides of each atom
//! ended|hung FATE,FATE... FATE...                          the instances of each task
//! abandoned EXCESS
//! late                                                     the time ran out during this run
//! ```

use crate::properties::{Instance, Outcome, Property};
use crate::scenario::{Atom, Condition, ConditionId, Fate, Quantity, Scenario, TaskId};
use crate::worded::worded;
use std::collections::BTreeMap;
use std::time::Duration;

worded! {
    /// What makes the driver give a run up. Such a run has no outcome.
    Excess {
        /// `execute` calls itself on the way to a stack overflow. The search has no end of stack.
        Recursion = "recursion",
        /// Thousands of threads are alive at once.
        Threads = "threads",
        /// Tasks or hooks go on handing in a task, seemingly for ever.
        Instances = "instances",
        /// A worker polls without pause for a task that is not due, so time cannot pass.
        Spinning = "spinning",
    }
}

/// What some runs showed. Each number counts runs.
#[derive(Debug, Default)]
pub(super) struct Sample {
    pub(super) outcomes: BTreeMap<Outcome, u64>,
    pub(super) hung: u64,
    pub(super) abandoned: BTreeMap<Excess, u64>,
    /// With what was read the first time.
    pub(super) falsified: BTreeMap<Property, (u64, Vec<String>)>,
}

/// Fails with the first line that makes no sense.
pub(super) fn read<'a>(lines: &'a [String], scenario: &Scenario) -> Result<Sample, &'a str> {
    let mut sample = Sample::default();
    for line in lines {
        sample.add(line, scenario).ok_or(line.as_str())?;
    }
    Ok(sample)
}

impl Sample {
    fn add(&mut self, line: &str, scenario: &Scenario) -> Option<()> {
        let (key, rest) = line.split_once(' ').unwrap_or((line, ""));
        match key {
            "ended" | "hung" => {
                *self.outcomes.entry(outcome(rest, scenario)?).or_default() += 1;
                self.hung += u64::from(key == "hung");
            }
            "abandoned" => *self.abandoned.entry(Excess::named(rest)?).or_default() += 1,
            "false" => {
                let (kind, rest) = rest.split_once(' ')?;
                let (place, sides) = rest.split_once(' ')?;
                let id = ConditionId(place.parse().ok()?);
                let property = match kind {
                    "expect" => Property::Expect(id),
                    "always" => Property::Always(id),
                    "finally" => Property::Finally(id),
                    _ => return None,
                };
                let read = readings(scenario.conditions.get(id.0)?, sides)?;
                self.falsified.entry(property).or_insert((0, read)).0 += 1;
            }
            "late" => {}
            _ => return None,
        }
        Some(())
    }
}

fn outcome(words: &str, scenario: &Scenario) -> Option<Outcome> {
    let tasks: Vec<_> = words.split_whitespace().collect();
    (tasks.len() == scenario.tasks.len()).then_some(())?;
    let fates = tasks.iter().enumerate().flat_map(|(task, fates)| {
        fates.split(',').enumerate().map(move |(number, fate)| {
            Some((Instance { task: TaskId(task), number }.name(scenario), Fate::named(fate)?))
        })
    });
    fates.collect::<Option<_>>().map(Outcome)
}

/// The sides of the condition's atoms that are not written in it.
fn readings(condition: &Condition, sides: &str) -> Option<Vec<String>> {
    let mut sides = sides.strip_prefix('[')?.strip_suffix(']')?.split("][");
    let mut readings = Vec::new();
    for atom in condition.atoms() {
        let (left, right) = (sides.next()?, sides.next()?);
        match *atom {
            Atom::Compare(one, _, other) => {
                readings.extend([reading(one, left), reading(other, right)].into_iter().flatten());
            }
            Atom::Before(..) => {}
            _ => readings.push(left.to_owned()),
        }
    }
    Some(readings)
}

fn reading(quantity: Quantity, side: &str) -> Option<String> {
    match (quantity, side.split(',').next()?.parse()) {
        (Quantity::Number(_) | Quantity::Time(_), _) => None,
        (Quantity::Now | Quantity::Started(_), Ok(nanos)) => {
            Some(humantime::format_duration(Duration::from_nanos(nanos)).to_string())
        }
        (Quantity::Started(_), Err(_)) => Some("no start".to_owned()),
        _ => Some(side.to_owned()),
    }
}
