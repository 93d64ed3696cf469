//! Handing a task in, and taking it back.

use super::add_worker::{Bound, NotAdded};
use super::{Decision, PoolHandle, Reason, Rejected, SpawnError};
use crate::failure::contain;
use crate::runtime::{Atomic, Counter, Os, Runtime};
use crate::{DropReason, Repair, Task, Ticket};
use std::ops::ControlFlow::{self, Break, Continue};

/// What a pool did with a task that it did not hand back.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Admission<R: Runtime = Os> {
    /// A worker was started for it.
    NewWorker,
    /// It went into the queue, from which [`remove`](PoolHandle::remove) can take it.
    Queued(Ticket<R>),
    /// Only under [`Semantics::Jdk`](crate::Semantics::Jdk): it went into the queue, and then a
    /// thread failed to start. Java's `execute` throws here, though the task may still run.
    QueuedAndThrew(Ticket<R>),
    /// The rejection handler ran it on the calling thread.
    RanOnCaller,
    /// The rejection handler dropped it.
    Discarded,
    /// A custom rejection handler took it.
    Handled,
}

/// `Break` holds what `execute` returns.
pub(super) type Flow<R, Next> = ControlFlow<Result<Admission<R>, Rejected<R>>, Next>;

/// What `execute` keeps of a look at ctl.
#[derive(Clone, Copy, PartialEq, Hash)]
enum Intake {
    Open,
    Closed,
}

impl<R: Runtime> PoolHandle<R> {
    /// Hands in a task, to run on a new worker or to wait in the queue.
    ///
    /// If the task panics, its worker ends and another takes its place.
    ///
    /// # Errors
    /// The pool is shut down or saturated and the rejection handler refused the task, or it needed
    /// a thread that could not be started. The task will not run, and is in the error.
    #[track_caller]
    pub fn execute(&self, task: impl Into<Task<R>>) -> Result<Admission<R>, Rejected<R>> {
        let pool = &*self.shared;
        // Each further round is a handler calling `execute` again, which in Java is a recursion.
        let admission = R::repeat("execute", task.into().in_current_span(), |task| {
            if pool.timers.is_some() {
                return self.delayed_execute(task);
            }

            let (mut task, intake) = R::scope("", task, |task| {
                let (task, intake) = match self.intake_unless_below_core() {
                    Some(intake) => (task, intake),
                    None => match self.add_worker(task, Bound::Core) {
                        Ok(()) => return Break(Ok(Admission::NewWorker)),
                        Err(not_added) => (not_added.unless_thrown()?.0, self.intake()),
                    },
                };
                Continue((task, intake))
            })?;

            if intake == Intake::Open {
                task = match pool.queue.offer(task) {
                    Ok(ticket) => {
                        let (recheck, short_handed) = self.recheck();
                        if recheck == Intake::Closed
                            && let Some(task) = self.remove(ticket)
                        {
                            return self.reject(task, Reason::ShutDown);
                        }
                        if let Some(bound) = short_handed
                            && let Err(not_added) = self.add_worker((), bound)
                        {
                            return Break(self.queued_without_worker(ticket, not_added.reason));
                        }
                        return Break(Ok(Admission::Queued(ticket)));
                    }
                    Err(task) => task,
                };
            }

            match self.add_worker(task, Bound::Maximum) {
                Ok(()) => Break(Ok(Admission::NewWorker)),
                Err(not_added) => {
                    let (task, reason) = not_added.unless_thrown()?;
                    let closed = intake == Intake::Closed;
                    self.reject(task, if closed { Reason::ShutDown } else { reason })
                }
            }
        })?;
        // Passed on whole, the result would be read in one piece just after it was written in two,
        // which stalls the processor.
        Ok(admission)
    }

