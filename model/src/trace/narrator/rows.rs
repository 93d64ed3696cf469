//! Adds rows, and joins a step with its effect where nothing came between them.

use super::Narrator;
use crate::trace::Row;

impl Narrator<'_> {
    /// Gives the speaker's innermost step its row, if it has none yet.
    pub(super) fn announce(&mut self) {
        self.announce_call();
        if std::mem::take(&mut self.voice().unannounced)
            && let Some(Some(step)) = self.voice().steps.pop()
        {
            self.head(&step.text(self.scenario));
            self.voice().steps.push(Some(step));
        }
    }

    pub(super) fn head(&mut self, action: &str) {
        self.say(action, "");
        self.headline = self.trace.rows.len().checked_sub(1).filter(|_| !self.is_full());
    }

    /// Adds `suffix` to the step's row if nothing came between them, and else says `action`.
    pub(super) fn effect(&mut self, suffix: &str, action: &str, pool: &str) {
        self.announce();
        let rows = &mut self.trace.rows;
        match self.headline.take().filter(|&row| rows[row].thread == Some(self.speaker)) {
            Some(row) => {
                if !suffix.is_empty() {
                    rows[row].action += &format!(": {suffix}");
                }
                rows[row].pool = pool.to_owned();
            }
            None => self.say(action, pool),
        }
    }

    pub(super) fn say(&mut self, action: &str, pool: &str) {
        self.announce();
        let voice = self.voice();
        let indent =
            "  ".repeat((voice.steps.len() + voice.running.len() + voice.calls.len()).min(3));
        self.push(Row {
            thread: Some(self.speaker),
            action: format!("{indent}{action}"),
            pool: pool.to_owned(),
        });
    }

    pub(super) fn push(&mut self, row: Row) {
        self.headline = None;
        if self.trace.rows.len() < self.most_rows {
            self.trace.rows.push(row);
        } else {
            self.trace.truncated = true;
        }
    }
}
