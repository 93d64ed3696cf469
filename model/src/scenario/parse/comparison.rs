//! The atom `X == Y`, and the quantities on its sides.

use super::cursor::Cursor;
use super::mistake::Parsed;
use super::roster::Roster;
use super::scalars;
use super::vocabulary::{self, Kind};
use crate::scenario::{Atom, Comparison, Fate, Gauge, Hook, Quantity};
use std::time::Duration;

const OPERATORS: [(&str, Comparison); 6] = [
    ("==", Comparison::Equal),
    ("!=", Comparison::NotEqual),
    ("<", Comparison::Less),
    ("<=", Comparison::LessOrEqual),
    (">", Comparison::Greater),
    (">=", Comparison::GreaterOrEqual),
];

#[derive(Clone, Copy)]
enum Counter {
    /// One that takes no more words.
    Bare(Quantity),
    Calls,
    Runs,
    Count,
    Started,
}

/// The counters that are not a [`Gauge`].
const COUNTERS: [(&str, Counter); 10] = [
    ("rejected", Counter::Bare(Quantity::Total(Fate::Rejected))),
    ("discarded", Counter::Bare(Quantity::Total(Fate::Discarded))),
    ("refused", Counter::Bare(Quantity::Refused)),
    ("reported", Counter::Bare(Quantity::Reported)),
    ("calls", Counter::Calls),
    ("runs", Counter::Runs),
    ("count", Counter::Count),
    ("timers", Counter::Bare(Quantity::Timers)),
    ("now", Counter::Bare(Quantity::Now)),
    ("started", Counter::Started),
];

/// Reads the comparison that starts with the word just taken.
pub fn read(cursor: &mut Cursor, roster: &Roster) -> Parsed<Atom> {
    let left_start = cursor.previous();
    let left = quantity(cursor, roster)?;
    let left_words = left_start.through(cursor.previous());
    let operator = vocabulary::choose(cursor.expect("a comparison")?, Kind::Comparison, OPERATORS)?;
    let right_start = cursor.expect("a number, a time or a counter")?;
    let right = quantity(cursor, roster)?;
    let right_words = right_start.through(cursor.previous());

    let (left, right) = (zero_as_time(left, right), zero_as_time(right, left));
    let (time, number) = match (is_time(left), is_time(right)) {
        (true, false) => (left_words, right_words),
        (false, true) => (right_words, left_words),
        _ => return Ok(Atom::Compare(left, operator, right)),
    };
    let message = format!("cannot compare the time {time} with the number {number}");
    Err(if scalars::is_number(number) {
        number.mistake(message).help("a time needs a unit, as in `10ms`")
    } else {
        right_words.mistake(message)
    })
}

/// Reads the quantity that starts with the word just taken.
fn quantity(cursor: &mut Cursor, roster: &Roster) -> Parsed<Quantity> {
    let first = cursor.previous();
    if scalars::starts_with_digit(first.text().trim_start_matches('-')) {
        let amount = cursor.with_unit();
        return if amount.text().contains(char::is_alphabetic) {
            scalars::duration(amount).map(Quantity::Time)
        } else {
            scalars::number(amount).map(Quantity::Number)
        };
    }
    let gauges = Gauge::ALL.iter().map(|&it| (it.name(), Counter::Bare(Quantity::Gauge(it))));
    let mut task = || roster.reference(cursor.expect("a task")?);
    Ok(match vocabulary::choose(first, Kind::Counter, gauges.chain(COUNTERS))? {
        Counter::Bare(quantity) => quantity,
        Counter::Runs => Quantity::Runs(task()?),
        Counter::Started => Quantity::Started(task()?),
        Counter::Count => Quantity::Count(task()?, fate(cursor)?),
        Counter::Calls => {
            let hook = cursor.expect("a hook")?;
            Quantity::Calls(vocabulary::variant(hook, Kind::Hook, &Hook::ALL, Hook::name)?)
        }
    })
}

pub fn fate(cursor: &mut Cursor) -> Parsed<Fate> {
    vocabulary::variant(cursor.expect("a fate")?, Kind::Fate, Fate::ALL, Fate::name)
}

fn is_time(quantity: Quantity) -> bool {
    matches!(quantity, Quantity::Time(_) | Quantity::Now | Quantity::Started(_))
}

/// A bare 0 is a time when the `other` side is one.
fn zero_as_time(quantity: Quantity, other: Quantity) -> Quantity {
    match quantity {
        Quantity::Number(0) if is_time(other) => Quantity::Time(Duration::ZERO),
        _ => quantity,
    }
}
