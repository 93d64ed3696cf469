use super::{PoolHandle, Rejected};
use crate::Ticket;
use crate::runtime::Runtime;
use std::any::Any;
use std::io::{self, Write};
use std::panic::{self, AssertUnwindSafe};

/// What a panic carried: Java's `Throwable`.
pub type PanicPayload = dyn Any + Send;

type BeforeExecute<R> = dyn Fn(&PoolHandle<R>, Ticket<R>) + Send + Sync;
type AfterExecute<R> = dyn Fn(&PoolHandle<R>, Ticket<R>, Option<&PanicPayload>) + Send + Sync;
type Terminated<R> = dyn Fn(&PoolHandle<R>) + Send + Sync;
type Abandoned<R> = dyn Fn(Rejected<R>) + Send + Sync;

/// The user's code that a pool calls. In Java these are methods to override.
pub(super) struct Hooks<R: Runtime> {
    pub(super) before_execute: Box<BeforeExecute<R>>,
    pub(super) after_execute: Box<AfterExecute<R>>,
    pub(super) terminated: Box<Terminated<R>>,
    pub(super) abandoned: Box<Abandoned<R>>,
}

impl<R: Runtime> Default for Hooks<R> {
    fn default() -> Self {
        Self {
            before_execute: Box::new(|_, _| {}),
            after_execute: Box::new(|_, _, _| {}),
            terminated: Box::new(|_| {}),
            abandoned: Box::new(|task| {
                // `eprintln!` would panic on a closed stream.
                let _ = writeln!(io::stderr(), "juc: a queued task was dropped: {}", task.reason());
            }),
        }
    }
}

/// Java's `try`. A `finally` is ported as this and then the clean-up, never as a `Drop`, because
/// model checkers cannot switch threads during an unwind.
pub(super) fn catch<T>(body: impl FnOnce() -> T) -> Result<T, Box<PanicPayload>> {
    panic::catch_unwind(AssertUnwindSafe(body))
}

/// Ends a panic, which the panic hook has already reported. Dropping its payload may panic too.
pub(super) fn dismiss(payload: Box<PanicPayload>) {
    if let Err(another) = catch(|| drop(payload)) {
        std::mem::forget(another);
    }
}
