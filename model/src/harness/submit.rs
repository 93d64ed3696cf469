//! Handing a scenario's tasks to the pool, and following what becomes of them.

use super::caller::Caller;
use super::steps::{Actor, scripted_panic, unless_panicked};
use super::{Instrumented, Note, Placement, Stage};
use crate::properties::{Event, Instance, Start};
use crate::scenario::{Cadence, Fate, Repetition, StepResult, Submission, TaskRef};
use crate::trace::Remark;
use juc::executor::InvokeError;
use juc::pool::{Reason, SpawnError};
use juc::runtime::{Atomic, Mutex};
use juc::sync::Timeout;
use juc::thread::Thread;
use juc::{Executor, ExecutorService, Rejected, Task, TaskHandle, Ticket};
use std::ops::ControlFlow::{Break, Continue};
use std::sync::{Arc, Weak};
use std::time::Duration;

/// How a task is handed in.
#[derive(Clone, Copy)]
pub(super) enum Way {
    Execute,
    Submit,
    Schedule(Option<Repetition>),
    Offer,
    Put(Timeout),
}

impl Way {
    fn verb(self) -> &'static str {
        match self {
            Self::Execute => "execute",
            Self::Submit => "submit",
            Self::Schedule(repetition) => Cadence::verb(repetition.map(|it| it.cadence)),
            Self::Offer => "offer",
            Self::Put(_) => "put",
        }
    }
}

/// Which results an invocation waits for.
#[derive(Clone, Copy)]
pub(super) enum Wanted {
    All,
    Any,
}

/// What a task's closure owns. The stage is taken out when it runs, so a drop that still finds it
/// there is the drop of a task that never ran.
pub(super) struct Token<R: Instrumented> {
    stage: Option<Weak<Stage<R>>>,
    instance: Instance,
}

impl<R: Instrumented> Token<R> {
    pub(super) fn new(stage: &Stage<R>, instance: Instance) -> Self {
        Self { stage: Some(Weak::clone(&stage.me)), instance }
    }

    /// For a periodic task, which always has a run still to make.
    pub(super) fn stage(&self) -> Arc<Stage<R>> {
        Stage::of(self.stage.as_ref().expect("only `run` takes the stage"))
    }

    pub(super) fn run(mut self) {
        if let Some(stage) = self.stage.take() {
            Stage::of(&stage).run_body(self.instance);
        }
    }
}

impl<R: Instrumented> Drop for Token<R> {
    fn drop(&mut self) {
        // A task that goes down with a panic was given to no one, so that settles nothing.
        if self.stage.is_some() && R::is_running() {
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
    pub(super) fn submit_copies(&self, way: Way, submission: Submission) -> StepResult {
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
            let result = self.submit(way, submission, self.instance(submission, copy));
            if result == StepResult::Interrupted {
                return Break(result);
            }
            let keep = so_far == StepResult::Ok && self.plan.remembers_last;
            Continue((copy + 1, if keep { result } else { so_far }))
        })
    }

