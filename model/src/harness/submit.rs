//! Handing a scenario's tasks to the pool, and following what becomes of them.

use super::steps::{Actor, unless_panicked};
use super::{Instrumented, Note, Placement, ScriptedPanic, Stage};
use crate::properties::{Event, Instance, Start};
use crate::scenario::{Fate, StepResult, Submission, TaskRef};
use crate::sim::Digest;
use crate::trace::Remark;
use juc::pool::{Reason, SpawnError};
use juc::runtime::{Atomic, Mutex};
use juc::thread::Thread;
use juc::{Admission, Task};
use std::ops::ControlFlow::{Break, Continue};
use std::panic;
use std::sync::Weak;

/// What a task's closure owns. The stage is taken out when it runs, so a drop that still finds it
/// there is the drop of a task that never ran.
struct Token<R: Instrumented> {
    stage: Option<Weak<Stage<R>>>,
    instance: Instance,
}

impl<R: Instrumented> Token<R> {
    fn run(mut self) {
        if let Some(stage) = self.stage.take() {
            Stage::of(&stage).run_body(self.instance);
        }
    }
}

impl<R: Instrumented> Drop for Token<R> {
    fn drop(&mut self) {
        // A task that goes down with a panic was given to no one, so that settles nothing.
        if self.stage.is_some() && !std::thread::panicking() && R::is_running() {
            R::note(Placement::WithPrevious, Note::Dropped(self.instance));
        }
    }
}

/// Drops tasks that have come back, in a scope whose name tells the watcher their fate.
pub(super) fn dispose<R: Instrumented>(tasks: impl Send + 'static, fate: Fate) {
    R::scope(fate.name(), tasks, drop);
}

impl<R: Instrumented> Stage<R> {
    /// The result is the first that is not ok. An interrupt between copies ends the step.
    pub(super) fn submit_copies(&self, submission: Submission) -> StepResult {
        let timeline = submission.every.map(|every| (R::now(), every));
        R::repeat("", (0, StepResult::Ok), |(copy, so_far)| {
            if copy == submission.copies {
                return Break(so_far);
            }
            let on_time = R::scope("", (), |()| match timeline {
                Some((start, every)) if copy > 0 => {
                    let due = start + every.saturating_mul(copy as u32);
                    Thread::<R>::sleep(due.saturating_sub(R::now()))
                }
                _ => Ok(()),
            });
            if on_time.is_err() {
                return Break(StepResult::Interrupted);
            }
            let number = match submission.first_instance {
                Some(first) => first + copy,
                None => self.numbering[submission.task.0]
                    .as_ref()
                    .expect("the plan has seen this step")
                    .get_and_update(|next| next + 1),
            };
            let result = self.submit(Instance { task: submission.task, number });
            let keep = so_far == StepResult::Ok && self.plan.remembers_last;
            Continue((copy + 1, if keep { result } else { so_far }))
        })
    }

    pub(super) fn remove(&self, tasks: TaskRef) -> StepResult {
        let tickets = R::scope("", (), |()| {
            let known = self.tickets[tasks.task.0].as_ref().expect("the plan has seen this step");
            let named = |number| tasks.instance.is_none_or(|instance| instance == number);
            let known = known.lock();
            known
                .iter()
                .filter(|(number, _)| named(*number))
                .map(|entry| entry.1)
                .collect::<Vec<_>>()
        });
        let mut result = StepResult::Failed;
        for ticket in tickets {
            if let Some(task) = self.pool.remove(ticket) {
                dispose::<R>(task, Fate::Removed);
                result = StepResult::Ok;
            }
        }
        result
    }

    fn submit(&self, instance: Instance) -> StepResult {
        let token = Token { stage: Some(Weak::clone(&self.me)), instance };
        let task = Task::from(move || token.run());
        if let Some(tickets) = &self.tickets[instance.task.0] {
            let ticket = task.ticket();
            R::scope("", (), |()| tickets.lock().push((instance.number, ticket)));
        }
        R::report(Placement::WithNext, Event::Submitting(instance));
        R::remark(|| Remark::Ticket(instance, Digest::of(&task.ticket()).hash));
        let result = match unless_panicked(|| self.pool.execute(task)) {
            Some(Ok(Admission::NewWorker | Admission::Queued(_))) => {
                R::report(Placement::WithPrevious, Event::Accepted(instance));
                StepResult::Ok
            }
            Some(Ok(Admission::QueuedAndThrew(_))) => {
                R::report(Placement::WithPrevious, Event::Disowned(instance));
                StepResult::Failed
            }
            Some(Ok(_)) => StepResult::Ok,
            Some(Err(rejected)) => {
                let threw = matches!(rejected.reason(), Reason::NoThread(SpawnError::Failed(_)));
                dispose::<R>(rejected, Fate::Rejected);
                if threw { StepResult::Failed } else { StepResult::Rejected }
            }
            None => {
                // If the task has no fate yet, the panic was all that its caller heard of it.
                R::report(Placement::WithPrevious, Event::Settled(instance, Fate::Failed));
                StepResult::Failed
            }
        };
        R::remark(|| Remark::Submitted);
        result
    }

    fn run_body(&self, instance: Instance) {
        let needs = self.plan.tasks[instance.task.0];
        R::scope("", (), |()| {
            let start = Start { instance, at: needs.start_time.then(R::now), ranked: needs.rank };
            R::note(Placement::WithPrevious, Note::Started(start));
        });
        let steps = &self.plan.scenario.tasks[instance.task.0].steps;
        let fate =
            R::scope("", (), |()| match unless_panicked(|| self.take_steps(Actor::Task, steps)) {
                Some(Continue(())) => Fate::Ran,
                Some(Break(())) => Fate::Interrupted,
                None => Fate::Failed,
            });
        R::report(Placement::WithNext, Event::Settled(instance, fate));
        if fate == Fate::Failed {
            panic::resume_unwind(Box::new(ScriptedPanic));
        }
    }
}
