//! `juc init`, `juc schema` and `juc completions`.

use crate::cli::Cli;
use crate::{BadInput, Status, output};
use clap::CommandFactory;
use clap_complete::Shell;
use std::fs::File;
use std::io::Write;
use std::path::Path;

const STARTER: &str = include_str!("../../../scenarios/examples/starter.toml");
const SCHEMA: &str = include_str!("../../../scenario.schema.json");

/// Never writes over a file.
pub fn init(file: &Path) -> Result<Status, BadInput> {
    File::create_new(file)
        .and_then(|mut new| new.write_all(STARTER.as_bytes()))
        .map_err(|error| BadInput::new(format!("cannot make {}: {error}", file.display())))?;
    output::line(&format!(
        "wrote {}. Next: juc check {}",
        file.display(),
        output::shell_word(file)
    ));
    Ok(Status::NothingFound)
}

pub fn schema() -> Status {
    output::line(SCHEMA.trim_end());
    Status::NothingFound
}

pub fn completions(shell: Shell) -> Status {
    // The generator panics if it cannot write, as into a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "juc", &mut script);
    output::line(String::from_utf8_lossy(&script).trim_end());
    Status::NothingFound
}
