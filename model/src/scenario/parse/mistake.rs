//! What is wrong and where, before it is drawn.

use std::ops::Range;

pub type Parsed<T> = Result<T, Mistake>;

#[derive(Debug)]
pub struct Mistake {
    pub message: String,
    pub help: Option<String>,
    pub place: Option<Place>,
}

impl Mistake {
    pub fn at(place: Place, message: impl Into<String>) -> Self {
        Self { place: Some(place), ..Self::in_file(message) }
    }

    /// A mistake that is on no one line.
    pub fn in_file(message: impl Into<String>) -> Self {
        Self { message: message.into(), help: None, place: None }
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// Adds `help` unless there is some already.
    pub fn or_help(self, help: impl Into<String>) -> Self {
        if self.help.is_some() { self } else { self.help(help) }
    }
}

/// A key or a value in the file, or a word inside one.
///
/// Quotes and escapes shift the offsets within a string, so the word is found again by its text.
#[derive(Debug)]
pub struct Place {
    pub literal: Range<usize>,
    /// The word, and how often the same text comes before it in the string.
    pub word: Option<(String, usize)>,
}

impl Place {
    pub fn whole(literal: Range<usize>) -> Self {
        Self { literal, word: None }
    }

    /// The bytes of `source` to underline: the whole literal, if the word is written with escapes.
    pub fn range_in(&self, source: &str) -> Range<usize> {
        let start = source.floor_char_boundary(self.literal.start);
        let end = source.ceil_char_boundary(self.literal.end).max(start);
        let word = self.word.as_ref().and_then(|(word, earlier)| {
            let (offset, _) = source[start..end].match_indices(word).nth(*earlier)?;
            Some(start + offset..start + offset + word.len())
        });
        word.unwrap_or(start..end)
    }
}
