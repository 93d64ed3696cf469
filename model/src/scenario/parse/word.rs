//! Pieces of text that know their place in the file, and the splitting of a string into them.

use super::mistake::{Mistake, Place};
use std::fmt::{self, Write};
use std::ops::Range;

/// How much of a word a message quotes.
const QUOTED_CHARS: usize = 60;

/// A key or a string of the file, or a part of one. It displays in backticks, safe to print.
#[derive(Clone, Copy)]
pub struct Word<'a> {
    string: &'a str,
    /// Where the string is in the file.
    literal: (usize, usize),
    start: usize,
    end: usize,
}

/// What a character can be part of. A word ends where this changes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Class {
    Space,
    Comparison,
    Colon,
    Range,
    Plain,
}

impl Class {
    /// The class of the first character of `text`.
    fn of(text: &str) -> Self {
        match text.chars().next() {
            Some('<' | '>' | '=' | '!') => Self::Comparison,
            Some(':' | '：') => Self::Colon,
            Some('.') if text.starts_with("..") => Self::Range,
            Some(other) if !other.is_whitespace() => Self::Plain,
            _ => Self::Space,
        }
    }
}

impl<'a> Word<'a> {
    pub fn new(string: &'a str, literal: Range<usize>) -> Self {
        Self { string, literal: (literal.start, literal.end), start: 0, end: string.len() }
    }

    pub fn text(self) -> &'a str {
        &self.string[self.start..self.end]
    }

    pub fn class(self) -> Class {
        Class::of(self.text())
    }

    /// Where its string starts in the file.
    pub fn position(self) -> usize {
        self.literal.0
    }

    /// Whether this is `keyword`, whatever its letter case, hyphens and underscores, and with or
    /// without the package and the class in which Java has it.
    pub fn is(self, keyword: &str) -> bool {
        let homes = ["java.util.concurrent.", "ThreadPoolExecutor."];
        let bare = homes.iter().fold(self.text(), |text, home| text.trim_start_matches(home));
        folded(bare).eq(folded(keyword))
    }

    pub fn part(self, range: Range<usize>) -> Self {
        Self { start: self.start + range.start, end: self.start + range.end, ..self }
    }

    pub fn without_first(self, bytes: usize) -> Self {
        self.part(bytes..self.text().len())
    }

    pub fn trimmed(self) -> Self {
        let rest = self.without_first(self.text().len() - self.text().trim_start().len());
        rest.part(0..rest.text().trim_end().len())
    }

    /// From here to the end of `last`, a later word of the same string.
    pub fn through(self, last: Self) -> Self {
        Self { end: last.end, ..self }
    }

    /// Splits at spaces, and around comparisons, colons and `..`.
    pub fn split(self) -> Vec<Self> {
        let mut words = Vec::new();
        let mut rest = self.trimmed();
        while !rest.text().is_empty() {
            let (text, class) = (rest.text(), rest.class());
            let mut offsets = text.char_indices().map(|(offset, _)| offset);
            let length = match class {
                Class::Range => "..".len(),
                _ => offsets.find(|&at| Class::of(&text[at..]) != class).unwrap_or(text.len()),
            };
            words.push(rest.part(0..length));
            rest = rest.without_first(length).trimmed();
        }
        words
    }

    pub fn mistake(self, message: impl Into<String>) -> Mistake {
        let text = self.text();
        let word = (!text.is_empty())
            .then(|| (text.to_owned(), self.string[..self.start].matches(text).count()));
        Mistake::at(Place { literal: self.literal.0..self.literal.1, word }, message)
    }
}

impl fmt::Display for Word<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut chars = self.text().chars();
        f.write_char('`')?;
        for next in chars.by_ref().take(QUOTED_CHARS) {
            if next.is_control() { next.escape_default().fmt(f) } else { f.write_char(next) }?;
        }
        f.write_str(if chars.next().is_some() { "...`" } else { "`" })
    }
}

/// What counts when keywords are compared.
pub fn folded(text: &str) -> impl Iterator<Item = char> {
    let letters = text.chars().map(narrowed).filter(|next| !matches!(next, '-' | '_'));
    letters.map(|next| next.to_ascii_lowercase())
}

/// The ASCII character for one that an East Asian keyboard types at full width.
pub fn narrowed(character: char) -> char {
    match character {
        '！'..='～' => char::from((character as u32 - '！' as u32) as u8 + b'!'),
        _ => character,
    }
}
