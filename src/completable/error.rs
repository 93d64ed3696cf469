use crate::sync::WaitError;
use crate::{DropReason, Panic};
use std::error::Error;
use std::fmt;
use std::sync::Arc;

/// Any error. `?` makes one from an error type or from text.
pub type BoxError = Box<dyn Error + Send + Sync>;

/// Why a [`CompletableFuture`](super::CompletableFuture) has no value. It passes down a chain
/// unchanged, where Java wraps it in a `CompletionException`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum CompletionError {
    /// An error of your own, which [`downcast_ref`](Self::downcast_ref) gives back.
    Failed(Arc<dyn Error + Send + Sync>),
    /// A stage panicked.
    Panicked(Arc<Panic>),
    /// This future, or one that it depends on, was cancelled.
    Cancelled,
    /// The time given to [`or_timeout`](super::CompletableFuture::or_timeout) ran out.
    TimedOut,
    /// An executor rejected a stage, or dropped it before it ran.
    Dropped(DropReason),
    /// Nothing is left that could complete it. In Java it would stay pending for ever.
    Abandoned,
}

impl CompletionError {
    /// Wraps an error of your own. One that is a `CompletionError` already stays as it is.
    pub fn new(error: impl Into<BoxError>) -> Self {
        error.into().downcast().map_or_else(|other| Self::Failed(other.into()), |own| *own)
    }

    /// Your own error, if it is an `E`.
    ///
    /// ```
    /// use juc::completable::CompletableFuture;
    /// use std::num::ParseIntError;
    ///
    /// let number = CompletableFuture::completed("x").then_try_apply(|text| Ok(text.parse::<u8>()?));
    /// assert!(number.join().unwrap_err().downcast_ref::<ParseIntError>().is_some());
    /// ```
    pub fn downcast_ref<E: Error + 'static>(&self) -> Option<&E> {
        match self {
            Self::Failed(error) => error.downcast_ref(),
            _ => None,
        }
    }
}

impl fmt::Display for CompletionError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Failed(error) => error.fmt(f),
            Self::Panicked(panic) => write!(f, "a stage panicked: {panic}"),
            Self::Cancelled => f.write_str("the future was cancelled"),
            Self::TimedOut => f.write_str("the future timed out"),
            Self::Dropped(reason) => write!(f, "a stage never ran: {reason}"),
            Self::Abandoned => f.write_str("nothing is left that could complete the future"),
        }
    }
}

impl Error for CompletionError {
    fn source(&self) -> Option<&(dyn Error + 'static)> {
        match self {
            Self::Failed(error) => error.source(),
            _ => None,
        }
    }
}

/// Why [`get`](super::CompletableFuture::get) gave no value.
#[derive(Clone, Debug)]
pub enum GetError {
    /// The future failed: Java's `ExecutionException` or `CancellationException`.
    Failed(CompletionError),
    /// The waiting thread was interrupted. The future is not affected.
    Interrupted,
    /// The wait ran out of time. The future is not affected.
    TimedOut,
}

impl From<CompletionError> for GetError {
    fn from(error: CompletionError) -> Self {
        Self::Failed(error)
    }
}

impl From<WaitError> for GetError {
    fn from(error: WaitError) -> Self {
        match error {
            WaitError::Interrupted => Self::Interrupted,
            WaitError::TimedOut => Self::TimedOut,
        }
    }
}

impl fmt::Display for GetError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Failed(error) => error.fmt(f),
            Self::Interrupted => WaitError::Interrupted.fmt(f),
            Self::TimedOut => WaitError::TimedOut.fmt(f),
        }
    }
}

impl Error for GetError {
    fn source(&self) -> Option<&(dyn Error + 'static)> {
        match self {
            Self::Failed(error) => error.source(),
            _ => None,
        }
    }
}
