//! Claims about rejection handlers and hooks.

use super::{BROKEN, Closure, Count, SECOND, case, each_of, pool, start};
use crate::claims::{claim, sometimes};
use crate::sync::{Arc, Mutex};
use crate::{Sim, thread, time};
use juc::executor::Executor;
use juc::future::{SharedHandle, future_task};
use juc::pool::{Decision, Reason};
use juc::queue::SynchronousQueue;
use juc::{
    Builder, ExecutorService, PoolHandle, ScheduledExecutorService, Semantics, Task, TaskError,
    TaskHandle, Ticket,
};

pub(super) const CASES: &[Closure] = &[
    case(
        "reject-abort-default/builder",
        "A pool that is built with no handler fails each racing submit that it turns away",
        default_handler,
    ),
    case(
        "reject-custom-handler/logs",
        "The future of a submitted task ends when the handler only logs the task",
        |semantics| submit_to(semantics, Response::Log),
    ),
    case(
        "reject-custom-handler/stores",
        "The future of a submitted task ends when the handler stores the task",
        |semantics| submit_to(semantics, Response::Store),
    ),
    case(
        "reject-custom-handler/if-it-acts",
        "The future of a submitted task ends when the handler throws, runs or cancels the task",
        |semantics| {
            submit_to(semantics, each_of(&[Response::Throw, Response::Run, Response::Cancel]));
        },
    ),
    case(
        "reject-custom-handler/if-executed",
        "An executed task that may be rejected runs once: in the pool, or from the handler's store",
        execute_to_store,
    ),
    case(
        "exc-after-execute-get/periodic",
        "The hook logs the failure of a periodic task's second run",
        periodic_failure,
    )
    .patient(),
    case(
        "exc-after-execute-get/wrapped",
        "The hook logs the failure of a task inside a second future, as in a completion service",
        wrapped_failure,
    ),
    case(
        "exc-after-execute-get/if-plain-submit",
        "The hook logs each failure of two plain futures, and no success",
        plain_failures,
    ),
];

/// One worker and no queue, so that a second task races the first for the worker.
fn narrow_pool(semantics: Semantics) -> Builder<Sim> {
    pool(semantics, 1, 1, 1).queue(SynchronousQueue::new())
}

fn default_handler(semantics: Semantics) {
    let (pool, runs) = (start(narrow_pool(semantics)), Count::default());
    let submit = {
        let runs = runs.clone();
        move || pool.submit(move || runs.raise()).map(|future| future.get().unwrap()).is_ok()
    };
    let other = thread::spawn_named("other", submit.clone());
    let accepted = usize::from(submit()) + usize::from(other.join());
    claim(runs.get() == accepted, "each task ran, or else its submit failed");
    sometimes(accepted == 1, "a submit fails");
}

/// What a handler does with a task.
#[derive(Clone, Copy)]
enum Response {
    Log,
    Store,
    Throw,
    Run,
    Cancel,
}

/// A rejection handler, and what it keeps.
struct Handler {
    response: Response,
    calls: Count,
    store: Mutex<Vec<Task<Sim>>>,
    futures: Futures,
}

impl Handler {
    /// The pool has been given a first task.
    fn install(semantics: Semantics, response: Response) -> (PoolHandle<Sim>, Arc<Self>) {
        let (calls, store, futures) = Default::default();
        let handler = Arc::new(Self { response, calls, store, futures });
        let theirs = Arc::clone(&handler);
        let builder = narrow_pool(semantics);
        let pool = start(builder.on_rejection(move |task, reason, _| theirs.respond(task, reason)));
        pool.execute(|| ()).unwrap();
        (pool, handler)
    }

    fn respond(&self, task: Task<Sim>, reason: &Reason) -> Decision<Sim> {
        self.calls.raise();
        match self.response {
            Response::Log => drop(task),
            Response::Store => self.store.lock().push(task),
            Response::Throw => return Decision::Refuse(task, reason.clone()),
            Response::Run => task.run(),
            Response::Cancel => _ = self.futures.of(task.ticket()).cancel(),
        }
        Decision::Handled
    }
}

