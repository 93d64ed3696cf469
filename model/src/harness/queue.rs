use super::{Instrumented, Note, Placement};
use crate::trace::Remark;
use juc::queue::BlockingQueue;
use juc::sync::{Timeout, WaitError};
use juc::{Limit, Task, Ticket};

/// A queue that tells the watchers how each offer ends, and is otherwise the one that it wraps.
pub(super) struct Reporting<Q>(pub(super) Q);

impl<R: Instrumented, Q: BlockingQueue<R>> BlockingQueue<R> for Reporting<Q> {
    fn offer(&self, task: Task<R>) -> Result<Ticket<R>, Task<R>> {
        let result = self.0.offer(task);
        R::remark(|| if result.is_ok() { Remark::OfferTaken } else { Remark::OfferRefused });
        if result.is_err() {
            R::note(Placement::Immediate, Note::QueueRefused);
        }
        result
    }

    fn poll(&self) -> Option<Task<R>> {
        self.0.poll()
    }

    fn take(&self, timeout: Timeout) -> Result<Task<R>, WaitError> {
        R::remark(|| Remark::Taking(timeout));
        let result = self.0.take(timeout);
        R::remark(|| Remark::Took(result.as_ref().map(drop).map_err(|&error| error)));
        result
    }

    fn remove(&self, ticket: Ticket<R>) -> Option<Task<R>> {
        let task = self.0.remove(ticket);
        R::remark(|| Remark::Answer(task.is_some()));
        task
    }

    fn drain(&self) -> Vec<Task<R>> {
        self.0.drain()
    }

    fn tickets(&self) -> Vec<Ticket<R>> {
        self.0.tickets()
    }

    fn len(&self) -> usize {
        self.0.len()
    }

    fn is_empty(&self) -> bool {
        let empty = self.0.is_empty();
        R::remark(|| Remark::Answer(empty));
        empty
    }

    fn capacity(&self) -> Limit {
        self.0.capacity()
    }
}
