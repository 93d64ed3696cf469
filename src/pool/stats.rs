//! The figures that a pool reports. Each may be out of date by the time it is returned.

use super::worker::Worker;
use super::{PoolHandle, RunState};
use crate::runtime::{Counter, Lock, Mutex, Runtime};

impl<R: Runtime> PoolHandle<R> {
    /// How many workers are in the worker set. One that is leaving still counts, so this can be
    /// above the maximum size for a moment.
    pub fn pool_size(&self) -> usize {
        let _main_lock = self.shared.main_lock.lock();
        if self.is_at_least(RunState::Tidying) { 0 } else { self.shared.workers.lock().len() }
    }

    /// How many workers are running a task, or have yet to start.
    pub fn active_count(&self) -> usize {
        let _main_lock = self.shared.main_lock.lock();
        self.worker_set().iter().filter(|worker| worker.is_locked()).count()
    }

    /// The greatest [`pool_size`](Self::pool_size) so far.
    pub fn largest_pool_size(&self) -> usize {
        let _main_lock = self.shared.main_lock.lock();
        self.shared.largest_pool_size.get() as usize
    }

    /// Completed, active and queued tasks together. It can fall, and leaves out rejected ones.
    pub fn task_count(&self) -> u64 {
        let _main_lock = self.shared.main_lock.lock();
        let taken = self.sum_over_workers(|worker| {
            worker.completed_tasks().get() + u64::from(worker.is_locked())
        });
        taken + self.shared.queue.len() as u64
    }

    /// How many tasks the workers have finished with, those that panicked included.
    pub fn completed_task_count(&self) -> u64 {
        let _main_lock = self.shared.main_lock.lock();
        self.sum_over_workers(|worker| worker.completed_tasks().get())
    }

    /// The tasks of the workers that have left, plus `figure` for each that has not.
    fn sum_over_workers(&self, figure: impl Fn(&Worker<R>) -> u64) -> u64 {
        self.shared.completed_task_count.get() + self.worker_set().iter().map(figure).sum::<u64>()
    }
}