    pub(super) fn invoke(
        &self,
        wanted: Wanted,
        submissions: &[Submission],
        timeout: Option<Duration>,
    ) -> StepResult {
        let instances: Vec<_> =
            submissions.iter().map(|&submission| self.instance(submission, 0)).collect();
        let caller = Caller::new(self, &instances);
        let bodies = instances.iter().map(|&instance| self.callable(instance));
        let result = unless_panicked(|| match (wanted, timeout) {
            (Wanted::All, None) => caller.invoke_all(bodies).map(drop),
            (Wanted::All, Some(timeout)) => {
                caller.invoke_all_timeout(bodies, timeout).and_then(|handles| {
                    let in_time = !handles.iter().any(|handle| handle.is_cancelled());
                    in_time.then_some(()).ok_or(InvokeError::TimedOut)
                })
            }
            (Wanted::Any, None) => caller.invoke_any(bodies),
            (Wanted::Any, Some(timeout)) => caller.invoke_any_timeout(bodies, timeout),
        });
        R::note(Placement::Immediate, Note::MakingFuture(None));
        instances.iter().for_each(|&instance| self.publish(instance, Err(StepResult::Refused)));
        match result {
            Some(Ok(())) => StepResult::Ok,
            Some(Err(InvokeError::Rejected { rejected, .. })) => refusal(&rejected),
            Some(Err(InvokeError::Interrupted)) => StepResult::Interrupted,
            Some(Err(InvokeError::TimedOut)) => StepResult::TimedOut,
            Some(Err(_)) | None => StepResult::Failed,
        }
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

    fn instance(&self, submission: Submission, copy: usize) -> Instance {
        let number = match submission.first_instance {
            Some(first) => first + copy,
            None => self.numbering[submission.task.0]
                .as_ref()
                .expect("the plan has seen this step")
                .get_and_update(|next| next + 1),
        };
        Instance { task: submission.task, number }
    }

    fn body(&self, instance: Instance) -> impl FnOnce() + Send + use<R> {
        let token = Token::new(self, instance);
        move || token.run()
    }

    /// A body that the library is about to make a future of.
    fn callable(&self, instance: Instance) -> impl FnOnce() + Send + use<R> {
        R::note(Placement::Immediate, Note::MakingFuture(Some(instance)));
        self.body(instance)
    }

    fn submit(&self, way: Way, submission: Submission, instance: Instance) -> StepResult {
        R::remark(|| Remark::HandingIn(way.verb()));
        let caller = Caller::new(self, std::slice::from_ref(&instance));
        let adjust = |task: Task<R>| {
            let task = submission.priority.into_iter().fold(task, Task::with_priority);
            submission.delay.into_iter().fold(task, Task::with_delay)
        };
        let task = || adjust(Task::from(self.body(instance)));
        let queue = self.pool.queue();
        let handed_in = unless_panicked(|| match way {
            Way::Execute => caller.execute(task()).map(|_| None).map_err(|error| refusal(&error)),
            Way::Submit => caller
                .submit_with(self.callable(instance), adjust)
                .map(Some)
                .map_err(|error| refusal(&error)),
            Way::Schedule(repetition) => self
                .schedule(&caller, instance, submission.delay.unwrap_or_default(), repetition)
                .map(Some),
            Way::Offer => enqueue(&caller, task(), |task| {
                queue.offer(task).map_err(|task| (task, StepResult::Rejected))
            }),
            Way::Put(timeout) => enqueue(&caller, task(), |task| {
                queue.put(task, timeout).map_err(|(task, error)| (task, error.into()))
            }),
        });
        let handed_in =
            handed_in.filter(|_| !caller.threw.get()).unwrap_or(Err(StepResult::Failed));
        let result = handed_in.as_ref().err().copied().unwrap_or(StepResult::Ok);
        self.publish(instance, handed_in.and_then(|handle| handle.ok_or(StepResult::Refused)));
        result
    }

    fn run_body(&self, instance: Instance) {
        let fate = self.take_body_steps(instance);
        R::report(Placement::WithNext, Event::Settled(instance, fate));
        if fate == Fate::Failed {
            scripted_panic();
        }
    }

    /// Starts a run of `instance`, and returns how it ended.
    pub(super) fn take_body_steps(&self, instance: Instance) -> Fate {
        let needs = self.plan.tasks[instance.task.0];
        R::scope("", (), |()| {
            let start = Start { instance, at: needs.start_time.then(R::now), ranked: needs.rank };
            R::note(Placement::WithPrevious, Note::Started(start));
        });
        let steps = &self.plan.scenario.tasks[instance.task.0].steps;
        R::scope("", (), |()| match unless_panicked(|| self.take_steps(Actor::Task, steps)) {
            Some(Continue(())) => Fate::Ran,
            Some(Break(())) => Fate::Interrupted,
            None => Fate::Failed,
        })
    }
}

/// Adds `task` straight to the queue, which gives no handle.
fn enqueue<R: Instrumented>(
    caller: &Caller<'_, R>,
    task: Task<R>,
    add: impl FnOnce(Task<R>) -> Result<Ticket<R>, (Task<R>, StepResult)>,
) -> Result<Option<TaskHandle<(), R>>, StepResult> {
    let instance = caller.begin(&task);
    let added = add(task).map_err(|(task, result)| {
        dispose::<R>(task, Fate::Rejected);
        result
    });
    if added.is_ok() {
        R::report(Placement::WithPrevious, Event::Accepted(instance));
    }
    R::remark(|| Remark::Submitted);
    added.map(|_| None)
}

pub(super) fn refusal<R: Instrumented>(rejected: &Rejected<R>) -> StepResult {
    let threw = matches!(rejected.reason(), Reason::NoThread(SpawnError::Failed(_)));
    if threw { StepResult::Failed } else { StepResult::Rejected }
}
