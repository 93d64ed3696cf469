use super::{PoolHandle, Shared};
use crate::executor::{Origin, Supervisor};
use crate::failure::contain;
use crate::runtime::Runtime;
use crate::{Failure, PanicPayload, Semantics, Task, Ticket};
use std::sync::Arc;

type BeforeExecute<R> = dyn Fn(&PoolHandle<R>, Ticket<R>) + Send + Sync;
type AfterExecute<R> = dyn Fn(&PoolHandle<R>, Ticket<R>, Option<&PanicPayload>) + Send + Sync;
type Terminated<R> = dyn Fn(&PoolHandle<R>) + Send + Sync;
type OnFailure<R> = dyn Fn(Failure<R>) + Send + Sync;

/// The user's code that a pool calls. In Java these are methods to override. The builder makes
/// call-outs of them, so that a model pays nothing for those that are left out.
pub(super) struct Hooks<R: Runtime> {
    pub(super) before_execute: Box<BeforeExecute<R>>,
    pub(super) after_execute: Box<AfterExecute<R>>,
    pub(super) terminated: Box<Terminated<R>>,
    pub(super) on_failure: Box<OnFailure<R>>,
}

impl<R: Runtime> Default for Hooks<R> {
    fn default() -> Self {
        Self {
            before_execute: Box::new(|_, _| {}),
            after_execute: Box::new(|_, _, _| {}),
            terminated: Box::new(|_| {}),
            on_failure: Box::new(Failure::print),
        }
    }
}

impl<R: Runtime> Supervisor<R> for Shared<R> {
    fn semantics(&self) -> Semantics {
        self.semantics
    }

    fn withdraw(self: Arc<Self>, ticket: Ticket<R>) -> Option<Task<R>> {
        let pool = PoolHandle { shared: self };
        pool.removes_cancelled().then(|| pool.remove(ticket))?
    }

    fn is_scheduled(&self) -> bool {
        self.timers.is_some()
    }

    fn report(&self, failure: Failure<R>) {
        self.telemetry.failed(&failure);
        contain::<R>(|| (self.hooks.on_failure)(failure));
    }
}

impl<R: Runtime> PoolHandle<R> {
    pub(super) fn as_origin(&self) -> Origin<R> {
        Origin::of(Arc::clone(&self.shared) as _)
    }
}