fn submit_to(semantics: Semantics, response: Response) {
    let (pool, handler) = Handler::install(semantics, response);
    let (task, future) = future_task(|| (), pool.origin());
    handler.futures.add(future.share());
    let is_handed_out = pool.execute(task).is_ok();
    pool.shutdown();
    pool.await_termination().unwrap();
    claim(!is_handed_out || future.is_done(), "the future is done once the pool has terminated");
    sometimes(handler.calls.get() == 1, "the task is rejected");
}

fn execute_to_store(semantics: Semantics) {
    let ((pool, handler), runs) = (Handler::install(semantics, Response::Store), Count::default());
    pool.execute(runs.raiser()).unwrap();
    let stored = handler.store.lock().pop();
    sometimes(stored.is_some(), "the task is stored");
    sometimes(stored.is_none(), "the task is accepted");
    stored.into_iter().for_each(Task::run);
    time::run_until_idle();
    claim(runs.get() == 1, "the task runs once");
}

/// Java's cast of a task to a `Future`, which a ticket does not allow.
#[derive(Clone, Default)]
struct Futures(Arc<Mutex<Vec<SharedHandle<(), Sim>>>>);

impl Futures {
    fn add(&self, future: SharedHandle<(), Sim>) {
        self.0.lock().push(future);
    }

    fn of(&self, task: Ticket<Sim>) -> SharedHandle<(), Sim> {
        self.0.lock().iter().find(|future| future.ticket() == task).unwrap().clone()
    }
}

/// An after hook that calls `get` on its task, and counts the failures.
#[derive(Clone, Default)]
struct FailureLog {
    futures: Futures,
    failures: Count,
}

impl FailureLog {
    fn install<Kind>(&self, builder: Builder<Sim, Kind>) -> Builder<Sim, Kind> {
        let log = self.clone();
        builder.on_failure(drop).after_execute(move |_, task, _| log.read(task))
    }

    fn read(&self, task: Ticket<Sim>) {
        if let Err(TaskError::Panicked(_)) = self.futures.of(task).get() {
            self.failures.raise();
        }
    }

    fn submit(&self, pool: &PoolHandle<Sim>, body: Task<Sim>) -> TaskHandle<(), Sim> {
        let (task, future) = future_task(move || body.run(), pool.origin());
        self.futures.add(future.share());
        pool.execute(task).unwrap();
        future
    }
}

fn periodic_failure(semantics: Semantics) {
    let (log, runs) = (FailureLog::default(), Count::default());
    let builder = Builder::scheduled().semantics(semantics).core_pool_size(1);
    let pool = log.install(builder).build().unwrap().detach();
    let fail_second_time = move || {
        if runs.raise() == 1 {
            thread::fail(BROKEN);
        }
    };
    let future = pool.schedule_at_fixed_rate(SECOND, SECOND, fail_second_time).unwrap();
    log.futures.add(future.share());
    time::advance(3 * SECOND);
    claim(log.failures.get() == 1, "the second run's failure is logged");
}

/// `ExecutorCompletionService.QueueingFuture` is a `FutureTask` that runs another.
fn wrapped_failure(semantics: Semantics) {
    let log = FailureLog::default();
    let pool = start(log.install(pool(semantics, 1, 1, 1)));
    let (inner, result) = future_task::<(), _>(|| thread::fail(BROKEN), pool.origin());
    let _outer = log.submit(&pool, inner);
    time::run_until_idle();
    assert!(matches!(result.get(), Err(TaskError::Panicked(_))));
    claim(log.failures.get() == 1, "the failure is logged");
}

fn plain_failures(semantics: Semantics) {
    let log = FailureLog::default();
    let pool = start(log.install(pool(semantics, 1, 1, 1)));
    let failures = each_of(&[0, 1, 2]);
    let _futures = [0, 1].map(|place| {
        let body = move || {
            if place < failures {
                thread::fail(BROKEN);
            }
        };
        log.submit(&pool, body.into())
    });
    time::run_until_idle();
    claim(log.failures.get() == failures, "each failure is logged");
    sometimes(failures == 2, "both tasks fail");
}
