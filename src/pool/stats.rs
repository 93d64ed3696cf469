//! The figures that a pool reports. Each may be out of date by the time it is returned.

use super::worker::Worker;
use super::{PoolHandle, RunState};
use crate::Limit;
use crate::runtime::{Counter, Lock, Mutex, Runtime};

/// A pool's figures, read together.
///
/// ```
/// let pool = juc::ThreadPoolExecutor::builder().build()?;
/// let stats = pool.stats();
/// if stats.queue_usage() > 0.8 {
///     eprintln!("the queue is nearly full: {stats:?}");
/// }
/// # Ok::<(), juc::ConfigError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// See [`PoolHandle::run_state`].
    pub state: RunState,
    /// See [`PoolHandle::core_pool_size`].
    pub core_pool_size: usize,
    /// See [`PoolHandle::maximum_pool_size`].
    pub maximum_pool_size: Limit,
    /// See [`PoolHandle::pool_size`].
    pub pool_size: usize,
    /// See [`PoolHandle::active_count`].
    pub active: usize,
    /// See [`PoolHandle::largest_pool_size`].
    pub largest: usize,
    /// How many tasks are in the queue.
    pub queued: usize,
    /// How many tasks the queue can hold.
    pub queue_capacity: Limit,
    /// See [`PoolHandle::completed_task_count`].
    pub completed: u64,
    /// How often the rejection handler was called, whatever it did with the task.
    pub rejected: u64,
    /// `completed`, `active` and `queued` together.
    pub task_count: u64,
}

impl Stats {
    /// The queue's length over its capacity: 0 for an unbounded or a hand-off queue, and above 1
    /// after the capacity was set below the length.
    pub fn queue_usage(&self) -> f64 {
        match self.queue_capacity {
            Limit::AtMost(0) | Limit::Unbounded => 0.0,
            Limit::AtMost(capacity) => self.queued as f64 / capacity as f64,
        }
    }
}

impl<R: Runtime> PoolHandle<R> {
    /// All the figures. No worker joins or leaves while they are read, but tasks may move on.
    pub fn stats(&self) -> Stats {
        let pool = &*self.shared;
        let _main_lock = pool.main_lock.lock();
        let (completed, active, queued) =
            (self.completed_task_count(), self.active_count(), pool.queue.len());
        Stats {
            state: self.run_state(),
            core_pool_size: self.core_pool_size(),
            maximum_pool_size: self.maximum_pool_size(),
            pool_size: self.pool_size(),
            active,
            largest: self.largest_pool_size(),
            queued,
            queue_capacity: pool.queue.capacity(),
            completed,
            rejected: pool.rejected_count.get(),
            task_count: completed + (active + queued) as u64,
        }
    }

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
