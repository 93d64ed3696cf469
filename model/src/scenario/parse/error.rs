//! Draws a mistake as a diagnostic.

use super::mistake::Mistake;
use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use std::error::Error;
use std::fmt;

/// A mistake in a scenario. It displays as a diagnostic that quotes the line at fault.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ScenarioError {
    message: String,
    line: Option<usize>,
    plain: String,
    styled: String,
}

impl ScenarioError {
    pub(super) fn new(name: &str, source: &str, mistake: Mistake) -> Self {
        let range = mistake.place.map(|place| place.range_in(source));
        let line = range.as_ref().map(|range| source[..range.start].matches('\n').count() + 1);
        let mut group = Group::with_title(Level::ERROR.primary_title(&mistake.message));
        group = match range {
            Some(range) => group.element(
                Snippet::source(source).path(name).annotation(AnnotationKind::Primary.span(range)),
            ),
            None => group.element(Origin::path(name)),
        };
        let report = [group.elements(mistake.help.map(|help| Level::HELP.message(help)))];
        let plain = Renderer::plain().render(&report);
        let styled = Renderer::styled().render(&report);
        Self { message: mistake.message.clone(), line, plain, styled }
    }

    /// The cause alone, on one line.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The line at fault, from 1. `None` if the fault is with the file as a whole.
    pub fn line(&self) -> Option<usize> {
        self.line
    }

    /// The diagnostic with ANSI colours.
    pub fn styled(&self) -> String {
        self.styled.clone()
    }
}

impl fmt::Display for ScenarioError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.plain)
    }
}

impl Error for ScenarioError {}
