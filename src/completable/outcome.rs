//! What passes from stage to stage. It has no type, so that stages can share a node.

use super::CompletionError;
use crate::executor::Origin;
use crate::failure::contain;
use crate::runtime::{Atomic, Runtime};
use crate::{DropReason, Failure, Repair};
use smallbox::{SmallBox, smallbox};
use std::any::Any;
use std::sync::Arc;

pub(super) type Outcome<R> = Result<Value, Fault<R>>;

/// [`Value::copy`], for the type that some future holds.
pub(super) type Copier = fn(&Value) -> Value;

const MISTYPED: &str = "a future holds a value of its own type";

/// A user's value, inline if it is small.
pub(super) struct Value(SmallBox<dyn Any + Send, [usize; 2]>);

impl Value {
    #[inline]
    pub(super) fn new<T: Send + 'static>(value: T) -> Self {
        Self(smallbox!(value))
    }

    #[inline(always)]
    pub(super) fn into_inner<T: 'static>(self) -> T {
        self.0.downcast::<T>().expect(MISTYPED).into_inner()
    }

    pub(super) fn get<T: 'static>(&self) -> &T {
        self.0.downcast_ref().expect(MISTYPED)
    }

    pub(super) fn copy<T: Clone + Send + 'static>(&self) -> Self {
        Self::new(self.get::<T>().clone())
    }
}

/// Hands an outcome to a user.
#[inline]
pub(super) fn reveal<T: 'static, R: Runtime>(outcome: Outcome<R>) -> Result<T, CompletionError> {
    outcome.map(Value::into_inner).map_err(|fault| fault.read().clone())
}

/// Drops what may hold a user's values or closures. Call it with no lock held.
pub(super) fn discard<R: Runtime>(unwanted: impl Sized) {
    contain::<R>(|| drop(unwanted));
}

/// One copy of a failure. If the last is dropped and none was read, the failure is reported.
pub(super) struct Fault<R: Runtime>(Arc<Incident<R>>);

struct Incident<R: Runtime> {
    error: CompletionError,
    origin: Origin<R>,
    /// How many copies there are, or 0 if there is nothing to report. A model cannot see the `Arc`'s
    /// own count.
    unread: R::Atomic<usize>,
}

impl<R: Runtime> Fault<R> {
    pub(super) fn new(error: CompletionError, origin: Origin<R>) -> Self {
        let is_news = match error {
            CompletionError::Cancelled | CompletionError::Abandoned => false,
            CompletionError::Dropped(reason) => reason == DropReason::Rejected,
            _ => true,
        };
        let copies = usize::from(is_news && origin.repairs(Repair::FailureUnseen));
        Self(Arc::new(Incident { error, origin, unread: Atomic::new("unread", copies) }))
    }

    pub(super) fn is_abandonment(&self) -> bool {
        matches!(self.0.error, CompletionError::Abandoned)
    }

    /// The error, for a user who thereby knows of it.
    pub(super) fn read(&self) -> &CompletionError {
        self.0.unread.set(0);
        &self.0.error
    }

    fn report(&self) {
        self.0.origin.report(match &self.0.error {
            CompletionError::Panicked(panic) => Failure::Unread(panic.echo()),
            other => Failure::UnreadError(other.clone()),
        });
    }
}

impl<R: Runtime> Clone for Fault<R> {
    fn clone(&self) -> Self {
        self.0.unread.get_and_update(|copies| if copies == 0 { 0 } else { copies + 1 });
        Self(Arc::clone(&self.0))
    }
}

impl<R: Runtime> Drop for Fault<R> {
    fn drop(&mut self) {
        if R::is_running() && self.0.unread.get_and_update(|copies| copies.saturating_sub(1)) == 1 {
            contain::<R>(|| self.report());
        }
    }
}
