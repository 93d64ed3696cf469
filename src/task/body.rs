use super::{DropReason, Storage};
use crate::future::Cancellable;
use std::hash::Hasher;
use std::sync::Arc;
use std::time::Duration;
use sync_wrapper::SyncWrapper;

/// What is inside a task. It is `Sync` so that an error which holds a task is, as `anyhow` and its
/// like require.
pub(crate) trait Body: Send + Sync {
    /// Called at most once. It takes a reference, as inline storage needs.
    fn call(&mut self);

    fn order(&self) -> Order {
        Order::default()
    }

    fn order_mut(&mut self) -> Option<&mut Order> {
        None
    }

    fn is_periodic(&self) -> bool {
        false
    }

    /// Makes the run that was due at the given time, and returns when the next is, if there is one.
    fn run_and_reset(&mut self, _: Duration) -> Option<Duration> {
        self.call();
        None
    }

    fn is_cancelled(&self) -> bool {
        false
    }

    fn future(&self) -> Option<Arc<dyn Cancellable>> {
        None
    }

    /// Hashes whatever can change after the task's ticket was made, its order aside.
    fn hash_state(&self, _: &mut dyn Hasher) {}

    fn keep_back(&mut self, _: DropReason) {}

    /// Its submitter has been told that it is accepted, and will not hear of a later rejection.
    fn mark_accepted(&mut self) {}
}

/// A task's place in the queues that are not first in, first out.
#[derive(Clone, Copy, Default, Hash)]
pub(crate) struct Order {
    pub(crate) priority: i64,
    pub(crate) due: Option<Duration>,
    /// A scheduled pool's number for it, which breaks ties in every period.
    pub(crate) sequence: Option<u64>,
}

pub(super) struct Closure<F>(SyncWrapper<Option<F>>);

impl<F> Closure<F> {
    pub(super) fn new(body: F) -> Self {
        Self(SyncWrapper::new(Some(body)))
    }
}

impl<F: FnOnce() + Send> Body for Closure<F> {
    fn call(&mut self) {
        if let Some(body) = self.0.get_mut().take() {
            body();
        }
    }
}

/// A wrapper, so that tasks with no order and no span pay nothing for it.
pub(super) struct Annotated {
    pub(super) inner: Storage,
    pub(super) order: Order,
    #[cfg(feature = "tracing")]
    pub(super) span: tracing::Span,
}

impl Annotated {
    pub(super) fn new(inner: Storage, order: Order) -> Self {
        Self {
            inner,
            order,
            #[cfg(feature = "tracing")]
            span: tracing::Span::none(),
        }
    }
}

impl Body for Annotated {
    fn call(&mut self) {
        #[cfg(feature = "tracing")]
        let _entered = self.span.enter();
        self.inner.call();
    }

    fn order(&self) -> Order {
        self.order
    }

    fn is_cancelled(&self) -> bool {
        self.inner.is_cancelled()
    }

    fn order_mut(&mut self) -> Option<&mut Order> {
        Some(&mut self.order)
    }

    fn is_periodic(&self) -> bool {
        self.inner.is_periodic()
    }

    fn run_and_reset(&mut self, due: Duration) -> Option<Duration> {
        #[cfg(feature = "tracing")]
        let _entered = self.span.enter();
        self.inner.run_and_reset(due)
    }

    fn future(&self) -> Option<Arc<dyn Cancellable>> {
        self.inner.future()
    }

    fn hash_state(&self, state: &mut dyn Hasher) {
        self.inner.hash_state(state);
    }

    fn keep_back(&mut self, reason: DropReason) {
        self.inner.keep_back(reason);
    }

    fn mark_accepted(&mut self) {
        self.inner.mark_accepted();
    }
}
