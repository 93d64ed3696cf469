//! The words of a step that hands a task in.

use super::cursor::Cursor;
use super::mistake::Parsed;
use super::names::{self, Named};
use super::outline::{Outline, Verb};
use super::vocabulary::{self, Kind};
use super::word::Word;
use super::{limits, scalars};
use std::time::Duration;

/// A submission whose task is still a name.
pub struct Request<'a> {
    pub task: Word<'a>,
    pub copies: usize,
    pub every: Option<Duration>,
}

impl<'a> Request<'a> {
    /// What `step` hands in, if anything.
    pub fn of(step: &Outline<'a>) -> Parsed<Option<Self>> {
        (step.verb == Verb::Execute).then(|| step.arguments(Self::read)).transpose()
    }

    pub fn read(cursor: &mut Cursor<'_, 'a>) -> Parsed<Self> {
        let task = cursor.expect("a task")?;
        names::name(task, Named::Task)?;
        let (mut copies, mut every) = (None, None);
        while let Some(modifier) = cursor.next() {
            let is_repeat = if modifier.is("every") {
                every.replace(cursor.duration()?).is_some()
            } else if let Some(count) = count_of_copies(modifier, cursor)? {
                copies.replace(check_copies(count)?).is_some()
            } else {
                return Err(vocabulary::unknown(modifier, Kind::Modifier, &["x100", "every"]));
            };
            if is_repeat {
                return Err(modifier.mistake(format!("{modifier} repeats an earlier modifier")));
            }
        }
        let copies = copies.unwrap_or(1);
        if every.is_some_and(|every| every * (copies - 1) as u32 > limits::DURATION) {
            let message =
                format!("these copies span more than the limit of {} years", limits::YEARS);
            return Err(task.through(cursor.previous()).mistake(message));
        }
        Ok(Self { task, copies, every })
    }
}

/// The number in `x100` or `x 100`.
fn count_of_copies<'a>(word: Word<'a>, cursor: &mut Cursor<'_, 'a>) -> Parsed<Option<Word<'a>>> {
    match word.text().strip_prefix(['x', 'X']) {
        Some("") => cursor.expect("a number of copies").map(Some),
        Some(count) if scalars::starts_with_digit(count) => Ok(Some(word.without_first(1))),
        _ => Ok(None),
    }
}

fn check_copies(count: Word) -> Parsed<usize> {
    let (copies, most) = (scalars::number(count)?, limits::COPIES_IN_STEP);
    if !(1..=most).contains(&copies) {
        return Err(count.mistake(format!("a step hands in from 1 to {most} copies")));
    }
    Ok(copies)
}
