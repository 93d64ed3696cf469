//! The state that this part of the framework keeps in a runtime.

use super::deque::Deque;
use super::frame::Unshared;
use super::lineage::Lineage;
use super::pool::Kind;
use super::worker::Worker;
use super::{Builder, ForkJoinHandle};
use crate::executor::Supervisor;
use crate::pool::NamedThreads;
use crate::runtime::Runtime;
use crate::{Failure, Panic, PanicPayload};
use std::cell::{Cell, OnceCell, RefCell};
use std::hash::{Hash, Hasher};
use std::sync::Arc;

/// Its part of each thread's [`Locals`](crate::runtime::Locals).
pub(crate) struct Local<R: Runtime> {
    /// Stays set after the worker has left its pool.
    pub(super) worker: OnceCell<Worker<R>>,
    /// That of the running task's forks. `None` between tasks.
    pub(super) lineage: Cell<Option<Lineage>>,
    pub(super) unshared: Unshared<R>,
    /// A copy of the crew's deques, so that a scan takes no lock.
    pub(super) deques: RefCell<Vec<Arc<Deque<R>>>>,
}

impl<R: Runtime> Local<R> {
    #[inline(always)]
    pub(super) fn with<T>(f: impl FnOnce(&Self) -> T) -> T {
        R::with_locals(
            #[inline(always)]
            |locals| f(&locals.fork_join),
        )
    }

    /// The worker whose task this thread is running.
    pub(super) fn busy_worker(&self) -> Option<&Worker<R>> {
        self.lineage.get().and(self.worker.get())
    }

    /// Reports the panic of a fork that this thread made or ran. Only the common pool has forks
    /// from threads that are not its own, and it prints its failures.
    pub(super) fn report_unread(&self, panic: Box<PanicPayload>) {
        let failure = Failure::Unread(Panic::new(panic));
        match self.worker.get() {
            // A model ends a run with panics of its own.
            _ if !R::is_running() => {}
            Some(worker) => worker.pool.shared.report(failure),
            None => failure.print(),
        }
    }
}

impl<R: Runtime> Default for Local<R> {
    fn default() -> Self {
        Self {
            worker: OnceCell::new(),
            lineage: Cell::new(None),
            unshared: Unshared::default(),
            deques: RefCell::default(),
        }
    }
}

impl<R: Runtime> Hash for Local<R> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let Self { worker, lineage, unshared, deques } = self;
        (worker.get(), lineage.get(), unshared, &*deques.borrow()).hash(state);
    }
}

/// Its part of the [`Commons`](crate::runtime::Commons): the common pool.
pub(crate) struct Common<R: Runtime>(pub(super) ForkJoinHandle<R>);

impl<R: Runtime> Default for Common<R> {
    fn default() -> Self {
        // With one worker, a task that blocks would hold up every other.
        let builder = Builder::new()
            .parallelism(R::processors().max(2))
            .thread_factory(NamedThreads::new("fork-join-common-{}"));
        Self(builder.assemble(|| Kind::Common).expect("a pool can count this machine's processors"))
    }
}
