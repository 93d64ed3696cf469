//! Walks the words of a step or a condition.

use super::mistake::Parsed;
use super::scalars;
use super::word::{Class, Word};
use std::time::Duration;

pub struct Cursor<'w, 'a> {
    /// The word to blame if the next is missing.
    previous: Word<'a>,
    rest: &'w [Word<'a>],
}

impl<'w, 'a> Cursor<'w, 'a> {
    pub fn after(previous: Word<'a>, rest: &'w [Word<'a>]) -> Self {
        Self { previous, rest }
    }

    pub fn previous(&self) -> Word<'a> {
        self.previous
    }

    pub fn rest(&self) -> &'w [Word<'a>] {
        self.rest
    }

    pub fn next_if(&mut self, wanted: impl FnOnce(Word<'a>) -> bool) -> Option<Word<'a>> {
        let (&next, rest) = self.rest.split_first().filter(|&(&next, _)| wanted(next))?;
        *self = Self::after(next, rest);
        Some(next)
    }

    pub fn next(&mut self) -> Option<Word<'a>> {
        self.next_if(|_| true)
    }

    /// Takes the next word if it is `keyword`.
    pub fn accept(&mut self, keyword: &str) -> bool {
        self.next_if(|next| next.is(keyword)).is_some()
    }

    /// The next word, which a message calls `what`.
    pub fn expect(&mut self, what: &str) -> Parsed<Word<'a>> {
        let previous = self.previous;
        self.next().ok_or_else(|| previous.mistake(format!("expected {what} after {previous}")))
    }

    /// The word just taken, with its unit if that stands apart, as in `10 ms`.
    pub fn with_unit(&mut self) -> Word<'a> {
        let amount = self.previous;
        let lacks_unit = amount.text().ends_with(|last: char| last.is_ascii_digit());
        let unit = self.next_if(|next| lacks_unit && scalars::is_time_unit(next));
        amount.through(unit.unwrap_or(amount))
    }

    pub fn duration(&mut self) -> Parsed<Duration> {
        self.expect("a duration")?;
        scalars::duration(self.with_unit())
    }

    /// `20ms..80ms`, or one duration that stands for both ends.
    pub fn duration_range(&mut self) -> Parsed<(Duration, Duration)> {
        let first = self.rest.first().copied().unwrap_or(self.previous);
        let least = self.duration()?;
        if self.next_if(|next| next.class() == Class::Range).is_none() {
            return Ok((least, least));
        }
        let most = self.duration()?;
        if least > most {
            let range = first.through(self.previous);
            let mistake = range.mistake(format!("the range {range} is reversed"));
            return Err(mistake.help("put the shorter duration first"));
        }
        Ok((least, most))
    }

    /// Checks that no word is left.
    pub fn finish(&self) -> Parsed<()> {
        match self.rest.first() {
            Some(extra) => {
                Err(extra.mistake(format!("unexpected {extra} after {}", self.previous)))
            }
            None => Ok(()),
        }
    }
}
