//! Claims about `FutureTask` and the completion service.

use super::{BROKEN, Closure, Count, case, each_of, pool, start};
use crate::claims::{claim, sometimes};
use crate::{Sim, thread};
use juc::executor::Origin;
use juc::future::future_task;
use juc::{ExecutorCompletionService, ExecutorService, Semantics, TaskError};

pub(super) const CASES: &[Closure] = &[
    case(
        "exc-submit/payload",
        "Get gives the very failure of the task, and the next task runs on the same thread",
        failure_and_survivor,
    ),
    case(
        "task-exceptions/no-result",
        "The failure of a submitted task that returns nothing stays out of its future",
        failure_without_result,
    ),
    case(
        "future-runnable/bare-thread",
        "A future's task runs on a thread of no pool, as its result is waited for",
        on_bare_thread,
    ),
    case(
        "future-runnable/queued-by-submit",
        "What submit queues is the future's task, whether the worker or the caller gets to run it",
        queued_by_submit,
    ),
    case(
        "ecs-order/two-workers",
        "Two racing tasks, one of which may fail, are yielded as their completions were queued",
        completion_order,
    ),
];

fn failure_and_survivor(semantics: Semantics) {
    let pool = start(pool(semantics, 1, 1, 2));
    let before = pool.submit(thread::current).unwrap();
    let failed = pool.submit::<()>(|| thread::fail(BROKEN)).unwrap();
    let after = pool.submit(thread::current).unwrap();
    sometimes(!failed.is_done(), "get is called before the task has failed");
    let is_its_own =
        matches!(failed.get(), Err(TaskError::Panicked(panic)) if panic.message() == Some(BROKEN));
    claim(is_its_own, "the failure is in the future");
    claim(before.get().unwrap() == after.get().unwrap(), "the thread survives");
}

/// Java's `submit(Runnable)` adapts the task to a `Callable` that returns null.
fn failure_without_result(semantics: Semantics) {
    let pool = start(pool(semantics, 1, 1, 1));
    let future = pool.submit::<()>(|| thread::fail(BROKEN)).unwrap();
    let is_reported = matches!(future.get(), Err(TaskError::Panicked(_)));
    claim(!is_reported, "a task with no result cannot report a failure");
}

fn on_bare_thread(_: Semantics) {
    let (task, future) = future_task(|| 42, Origin::<Sim>::default());
    thread::spawn(move || task.run());
    sometimes(!future.is_done(), "get is called before the task has run");
    claim(matches!(future.get(), Ok(42)), "running the task gives the result");
}

fn queued_by_submit(semantics: Semantics) {
    let pool = start(pool(semantics, 1, 1, 1));
    pool.prestart_core_thread().unwrap();
    let future = pool.submit(|| 42).unwrap();
    let queued = pool.queue().poll();
    sometimes(queued.is_some(), "the caller takes the task from the queue");
    sometimes(queued.is_none(), "the worker takes it");
    if let Some(task) = queued {
        claim(task.ticket() == future.ticket(), "the queued task is the future");
        task.run();
        claim(future.is_done(), "running the task completes the future");
    }
    claim(matches!(future.get(), Ok(42)), "the future has the result");
}

/// The after hook follows the queueing of a completion. So a body that sees it has run must be
/// yielded second.
fn completion_order(semantics: Semantics) {
    let (queued, is_last) = (Count::default(), [Count::default(), Count::default()]);
    let counter = queued.clone();
    let pool = start(pool(semantics, 2, 2, 1).after_execute(move |_, _, _| _ = counter.raise()));
    let (service, failing) = (ExecutorCompletionService::new(pool), each_of(&[None, Some(1)]));
    let tickets = [0, 1].map(|place| {
        let (queued, is_last) = (queued.clone(), is_last[place].clone());
        let body = move || {
            if queued.get() > 0 {
                is_last.raise();
            }
            if failing == Some(place) {
                thread::fail(BROKEN);
            }
        };
        service.submit(body).unwrap().ticket()
    });
    let [first, second] = [(); 2].map(|()| {
        let future = service.take().unwrap();
        let place = tickets.iter().position(|&ticket| ticket == future.ticket()).unwrap();
        claim(future.is_done(), "what is yielded has completed");
        assert_eq!(future.get().is_err(), failing == Some(place));
        place
    });
    claim(first != second, "each task is yielded once");
    claim(is_last[first].get() == 0, "the completion that was queued first is yielded first");
    sometimes(is_last[0].get() > 0, "the later submission completes first");
    sometimes(is_last[1].get() > 0, "the earlier submission completes first");
}
