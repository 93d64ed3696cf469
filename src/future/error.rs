use crate::sync::WaitError;
use crate::{DropReason, Panic};
use std::error::Error;
use std::fmt;

/// Why a task's handle gave no value.
#[derive(Debug)]
#[non_exhaustive]
pub enum TaskError {
    /// The task panicked: Java's `ExecutionException`.
    Panicked(Panic),
    /// The task was cancelled.
    Cancelled,
    /// The task was dropped before it ran. In Java its future would stay pending for ever.
    Dropped(DropReason),
    /// The value or the panic has already been taken out.
    Taken,
    /// The waiting thread was interrupted. The task is not affected.
    Interrupted,
    /// The wait ran out of time. The task is not affected.
    TimedOut,
}

impl From<WaitError> for TaskError {
    fn from(error: WaitError) -> Self {
        match error {
            WaitError::Interrupted => Self::Interrupted,
            WaitError::TimedOut => Self::TimedOut,
        }
    }
}

impl fmt::Display for TaskError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Panicked(panic) => write!(f, "the task panicked: {panic}"),
            Self::Cancelled => f.write_str("the task was cancelled"),
            Self::Dropped(reason) => write!(f, "the task never ran: {reason}"),
            Self::Taken => f.write_str("the task's result has already been taken"),
            Self::Interrupted => WaitError::Interrupted.fmt(f),
            Self::TimedOut => WaitError::TimedOut.fmt(f),
        }
    }
}

impl Error for TaskError {}
