//! Conditions: atoms joined by `and` and `or`.

use super::comparison;
use super::cursor::Cursor;
use super::mistake::Parsed;
use super::roster::Roster;
use super::vocabulary::{self, Kind};
use super::word::{Class, Word};
use crate::scenario::{Atom, Comparison, Condition, ConditionId, StepResult};
use juc::RunState;

const FORMS: &str =
    "a condition is like `workers <= 2`, `state is running`, `A is ran` or `A before B`";

/// Where a condition is written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Site {
    Step,
    Check,
}

/// The conditions read so far.
#[derive(Default)]
pub struct Conditions(pub Vec<Condition>);

impl Conditions {
    /// Reads all the words that `cursor` has left.
    pub fn read(
        &mut self,
        cursor: &mut Cursor,
        site: Site,
        roster: &Roster,
    ) -> Parsed<ConditionId> {
        let text = cursor.rest().iter().map(|word| word.text()).collect::<Vec<_>>().join(" ");
        let mut any_of = Vec::new();
        let mut all_of = Vec::new();
        loop {
            all_of.push(atom(cursor, site, roster)?);
            if cursor.accept("and") {
                continue;
            }
            any_of.push(std::mem::take(&mut all_of));
            if !cursor.accept("or") {
                break;
            }
        }
        cursor.finish().map_err(|extra| extra.help("join conditions with `and` or `or`"))?;
        self.0.push(Condition { text, any_of });
        Ok(ConditionId(self.0.len() - 1))
    }
}

fn atom(cursor: &mut Cursor, site: Site, roster: &Roster) -> Parsed<Atom> {
    // The operator decides, so a task may share its name with a counter.
    let mut words = cursor.rest().iter().take_while(|&&word| !is_joiner(word));
    let has_operator = words.any(|word| word.class() == Class::Comparison);
    let first = cursor.expect("a condition")?;
    if first.is("state") {
        let comparison = is_or_is_not(cursor)?;
        let state = cursor.expect("a state")?;
        let state = vocabulary::variant(state, Kind::State, &RunState::ALL, RunState::name)?;
        Ok(Atom::State(comparison, state))
    } else if first.is("last") {
        last(cursor, site)
    } else if is_joiner(first) {
        Err(first.mistake(format!("expected a condition before {first}")))
    } else if has_operator {
        comparison::read(cursor, roster)
    } else if cursor.accept("before") {
        Ok(Atom::Before(roster.reference(first)?, roster.reference(cursor.expect("a task")?)?))
    } else {
        let is_or_not = is_or_is_not(cursor)?;
        let task = roster.reference(first).map_err(|mistake| mistake.or_help(FORMS))?;
        Ok(Atom::Fate(task, is_or_not, comparison::fate(cursor)?))
    }
}

fn last(cursor: &mut Cursor, site: Site) -> Parsed<Atom> {
    if site == Site::Check {
        let message = "`last` cannot be used in [check], which belongs to no thread";
        return Err(cursor.previous().mistake(message).help("use a step: `expect last is ok`"));
    }
    let comparison = is_or_is_not(cursor)?;
    let result = cursor.expect("a result")?;
    let result = vocabulary::variant(result, Kind::Result, StepResult::ALL, StepResult::name)?;
    Ok(Atom::Last(comparison, result))
}

fn is_or_is_not(cursor: &mut Cursor) -> Parsed<Comparison> {
    let subject = cursor.previous();
    match cursor.next() {
        Some(verb) if verb.is("is") && cursor.accept("not") => Ok(Comparison::NotEqual),
        Some(verb) if verb.is("is") => Ok(Comparison::Equal),
        Some(other) => {
            Err(other.mistake(format!("unexpected {other} after {subject}")).help(FORMS))
        }
        None => Err(subject.mistake(format!("{subject} is not a whole condition")).help(FORMS)),
    }
}

fn is_joiner(word: Word) -> bool {
    word.is("and") || word.is("or")
}
