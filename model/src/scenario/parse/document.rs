//! The TOML of a scenario: its tables, its keys and the types of their values.

use super::mistake::{Mistake, Parsed, Place};
use super::scalars;
use super::vocabulary::{self, Kind};
use super::word::{Word, folded, narrowed};
use juc::Limit;
use std::time::Duration;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

pub fn parse(source: &str) -> Parsed<DeTable<'_>> {
    let (document, errors) = DeTable::parse_recoverable(source);
    let Some(error) = errors.iter().find(|error| !is_letter_in_bare_key(error, source)) else {
        return Ok(document.into_inner());
    };
    let message = format!("invalid TOML: {}", error.message());
    let help = error.span().and_then(|span| pasted_in(source, span.start));
    Err(Mistake { message, help, place: error.span().map(Place::whole) })
}

/// Names what looks like TOML on the line around `offset`, and came from a web page or a keyboard
/// for another script.
fn pasted_in(source: &str, offset: usize) -> Option<String> {
    let (before, after) = source.split_at(source.floor_char_boundary(offset));
    let before = before.rsplit('\n').next()?;
    if before.starts_with("```") || after.starts_with("```") {
        return Some("remove the lines of backticks that Markdown puts around a file".to_owned());
    }
    // The nearest is the likeliest, as any may stand in a string or a comment.
    after.chars().take(1).chain(before.chars().rev()).find_map(|character| {
        let meant = match character {
            '“' | '”' | '„' | '‘' | '’' => "a straight quote".to_owned(),
            _ if character.is_ascii() => return None,
            _ if character.is_whitespace() => "a plain space".to_owned(),
            _ if narrowed(character).is_ascii_punctuation() => format!("`{}`", narrowed(character)),
            _ => return None,
        };
        Some(format!("this line has `{character}` (U+{:04X}); type {meant}", character as u32))
    })
}

/// TOML wants a key such as `客户` in quotes, but it can mean only one thing without them.
fn is_letter_in_bare_key(error: &toml::de::Error, source: &str) -> bool {
    error.message().starts_with("invalid unquoted key")
        && error.span().is_some_and(|span| {
            source[source.floor_char_boundary(span.start)..].starts_with(char::is_alphanumeric)
        })
}

/// Gives `key` this value in the table called `table`, however the file spells the two.
pub fn set<'a>(document: &mut DeTable<'a>, table: &str, key: &'a str, value: &'a str) {
    for (name, entries) in document.iter_mut() {
        if let DeValue::Table(entries) = entries.get_mut()
            && folded(name.get_ref()).eq(folded(table))
        {
            let others = std::mem::take(entries).into_iter();
            entries.extend(others.filter(|(other, _)| !folded(other.get_ref()).eq(folded(key))));
            let value = Spanned::new(name.span(), DeValue::String(value.into()));
            entries.insert(Spanned::new(name.span(), key.into()), value);
        }
    }
}

/// A key and its value.
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    pub key: Word<'a>,
    value: &'a Spanned<DeValue<'a>>,
}

/// The entries of `table`, in the order of the file.
pub fn entries<'a>(table: &'a DeTable<'a>) -> Vec<Entry<'a>> {
    let entry = |(key, value): (&'a Spanned<toml::de::DeString>, _)| Entry {
        key: Word::new(key.get_ref(), key.span()),
        value,
    };
    let mut entries: Vec<_> = table.iter().map(entry).collect();
    entries.sort_by_key(|entry| entry.key.position());
    entries
}

/// The entry for each of `keys`. Any other key is a mistake.
pub fn fields<'a, const N: usize>(
    entries: Vec<Entry<'a>>,
    keys: [&'static str; N],
) -> Parsed<[Option<Entry<'a>>; N]> {
    let mut fields = [None; N];
    for entry in entries {
        let kind = if entry.value.get_ref().is_table() { Kind::Table } else { Kind::Key };
        let place = vocabulary::choose(entry.key, kind, keys.into_iter().zip(0..N))?;
        if fields[place].replace(entry).is_some() {
            return Err(entry.key.mistake(format!("`{}` is given twice", keys[place])));
        }
    }
    Ok(fields)
}

/// The entries of a table that may be left out.
pub fn entries_of(table: Option<Entry<'_>>) -> Parsed<Vec<Entry<'_>>> {
    let Some(table) = table else { return Ok(Vec::new()) };
    table.value.get_ref().as_table().map(entries).ok_or_else(|| table.wrong_type("a table"))
}

impl<'a> Entry<'a> {
    /// A mistake in the value.
    pub fn mistake(self, message: impl Into<String>) -> Mistake {
        Mistake::at(Place::whole(self.value.span()), message)
    }

    pub fn string(self) -> Parsed<Word<'a>> {
        self.as_string().ok_or_else(|| self.wrong_type("a string"))
    }

    pub fn strings(self) -> Parsed<Vec<Word<'a>>> {
        const LIST: &str = "a list of strings";
        let Some(items) = self.value.get_ref().as_array() else {
            return Err(self.wrong_type(LIST).help("a list is written [\"first\", \"second\"]"));
        };
        let items = items.iter().map(|value| Self { value, ..self });
        items.map(|item| item.as_string().ok_or_else(|| item.wrong_type(LIST))).collect()
    }

    pub fn number(self) -> Parsed<usize> {
        scalars::number(self.scalar("a whole number")?)
    }

    pub fn limit(self) -> Parsed<Limit> {
        scalars::limit(self.scalar("a whole number or \"unbounded\"")?)
    }

    pub fn duration(self) -> Parsed<Duration> {
        scalars::duration(self.scalar("a duration, such as \"10ms\"")?)
    }

    pub fn switch(self) -> Parsed<bool> {
        match self.value.get_ref().as_bool() {
            Some(on) => Ok(on),
            None => scalars::switch(self.scalar("true or false")?),
        }
    }

    fn as_string(self) -> Option<Word<'a>> {
        Some(Word::new(self.value.get_ref().as_str()?, self.value.span()).trimmed())
    }

    /// The text of a string or a decimal number, so that it reads as it would in a step.
    fn scalar(self, expected: &str) -> Parsed<Word<'a>> {
        let text = match self.value.get_ref() {
            DeValue::Integer(integer) if integer.radix() == 10 => integer.as_str(),
            DeValue::Integer(_) => return Err(self.mistake("write this number in decimal")),
            DeValue::Float(float) => float.as_str(),
            _ => return self.as_string().ok_or_else(|| self.wrong_type(expected)),
        };
        Ok(Word::new(text.trim_start_matches('+'), self.value.span()))
    }

    fn wrong_type(self, expected: &str) -> Mistake {
        let found = match self.value.get_ref() {
            DeValue::String(_) => "a string",
            DeValue::Integer(_) | DeValue::Float(_) => "a number",
            DeValue::Boolean(_) => "a boolean",
            DeValue::Datetime(_) => "a date or time",
            DeValue::Array(_) => "a list",
            DeValue::Table(_) => "a table",
        };
        self.mistake(format!("{} must be {expected}, but this is {found}", self.key))
    }
}
