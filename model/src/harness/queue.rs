use super::{Instrumented, Note, Placement};
use crate::properties::{Item, QueueCall, QueueReply};
use crate::sim::Digest;
use crate::trace::Remark;
use juc::queue::BlockingQueue;
use juc::sync::{Timeout, WaitError};
use juc::{ConfigError, Limit, Task, Ticket};
use std::time::Duration;

/// A queue that tells the watchers what it does, and is otherwise the one that it wraps.
pub(super) struct Reporting<R: Instrumented> {
    pub(super) queue: Box<dyn BlockingQueue<R>>,
    pub(super) calls: Calls,
}

/// Whether each call and its reply are reported, to be compared with a sequential queue.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Calls {
    Unreported,
    Reported,
    ReportedWithTimes,
}

impl<R: Instrumented> Reporting<R> {
    fn call<T>(
        &self,
        call: impl FnOnce() -> QueueCall,
        make: impl FnOnce() -> T,
        reply: impl FnOnce(&T) -> QueueReply,
    ) -> T {
        if self.calls == Calls::Unreported {
            return make();
        }
        let now = || if self.calls == Calls::ReportedWithTimes { R::now() } else { Duration::MAX };
        R::note(Placement::WithNext, Note::QueueCalled(call(), now()));
        let result = make();
        R::note(Placement::WithPrevious, Note::QueueReplied(reply(&result), now()));
        result
    }
}

fn key<R: Instrumented>(ticket: Ticket<R>) -> u128 {
    Digest::of(&ticket).hash
}

fn item<R: Instrumented>(task: &Task<R>) -> Item {
    Item { key: key(task.ticket()), priority: task.priority(), due: task.due() }
}

fn took<'a, R: Instrumented>(tasks: impl IntoIterator<Item = &'a Task<R>>) -> QueueReply {
    QueueReply::Took(tasks.into_iter().map(item).collect())
}

impl<R: Instrumented> BlockingQueue<R> for Reporting<R> {
    fn offer(&self, task: Task<R>) -> Result<Ticket<R>, Task<R>> {
        let offered = (self.calls != Calls::Unreported).then(|| item(&task));
        let call = || QueueCall::Offer(offered.expect("calls are reported"));
        let result =
            self.call(call, || self.queue.offer(task), |result| QueueReply::Answer(result.is_ok()));
        R::remark(|| if result.is_ok() { Remark::OfferTaken } else { Remark::OfferRefused });
        if result.is_err() {
            R::note(Placement::Immediate, Note::QueueRefused);
        }
        result
    }

    fn put(&self, task: Task<R>, timeout: Timeout) -> Result<Ticket<R>, (Task<R>, WaitError)> {
        let call = QueueCall::Put(item(&task), timeout);
        self.call(
            || call,
            || self.queue.put(task, timeout),
            |result| match result {
                Err((_, WaitError::Interrupted)) => QueueReply::Interrupted,
                _ => QueueReply::Answer(result.is_ok()),
            },
        )
    }

    fn poll(&self) -> Option<Task<R>> {
        self.call(|| QueueCall::Poll, || self.queue.poll(), |task| took(task))
    }

    fn take(&self, timeout: Timeout) -> Result<Task<R>, WaitError> {
        R::remark(|| Remark::Taking(timeout));
        let result = self.call(
            || QueueCall::Take(timeout),
            || self.queue.take(timeout),
            |result| match result {
                Err(WaitError::Interrupted) => QueueReply::Interrupted,
                _ => took(result),
            },
        );
        R::remark(|| Remark::Took(result.as_ref().map(drop).map_err(|&error| error)));
        result
    }

    fn remove(&self, ticket: Ticket<R>) -> Option<Task<R>> {
        let reply = |task: &Option<_>| QueueReply::Answer(task.is_some());
        let task =
            self.call(|| QueueCall::Remove(key(ticket)), || self.queue.remove(ticket), reply);
        R::remark(|| Remark::Answer(task.is_some()));
        task
    }

    fn remove_cancelled(&self) -> Vec<Task<R>> {
        let reply = |tasks: &Vec<Task<R>>| {
            QueueReply::Removed(tasks.iter().map(|task| key(task.ticket())).collect())
        };
        self.call(|| QueueCall::RemoveSome, || self.queue.remove_cancelled(), reply)
    }

    fn drain(&self) -> Vec<Task<R>> {
        self.call(|| QueueCall::Drain, || self.queue.drain(), |tasks| took(tasks))
    }

    fn tickets(&self) -> Vec<Ticket<R>> {
        self.queue.tickets()
    }

    fn len(&self) -> usize {
        self.queue.len()
    }

    fn is_empty(&self) -> bool {
        let empty = self.call(
            || QueueCall::IsEmpty,
            || self.queue.is_empty(),
            |&empty| QueueReply::Answer(empty),
        );
        R::remark(|| Remark::Answer(empty));
        empty
    }

    fn capacity(&self) -> Limit {
        self.queue.capacity()
    }

    fn set_capacity(&self, capacity: Limit) -> Result<(), ConfigError> {
        let reply = |result: &Result<(), _>| QueueReply::Answer(result.is_ok());
        self.call(|| QueueCall::SetCapacity(capacity), || self.queue.set_capacity(capacity), reply)
    }
}
