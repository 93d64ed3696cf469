//! What each step of a scenario does.

use super::caller::Caller;
use super::stage::SpawnFault;
use super::submit::{Wanted, Way, dispose};
use super::{Instrumented, Placement, Question, ScriptedPanic, Stage};
use crate::properties::Event;
use crate::scenario::{Fate, Step, StepResult, Target};
use crate::trace::Remark;
use juc::executor::ShutdownOutcome;
use juc::future::SharedHandle;
use juc::runtime::Mutex;
use juc::sync::{Timeout, WaitError};
use juc::thread::Thread;
use juc::{ConfigError, ExecutorService, Task};
use std::ops::ControlFlow::{self, Break, Continue};
use std::panic::{self, AssertUnwindSafe};
use std::time::Duration;

/// Whose steps these are.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Actor {
    Thread,
    Task,
    Hook,
}

impl<R: Instrumented> Stage<R> {
    /// Breaks if a task or a hook is cut short by an interrupt.
    pub(super) fn take_steps(&self, actor: Actor, steps: &[Step]) -> ControlFlow<()> {
        R::repeat("script", (0, StepResult::Ok), |(place, last)| {
            let Some(step) = steps.get(place) else { return Break(Continue(())) };
            let result = self.take_step(step, last);
            if result == Some(StepResult::Interrupted) && actor != Actor::Thread {
                return Break(Break(()));
            }
            Continue((place + 1, result.filter(|_| self.plan.remembers_last).unwrap_or(last)))
        })
    }

    /// `None` for a step that only looks.
    fn take_step(&self, step: &Step, last: StepResult) -> Option<StepResult> {
        match *step {
            Step::If(condition, ref step) => {
                R::ask(Question { condition, last }).then(|| self.take_step(step, last))?
            }
            Step::Expect(condition) => {
                if !R::ask(Question { condition, last }) {
                    R::report(Placement::Immediate, Event::Unexpected(condition));
                }
                None
            }
            Step::Execute(submission) => Some(self.submit_copies(Way::Execute, submission)),
            Step::Submit(submission) => Some(self.submit_copies(Way::Submit, submission)),
            Step::Schedule(submission, repetition) => {
                Some(self.submit_copies(Way::Schedule(repetition), submission))
            }
            Step::Offer(submission) => Some(self.submit_copies(Way::Offer, submission)),
            Step::Put(submission, timeout) => {
                Some(self.submit_copies(Way::Put(or_never(timeout)), submission))
            }
            _ => {
                R::remark(|| Remark::Step(step.clone()));
                if *step == Step::Panic {
                    scripted_panic();
                }
                let result = unless_panicked(|| self.perform(step)).unwrap_or(StepResult::Failed);
                R::remark(|| Remark::StepEnded(result));
                Some(result)
            }
        }
    }

    fn perform(&self, step: &Step) -> StepResult {
        let pool = &self.pool;
        match *step {
            Step::Remove(tasks) => return self.remove(tasks),
            Step::InvokeAll(ref submissions, timeout) => {
                return self.invoke(Wanted::All, submissions, timeout);
            }
            Step::InvokeAny(ref submissions, timeout) => {
                return self.invoke(Wanted::Any, submissions, timeout);
            }
            Step::Get(tasks, timeout) => return self.get(tasks, timeout),
            Step::Cancel(tasks) => return self.cancel(tasks, SharedHandle::cancel),
            Step::CancelAndInterrupt(tasks) => {
                return self.cancel(tasks, SharedHandle::cancel_and_interrupt);
            }
            Step::Forget(tasks) => return self.forget(tasks),
            Step::SetPolicy(policy, on) => self.set_policy(policy, on),
            Step::Purge => pool.purge(),
            Step::Poll => return took::<R>(pool.queue().poll().ok_or(StepResult::Failed)),
            Step::Take(timeout) => {
                return took::<R>(pool.queue().take(or_never(timeout)).map_err(StepResult::from));
            }
            Step::Drain => dispose::<R>(pool.queue().drain(), Fate::Removed),
            Step::SetCapacity(capacity) => {
                return self.checked(pool.queue().set_capacity(capacity));
            }
            Step::Shutdown => Caller::new(self, &[]).shutdown(),
            Step::ShutdownNow => drop(Caller::new(self, &[]).shutdown_now()),
            Step::ShutdownGracefully(grace, after_force) => {
                let report = Caller::new(self, &[]).shutdown_gracefully(grace, after_force);
                if report.outcome == ShutdownOutcome::StillRunning {
                    return StepResult::TimedOut;
                }
            }
            Step::AwaitTermination(None) => return waited(pool.await_termination()),
            Step::AwaitTermination(Some(timeout)) => {
                return match pool.await_termination_timeout(timeout) {
                    Ok(false) => StepResult::TimedOut,
                    other => waited(other),
                };
            }
            Step::Prestart => return started(pool.prestart_core_thread()),
            Step::PrestartAll => return started(pool.prestart_all_core_threads()),
            Step::SetCore(core) => return self.set_size(|| pool.set_core_pool_size(core)),
            Step::SetMax(max) => return self.set_size(|| pool.set_maximum_pool_size(max)),
            Step::Resize(core, max) => return self.set_size(|| pool.resize(core, max)),
            Step::SetKeepAlive(time) => return self.checked(pool.set_keep_alive_time(time)),
            Step::SetCoreTimeout(on) => return self.checked(pool.allow_core_thread_time_out(on)),
            Step::Sleep(least, most) => return waited(Thread::<R>::sleep(draw::<R>(least, most))),
            Step::Work(least, most) => Thread::<R>::sleep_uninterruptibly(draw::<R>(least, most)),
            Step::Wait(gate) => return waited(self.gates[gate.0].wait(Timeout::Never)),
            Step::Open(gate) => self.gates[gate.0].count_down(),
            Step::Settle => R::settle(),
            Step::Interrupt(Target::Thread(place)) => self.threads[place].interrupt(),
            Step::Interrupt(Target::Current) => Thread::<R>::current().interrupt(),
            Step::FailNextSpawn => self.plan_spawn_fault(SpawnFault::Fail),
            Step::DeclineNextSpawn => self.plan_spawn_fault(SpawnFault::Decline),
            Step::If(..)
            | Step::Expect(_)
            | Step::Execute(_)
            | Step::Submit(_)
            | Step::Schedule(..)
            | Step::Offer(_)
            | Step::Put(..)
            | Step::Panic => {
                unreachable!("`take_step` takes these itself")
            }
        }
        StepResult::Ok
    }

