//! A worker's life: run tasks, fetch the next, leave.

use super::add_worker::Bound;
use super::worker::Worker;
use super::{Ctl, PoolHandle, Reason, RunState};
use crate::executor::Supervisor;
use crate::failure::{catch_own, contain, dismiss};
use crate::runtime::{Atomic, Counter, Lock, Runtime};
use crate::sync::{Timeout, WaitError};
use crate::{DropReason, Failure, Panic, PanicPayload, Repair, Task};
use std::ops::ControlFlow::{Break, Continue};
use std::time::Duration;

/// The keep-alive time that the JDK's scheduled pool uses for the same purpose.
const LEAST_PAUSE: Duration = Duration::from_millis(10);

/// A last worker lingers for no longer than this, if the timer that it stayed for is cancelled.
const LONGEST_PAUSE: Duration = Duration::from_secs(60);

/// How a worker's loop ended: Java's `completedAbruptly`.
#[derive(Clone, Copy, PartialEq, Hash)]
enum Exit {
    /// `get_task` retired the worker and gave its slot back.
    Retired,
    /// A task or a hook panicked, and the worker still holds its slot.
    Abrupt,
}

/// Whether `run_worker` has looked for its first task.
#[derive(Clone, Copy, PartialEq, Hash)]
enum Round {
    First,
    Later,
}

/// How `get_task`'s last wait ended: Java's `timedOut`.
#[derive(Clone, Copy, PartialEq, Hash)]
enum LastWait {
    TimedOut,
    NotTimedOut,
}

/// What `get_task` makes of ctl and the settings.
#[derive(Hash)]
enum Plan {
    /// The pool is stopping, or is shut down with nothing queued.
    Leave,
    /// The worker is surplus, provided that ctl still holds this.
    Retire(Ctl),
    WaitForKeepAlive,
    WaitUntimed,
}

impl<R: Runtime> PoolHandle<R> {
    /// The body of a worker's thread.
    pub(super) fn serve(&self, worker: Worker<R>) {
        R::repeat("", worker, |worker| self.run_worker(&worker).map_or(Break(()), Continue));
    }

    /// Returns the worker as which this thread must carry on, if any.
    fn run_worker(&self, worker: &Worker<R>) -> Option<Worker<R>> {
        let pool = &*self.shared;
        let thread = worker.thread();
        pool.telemetry.worker_started();
        let exit = R::scope("run_worker", (), |()| {
            worker.unlock();
            R::repeat("", Round::First, |round| {
                let fetch = || {
                    if round == Round::First { worker.take_first_task() } else { self.get_task() }
                };
                let task = match catch_own(fetch) {
                    Ok(Some(task)) => task,
                    Ok(None) if round == Round::First => return Continue(Round::Later),
                    Ok(None) => return Break(Exit::Retired),
                    Err(panic) => return Break(self.uncaught(panic)),
                };
                worker.lock();
                // Leaves the flag set exactly if the pool is stopping. The second look at ctl is
                // for a `shutdown_now` whose interrupt this has just cleared.
                R::scope("", (), |()| {
                    if (self.is_stopped() || (thread.clear_interrupt() && self.is_stopped()))
                        && !thread.is_interrupted()
                    {
                        thread.interrupt();
                    }
                });
                pool.telemetry.task_started();
                let exit = R::scope("", task, |task| {
                    let ticket = task.ticket();
                    let after = |panic: Option<&PanicPayload>| {
                        catch_own(|| (pool.hooks.after_execute)(self, ticket, panic))
                    };
                    if let Err(panic) = catch_own(|| (pool.hooks.before_execute)(self, ticket)) {
                        contain::<R>(|| drop(task.kept_back(DropReason::HookPanicked)));
                        return Some(self.uncaught(panic));
                    }
                    let run = || {
                        if pool.timers.is_some() { self.run_scheduled(task) } else { task.run() }
                    };
                    let panic = match catch_own(run).map(|()| after(None)) {
                        Ok(Ok(())) => return None,
                        Ok(Err(panic)) if pool.semantics.repairs(Repair::AfterExecuteTwice) => {
                            return Some(self.uncaught(panic));
                        }
                        Ok(Err(panic)) | Err(panic) => panic,
                    };
                    after(Some(&*panic)).unwrap_or_else(dismiss);
                    Some(self.uncaught(panic))
                });
                pool.telemetry.task_ended();
                worker.completed_tasks().add(1);
                worker.unlock();
                exit.map_or(Continue(Round::Later), Break)
            })
        });
        pool.telemetry.worker_stopped();
        self.process_worker_exit(worker, exit)
    }

