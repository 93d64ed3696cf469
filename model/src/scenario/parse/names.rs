//! What tasks, threads and gates may be called.

use super::mistake::Parsed;
use super::word::{Class, Word};

#[derive(Clone, Copy)]
pub enum Named {
    Task,
    Thread,
    Gate,
}

/// The text of `word`, if no step or condition could mistake it for something else.
pub fn name(word: Word<'_>, named: Named) -> Parsed<&str> {
    let (noun, reserved): (_, &[_]) = match named {
        Named::Task => ("task", &["state", "last", "and", "or", "within"]),
        Named::Thread => ("thread", &["self"]),
        Named::Gate => ("gate", &[]),
    };
    let text = word.text();
    if text.is_empty() {
        return Err(word.mistake(format!("a {noun} needs a name")));
    }
    let help = if reserved.iter().any(|keyword| word.is(keyword)) {
        "that word has a meaning of its own in steps and conditions"
    } else if !is_one_word(word) || text.contains(is_forbidden) {
        "a name has no spaces, control characters, `..` or any of `# : , < > = !`"
    } else {
        return Ok(text);
    };
    Err(word.mistake(format!("a {noun} cannot be called {word}")).help(help))
}

fn is_one_word(word: Word) -> bool {
    matches!(word.split()[..], [only] if only.text() == word.text() && only.class() == Class::Plain)
}

fn is_forbidden(character: char) -> bool {
    character.is_control() || matches!(character, '#' | ',' | '，')
}
