//! The trace file. `docs/commands.md` describes the format.

use super::{Trace, schedule};
use crate::scenario::{Clock, Scenario, ScenarioError};
use crate::search::Witness;
use juc::Semantics;
use serde::{Deserialize, Serialize};
use std::error::Error;
use std::fmt;

const FORMAT: &str = "juc-trace";
const VERSION: u32 = 1;

/// A schedule with all that is needed to run it again, and what it showed when it was saved.
#[derive(Clone, Debug)]
pub struct SavedTrace {
    /// The scenario.
    pub scenario: Scenario,
    /// The semantics.
    pub semantics: Semantics,
    /// The clock.
    pub clock: Clock,
    /// The names of the properties that it violates.
    pub violations: Vec<String>,
    /// The schedule.
    pub witness: Witness,
    /// The run as it was shown.
    pub trace: Trace,
}

/// Why a text is not a saved trace.
#[derive(Debug)]
#[non_exhaustive]
pub enum TraceError {
    /// It is not JSON of the right shape.
    Malformed(serde_json::Error),
    /// It is in this version of the format, which is unknown here.
    UnknownVersion(u32),
    /// The scenario in it has a mistake.
    Scenario(ScenarioError),
    /// This field has a value that it cannot have.
    Field(&'static str, String),
}

#[derive(Deserialize)]
struct Header {
    format: String,
    version: u32,
}

#[derive(Serialize, Deserialize)]
struct File {
    format: String,
    version: u32,
    scenario: Source,
    semantics: String,
    clock: String,
    violations: Vec<String>,
    schedule: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    cycle_start: Option<usize>,
    trace: Trace,
}

#[derive(Serialize, Deserialize)]
struct Source {
    name: String,
    text: String,
}

impl SavedTrace {
    /// The text of its file.
    pub fn to_json(&self) -> String {
        let file = File {
            format: FORMAT.to_owned(),
            version: VERSION,
            scenario: Source { name: self.scenario.name.clone(), text: self.scenario.text.clone() },
            semantics: self.semantics.name().to_owned(),
            clock: self.clock.name().to_owned(),
            violations: self.violations.clone(),
            schedule: schedule::spell(&self.witness.schedule),
            cycle_start: self.witness.cycle_start,
            trace: self.trace.clone(),
        };
        serde_json::to_string_pretty(&file).expect("a trace is plain data") + "\n"
    }

    /// Reads the text of a file.
    ///
    /// # Errors
    /// The text is not a trace in a known version of the format.
    pub fn from_json(text: &str) -> Result<Self, TraceError> {
        let text = text.trim_start_matches('\u{feff}');
        let header: Header = serde_json::from_str(text).map_err(TraceError::Malformed)?;
        if header.format != FORMAT {
            return Err(TraceError::Field("format", header.format));
        }
        if header.version != VERSION {
            return Err(TraceError::UnknownVersion(header.version));
        }
        let file: File = serde_json::from_str(text).map_err(TraceError::Malformed)?;
        let semantics = Semantics::ALL.into_iter().find(|known| known.name() == file.semantics);
        let clock = Clock::named(&file.clock);
        let scenario = Scenario::parse(&file.scenario.name, &file.scenario.text)
            .map_err(TraceError::Scenario)?;
        let mut threads = file.trace.rows.iter().filter_map(|row| row.thread);
        if let Some(thread) = threads.find(|&thread| thread >= file.trace.threads.len()) {
            return Err(TraceError::Field("thread", thread.to_string()));
        }
        let schedule =
            schedule::read(&file.schedule).map_err(|word| TraceError::Field("schedule", word))?;
        Ok(Self {
            semantics: semantics
                .filter(|semantics| scenario.semantics.contains(semantics))
                .ok_or(TraceError::Field("semantics", file.semantics))?,
            scenario,
            clock: clock.ok_or(TraceError::Field("clock", file.clock))?,
            violations: file.violations,
            witness: Witness { schedule, cycle_start: file.cycle_start },
            trace: file.trace,
        })
    }
}

impl fmt::Display for TraceError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Malformed(error) => write!(f, "it is not a saved trace: {error}"),
            Self::UnknownVersion(version) => {
                write!(f, "it is in format version {version}, and this juc reads version {VERSION}")
            }
            Self::Scenario(error) => write!(f, "its scenario has a mistake\n{error}"),
            Self::Field(field, value) => write!(f, "its `{field}` cannot be {value:?}"),
        }
    }
}

impl Error for TraceError {}