    fn get_task(&self) -> Option<Task<R>> {
        let pool = &*self.shared;
        R::repeat("get_task", LastWait::NotTimedOut, |last_wait| {
            let plan = R::scope("", (), |()| {
                let c = pool.ctl.get();
                if c.is_at_least(RunState::Shutdown)
                    && (c.is_at_least(RunState::Stop) || pool.queue.is_empty())
                {
                    return Plan::Leave;
                }
                let wc = c.worker_count();
                let timed = pool.allow_core_thread_time_out.get() || wc > pool.core_pool_size.get();
                if (wc > pool.maximum_pool_size.get() || (timed && last_wait == LastWait::TimedOut))
                    && (wc > 1 || pool.queue.is_empty())
                {
                    return Plan::Retire(c);
                }
                if timed { Plan::WaitForKeepAlive } else { Plan::WaitUntimed }
            });
            let timeout = match plan {
                Plan::Leave => {
                    self.decrement_worker_count();
                    return Break(None);
                }
                Plan::Retire(c) if pool.ctl.compare_and_set(c, c.decremented()) => {
                    return Break(None);
                }
                Plan::Retire(_) => return Continue(last_wait),
                Plan::WaitForKeepAlive => {
                    let keep_alive = Duration::from_nanos(pool.keep_alive_nanos.get());
                    // Having timed out, it is here only for a task that the queue holds back.
                    let pauses = last_wait == LastWait::TimedOut
                        && pool.semantics.repairs(Repair::LastWorkerSpins);
                    Timeout::After(if pauses { keep_alive.max(self.pause()) } else { keep_alive })
                }
                Plan::WaitUntimed => Timeout::Never,
            };
            match pool.queue.take(timeout) {
                Ok(task) => Break(Some(task)),
                Err(WaitError::TimedOut) => Continue(LastWait::TimedOut),
                Err(WaitError::Interrupted) => Continue(LastWait::NotTimedOut),
            }
        })
    }

    /// Returns the worker as which this thread must carry on, if any.
    fn process_worker_exit(&self, worker: &Worker<R>, exit: Exit) -> Option<Worker<R>> {
        let pool = &*self.shared;
        R::scope("process_worker_exit", (), |()| {
            if exit == Exit::Abrupt {
                self.decrement_worker_count();
            }

            {
                let _main_lock = pool.main_lock.lock();
                pool.completed_task_count.add_from(worker.completed_tasks());
                self.remove_worker(worker);
            }

            self.try_terminate();

            let replacement = R::scope("", (), |()| {
                let c = pool.ctl.get();
                if c.is_at_least(RunState::Stop) {
                    return None;
                }
                if exit == Exit::Retired {
                    let core_times_out = pool.allow_core_thread_time_out.get();
                    let mut min = if core_times_out { 0 } else { pool.core_pool_size.get() };
                    if min == 0 && !pool.queue.is_empty() {
                        if pool.semantics.repairs(Repair::RetireStrandsTask) {
                            return self.short_handed(c);
                        }
                        min = 1;
                    }
                    if c.worker_count() >= min {
                        return None;
                    }
                }
                Some(Bound::Maximum)
            })?;
            match self.add_worker((), replacement).err()?.reason {
                Reason::NoThread(_) if pool.semantics.repairs(Repair::SpawnFailure) => {
                    self.carry_on()
                }
                _ => None,
            }
        })
    }

    /// How long the last worker may wait, when it stays only for a task that is not yet due.
    fn pause(&self) -> Duration {
        R::scope("", (), |()| {
            let head = self.shared.timers.as_ref().and_then(|timers| timers.queue.head());
            let delay = head.map(|(_, due)| due.saturating_sub(R::now()));
            delay.unwrap_or_default().clamp(LEAST_PAUSE, LONGEST_PAUSE)
        })
    }

    fn is_stopped(&self) -> bool {
        self.is_at_least(RunState::Stop)
    }

    fn uncaught(&self, panic: Box<PanicPayload>) -> Exit {
        self.shared.report(Failure::Uncaught(Panic::new(panic)));
        Exit::Abrupt
    }
}
