//! Panics as values, and the failures that no caller hears of.

use crate::runtime::{Os, Runtime};
use crate::{CompletionError, Rejected};
use std::any::Any;
use std::fmt;
use std::io::{self, Write};
use std::panic::{self, AssertUnwindSafe};
use sync_wrapper::SyncWrapper;

/// What a panic carried: Java's `Throwable`.
pub type PanicPayload = dyn Any + Send;

/// A panic that was caught.
pub struct Panic {
    message: Option<String>,
    payload: SyncWrapper<Box<PanicPayload>>,
}

impl Panic {
    pub(crate) fn new(payload: Box<PanicPayload>) -> Self {
        let literal = payload.downcast_ref::<&str>().map(|&message| message.to_owned());
        let message = literal.or_else(|| payload.downcast_ref::<String>().cloned());
        Self { message, payload: SyncWrapper::new(payload) }
    }

    /// A panic with the same message, and that as its payload.
    pub(crate) fn echo(&self) -> Self {
        Self::new(
            self.message.clone().map_or_else(|| Box::new(()) as _, |text| Box::new(text) as _),
        )
    }

    /// Its message, if the payload is text, as it is from `panic!`.
    pub fn message(&self) -> Option<&str> {
        self.message.as_deref()
    }

    /// The payload, to look into or for [`std::panic::resume_unwind`].
    pub fn into_payload(self) -> Box<PanicPayload> {
        self.payload.into_inner()
    }
}

impl fmt::Display for Panic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.message().unwrap_or("a panic with no message"))
    }
}

impl fmt::Debug for Panic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Panic").field(&self.message).finish()
    }
}

/// Something that went wrong with no caller to tell. It goes to the pool's
/// [failure handler](crate::Builder::on_failure).
#[derive(Debug)]
#[non_exhaustive]
pub enum Failure<R: Runtime = Os> {
    /// A task under `execute`, a hook or a queue panicked: Java's uncaught exception.
    Uncaught(Panic),
    /// A submitted task panicked, and its handle was dropped with that unread.
    Unread(Panic),
    /// A [`CompletableFuture`](crate::CompletableFuture) failed in another way, and no one read it.
    UnreadError(CompletionError),
    /// A run of a periodic task panicked.
    Periodic(Panic),
    /// The pool gave up a queued task, as it had no worker and could start none.
    Abandoned(Rejected<R>),
}

impl<R: Runtime> Failure<R> {
    /// The default handler. Rust has already printed an uncaught panic, with its thread.
    pub(crate) fn print(self) {
        if !matches!(self, Self::Uncaught(_)) {
            // `eprintln!` would panic on a closed stream.
            let _ = writeln!(io::stderr(), "juc: {self}");
        }
    }
}

impl<R: Runtime> fmt::Display for Failure<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Uncaught(panic) => write!(f, "a task or a hook panicked: {panic}"),
            Self::Unread(panic) => {
                write!(f, "a task panicked, and no one read its result: {panic}")
            }
            Self::UnreadError(error) => write!(f, "a future failed, and no one read it: {error}"),
            Self::Periodic(panic) => write!(f, "a periodic task panicked: {panic}"),
            Self::Abandoned(task) => write!(f, "a queued task was given up: {}", task.reason()),
        }
    }
}

/// Java's `try`, around a user's code. A `finally` is ported as this and then the clean-up, never
/// as a `Drop`, because model checkers cannot switch threads during an unwind.
pub(crate) fn catch<R: Runtime, T>(body: impl FnOnce() -> T) -> Result<T, Box<PanicPayload>> {
    catch_own(|| R::call_out(body))
}

/// [`catch`], around code that makes its own call-outs.
pub(crate) fn catch_own<T>(body: impl FnOnce() -> T) -> Result<T, Box<PanicPayload>> {
    panic::catch_unwind(AssertUnwindSafe(body))
}

/// Ends a panic, which the panic hook has already reported. Dropping its payload may panic too.
pub(crate) fn dismiss(payload: Box<PanicPayload>) {
    if let Err(another) = catch_own(|| drop(payload)) {
        std::mem::forget(another);
    }
}

/// Runs a user's code whose panic has nowhere to go.
pub(crate) fn contain<R: Runtime>(body: impl FnOnce()) {
    catch::<R, _>(body).unwrap_or_else(dismiss);
}
