//! The two kinds of file that `juc` reads, taken as far as the command would take them.

use crate::trace::{Detail, SavedTrace};
use crate::{Limits, Scenario};
use std::hint::black_box;
use std::time::Duration;

/// A few bytes can ask for a run or a search of any length.
const REPLAY_LIMITS: Limits = Limits { time: Some(Duration::from_millis(200)), memory: None };

/// What became of an input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reading {
    /// It was used to the end.
    Accepted,
    /// It was turned down with a message.
    Refused,
}

/// Parses `bytes` as a scenario, and spells its steps or words its mistake.
///
/// # Panics
/// Only on a fault in the parser.
pub fn read_scenario(bytes: &[u8]) -> Reading {
    let text = String::from_utf8_lossy(bytes);
    let scenario = match Scenario::parse("fuzzed.toml", &text) {
        Ok(scenario) => scenario,
        Err(error) => {
            let lines = 1..=text.split('\n').count();
            assert!(error.line().is_none_or(|line| lines.contains(&line)), "no such line: {error}");
            return refused(&error);
        }
    };
    let threads = scenario.threads.iter().map(|thread| &thread.steps);
    let tasks = scenario.tasks.iter().map(|task| &task.steps);
    for step in threads.chain(tasks).chain(&scenario.hooks).flatten() {
        black_box(step.text(&scenario));
    }
    Reading::Accepted
}

/// Reads `bytes` as a saved trace, shows it, and replays it.
///
/// # Panics
/// Only on a fault in one of those, or if saving the trace again changes it.
pub fn read_trace(bytes: &[u8]) -> Reading {
    let saved = match SavedTrace::from_json(&String::from_utf8_lossy(bytes)) {
        Ok(saved) => saved,
        Err(error) => return refused(&error),
    };
    let again = SavedTrace::from_json(&saved.to_json()).expect("what was saved can be read");
    assert!(again.witness.schedule == saved.witness.schedule, "saving changed the schedule");
    assert_eq!((&again.scenario, &again.trace), (&saved.scenario, &saved.trace));
    black_box(saved.trace.to_string());
    for detail in [Detail::Folded, Detail::Full] {
        match saved.replay(detail, REPLAY_LIMITS) {
            Ok(run) => drop(black_box(run.trace.to_string())),
            Err(error) => return refused(&error),
        }
    }
    Reading::Accepted
}

fn refused(error: &dyn std::error::Error) -> Reading {
    assert!(!error.to_string().is_empty(), "a refusal says why");
    Reading::Refused
}
