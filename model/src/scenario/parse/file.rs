//! Gets the text out of a file.

use super::mistake::Mistake;
use super::{ScenarioError, limits};
use std::fs::File;
use std::io::Read;
use std::path::Path;

pub fn read(name: &str, path: &Path) -> Result<String, ScenarioError> {
    let mut bytes = Vec::new();
    // One byte past the limit tells a file that is too large from one that just fits.
    File::open(path)
        .and_then(|file| file.take(limits::FILE_BYTES as u64 + 1).read_to_end(&mut bytes))
        .map_err(|cause| error(name, Mistake::in_file(format!("cannot read the file: {cause}"))))?;
    check_size(name, bytes.len())?;
    String::from_utf8(bytes).map_err(|cause| {
        let offset = cause.utf8_error().valid_up_to();
        let message = format!("the file is not UTF-8 text: the byte at offset {offset} is invalid");
        error(name, Mistake::in_file(message).help("save it as UTF-8"))
    })
}

/// `text` without its byte-order mark.
pub fn without_mark(text: &str) -> &str {
    text.strip_prefix('\u{feff}').unwrap_or(text)
}

pub fn check_size(name: &str, bytes: usize) -> Result<(), ScenarioError> {
    if bytes > limits::FILE_BYTES {
        let message = format!("the file is larger than the limit of {} MiB", limits::FILE_MIB);
        return Err(error(name, Mistake::in_file(message)));
    }
    Ok(())
}

fn error(name: &str, mistake: Mistake) -> ScenarioError {
    ScenarioError::new(name, "", mistake)
}
