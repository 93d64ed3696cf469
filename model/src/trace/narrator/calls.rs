//! The rows of a program: each call that its own code makes, as the line of source that makes it.

use super::Narrator;
use rustc_hash::FxHashMap;
use std::panic::Location;
use std::path::Path;

/// A longer line is cut, to leave room for other threads.
const LONGEST_LINE: usize = 48;

/// A call from a program's own code that has yet to return.
pub(super) struct Call {
    /// How many named scopes its thread was in before it.
    depth: usize,
    pub(super) text: String,
    pub(super) is_announced: bool,
}

/// The lines of each file, which are none if it cannot be read.
#[derive(Default)]
pub(super) struct Sources(FxHashMap<&'static str, Vec<String>>);

impl Sources {
    fn line(&mut self, location: &'static Location<'static>) -> Option<&str> {
        let lines = self.0.entry(location.file()).or_insert_with(|| {
            // The compiler's paths start at the workspace, and cargo runs a test in its package.
            let here = std::env::current_dir().unwrap_or_default();
            let read = |folder: &Path| std::fs::read_to_string(folder.join(location.file())).ok();
            let text = here.ancestors().find_map(read).unwrap_or_default();
            text.lines().map(|line| line.trim().to_owned()).collect()
        });
        lines.get(location.line() as usize - 1).map(String::as_str)
    }
}

impl Narrator<'_> {
    /// The speaker's own code, at `location`, has just entered the scope called `name`.
    pub(super) fn called(&mut self, name: &str, location: &'static Location<'static>) {
        let text = match self.scenario.code.as_ref().map(|code| code.origin.file()) {
            _ if name == "close" => "drops a pool".to_owned(),
            _ if juc::runtime::is_own_source(location) => name.to_owned(),
            origin => {
                let file = Path::new(location.file()).file_name().unwrap_or_default().display();
                let file = if origin == Some(location.file()) { "" } else { &format!("{file}:") };
                let line = self.sources.line(location).unwrap_or(name);
                let line = match line.char_indices().nth(LONGEST_LINE) {
                    Some((end, _)) => format!("{}..", line[..end].trim_end()),
                    None => line.to_owned(),
                };
                format!("{file}{}: {line}", location.line())
            }
        };
        self.announce();
        let voice = self.voice();
        voice.calls.push(Call { depth: voice.frames.len() - 1, text, is_announced: false });
        voice.has_parked = false;
    }

    /// Gives the speaker's innermost call its row, if it has none yet.
    pub(super) fn announce_call(&mut self) {
        if let Some(call) = self.voice().calls.pop_if(|call| !call.is_announced) {
            self.head(&call.text);
            self.voice().calls.push(Call { is_announced: true, ..call });
        }
    }

    pub(super) fn returned(&mut self, result: &str) {
        self.announce();
        match self.headline.filter(|&row| self.trace.rows[row].thread == Some(self.speaker)) {
            Some(row) => self.trace.rows[row].action += &format!(" -> {result}"),
            None => self.say(&format!("-> {result}"), ""),
        }
    }

    pub(super) fn panicked(&mut self, explanation: &str) {
        let first_line = explanation.lines().next().unwrap_or_default();
        self.say(
            &format!("panics: {}", first_line.rsplit(['/', '\\']).next().unwrap_or_default()),
            "",
        );
    }

    /// The speaker has left the scope called `name`.
    pub(super) fn left_scope(&mut self, name: &str) {
        let voice = self.voice();
        let depth = voice.frames.len();
        if name == "queue.offer" && voice.frames.last() == Some(&"execute") {
            self.say("offers the task to the queue", "");
            self.voice().has_offered = true;
        }
        if self.voice().calls.last().is_some_and(|call| call.depth == depth) {
            self.announce();
            if std::mem::take(&mut self.voice().has_parked) {
                self.say("returns", "");
            }
            self.voice().calls.pop();
        }
    }

    /// The speaker has entered the scope called `name`.
    pub(super) fn entered_scope(&mut self, name: &str) {
        match name {
            "add_worker" if std::mem::take(&mut self.voice().has_offered) => {
                self.say("the queue refuses", "");
            }
            "reject" => self.say("calls the rejection handler", ""),
            "await_work" => self.voice().has_parked = false,
            _ => {}
        }
    }
}
