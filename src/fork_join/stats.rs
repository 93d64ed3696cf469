//! A pool's figures. Each is read at some moment during the call.

use super::ForkJoinHandle;
use super::crew::Activity;
use crate::runtime::{Counter, Runtime};
use std::fmt;

impl<R: Runtime> ForkJoinHandle<R> {
    /// How many workers are to be running tasks at once.
    pub fn parallelism(&self) -> usize {
        self.shared.sizes.parallelism
    }

    /// How many workers there are, with spares.
    pub fn pool_size(&self) -> usize {
        self.read_crew(|crew| crew.size())
    }

    /// How many workers are in a task or looking for one.
    pub fn active_thread_count(&self) -> usize {
        self.read_crew(|crew| crew.size() - crew.count(Activity::Idle))
    }

    /// Whether every worker is idle and no submission waits.
    pub fn is_quiescent(&self) -> bool {
        self.read_crew(|crew| {
            crew.count(Activity::Idle) == crew.size() && !self.shared.submissions.is_occupied()
        })
    }

    /// How many forks have been taken from another worker's deque. Unlike Java's count, it leaves
    /// out submissions.
    pub fn steal_count(&self) -> u64 {
        self.shared.steals.get()
    }

    /// How many tasks have been handed in and not yet started.
    pub fn queued_submission_count(&self) -> usize {
        self.shared.submissions.len()
    }

    /// How many forks wait in the workers' deques.
    pub fn queued_task_count(&self) -> usize {
        self.read_crew(|crew| crew.seats.iter().map(|seat| seat.deque.len()).sum())
    }
}

impl<R: Runtime> fmt::Debug for ForkJoinHandle<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ForkJoinHandle")
            .field("state", &self.run_state())
            .field("parallelism", &self.parallelism())
            .field("pool_size", &self.pool_size())
            .field("active", &self.active_thread_count())
            .field("tasks", &self.queued_task_count())
            .field("submissions", &self.queued_submission_count())
            .finish()
    }
}
