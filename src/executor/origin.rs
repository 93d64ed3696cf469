use crate::runtime::{Os, Runtime};
use crate::{Failure, Repair, Semantics, Task, Ticket};
use std::fmt;
use std::sync::Arc;

/// What a future needs of the pool that has its task.
pub(crate) trait Supervisor<R: Runtime>: Send + Sync {
    fn semantics(&self) -> Semantics;
    /// Takes a task that has been cancelled out of the queue, if that is the pool's policy.
    fn withdraw(self: Arc<Self>, ticket: Ticket<R>) -> Option<Task<R>>;
    fn report(&self, failure: Failure<R>);
    fn is_scheduled(&self) -> bool {
        false
    }
}

/// The pool behind an [`Executor`](super::Executor): where a cancelled task is withdrawn from, and
/// an unread failure is reported to. The default is no pool, and such a failure is printed.
#[derive(Clone)]
pub struct Origin<R: Runtime = Os>(Option<Arc<dyn Supervisor<R>>>);

impl<R: Runtime> Origin<R> {
    pub(crate) fn of(supervisor: Arc<dyn Supervisor<R>>) -> Self {
        Self(Some(supervisor))
    }

    pub(crate) fn repairs(&self, repair: Repair) -> bool {
        self.0.as_ref().map(|pool| pool.semantics()).unwrap_or_default().repairs(repair)
    }

    pub(super) fn is_scheduled(&self) -> bool {
        self.0.as_ref().is_some_and(|pool| pool.is_scheduled())
    }

    /// For a task that Java runs from a second future. The pool then sees only that one: it cannot
    /// tell that the task is cancelled, or cancel it.
    pub(super) fn wrap_as_java_does(&self, task: Task<R>) -> Task<R> {
        if self.repairs(Repair::CancelledHoldsSlot) { task } else { Task::from(|| task.run()) }
    }

    pub(crate) fn withdraw_cancelled(&self, ticket: Ticket<R>) -> Option<Task<R>> {
        self.0.clone()?.withdraw(ticket)
    }

    pub(crate) fn report(&self, failure: Failure<R>) {
        match &self.0 {
            Some(pool) => pool.report(failure),
            None => failure.print(),
        }
    }
}

impl<R: Runtime> Default for Origin<R> {
    fn default() -> Self {
        Self(None)
    }
}

impl<R: Runtime> fmt::Debug for Origin<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Origin").finish_non_exhaustive()
    }
}
