use super::steps::{scripted_panic, unless_panicked};
use super::submit::dispose;
use super::{Instrumented, Placement, Stage};
use crate::properties::{Event, Instance};
use crate::scenario::Fate;
use crate::sim::Digest;
use crate::trace::Remark;
use juc::executor::Origin;
use juc::runtime::Mutex;
use juc::sync::{Timeout, WaitError};
use juc::{Admission, Executor, ExecutorService, Rejected, Task};
use std::cell::Cell;

/// The pool as one step uses it: each call is reported, and `submit` and the like are the library's.
///
/// It is not `Sync`, so no `scope` can capture it and forget what its cells hold.
pub(super) struct Caller<'a, R: Instrumented> {
    stage: &'a Stage<R>,
    /// The instances that the coming calls of `execute` hand in.
    coming: Cell<&'a [Instance]>,
    /// A call has queued its task and thrown, as only the JDK's does.
    pub(super) threw: Cell<bool>,
}

impl<'a, R: Instrumented> Caller<'a, R> {
    pub(super) fn new(stage: &'a Stage<R>, coming: &'a [Instance]) -> Self {
        Self { stage, coming: Cell::new(coming), threw: Cell::new(false) }
    }

    /// Announces the next instance as `task`.
    pub(super) fn begin(&self, task: &Task<R>) -> Instance {
        let (&instance, rest) =
            self.coming.get().split_first().expect("each task has its instance");
        self.coming.set(rest);
        if let Some(tickets) = &self.stage.tickets[instance.task.0] {
            let ticket = task.ticket();
            R::scope("", (), |()| tickets.lock().push((instance.number, ticket)));
        }
        R::report(Placement::WithNext, Event::Submitting(instance));
        if !task.due().is_zero() {
            R::report(Placement::Immediate, Event::Due(instance, task.due()));
        }
        R::remark(|| Remark::Ticket(instance, Digest::of(&task.ticket()).hash));
        instance
    }
}

impl<R: Instrumented> Executor<R> for Caller<'_, R> {
    fn execute_task(&self, task: Task<R>) -> Result<Admission<R>, Rejected<R>> {
        let instance = self.begin(&task);
        let Some(result) = unless_panicked(|| self.stage.pool.execute(task)) else {
            // If the task has no fate yet, the panic was all that its caller heard of it.
            R::report(Placement::WithPrevious, Event::Settled(instance, Fate::Failed));
            R::report(Placement::Immediate, Event::NoHandleGiven(instance));
            R::remark(|| Remark::Submitted);
            scripted_panic();
        };
        match result {
            Ok(Admission::NewWorker | Admission::Queued(_)) => {
                R::report(Placement::WithPrevious, Event::Accepted(instance));
            }
            Ok(Admission::QueuedAndThrew(_)) => {
                R::report(Placement::WithPrevious, Event::Disowned(instance));
                self.threw.set(true);
            }
            Ok(_) => {}
            Err(_) => {
                R::report(Placement::WithPrevious, Event::Settled(instance, Fate::Rejected));
                R::report(Placement::Immediate, Event::NoHandleGiven(instance));
            }
        }
        R::remark(|| Remark::Submitted);
        result
    }

    fn origin(&self) -> Origin<R> {
        self.stage.pool.origin()
    }
}

impl<R: Instrumented> ExecutorService<R> for Caller<'_, R> {
    fn shutdown(&self) {
        self.stage.pool.shutdown();
        R::report(Placement::WithPrevious, Event::ShutdownReturned);
    }

    /// A scenario drops the list.
    fn shutdown_now(&self) -> Vec<Task<R>> {
        let tasks = self.stage.pool.shutdown_now();
        R::report(Placement::WithPrevious, Event::ShutdownNowReturned);
        dispose::<R>(tasks, Fate::Returned);
        Vec::new()
    }

    fn is_shutdown(&self) -> bool {
        self.stage.pool.is_shutdown()
    }

    fn is_terminated(&self) -> bool {
        self.stage.pool.is_terminated()
    }

    fn wait_terminated(&self, timeout: Timeout) -> Result<(), WaitError> {
        self.stage.pool.wait_terminated(timeout)
    }
}
