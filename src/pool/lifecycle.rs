//! Shutting down, and the way from there to `TERMINATED`.

use super::worker::Worker;
use super::{Ctl, PoolHandle, RunState};
use crate::executor::Supervisor;
use crate::failure::catch_own;
use crate::runtime::{Atomic, Lock, Mutex, Runtime};
use crate::sync::{Timeout, WaitError, wait_until};
use crate::thread::{Interrupted, Thread};
use crate::{DropReason, ExecutorService, Failure, Panic, Repair, Task};
use std::ops::ControlFlow::{Break, Continue};
use std::panic;
use std::time::Duration;

/// Which workers `interrupt_idle_workers` tries: Java's `onlyOne`.
#[derive(Clone, Copy)]
pub(super) enum Reach {
    OnlyOne,
    All,
}

/// What `try_terminate` makes of ctl and the queue.
#[derive(Hash)]
enum Readiness {
    NotYet,
    WorkersLeft,
    Ready(Ctl),
}

impl<R: Runtime> PoolHandle<R> {
    /// Stops accepting tasks, and lets running and queued ones finish. It does not wait for them.
    #[track_caller]
    pub fn shutdown(&self) {
        R::scope("shutdown", (), |()| {
            {
                let _main_lock = self.shared.main_lock.lock();
                self.advance_run_state(RunState::Shutdown);
                self.interrupt_idle_workers(Reach::All);
                if self.shared.timers.is_some() {
                    self.on_shutdown();
                }
            }
            self.try_terminate();
        });
    }

    /// Stops accepting tasks, [interrupts](crate::thread) the running ones, and returns the queued
    /// ones. It does not wait, and a task that ignores the interrupt runs to its end.
    ///
    /// The future of a returned task is done only once you run or drop that task.
    #[must_use = "these tasks will not run unless you run them"]
    #[track_caller]
    pub fn shutdown_now(&self) -> Vec<Task<R>> {
        R::scope("shutdown_now", (), |()| {
            let tasks = {
                let _main_lock = self.shared.main_lock.lock();
                self.advance_run_state(RunState::Stop);
                self.interrupt_workers();
                self.drain_queue()
            };
            self.try_terminate();
            tasks
        })
    }

    /// Waits until the pool has terminated, which it does only after a shutdown.
    ///
    /// # Errors
    /// The calling thread was interrupted.
    #[track_caller]
    pub fn await_termination(&self) -> Result<(), Interrupted> {
        ExecutorService::await_termination(self)
    }

    /// Waits at most `timeout` for the pool to terminate, and tells whether it has.
    ///
    /// # Errors
    /// The calling thread was interrupted.
    #[track_caller]
    pub fn await_termination_timeout(&self, timeout: Duration) -> Result<bool, Interrupted> {
        ExecutorService::await_termination_timeout(self, timeout)
    }

    /// The state and the worker count, read together.
    pub fn ctl(&self) -> Ctl {
        self.shared.ctl.get()
    }

    /// Where the pool is in its life.
    pub fn run_state(&self) -> RunState {
        self.ctl().run_state()
    }

    /// Whether either kind of shutdown has been called.
    pub fn is_shutdown(&self) -> bool {
        self.is_at_least(RunState::Shutdown)
    }

    /// Whether the pool is shut down and has not yet terminated.
    pub fn is_terminating(&self) -> bool {
        (RunState::Shutdown..RunState::Terminated).contains(&self.run_state())
    }

    /// Whether every worker has left and the terminated hook has returned.
    pub fn is_terminated(&self) -> bool {
        self.is_at_least(RunState::Terminated)
    }

    pub(super) fn is_at_least(&self, state: RunState) -> bool {
        R::scope("", (), |()| self.ctl().is_at_least(state))
    }

    #[track_caller]
    pub(super) fn await_terminated(&self, timeout: Timeout) -> Result<(), WaitError> {
        wait_until("await_termination", timeout, |waiter| {
            let _main_lock = self.shared.main_lock.lock();
            let terminated = self.is_terminated();
            self.shared.termination.lock().poll(waiter, || terminated.then_some(()))
        })
    }

    /// What dropping the owner does. An interrupt does not cut it short, and is kept.
    pub(super) fn close(&self) {
        R::scope("close", (), |()| self.shut_down_and_join());
    }