    fn set_size(&self, set: impl Fn() -> Result<(), ConfigError>) -> StepResult {
        R::report(Placement::WithNext, Event::SetterCalled);
        let result = unless_panicked(set);
        R::report(Placement::WithPrevious, Event::SetterReturned);
        result.map_or(StepResult::Failed, |result| self.checked(result))
    }

    fn checked(&self, result: Result<(), ConfigError>) -> StepResult {
        match result {
            Ok(()) => StepResult::Ok,
            Err(ConfigError::ThreadFailed) => StepResult::Failed,
            Err(_) => self.refused(),
        }
    }

    pub(super) fn refused(&self) -> StepResult {
        if self.plan.counts_refusals {
            R::report(Placement::WithPrevious, Event::Refused);
        }
        StepResult::Refused
    }

    fn plan_spawn_fault(&self, fault: SpawnFault) {
        self.spawn_faults.as_ref().expect("the plan has seen this step").lock().push(fault);
    }
}

/// Catches a `panic` step. Any other panic is a fault in the pool or the checker, and goes on.
pub(super) fn unless_panicked<T>(body: impl FnOnce() -> T) -> Option<T> {
    match panic::catch_unwind(AssertUnwindSafe(body)) {
        Ok(value) => Some(value),
        Err(payload) if payload.is::<ScriptedPanic>() => None,
        Err(payload) => panic::resume_unwind(payload),
    }
}

/// Unwinds as a `panic` step does.
pub(super) fn scripted_panic() -> ! {
    panic::resume_unwind(Box::new(ScriptedPanic))
}

impl From<WaitError> for StepResult {
    fn from(error: WaitError) -> Self {
        match error {
            WaitError::Interrupted => Self::Interrupted,
            WaitError::TimedOut => Self::TimedOut,
        }
    }
}

fn or_never(timeout: Option<Duration>) -> Timeout {
    timeout.map_or(Timeout::Never, Timeout::After)
}

fn took<R: Instrumented>(task: Result<Task<R>, StepResult>) -> StepResult {
    task.map(|task| dispose::<R>(task, Fate::Removed)).err().unwrap_or(StepResult::Ok)
}

fn draw<R: Instrumented>(least: Duration, most: Duration) -> Duration {
    // Whole microseconds read better in a trace, where the range allows them.
    let span = (most - least).as_nanos() as u64;
    let unit = if span.is_multiple_of(1000) { 1000 } else { 1 };
    least + Duration::from_nanos(R::draw(span / unit) * unit)
}

fn waited<T, E>(result: Result<T, E>) -> StepResult {
    result.map_or(StepResult::Interrupted, |_| StepResult::Ok)
}

fn started<T, E>(result: Result<T, E>) -> StepResult {
    result.map_or(StepResult::Failed, |_| StepResult::Ok)
}
