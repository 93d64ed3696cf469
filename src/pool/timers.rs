//! `ScheduledThreadPoolExecutor`, ported step for step from JDK 25. Java overrides the pool's
//! methods; here they branch to these if the pool has [`Timers`].

use super::add_worker::Bound;
use super::execute::Flow;
use super::{Admission, PoolHandle, Reason, Rejected, RunState};
use crate::executor::Supervisor;
use crate::failure::{catch_own, contain, dismiss};
use crate::queue::{BlockingQueue, DelayQueue};
use crate::runtime::{Atomic, Runtime};
use crate::{Failure, Panic, Repair, Task, Ticket};
use std::ops::ControlFlow::Break;
use std::panic;
use std::sync::Arc;
use std::time::Duration;

/// The fields that the JDK's subclass adds.
pub(crate) struct Timers<R: Runtime> {
    pub(crate) queue: Arc<DelayQueue<R>>,
    pub(crate) sequencer: R::Atomic<u64>,
    pub(crate) periodic_after_shutdown: R::Atomic<bool>,
    pub(crate) delayed_after_shutdown: R::Atomic<bool>,
    pub(crate) remove_on_cancel: R::Atomic<bool>,
}

/// What the policies ask of a task, which may have moved into the queue since.
#[derive(Clone, Copy)]
enum Timing {
    Once { due: Duration },
    Periodic,
}

impl Timing {
    fn of<R: Runtime>(task: &Task<R>) -> Self {
        if task.is_periodic() { Self::Periodic } else { Self::Once { due: task.due() } }
    }
}

impl<R: Runtime> PoolHandle<R> {
    /// Only for a scheduled pool.
    pub(crate) fn timers(&self) -> &Timers<R> {
        self.shared.timers.as_ref().expect("the pool was built as a scheduled one")
    }

    /// One round of `execute`.
    pub(super) fn delayed_execute(&self, task: Task<R>) -> Flow<R, Task<R>> {
        let task = R::scope("", task, |task| {
            let due = task.order().due.unwrap_or_else(R::now);
            task.sequenced(due, self.timers().sequencer.get_and_update(|next| next + 1))
        });
        if self.is_shutdown() {
            return self.reject(task, Reason::ShutDown);
        }
        let (timing, ticket) = (Timing::of(&task), self.enqueue(task)?);
        if self.shared.semantics.repairs(Repair::ScheduleRacesShutdown) {
            // Whoever shut the pool down may have seen the queue empty, and be about to tidy.
            if self.is_shutdown()
                && let Some(task) = self.remove(ticket)
            {
                return self.reject(task, Reason::ShutDown);
            }
        } else if !self.can_run_in_current_run_state(timing)
            && let Some(task) = self.remove(ticket)
        {
            cancel(task);
            return Break(Ok(Admission::Discarded));
        }
        Break(self.ensure_prestart(ticket))
    }

    /// `ScheduledFutureTask.run`.
    pub(super) fn run_scheduled(&self, task: Task<R>) {
        let pool = &*self.shared;
        R::scope("run_scheduled", task, |mut task| {
            // Cancelling a task that has no future would tell no one.
            let is_spared =
                || task.future().is_none() && pool.semantics.repairs(Repair::StopLosesTask);
            if !self.can_run_in_current_run_state(Timing::of(&task)) && !is_spared() {
                cancel(task);
            } else if !task.is_periodic() {
                // Java wraps every task in a future, so a failure never ends the worker.
                match catch_own(|| task.run()) {
                    Ok(()) => {}
                    Err(panic) if pool.semantics.repairs(Repair::FailureUnseen) => {
                        pool.report(Failure::Uncaught(Panic::new(panic)));
                    }
                    Err(panic) => dismiss(panic),
                }
            } else if task.run_and_reset() {
                self.re_execute_periodic(task);
            }
        });
    }