    /// Takes a task out of the queue, if it is still there.
    ///
    /// ```
    /// use juc::{Admission, ThreadPoolExecutor};
    /// # let (release, blocked) = std::sync::mpsc::channel::<()>();
    /// # let slow = move || { let _ = blocked.recv(); };
    ///
    /// let pool = ThreadPoolExecutor::builder().core_pool_size(1).build()?;
    /// pool.execute(slow)?;
    /// let Admission::Queued(ticket) = pool.execute(|| unreachable!())? else { unreachable!() };
    /// assert!(pool.remove(ticket).is_some());
    /// # drop(release);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[track_caller]
    pub fn remove(&self, ticket: Ticket<R>) -> Option<Task<R>> {
        R::scope("remove", (), |()| {
            let removed = self.shared.queue.remove(ticket);
            // It may have been the last task of a pool that is shut down.
            self.try_terminate();
            removed.map(|task| task.kept_back(DropReason::Removed))
        })
    }

    /// Takes every cancelled task out of the queue. Cancelling through a handle from `submit` does
    /// that at once, so this is for futures that were made by hand.
    #[track_caller]
    pub fn purge(&self) {
        R::scope("purge", (), |()| {
            for task in self.shared.queue.remove_cancelled() {
                contain::<R>(|| drop(task));
            }
            self.try_terminate();
        });
    }

    /// Continues with the task if the handler wants it handed in again.
    pub(super) fn reject(&self, task: Task<R>, reason: Reason) -> Flow<R, Task<R>> {
        R::scope("reject", (task, reason), |(task, reason)| {
            self.shared.rejected_count.add(1);
            self.shared.telemetry.rejected(&reason);
            let task = task.kept_back(DropReason::Discarded);
            match self.shared.handler.rejected_execution(task, &reason, self) {
                Decision::Refuse(task, reason) => Break(Err(Rejected::new(task, reason))),
                Decision::Retry(task) => Continue(task),
                Decision::RanOnCaller => Break(Ok(Admission::RanOnCaller)),
                Decision::Discarded => Break(Ok(Admission::Discarded)),
                Decision::Handled => Break(Ok(Admission::Handled)),
            }
        })
    }

    fn intake(&self) -> Intake {
        R::scope("", (), |()| Intake::of(self.shared.ctl.get()))
    }

    /// `execute`'s first look at ctl and at the core size.
    fn intake_unless_below_core(&self) -> Option<Intake> {
        R::scope("", (), |()| {
            let c = self.shared.ctl.get();
            (c.worker_count() >= self.shared.core_pool_size.get()).then_some(Intake::of(c))
        })
    }

    /// `execute`'s look at ctl after the offer: the intake, and the bound for a worker to add.
    fn recheck(&self) -> (Intake, Option<Bound>) {
        R::scope("", (), |()| {
            let c = self.shared.ctl.get();
            let short_handed = if self.shared.semantics.repairs(Repair::RetireStrandsTask) {
                self.short_handed(c)
            } else {
                (c.worker_count() == 0).then_some(Bound::Maximum)
            };
            (Intake::of(c), short_handed)
        })
    }

    /// The result of `execute` when its task is queued and the worker for it was not added.
    pub(super) fn queued_without_worker(
        &self,
        ticket: Ticket<R>,
        reason: Reason,
    ) -> Result<Admission<R>, Rejected<R>> {
        let Reason::NoThread(error) = &reason else { return Ok(Admission::Queued(ticket)) };
        if !self.shared.semantics.repairs(Repair::SpawnFailure) {
            return Ok(match error {
                SpawnError::Declined => Admission::Queued(ticket),
                SpawnError::Failed(_) => Admission::QueuedAndThrew(ticket),
            });
        }
        let withdrawn = if self.has_no_worker() { self.remove(ticket) } else { None };
        self.rescue_queue();
        withdrawn.map_or(Ok(Admission::Queued(ticket)), |task| Err(Rejected::new(task, reason)))
    }
}

impl Intake {
    fn of(c: super::Ctl) -> Self {
        if c.is_running() { Self::Open } else { Self::Closed }
    }
}

impl<R: Runtime> NotAdded<Task<R>> {
    /// Leaves `execute` where Java's `addWorker` would have thrown.
    fn unless_thrown(self) -> Flow<R, (Task<R>, Reason)> {
        match self.reason {
            Reason::NoThread(SpawnError::Failed(_)) => {
                Break(Err(Rejected::new(self.first_task, self.reason)))
            }
            reason => Continue((self.first_task, reason)),
        }
    }
}
