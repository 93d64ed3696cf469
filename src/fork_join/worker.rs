//! A worker's life: search, run what there is, sleep.

use super::crew::{Activity, Staffing};
use super::deque::{Deque, Fork, Wanted};
use super::lineage::Lineage;
use super::{ForkJoinHandle, Local};
use crate::executor::Supervisor;
use crate::failure::{catch, contain};
use crate::runtime::{Atomic, Counter, Runtime};
use crate::sync::Timeout;
use crate::thread::Thread;
use crate::{Failure, Panic, RunState, Task};
use std::hash::Hash;
use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::Arc;

#[derive(Clone, Hash)]
pub(super) struct Worker<R: Runtime> {
    pub(super) pool: ForkJoinHandle<R>,
    pub(super) seat: usize,
    pub(super) deque: Arc<Deque<R>>,
}

/// A task that a worker has taken from someone else.
#[derive(Hash)]
enum Job<R: Runtime> {
    Submitted(Task<R>),
    Stolen(Fork<R>),
}

/// What a sleeping worker finds when it looks at its seat.
#[derive(Hash)]
enum Call {
    Search,
    Leave,
    SleepOn(Timeout),
}

impl<R: Runtime> Worker<R> {
    /// The body of its thread. At the top of each round it counts as searching.
    pub(super) fn serve(self) {
        Local::with(|local| _ = local.worker.set(self.clone()));
        R::repeat("run_worker", (), |()| {
            R::spin_until(|| self.sees_work());
            let job = self.find_job();
            self.pool.stop_searching();
            let Some(job) = job else { return self.await_work() };
            self.signal_if_work();
            R::repeat("", job, |job| {
                self.run_to_the_end(job);
                self.find_job().map_or(Break(()), Continue)
            });
            self.pool.shared.searching.get_and_update(|count| count + 1);
            Continue(())
        });
        self.pool.try_terminate();
    }

    /// Forks come before submissions, so that what has been started is finished first.
    fn find_job(&self) -> Option<Job<R>> {
        R::scope("", (), |()| {
            if self.pool.glance(|summary| summary.staffing == Staffing::Over) {
                return None;
            }
            self.steal(Wanted::Any)
                .map(Job::Stolen)
                .or_else(|| self.pool.shared.submissions.poll().map(Job::Submitted))
        })
    }

    /// Runs `job`, and then the forks that it has left behind.
    fn run_to_the_end(&self, job: Job<R>) {
        let pool = &*self.pool.shared;
        Local::<R>::with(|local| local.lineage.set(Some(Lineage::default())));
        self.clear_stale_interrupt();
        match job {
            Job::Submitted(task) => self.run_submission(task),
            Job::Stolen(fork) => self.run_stolen(fork),
        }
        R::repeat("", (), |()| {
            let Some(task) = self.deque.pop(pool.order, pool.shared_forks) else {
                return Break(());
            };
            self.clear_stale_interrupt();
            self.run_fork(task);
            Continue(())
        });
        Local::<R>::with(|local| local.lineage.set(None));
    }

    /// An interrupt is for the task that was running, unless it came from `shutdown_now`.
    fn clear_stale_interrupt(&self) {
        R::scope("", (), |()| {
            if Thread::<R>::interrupted() && self.pool.glance(|summary| summary.is_stopped) {
                Thread::<R>::current().interrupt();
            }
        });
    }

    fn run_submission(&self, task: Task<R>) {
        R::scope("", task, |task| {
            if let Err(panic) = catch::<R, _>(|| task.run()) {
                self.pool.shared.report(Failure::Uncaught(Panic::new(panic)));
            }
        });
    }

    pub(super) fn run_stolen(&self, Fork { task, id, lineage }: Fork<R>) {
        let adopt = |lineage| Local::<R>::with(|local| local.lineage.replace(lineage));
        R::scope("steal", task, |task| {
            let own = adopt(Some(lineage.through(id)));
            self.run_fork(task);
            adopt(own);
            self.pool.wake_joiner(|awaited| awaited == id);
        });
    }

    /// A fork catches its own panics, and tells its joiner if it is dropped.
    pub(super) fn run_fork(&self, task: Task<R>) {
        if self.pool.glance(|summary| summary.is_stopped) {
            contain::<R>(|| drop(task));
        } else {
            task.run();
        }
    }

    pub(super) fn steal(&self, wanted: Wanted) -> Option<Fork<R>> {
        self.scan(|deque| deque.steal(wanted)).inspect(|_| self.pool.shared.steals.add(1))
    }

    /// Tries the other workers' deques in turn, from the next seat on.
    pub(super) fn scan<T: Hash>(
        &self,
        attempt: impl Fn(&Deque<R>) -> Option<T> + Sync,
    ) -> Option<T> {
        R::scope("", (), |()| {
            let seats = usize::from(self.pool.glance(|summary| summary.seats));
            Local::<R>::with(|local| {
                if local.deques.borrow().len() < seats {
                    local.deques.replace(self.pool.read_crew(|crew| {
                        crew.seats.iter().map(|seat| Arc::clone(&seat.deque)).collect()
                    }));
                }
                let deques = local.deques.borrow();
                (self.seat + 1..seats).chain(0..self.seat).find_map(|seat| attempt(&deques[seat]))
            })
        })
    }

    fn sees_work(&self) -> bool {
        self.pool.shared.submissions.is_occupied()
            || !self.deque.is_empty()
            || self.scan(|deque| (!deque.is_empty()).then_some(())).is_some()
    }

    /// Follows going to sleep, blocking and the end of a search. It may signal this very worker.
    pub(super) fn signal_if_work(&self) {
        R::scope("", (), |()| {
            if self.pool.needs_searcher() && self.sees_work() {
                _ = self.pool.add_searcher();
            }
        });
    }

    /// Sleeps until it is told to search, or gives up its seat.
    fn await_work(&self) -> ControlFlow<()> {
        self.pool.change_crew(|crew| crew.member(self.seat).activity = Activity::Idle);
        self.signal_if_work();
        self.pool.try_terminate();
        let keep_alive = Timeout::After(self.pool.shared.keep_alive);
        R::repeat("await_work", keep_alive, |left| match self.answer_call(left) {
            Call::Search => Break(Continue(())),
            Call::Leave => Break(Break(())),
            Call::SleepOn(nap) => Continue(R::with_current(|me| me.park(nap))),
        })
    }

    fn answer_call(&self, left: Timeout) -> Call {
        self.pool.change_crew(|crew| {
            let is_spare = crew.size() > self.pool.parallelism();
            if crew.member(self.seat).activity == Activity::Working {
                Call::Search
            } else if crew.state == RunState::Tidying || (is_spare && left.has_expired()) {
                crew.seats[self.seat].member = None;
                Call::Leave
            } else {
                Call::SleepOn(if is_spare { left } else { Timeout::Never })
            }
        })
    }
}
