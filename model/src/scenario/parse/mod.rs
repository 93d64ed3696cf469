//! Turns the text of a scenario file into a [`Scenario`], or into a diagnostic.
//!
//! Steps are read in two passes, since one may name a task that a later one submits: `outline`
//! finds each step's verb, `roster` works out which tasks exist, and `steps` reads the rest.

mod comparison;
mod conditions;
mod cursor;
mod document;
mod error;
mod file;
mod limits;
mod mistake;
mod names;
mod outline;
mod pool;
mod roster;
mod scalars;
mod steps;
mod submission;
mod tables;
mod vocabulary;
mod word;

pub use error::ScenarioError;

use super::Scenario;
use mistake::Mistake;
use std::path::Path;
use std::time::Duration;
use word::Word;

impl Scenario {
    /// Reads a scenario from `text`. Messages call it `name`.
    ///
    /// ```
    /// use juc_model::scenario::Scenario;
    ///
    /// let text = r#"
    ///     pool = { core = 1, capacity = 4 }
    ///     threads = { client = ["execute A x3", "shutdown"] }
    /// "#;
    /// assert_eq!(Scenario::parse("three.toml", text)?.tasks[0].planned, 3);
    ///
    /// let typo = text.replace("shutdown", "shutdwon");
    /// let error = Scenario::parse("typo.toml", &typo).unwrap_err();
    /// assert_eq!(error.message(), "unknown step `shutdwon`");
    /// assert_eq!(error.line(), Some(3));
    /// assert!(error.to_string().contains("did you mean `shutdown`?"));
    /// # Ok::<(), juc_model::scenario::ScenarioError>(())
    /// ```
    ///
    /// # Errors
    /// The first mistake found.
    pub fn parse(name: &str, text: &str) -> Result<Self, ScenarioError> {
        file::check_size(name, text.len())?;
        let source = file::without_mark(text);
        document::parse(source)
            .and_then(|document| tables::scenario(name, text, &document))
            .map_err(|mistake| ScenarioError::new(name, source, mistake))
    }

    /// Reads the scenario in the file at `path`. Messages call it by that path.
    ///
    /// # Errors
    /// The file cannot be read, is over 1 MiB, is not UTF-8, or has a mistake in it.
    pub fn load(path: &Path) -> Result<Self, ScenarioError> {
        let name = path.display().to_string();
        Self::parse(&name, &file::read(&name, path)?)
    }

    /// The scenario as if its `[pool]` said `key = value`. Its text does not say so, so no trace of
    /// it may be saved.
    pub(crate) fn with_setting(&self, key: &str, value: &str) -> Result<Self, ScenarioError> {
        let name = format!("{} with {key} = {value}", self.name);
        let changed = document::parse(file::without_mark(&self.text)).and_then(|mut document| {
            document::set(&mut document, "pool", key, value);
            tables::scenario(&name, &self.text, &document)
        });
        changed.map_err(|mistake| ScenarioError::new(&name, "", Mistake { place: None, ..mistake }))
    }

    /// Reads `text` as a duration in a scenario would be read.
    pub(crate) fn duration(text: &str) -> Option<Duration> {
        scalars::duration(Word::new(text, 0..0)).ok()
    }
}