    fn shut_down_and_join(&self) {
        self.shutdown();
        let me = Thread::<R>::current();
        let would_wait_for_itself = {
            let _main_lock = self.shared.main_lock.lock();
            // Under the main lock, only the terminated hook itself can see TIDYING.
            self.run_state() == RunState::Tidying
                || self.worker_set().iter().any(|worker| *worker.thread() == me)
        };
        if would_wait_for_itself {
            return;
        }
        let mut interrupted = false;
        while self.await_termination().is_err() {
            interrupted = true;
        }
        self.shared.container.join_all();
        if interrupted {
            me.interrupt();
        }
    }

    fn advance_run_state(&self, target: RunState) {
        let ctl = &self.shared.ctl;
        R::repeat("advance_run_state", (), |()| {
            let c = ctl.get();
            if c.is_at_least(target) {
                return Break(());
            }
            if ctl.compare_and_set(c, Ctl::new(target, c.worker_count())) {
                self.shared.telemetry.entered(target);
                return Break(());
            }
            Continue(())
        });
    }

    /// Follows everything that may have left a pool that is shut down with no work or no worker.
    pub(super) fn try_terminate(&self) {
        let pool = &*self.shared;
        R::repeat("try_terminate", (), |()| {
            let readiness = R::scope("", (), |()| {
                let c = pool.ctl.get();
                if c.is_running()
                    || c.is_at_least(RunState::Tidying)
                    || (!c.is_at_least(RunState::Stop) && !pool.queue.is_empty())
                {
                    return Readiness::NotYet;
                }
                if c.worker_count() != 0 { Readiness::WorkersLeft } else { Readiness::Ready(c) }
            });
            let c = match readiness {
                Readiness::NotYet => return Break(()),
                Readiness::WorkersLeft => {
                    // One is enough: as it leaves, it comes here and wakes the next.
                    self.interrupt_idle_workers(Reach::OnlyOne);
                    return Break(());
                }
                Readiness::Ready(c) => c,
            };

            let _main_lock = pool.main_lock.lock();
            if !pool.ctl.compare_and_set(c, Ctl::new(RunState::Tidying, 0)) {
                return Continue(());
            }
            pool.telemetry.entered(RunState::Tidying);
            let hook = catch_own(|| (pool.hooks.terminated)(self));
            pool.ctl.set(Ctl::new(RunState::Terminated, 0));
            pool.telemetry.entered(RunState::Terminated);
            let waiting = pool.termination.lock().signal_all();
            waiting.iter().for_each(Thread::unpark);
            match hook {
                Ok(()) => {}
                Err(panic) if pool.semantics.repairs(Repair::TerminatedHookLosesTasks) => {
                    pool.report(Failure::Uncaught(Panic::new(panic)));
                }
                Err(panic) => panic::resume_unwind(panic),
            }
            Break(())
        });
    }

    /// The caller holds the main lock.
    fn interrupt_workers(&self) {
        R::scope("interrupt_workers", (), |()| {
            self.worker_set().iter().for_each(Worker::interrupt_if_started);
        });
    }

    pub(super) fn interrupt_idle_workers(&self, reach: Reach) {
        R::scope("interrupt_idle_workers", (), |()| {
            let _main_lock = self.shared.main_lock.lock();
            for worker in self.workers_within(reach) {
                R::scope("", (), |()| {
                    if !worker.thread().is_interrupted() && worker.try_lock() {
                        worker.thread().interrupt();
                        worker.unlock();
                    }
                });
            }
        });
    }

    /// The second pass is for a queue that keeps back tasks which are not yet due.
    fn drain_queue(&self) -> Vec<Task<R>> {
        let queue = &self.shared.queue;
        R::scope("drain_queue", (), |()| {
            let mut tasks = queue.drain();
            if !queue.is_empty() {
                tasks.extend(queue.tickets().into_iter().filter_map(|ticket| queue.remove(ticket)));
            }
            tasks.into_iter().map(|task| task.kept_back(DropReason::ShutDown)).collect()
        })
    }

    /// The caller holds the main lock, so the set stays as it is.
    pub(super) fn worker_set(&self) -> Vec<Worker<R>> {
        self.workers_within(Reach::All)
    }

    fn workers_within(&self, reach: Reach) -> Vec<Worker<R>> {
        let most = match reach {
            Reach::OnlyOne => 1,
            Reach::All => usize::MAX,
        };
        R::scope("", (), |()| self.shared.workers.lock().iter().take(most).cloned().collect())
    }
}
