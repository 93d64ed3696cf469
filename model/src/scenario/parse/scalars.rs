//! Numbers, limits, switches and durations, as they are written in steps and in strings.

use super::limits;
use super::mistake::{Mistake, Parsed};
use super::vocabulary::{self, Kind};
use super::word::Word;
use humantime::DurationError;
use juc::Limit;
use std::str::FromStr;
use std::time::Duration;

const UNITS: &str = "the units are `ns`, `us`, `ms`, `s`, `m`, `h`, `d` and `y`, as in \"10ms\"";

pub fn starts_with_digit(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_digit())
}

pub fn is_number(word: Word) -> bool {
    starts_with_digit(word.text())
        && word.text().chars().all(|next| next.is_ascii_digit() || next == '_')
}

pub fn number<T: FromStr>(word: Word) -> Parsed<T> {
    if !is_number(word) {
        return Err(word.mistake(format!("expected a whole number, 0 or more, found {word}")));
    }
    let digits = word.text().replace('_', "");
    digits.parse().map_err(|_| word.mistake(format!("the number {word} is too large")))
}

pub fn limit(word: Word) -> Parsed<Limit> {
    if word.is("unbounded") || word.is("Integer.MAX_VALUE") {
        return Ok(Limit::Unbounded);
    }
    if is_number(word) {
        return number(word).map(Limit::AtMost);
    }
    let mistake = word.mistake(format!("expected a whole number or `unbounded`, found {word}"));
    Err(vocabulary::suggest(mistake, word, ["unbounded"]))
}

pub fn switch(word: Word) -> Parsed<bool> {
    let choices = [("on", true), ("off", false), ("true", true), ("false", false)];
    vocabulary::choose(word, Kind::Value, choices)
}

pub fn is_time_unit(word: Word) -> bool {
    word.text().chars().all(char::is_alphabetic)
        && humantime::parse_duration(&format!("1{}", word.text().to_ascii_lowercase())).is_ok()
}

pub fn duration(word: Word) -> Parsed<Duration> {
    let text = word.text().to_ascii_lowercase().replace('_', "");
    let mut total = Duration::ZERO;
    let mut rest = text.as_str();
    // One term of `1m30s` at a time, since humantime panics on some sums that overflow.
    loop {
        let unit = rest.find(char::is_alphabetic).unwrap_or(rest.len());
        let digit = rest[unit..].find(|next: char| next.is_ascii_digit());
        let (term, later) = rest.split_at(digit.map_or(rest.len(), |digit| unit + digit));
        let term = humantime::parse_duration(term).map_err(|cause| bad_duration(word, &cause))?;
        total = total.saturating_add(term);
        if total > limits::DURATION {
            let years = limits::YEARS;
            return Err(word.mistake(format!("{word} is longer than the limit of {years} years")));
        }
        if later.is_empty() {
            return Ok(total);
        }
        rest = later;
    }
}

fn bad_duration(word: Word, cause: &DurationError) -> Mistake {
    let has_no_unit = starts_with_digit(word.text())
        && word.text().ends_with(|last: char| last.is_ascii_digit())
        && !word.text().contains("..");
    let message = match cause {
        DurationError::NumberOverflow => {
            let years = limits::YEARS;
            return word
                .mistake(format!("{word} is over {years} years, or finer than its unit allows"));
        }
        _ if has_no_unit => format!("the duration {word} has no unit"),
        DurationError::UnknownUnit { .. } => format!("the duration {word} has an unknown unit"),
        _ => format!("expected a duration, found {word}"),
    };
    word.mistake(message).help(UNITS)
}
