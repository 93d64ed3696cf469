//! The words of a step that hands a task in.

use super::cursor::Cursor;
use super::mistake::Parsed;
use super::names::{self, Named};
use super::outline::{Outline, Verb};
use super::vocabulary::{self, Kind};
use super::word::Word;
use super::{limits, scalars};
use crate::scenario::{Cadence, Repetition};
use juc::scheduled::AfterFailure;
use std::time::Duration;

/// A submission whose task is still a name.
pub struct Request<'a> {
    pub task: Word<'a>,
    pub copies: usize,
    pub every: Option<Duration>,
    pub priority: Option<i64>,
    pub delay: Option<Duration>,
    pub repetition: Option<Repetition>,
}

/// What a step hands in, and the timeout that `within` gives it.
pub type Requests<'a> = (Vec<Request<'a>>, Option<Duration>);

const MODIFIERS: [&str; 4] = ["x100", "every", "priority", "delay"];

impl<'a> Request<'a> {
    /// What `step` hands in, if anything.
    pub fn of(step: &Outline<'a>) -> Parsed<Vec<Self>> {
        use Verb::{Execute, InvokeAll, InvokeAny, Offer, Put, Schedule, Submit};
        if !matches!(
            step.verb,
            Execute | Submit | Schedule(_) | Offer | Put | InvokeAll | InvokeAny
        ) {
            return Ok(Vec::new());
        }
        Ok(step.arguments(|cursor| Self::read_all(step.verb, cursor))?.0)
    }

    pub fn read_all(verb: Verb, cursor: &mut Cursor<'_, 'a>) -> Parsed<Requests<'a>> {
        let is_invocation = matches!(verb, Verb::InvokeAll | Verb::InvokeAny);
        let mut requests = vec![Self::single(cursor.expect("a task")?)?];
        if is_invocation {
            while let Some(task) = cursor.next_if(|word| !word.is("within")) {
                refuse_modifier(task)?;
                requests.push(Self::single(task)?);
            }
        } else {
            if let Verb::Schedule(cadence) = verb {
                requests[0].read_timing(cadence, cursor)?;
            }
            requests[0].read_modifiers(cursor)?;
        }
        let is_timed = (is_invocation || verb == Verb::Put) && cursor.accept("within");
        Ok((requests, is_timed.then(|| cursor.duration()).transpose()?))
    }

    fn single(task: Word<'a>) -> Parsed<Self> {
        names::name(task, Named::Task)?;
        Ok(Self { task, copies: 1, every: None, priority: None, delay: None, repetition: None })
    }

    fn read_timing(&mut self, cadence: Option<Cadence>, cursor: &mut Cursor) -> Parsed<()> {
        self.delay = Some(cursor.duration()?);
        if let Some(cadence) = cadence {
            let period = cursor.duration().map_err(|mistake| {
                mistake.or_help("give the first delay and then the period, as in `0s 5s`")
            })?;
            self.repetition =
                Some(Repetition { cadence, period, after_failure: AfterFailure::Stop });
        }
        Ok(())
    }

    fn read_modifiers(&mut self, cursor: &mut Cursor<'_, 'a>) -> Parsed<()> {
        let mut copies = None;
        while let Some(modifier) = cursor.next_if(|word| !word.is("within")) {
            let is_repeat = if modifier.is("every") {
                self.every.replace(cursor.duration()?).is_some()
            } else if modifier.is("delay") {
                self.delay.replace(cursor.duration()?).is_some()
            } else if let Some(repetition) =
                self.repetition.as_mut().filter(|_| modifier.is("go-on"))
            {
                std::mem::replace(&mut repetition.after_failure, AfterFailure::GoOn)
                    == AfterFailure::GoOn
            } else if modifier.is("priority") {
                self.priority.replace(priority(cursor.expect("a priority")?)?).is_some()
            } else if let Some(count) = count_of_copies(modifier, cursor)? {
                copies.replace(check_copies(count)?).is_some()
            } else {
                return Err(vocabulary::unknown(modifier, Kind::Modifier, &MODIFIERS));
            };
            if is_repeat {
                return Err(modifier.mistake(format!("{modifier} repeats an earlier modifier")));
            }
        }
        self.copies = copies.unwrap_or(1);
        if self.every.is_some_and(|every| every * (self.copies - 1) as u32 > limits::DURATION) {
            let message =
                format!("these copies span more than the limit of {} years", limits::YEARS);
            return Err(self.task.through(cursor.previous()).mistake(message));
        }
        Ok(())
    }
}

/// In a list of tasks, a slip such as `1s` or `x3` would otherwise become one more task.
fn refuse_modifier(word: Word) -> Parsed<()> {
    let is_number =
        scalars::starts_with_digit(word.text().strip_prefix('x').unwrap_or(word.text()));
    if is_number || MODIFIERS.iter().chain(&["timeout"]).any(|modifier| word.is(modifier)) {
        let mistake = word.mistake(format!("expected a task, found {word}"));
        return Err(mistake.help("name each task, and give a timeout as `within 1s`"));
    }
    Ok(())
}

fn priority(word: Word) -> Parsed<i64> {
    match word.text().strip_prefix('-') {
        Some(_) => scalars::number::<i64>(word.without_first(1)).map(|magnitude| -magnitude),
        None => scalars::number(word),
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
