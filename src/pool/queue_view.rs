use super::PoolHandle;
use crate::queue::BlockingQueue;
use crate::runtime::{Os, Runtime};
use crate::sync::{Timeout, WaitError};
use crate::{DropReason, Repair, Task, Ticket};
use std::ops::Deref;

/// A pool's queue, as [`PoolHandle::queue`] lends it. It has all of [`BlockingQueue`]'s methods.
///
/// After shutdown, a worker that has seen a task in the queue waits for it. So whatever takes a
/// task out through this view also lets the pool see whether it has finished.
pub struct QueueView<'a, R: Runtime = Os>(&'a PoolHandle<R>);

impl<R: Runtime> PoolHandle<R> {
    /// The queue, for monitoring and for rejection handlers. A task that is put straight into it
    /// may never get a worker.
    pub fn queue(&self) -> QueueView<'_, R> {
        QueueView(self)
    }
}

impl<R: Runtime> QueueView<'_, R> {
    /// See [`BlockingQueue::poll`].
    pub fn poll(&self) -> Option<Task<R>> {
        self.0.shared.queue.poll().map(|task| self.taken_out(task))
    }

    /// See [`BlockingQueue::take`].
    ///
    /// # Errors
    /// The time ran out, or the thread was interrupted.
    pub fn take(&self, timeout: Timeout) -> Result<Task<R>, WaitError> {
        self.0.shared.queue.take(timeout).map(|task| self.taken_out(task))
    }

    /// See [`BlockingQueue::remove`].
    pub fn remove(&self, ticket: Ticket<R>) -> Option<Task<R>> {
        self.0.shared.queue.remove(ticket).map(|task| self.taken_out(task))
    }

    /// See [`BlockingQueue::drain`].
    pub fn drain(&self) -> Vec<Task<R>> {
        let tasks = self.0.shared.queue.drain();
        self.may_be_empty();
        tasks.into_iter().map(|task| task.kept_back(DropReason::Removed)).collect()
    }

    /// See [`BlockingQueue::remove_cancelled`].
    pub fn remove_cancelled(&self) -> Vec<Task<R>> {
        let tasks = self.0.shared.queue.remove_cancelled();
        self.may_be_empty();
        tasks
    }

    pub(super) fn taken_out(&self, task: Task<R>) -> Task<R> {
        self.may_be_empty();
        task.kept_back(DropReason::Removed)
    }

    fn may_be_empty(&self) {
        if self.0.semantics().repairs(Repair::DiscardOldestStrandsWorker) {
            self.0.try_terminate();
        }
    }
}

impl<R: Runtime> Deref for QueueView<'_, R> {
    type Target = dyn BlockingQueue<R>;

    fn deref(&self) -> &Self::Target {
        &*self.0.shared.queue
    }
}