    pub(crate) fn on_shutdown(&self) {
        let timers = self.timers();
        R::scope("on_shutdown", (), |()| {
            let keep_delayed = timers.delayed_after_shutdown.get();
            let keep_periodic = timers.periodic_after_shutdown.get();
            let unwanted = timers.queue.remove_if(|task| {
                let is_kept = match Timing::of(task) {
                    Timing::Periodic => keep_periodic,
                    Timing::Once { due } => keep_delayed || is_due::<R>(due),
                };
                !is_kept || task.is_cancelled()
            });
            unwanted.into_iter().for_each(cancel);
            self.try_terminate();
        });
    }

    /// Whether a task that is cancelled now is to leave the queue at once.
    pub(super) fn removes_cancelled(&self) -> bool {
        let repaired = self.shared.semantics.repairs(Repair::CancelledHoldsSlot);
        self.shared.timers.as_ref().map_or(repaired, |timers| {
            timers.remove_on_cancel.get() || (repaired && self.is_shutdown())
        })
    }

    fn can_run_in_current_run_state(&self, timing: Timing) -> bool {
        R::scope("", (), |()| {
            if !self.is_shutdown() {
                return true;
            }
            if self.is_at_least(RunState::Stop) {
                return false;
            }
            match timing {
                Timing::Periodic => self.timers().periodic_after_shutdown.get(),
                Timing::Once { due } => {
                    self.timers().delayed_after_shutdown.get() || is_due::<R>(due)
                }
            }
        })
    }

    fn re_execute_periodic(&self, task: Task<R>) {
        let can_run = || self.can_run_in_current_run_state(Timing::Periodic);
        R::scope("re_execute_periodic", task, |task| {
            if !can_run() {
                return cancel(task);
            }
            let future = task.future().expect("a periodic task has a future");
            let Some(ticket) = self.enqueue(task).continue_value() else { return };
            // A cancel that came since the run did not find the task in the queue.
            let missed_cancel = || {
                self.shared.semantics.repairs(Repair::CancelledHoldsSlot)
                    && future.is_cancelled()
                    && self.removes_cancelled()
            };
            if (!can_run() || missed_cancel())
                && let Some(task) = self.remove(ticket)
            {
                return cancel(task);
            }
            if let Ok(Admission::QueuedAndThrew(_)) = self.ensure_prestart(ticket) {
                panic::resume_unwind(Box::new("a thread could not be started"));
            }
        });
    }

    /// The queue refuses only if someone has given it a capacity.
    fn enqueue(&self, task: Task<R>) -> Flow<R, Ticket<R>> {
        match self.timers().queue.offer(task) {
            Ok(ticket) => std::ops::ControlFlow::Continue(ticket),
            Err(task) => Break(Err(Rejected::new(task, Reason::Saturated))),
        }
    }

    /// Returns what `execute` does for the queued task with `ticket`.
    fn ensure_prestart(&self, ticket: Ticket<R>) -> Result<Admission<R>, Rejected<R>> {
        let pool = &*self.shared;
        R::scope("ensure_prestart", (), |()| {
            let bound = R::scope("", (), |()| match pool.ctl.get().worker_count() {
                count if count < pool.core_pool_size.get() => Some(Bound::Core),
                count => (count == 0).then_some(Bound::Maximum),
            });
            match bound.map(|bound| self.add_worker((), bound)) {
                Some(Err(not_added)) => self.queued_without_worker(ticket, not_added.reason),
                _ => Ok(Admission::Queued(ticket)),
            }
        })
    }
}

fn is_due<R: Runtime>(due: Duration) -> bool {
    R::scope("", (), |()| due <= R::now())
}

/// `cancel(false)`, for a task that is not in the queue.
fn cancel<R: Runtime>(task: Task<R>) {
    R::scope("cancel_timer", task, |task| {
        if let Some(future) = task.future() {
            future.cancel_unqueued();
        }
        contain::<R>(|| drop(task));
    });
}
