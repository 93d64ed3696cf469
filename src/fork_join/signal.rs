//! Finding a worker for new work.
//!
//! Work needs a signal when three things hold: it is in a queue, the crew is
//! [short](Staffing::Short), and no worker is searching. Whoever makes one of the three true does so
//! first and looks at the other two after, so the last of them sees all three:
//!
//! - a submitter or a forker has just queued a task;
//! - a worker has just gone to sleep, idle or in a join, or has blocked;
//! - a searcher has just stopped, with a task or without.
//!
//! A signal makes one worker search. That worker signals in its turn if it leaves work behind.

use super::ForkJoinHandle;
use super::crew::{Activity, Crew, Staffing};
use super::lineage::ForkId;
use super::worker::Worker;
use crate::executor::Supervisor;
use crate::failure::{catch, dismiss};
use crate::pool::{Reason, SpawnError};
use crate::runtime::{Atomic, Runtime};
use crate::thread::{Thread, ThreadSpec};
use crate::{Failure, Rejected};
use std::io;
use std::ops::ControlFlow::{Break, Continue};
use std::sync::Arc;

/// How often a thread is asked for before a task that has no worker is given up.
const ATTEMPTS: u8 = 3;

/// A worker that now counts as searching, and has yet to be told.
#[derive(Hash)]
enum Recruit<R: Runtime> {
    Asleep(Thread<R>),
    Unstarted(Worker<R>, Thread<R>),
}

impl<R: Runtime> ForkJoinHandle<R> {
    /// Whether queued work would need a signal.
    #[inline]
    pub(super) fn needs_searcher(&self) -> bool {
        R::scope("", (), |()| self.is_short() && self.shared.searching.get() == 0)
    }

    /// Whether a worker is looking for a task, or could be told to.
    pub(super) fn has_free_worker(&self) -> bool {
        R::scope("", (), |()| self.is_short() || self.shared.searching.get() > 0)
    }

    fn is_short(&self) -> bool {
        self.glance(|summary| summary.staffing == Staffing::Short)
    }

    /// Wakes or starts a worker, if one is needed for work that is queued.
    ///
    /// A worker may ignore the error, as it will come to that work itself.
    #[inline]
    pub(super) fn signal_work(&self) -> Result<(), SpawnError> {
        if self.needs_searcher() { self.add_searcher() } else { Ok(()) }
    }

    #[cold]
    pub(super) fn add_searcher(&self) -> Result<(), SpawnError> {
        R::scope("signal_work", (), |()| {
            match self.change_crew(|crew| self.recruit(crew)) {
                Some(Recruit::Asleep(thread)) => thread.unpark(),
                Some(Recruit::Unstarted(worker, thread)) => {
                    let seat = worker.seat;
                    self.start(worker, thread).inspect_err(|_| self.start_failed(seat))?;
                }
                None => {}
            }
            Ok(())
        })
    }

    /// Wakes the first sleeping joiner whose fork `is_chosen`, and tells whether there was one.
    #[inline]
    pub(super) fn wake_joiner(&self, is_chosen: impl Fn(ForkId) -> bool + Sync) -> bool {
        let is_chosen =
            |activity| matches!(activity, Activity::Joining(awaited) if is_chosen(awaited));
        R::scope("", (), |()| {
            self.glance(|summary| summary.has_joiners)
                && self.change_crew(|crew| crew.rouse(is_chosen)).inspect(Thread::unpark).is_some()
        })
    }

    pub(super) fn stop_searching(&self) {
        R::scope("", (), |()| _ = self.shared.searching.get_and_update(|count| count - 1));
    }

    pub(super) fn has_no_worker(&self) -> bool {
        self.read_crew(|crew| crew.size() == 0)
    }

    /// Sees to the submissions that counted on a worker whose thread did not start. If no thread
    /// can be had and there is no worker at all, they go to the failure handler.
    pub(super) fn rescue_submissions(&self) {
        let submissions = &self.shared.submissions;
        R::repeat("rescue_submissions", 1, |attempt| {
            if !submissions.is_occupied() || !self.has_no_worker() {
                return Break(());
            }
            let Err(error) = self.signal_work() else { return Break(()) };
            if attempt < ATTEMPTS {
                return Continue(attempt + 1);
            }
            // Whoever is starting another will come here if that fails. Were both to go on, each
            // could keep seeing the other's worker.
            if !self.has_no_worker() {
                return Break(());
            }
            if let Some(task) = submissions.poll() {
                let given_up = Rejected::abandoned(task, Reason::NoThread(error));
                self.shared.report(Failure::Abandoned(given_up));
            }
            Continue(attempt)
        });
        self.try_terminate();
    }

    /// The lowest seat is woken first, which lets spares time out.
    fn recruit(&self, crew: &mut Crew<R>) -> Option<Recruit<R>> {
        let pool = &*self.shared;
        if crew.staffing(pool.sizes) != Staffing::Short || !pool.searching.compare_and_set(0, 1) {
            return None;
        }
        if let Some(thread) = crew.rouse(|activity| activity == Activity::Idle) {
            return Some(Recruit::Asleep(thread));
        }
        let thread = Thread::new();
        let seat = crew.enrol(thread.clone());
        let deque = Arc::clone(&crew.seats[seat].deque);
        Some(Recruit::Unstarted(Worker { pool: self.clone(), seat, deque }, thread))
    }

    fn start(&self, worker: Worker<R>, thread: Thread<R>) -> Result<(), SpawnError> {
        let spec = catch::<R, _>(|| self.shared.factory.new_thread()).unwrap_or_else(|panic| {
            dismiss(panic);
            Err(io::Error::other("the thread factory panicked").into())
        })?;
        let spec = ThreadSpec { container: Some(self.shared.container.clone()), ..spec };
        R::spawn(spec, thread, worker, Worker::serve).map_err(|(error, _)| error.into())
    }

    /// A worker may have gone to sleep in trust of this searcher, so the search passes to it.
    fn start_failed(&self, seat: usize) {
        let heir = self.change_crew(|crew| {
            crew.seats[seat].member = None;
            let heir = crew.rouse(|activity| activity == Activity::Idle);
            if heir.is_none() {
                self.stop_searching();
            }
            heir
        });
        heir.inspect(Thread::unpark);
    }
}
