//! The steps that use a task's handle, which another thread may have yet to get.

use super::{Instrumented, Stage};
use crate::properties::Instance;
use crate::scenario::{FutureRef, StepResult, TaskRef};
use juc::future::{SharedHandle, State};
use juc::runtime::Mutex;
use juc::sync::{Condition, Timeout, wait_until};
use juc::thread::Thread;
use juc::{TaskError, TaskHandle};
use std::ops::ControlFlow::{Break, Continue};
use std::time::Duration;

/// An instance's future, or if it has none, the result that a step on it gets.
type Entry<R> = Result<SharedHandle<(), R>, StepResult>;

/// The instances of one task whose step is over.
#[derive(Hash)]
pub(super) struct Handles<R: Instrumented> {
    /// Sorted by number.
    known: Vec<(usize, Entry<R>)>,
    /// Kept until `forget`, as a caller who means to read them would.
    owners: Vec<(usize, TaskHandle<(), R>)>,
    published: Condition<R>,
}

impl<R: Instrumented> Default for Handles<R> {
    fn default() -> Self {
        Self { known: Vec::new(), owners: Vec::new(), published: Condition::default() }
    }
}

impl<R: Instrumented> Stage<R> {
    /// Drops the handle at once if no step names its task.
    pub(super) fn publish(
        &self,
        instance: Instance,
        handle: Result<TaskHandle<(), R>, StepResult>,
    ) {
        let Some(handles) = &self.handles[instance.task.0] else { return };
        let woken = R::scope("", handle, |handle| {
            let (mut handles, number) = (handles.lock(), instance.number);
            let place = handles.known.partition_point(|entry| entry.0 < number);
            let shared = handle.as_ref().map(TaskHandle::share).map_err(|&result| result);
            handles.known.insert(place, (number, shared));
            handles.owners.extend(handle.ok().map(|handle| (number, handle)));
            handles.published.signal_all()
        });
        woken.iter().for_each(Thread::unpark);
    }

    pub(super) fn get(&self, named: FutureRef, timeout: Option<Duration>) -> StepResult {
        self.with_each_handle(named, |_, handle| {
            match timeout.map_or_else(|| handle.get(), |timeout| handle.get_timeout(timeout)) {
                Ok(()) => StepResult::Ok,
                Err(TaskError::Taken) if handle.state() == State::Normal => StepResult::Ok,
                Err(TaskError::TimedOut) => StepResult::TimedOut,
                Err(TaskError::Interrupted) => StepResult::Interrupted,
                Err(_) => StepResult::Failed,
            }
        })
    }

    pub(super) fn cancel(
        &self,
        named: FutureRef,
        cancel: fn(&SharedHandle<(), R>) -> bool,
    ) -> StepResult {
        self.with_each_handle(named, |_, handle| {
            if cancel(handle) { StepResult::Ok } else { StepResult::Failed }
        })
    }

    pub(super) fn forget(&self, named: FutureRef) -> StepResult {
        self.with_each_handle(named, |number, _| {
            drop(R::scope("", (), |()| {
                let owners = &mut self.handles_of(named.tasks).lock().owners;
                owners.extract_if(.., |entry| entry.0 == number).next()
            }));
            StepResult::Ok
        })
    }

    /// Waits for each planned instance in turn, and then takes any further ones that exist. The
    /// result is the first that is not ok, and an interrupt ends the step.
    fn with_each_handle(
        &self,
        named: FutureRef,
        act: impl Fn(usize, &SharedHandle<(), R>) -> StepResult + Sync,
    ) -> StepResult {
        let FutureRef { tasks, not_yet } = named;
        let planned = self.plan.scenario.tasks[tasks.task.0].planned.max(1);
        let awaited = tasks.instance.map_or(0..planned, |number| number..number + 1);
        R::repeat("", (awaited.start, StepResult::Ok), |(number, so_far)| {
            if tasks.instance.is_some() && !awaited.contains(&number) {
                return Break(so_far);
            }
            if (not_yet.0..not_yet.1).contains(&number) {
                return Continue((not_yet.1, so_far));
            }
            let entry = wait_until("handle.wait", Timeout::Never, |waiter| {
                let Handles { known, published, .. } = &mut *self.handles_of(tasks).lock();
                let place = known.binary_search_by_key(&number, |entry| entry.0).ok();
                let entry = place.map(|place| known[place].1.clone());
                published.poll(waiter, || {
                    (entry.is_some() || !awaited.contains(&number)).then_some(entry)
                })
            });
            let result = match entry {
                Ok(None) => return Break(so_far),
                Ok(Some(handle)) => {
                    handle.map_or_else(|result| result, |handle| act(number, &handle))
                }
                Err(_) => StepResult::Interrupted,
            };
            match result {
                StepResult::Interrupted => Break(result),
                _ => Continue((number + 1, if so_far == StepResult::Ok { result } else { so_far })),
            }
        })
    }

    fn handles_of(&self, tasks: TaskRef) -> &R::Mutex<Handles<R>> {
        self.handles[tasks.task.0].as_ref().expect("the plan has seen this step")
    }
}
