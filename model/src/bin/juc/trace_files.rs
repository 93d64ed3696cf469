//! Naming and writing the traces that one command saves.

use crate::{BadInput, output};
use juc_model::trace::SavedTrace;
use std::fs;
use std::path::{Path, PathBuf};

const SUFFIX: &str = ".trace.json";

/// Where traces go.
pub enum Destination<'a> {
    Nowhere,
    /// Into the working folder, named after the scenario.
    ByScenario,
    File(&'a Path),
}

pub struct TraceFiles<'a> {
    destination: Destination<'a>,
    written: Vec<PathBuf>,
    failure: Option<BadInput>,
}

impl<'a> TraceFiles<'a> {
    pub fn new(destination: Destination<'a>, inputs: &[PathBuf]) -> Result<Self, BadInput> {
        if let Destination::File(path) = destination {
            check_place(path, "a trace", inputs)?;
        }
        Ok(Self { destination, written: Vec::new(), failure: None })
    }

    pub fn are_wanted(&self) -> bool {
        !matches!(self.destination, Destination::Nowhere)
    }

    /// Returns the file. A second trace for the same name gets `.2` in it, and so on.
    pub fn save(&mut self, trace: &SavedTrace) -> Option<PathBuf> {
        let first = match self.destination {
            Destination::Nowhere => return None,
            Destination::File(path) => path.to_owned(),
            Destination::ByScenario => {
                let stem = Path::new(&trace.scenario.name).file_stem().unwrap_or_default();
                PathBuf::from(format!("{}{SUFFIX}", stem.to_string_lossy()))
            }
        };
        let mut names =
            std::iter::once(first.clone()).chain((2..).map(|number| numbered(&first, number)));
        let path = names.find(|path| !self.written.contains(path))?;
        if let Err(error) = fs::write(&path, trace.to_json()) {
            let message = format!("cannot save the trace as {}: {error}", path.display());
            match self.destination {
                Destination::File(_) => self.failure = Some(BadInput::new(message)),
                _ => output::aside(&format!("{message}; choose another place with --trace")),
            }
            return None;
        }
        self.written.push(path.clone());
        Some(path)
    }

    /// Fails if a file that the user named could not be written.
    pub fn finish(self) -> Result<(), BadInput> {
        self.failure.map_or(Ok(()), Err)
    }
}

/// Refuses a file that is one of `inputs`, or whose folder is missing, before any work is done.
pub fn check_place(path: &Path, what: &str, inputs: &[PathBuf]) -> Result<(), BadInput> {
    let is_it = |input: &PathBuf| input.canonicalize().ok() == path.canonicalize().ok();
    let fault = match path.parent().filter(|folder| !folder.as_os_str().is_empty()) {
        Some(folder) if !folder.is_dir() => "its folder does not exist",
        _ if path.is_dir() => "it is a folder",
        _ if path.exists() && inputs.iter().any(is_it) => "it is the input",
        _ => return Ok(()),
    };
    Err(BadInput::new(format!("cannot save {what} as {}: {fault}", path.display())))
}

pub fn show_replay(path: &Path) {
    output::line(&format!("  replay  juc replay {}", output::shell_word(path)));
}

fn numbered(path: &Path, number: usize) -> PathBuf {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let stem = name.strip_suffix(SUFFIX).or_else(|| name.strip_suffix(".json")).unwrap_or(&name);
    path.with_file_name(format!("{stem}.{number}{}", &name[stem.len()..]))
}
