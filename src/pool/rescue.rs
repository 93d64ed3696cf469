//! The repairs that find a worker for tasks which were queued in trust of a slot that came to
//! nothing. None of this exists in the JDK.
//!
//! A submitter queues its task and then reads the count. Whoever gives a slot back lowers the count
//! and then looks at the queue. So at least one of the two sees what the other did.

use super::add_worker::{Bound, Errand};
use super::worker::Worker;
use super::{PoolHandle, Reason, Rejected, RunState};
use crate::executor::Supervisor;
use crate::runtime::{Atomic, Runtime};
use crate::thread::Thread;
use crate::{Failure, Repair, Task};
use std::ops::ControlFlow::{Break, Continue};

/// How often a thread is asked for before a task that has no worker is given up.
const ATTEMPTS: u8 = 3;

impl<R: Runtime> PoolHandle<R> {
    /// Starts a worker if tasks are queued and the pool is short of one.
    ///
    /// If no thread can be had and there is no worker at all, the queued tasks go to the failure
    /// handler. Running them here instead would hold up a caller who never asked for that.
    pub(super) fn rescue_queue(&self) {
        let semantics = self.shared.semantics;
        if !semantics.repairs(Repair::BackoutStrandsTask)
            && !semantics.repairs(Repair::SpawnFailure)
        {
            return;
        }
        R::repeat("rescue_queue", 1, |attempt| {
            let Some(bound) = self.missing_worker() else { return Break(()) };
            let reason = match self.add_worker((), bound).map_err(|not_added| not_added.reason) {
                Err(reason @ Reason::NoThread(_)) => reason,
                _ => return Break(()),
            };
            if attempt < ATTEMPTS {
                return Continue(attempt + 1);
            }
            if !self.has_no_worker() {
                return Break(());
            }
            let Some(task) = self.shared.queue.poll().or_else(|| self.take_held_back()) else {
                return Break(());
            };
            R::scope("abandon", Rejected::abandoned(task, reason), |task| {
                self.shared.report(Failure::Abandoned(task));
            });
            self.try_terminate();
            Continue(attempt)
        });
    }

    /// Makes an exiting worker's thread a worker again, when its replacement got no thread.
    pub(super) fn carry_on(&self) -> Option<Worker<R>> {
        R::scope("carry_on", (), |()| {
            self.reserve_slot(Errand::Queue, self.missing_worker()?).ok()?;
            let worker = Worker::new(Thread::current(), None);
            if self.register(&worker, Errand::Queue) {
                return Some(worker);
            }
            self.add_worker_failed(&worker);
            None
        })
    }

    /// The head of a queue that may be full of tasks which `poll` does not give yet.
    pub(super) fn take_held_back(&self) -> Option<Task<R>> {
        let pool = &*self.shared;
        R::repeat("", (), |()| {
            let head = match &pool.timers {
                Some(timers) => timers.queue.head().map(|(ticket, _)| ticket),
                None => pool.queue.tickets().first().copied(),
            };
            let Some(head) = head else { return Break(None) };
            pool.queue.remove(head).map_or(Continue(()), |task| Break(Some(task)))
        })
    }

    pub(super) fn has_no_worker(&self) -> bool {
        R::scope("", (), |()| self.shared.ctl.get().worker_count() == 0)
    }

    /// The bound within which to add a worker, if queued tasks are owed one.
    fn missing_worker(&self) -> Option<Bound> {
        R::scope("", (), |()| {
            let c = self.shared.ctl.get();
            if c.is_at_least(RunState::Stop) {
                return None;
            }
            self.short_handed(c).filter(|_| !self.shared.queue.is_empty())
        })
    }

    /// The bound within which to add a worker, if `c` counts none or fewer than the core size.
    pub(super) fn short_handed(&self, c: super::Ctl) -> Option<Bound> {
        match c.worker_count() {
            0 => Some(Bound::Maximum),
            count => (count < self.shared.core_pool_size.get()).then_some(Bound::Core),
        }
    }
}
