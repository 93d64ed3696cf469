//! The unit of work that executors and queues pass around.

mod body;
mod storage;

pub(crate) use body::{Body, Order};

use crate::future::Cancellable;
use crate::runtime::{Os, Runtime, calling};
use body::{Annotated, Closure};
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;
use std::time::Duration;
use storage::Storage;

/// A piece of work: Java's `Runnable`. It can be moved but not copied, so it runs at most once.
///
/// Any `FnOnce() + Send + 'static` converts into one. A small closure is stored inline.
///
/// ```
/// let (sender, receiver) = std::sync::mpsc::channel();
/// juc::Task::new(move || sender.send("done").unwrap()).run();
/// assert_eq!(receiver.recv(), Ok("done"));
/// ```
pub struct Task<R: Runtime = Os> {
    body: Storage,
    ticket: Ticket<R>,
}

/// Names one task, so that it can be taken out of a queue by someone who no longer owns it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Ticket<R: Runtime = Os>(R::Identity);

/// What kept a task from running. Its future reports it, if the task is then dropped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DropReason {
    /// It came back to its submitter in an error.
    Rejected,
    /// A rejection handler discarded it.
    Discarded,
    /// It was taken out of the queue.
    Removed,
    /// `shutdown_now` returned it.
    ShutDown,
    /// The before hook panicked.
    HookPanicked,
    /// The pool had no worker, and could start none.
    NoThread,
    /// No executor had a hand in it.
    Unknown,
}

impl<R: Runtime> Ticket<R> {
    /// Call it after the task's closure has been made.
    pub(crate) fn new() -> Self {
        Self(R::identity())
    }
}

impl Task {
    /// Wraps a closure. On another runtime, use `Task::from`.
    pub fn new(body: impl FnOnce() + Send + 'static) -> Self {
        Self::from(body)
    }
}

impl<R: Runtime> Task<R> {
    /// Runs the task on this thread.
    #[inline]
    pub fn run(self) {
        self.body.run();
    }

    /// The ticket that [`remove`](crate::PoolHandle::remove) takes.
    pub fn ticket(&self) -> Ticket<R> {
        self.ticket
    }

    /// Sets its place in a [`PriorityBlockingQueue`](crate::queue::PriorityBlockingQueue). As in
    /// Java, the least comes first. The default is 0.
    #[must_use]
    pub fn with_priority(self, priority: i64) -> Self {
        self.reordered(|order| order.priority = priority)
    }

    /// Makes it due `delay` from now. A [scheduled pool](crate::scheduled) holds it back until
    /// then, and so does a [`DelayQueue`](crate::queue::DelayQueue) that it passes through.
    #[must_use]
    pub fn with_delay(self, delay: Duration) -> Self {
        self.due_at(R::now().saturating_add(delay))
    }

    /// See [`with_priority`](Self::with_priority).
    pub fn priority(&self) -> i64 {
        self.body.order().priority
    }

    /// When it is due, on the runtime's [clock](Runtime::now). Zero if it has no delay.
    pub fn due(&self) -> Duration {
        self.body.order().due.unwrap_or_default()
    }

    /// Whether it has a future, and that has been cancelled.
    pub fn is_cancelled(&self) -> bool {
        self.body.is_cancelled()
    }

    #[inline]
    pub(crate) fn of(body: impl Body + 'static, ticket: Ticket<R>) -> Self {
        Self { body: Storage::new(body), ticket }
    }

    /// Notes what its future is to report if it is dropped before anything else happens to it.
    pub(crate) fn kept_back(mut self, reason: DropReason) -> Self {
        self.body.keep_back(reason);
        self
    }

    /// For an executor that has accepted it, and hands it on to one that may still reject it.
    pub(crate) fn accepted(mut self) -> Self {
        self.body.mark_accepted();
        self
    }

    /// Makes it run inside the caller's span, if the `tracing` feature is on and there is one.
    #[inline]
    pub(crate) fn in_current_span(self) -> Self {
        #[cfg(feature = "tracing")]
        if let Some(span) = Some(tracing::Span::current()).filter(|span| !span.is_none()) {
            let annotated = Annotated { order: self.body.order(), inner: self.body, span };
            return Self { body: Storage::new(annotated), ticket: self.ticket };
        }
        self
    }

    pub(crate) fn order(&self) -> Order {
        self.body.order()
    }

    pub(crate) fn due_at(self, due: Duration) -> Self {
        self.reordered(|order| order.due = Some(due))
    }

    pub(crate) fn sequenced(self, due: Duration, sequence: u64) -> Self {
        self.reordered(|order| (order.due, order.sequence) = (Some(due), Some(sequence)))
    }

    pub(crate) fn is_periodic(&self) -> bool {
        self.body.is_periodic()
    }

    pub(crate) fn future(&self) -> Option<Arc<dyn Cancellable>> {
        self.body.future()
    }

    /// Runs a periodic task once. If it is to run again, returns true and makes it due then.
    pub(crate) fn run_and_reset(&mut self) -> bool {
        let due = self.due();
        let next = self.body.run_and_reset(due);
        self.body.order_mut().into_iter().for_each(|order| order.due = next);
        next.is_some()
    }

    fn reordered(mut self, change: impl FnOnce(&mut Order)) -> Self {
        if let Some(order) = self.body.order_mut() {
            change(order);
            return self;
        }
        let mut order = Order::default();
        change(&mut order);
        Self { body: Storage::new(Annotated::new(self.body, order)), ticket: self.ticket }
    }
}

impl<R: Runtime, F: FnOnce() + Send + 'static> From<F> for Task<R> {
    #[inline]
    fn from(body: F) -> Self {
        Self::of(Closure::new(|| calling::<R, F, _>(body)), Ticket::new())
    }
}

/// The ticket stands for the closure. The rest can change after the ticket was made.
impl<R: Runtime> Hash for Task<R> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.ticket, self.body.order()).hash(state);
        self.body.hash_state(state);
    }
}

impl<R: Runtime> fmt::Debug for Task<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Task").field(&self.ticket.0).finish()
    }
}

impl DropReason {
    /// What a future reports of a task that is kept back for this reason, and then for `next`. A
    /// submitter that has had an error does not expect to hear of the task again.
    pub(crate) fn then(self, next: Self) -> Self {
        if self == Self::Rejected { self } else { next }
    }
}

impl fmt::Display for DropReason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Rejected => "it was rejected",
            Self::Discarded => "a rejection handler discarded it",
            Self::Removed => "it was taken out of the queue",
            Self::ShutDown => "the pool was stopped while it was queued",
            Self::HookPanicked => "the before hook panicked",
            Self::NoThread => "no thread could be started for it",
            Self::Unknown => "its owner dropped it",
        })
    }
}
