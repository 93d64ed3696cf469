//! Reports as text. Stdout depends on the input alone, so that it can be a snapshot; whatever
//! depends on the machine goes to stderr.

use crate::BadInput;
use anstyle::{AnsiColor, Style};
use juc::Semantics;
use juc_model::properties::{Property, Violation};
use juc_model::trace::Trace;
use juc_model::{Scenario, Verdict};
use std::io::{self, Write};
use std::path::Path;
use std::sync::OnceLock;
use unicode_width::UnicodeWidthStr;

pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const UNSURE: Style = AnsiColor::Yellow.on_default().bold();
/// Nothing was found, and nothing was proved: that must not look like `verified`.
const NOTHING_FOUND: Style = AnsiColor::Blue.on_default();

static FAILURE: OnceLock<io::Error> = OnceLock::new();

const WIDTH: usize = 100;

/// Where the text after a verdict or a label begins.
const MARGIN: usize = 10;

/// Where the file's name begins, if there is room.
const FILE_COLUMN: usize = 59;

pub fn paint(style: Style, text: &str) -> String {
    format!("{style}{text}{style:#}")
}

/// Prints a line. A reader that has gone away changes nothing, the exit status least of all.
pub fn line(text: &str) {
    if let Err(error) = writeln!(anstream::stdout(), "{text}")
        && error.kind() != io::ErrorKind::BrokenPipe
    {
        FAILURE.get_or_init(|| error);
    }
}

/// Fails if a line could not be written, as on a full disk.
pub fn finish() -> Result<(), BadInput> {
    FAILURE.get().map_or(Ok(()), |error| Err(BadInput::new(format!("cannot print: {error}"))))
}

/// Prints a line on stderr.
pub fn aside(text: &str) {
    let _ = writeln!(anstream::stderr(), "{text}");
}

/// The first line of a result.
pub fn headline(verdict: Verdict, subject: &str, semantics: Semantics, scenario: &Scenario) {
    let style = match verdict {
        Verdict::Verified => GOOD,
        Verdict::Bounded | Verdict::Sampled => NOTHING_FOUND,
        Verdict::Incomplete => UNSURE,
        Verdict::Violated => BAD,
    };
    let word = format!("{verdict:0$} ", MARGIN - 1);
    let subject = format!("{subject} ({semantics})");
    let used = word.width() + subject.width();
    let column = FILE_COLUMN.min(WIDTH.saturating_sub(scenario.name.width())).max(used + 2);
    let gap = match column + scenario.name.width() {
        ..=WIDTH => " ".repeat(column - used),
        _ => format!("\n{:MARGIN$}", ""),
    };
    line(&format!("{}{subject}{gap}{}", paint(style, &word), scenario.name));
}

/// Text under a headline, or after a label such as `stuck`.
pub fn labelled(label: &str, text: &str) {
    let (first, rest) = (format!("  {label:0$}", MARGIN - 2), " ".repeat(MARGIN));
    let options = textwrap::Options::new(WIDTH).initial_indent(&first).subsequent_indent(&rest);
    line(&textwrap::fill(
        text,
        options.break_words(false).word_splitter(textwrap::WordSplitter::NoHyphenation),
    ));
}

/// Lines of text after one label.
pub fn list(label: &str, lines: impl IntoIterator<Item = String>) {
    for (place, text) in lines.into_iter().enumerate() {
        labelled(if place == 0 { label } else { "" }, &text);
    }
}

/// A violation, the others that the same run shows, and that run.
pub fn violation(
    violation: &Violation,
    others: &[Property],
    trace: Option<&Trace>,
    semantics: Semantics,
    scenario: &Scenario,
) {
    headline(Verdict::Violated, &violation.property.name(scenario), semantics, scenario);
    labelled("", &violation.explanation);
    let Some(trace) = trace else { return };
    table(trace);
    if !others.is_empty() {
        let names: Vec<_> = others.iter().map(|property| property.name(scenario)).collect();
        labelled("also", &format!("violates {}", names.join(", ")));
    }
}

/// A trace, and who is stuck at its end.
pub fn table(trace: &Trace) {
    line("");
    if !trace.rows.is_empty() || trace.cycle_start.is_some() {
        line(&trace.to_string());
    }
    if !trace.stuck.is_empty() {
        let rest = if trace.cycle_start.is_some() { "" } else { "; nothing else can move" };
        labelled("stuck", &format!("{}{rest}", trace.stuck.join("; ")));
    }
}

/// `path` as one word that can be pasted into a shell.
pub fn shell_word(path: &Path) -> String {
    let path = path.to_string_lossy();
    let path = if path.starts_with('-') { format!("./{path}").into() } else { path };
    shlex::try_quote(&path).unwrap_or_default().into_owned()
}

/// `1234567` as `1,234,567`, and then the noun in the right number.
pub fn count(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", indicatif::HumanCount(number), if number == 1 { "" } else { "s" })
}
