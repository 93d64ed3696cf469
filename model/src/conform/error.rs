use std::error::Error;
use std::path::PathBuf;
use std::{fmt, io};

/// Why a scenario could not be compared. None of these says anything about the pool.
#[derive(Debug)]
#[non_exhaustive]
pub enum ConformError {
    /// The `java` at this path could not be run.
    NoJava(PathBuf, io::Error),
    /// The `java` at this path ran, but did not start the driver, and said this.
    UnfitJava(PathBuf, String),
    /// A JVM cannot run the scenario faithfully.
    Unsupported {
        /// The scenario's name.
        name: String,
        /// What stands in the way.
        reason: String,
    },
    /// The driver broke down.
    Driver(String),
}

impl fmt::Display for ConformError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const NEED: &str = "A JDK of version 17 or later is needed; a JRE has no compiler.";
        match self {
            Self::NoJava(java, error) => {
                write!(f, "no Java: cannot run `{}`: {error}\n{NEED}", java.display())
            }
            Self::UnfitJava(java, said) => {
                write!(f, "`{}` did not start the Java driver: {said}\n{NEED}", java.display())
            }
            Self::Unsupported { name, reason } => {
                write!(f, "{name} cannot be run on a JVM: {reason}")
            }
            Self::Driver(what) => write!(f, "the Java driver broke down: {what}"),
        }
    }
}

impl Error for ConformError {}
