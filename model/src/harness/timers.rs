//! Scheduling a scenario's tasks. Each keeps its own reckoning of when it may start, which owes
//! nothing to the pool's.

use super::caller::Caller;
use super::submit::{Token, refusal};
use super::{Instrumented, Note, Placement, Stage};
use crate::properties::{Event, Fault, Instance};
use crate::scenario::{Cadence, Fate, Repetition, StepResult, TimerPolicy};
use juc::pool::Reason;
use juc::scheduled::{AfterFailure, Periodic};
use juc::{Rejected, ScheduledExecutorService, TaskHandle};
use std::time::Duration;

impl<R: Instrumented> ScheduledExecutorService<R> for Caller<'_, R> {}

impl<R: Instrumented> Stage<R> {
    pub(super) fn schedule(
        &self,
        caller: &Caller<'_, R>,
        instance: Instance,
        delay: Duration,
        repetition: Option<Repetition>,
    ) -> Result<TaskHandle<(), R>, StepResult> {
        let mut earliest = R::now() + delay;
        R::note(Placement::Immediate, Note::MakingFuture(Some(instance)));
        let token = Token::new(self, instance);
        let scheduled = match repetition {
            None => caller.schedule(delay, move || {
                check_not_early::<R>(instance, earliest);
                token.run();
            }),
            Some(repetition) => caller.schedule_periodic(repetition.plan(delay), move || {
                check_not_early::<R>(instance, earliest);
                token.stage().run_periodically(instance, repetition, &mut earliest);
            }),
        };
        scheduled.map(TaskHandle::from).map_err(|rejected| self.not_scheduled(instance, &rejected))
    }

    pub(super) fn set_policy(&self, policy: TimerPolicy, on: bool) {
        let pool = self.scheduled.as_ref().expect("only a scheduled pool has this step");
        match policy {
            TimerPolicy::DelayedAfterShutdown => {
                pool.set_execute_existing_delayed_tasks_after_shutdown_policy(on);
            }
            TimerPolicy::PeriodicAfterShutdown => {
                pool.set_continue_existing_periodic_tasks_after_shutdown_policy(on);
            }
            TimerPolicy::RemoveOnCancel => pool.set_remove_on_cancel_policy(on),
        }
    }

    fn not_scheduled(&self, instance: Instance, rejected: &Rejected<R>) -> StepResult {
        if !matches!(rejected.reason(), Reason::ZeroPeriod) {
            return refusal(rejected);
        }
        R::report(Placement::Immediate, Event::NoHandleGiven(instance));
        self.refused()
    }

    fn run_periodically(
        &self,
        instance: Instance,
        repetition: Repetition,
        earliest: &mut Duration,
    ) {
        let fate = self.take_body_steps(instance);
        if fate == Fate::Failed && repetition.after_failure == AfterFailure::Stop {
            R::report(Placement::WithNext, Event::Settled(instance, fate));
        } else {
            let from = if repetition.cadence == Cadence::FixedRate { *earliest } else { R::now() };
            *earliest = from + repetition.period;
            R::report(Placement::WithNext, Event::Paused(instance));
            R::report(Placement::Immediate, Event::Due(instance, *earliest));
        }
        if fate == Fate::Failed {
            super::steps::scripted_panic();
        }
    }
}

impl Repetition {
    fn plan(self, initial_delay: Duration) -> Periodic {
        let plan = match self.cadence {
            Cadence::FixedRate => Periodic::at_fixed_rate(initial_delay, self.period),
            Cadence::FixedDelay => Periodic::with_fixed_delay(initial_delay, self.period),
        };
        plan.after_failure(self.after_failure)
    }
}

fn check_not_early<R: Instrumented>(instance: Instance, earliest: Duration) {
    if !earliest.is_zero() && R::scope("", (), |()| R::now() < earliest) {
        R::report(Placement::Immediate, Event::Fault(Fault::StartedEarly(instance)));
    }
}
