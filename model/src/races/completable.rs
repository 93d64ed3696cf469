//! The races of `CompletableFuture`.

use crate::scenario::Clock;
use crate::sync::{Arc, AtomicUsize, Ordering::SeqCst};
use crate::thread::{self, spawn_named};
use crate::{Program, Sharing, Sim, time};
use juc::completable::{CompletableFuture, CompletionError, GetError};
use juc::{Builder, DropReason};
use std::pin::pin;
use std::task::{Context, Poll, Wake, Waker};
use std::time::Duration;

type Future<T> = CompletableFuture<T, Sim>;

const SECOND: Duration = Duration::from_secs(1);

/// The races of this part of the framework.
pub fn all() -> Vec<Program> {
    macro_rules! programs {
        ($($race:ident),* $(,)?) => {
            [$(Program::new(&stringify!($race).replace('_', "-"), $race)),*]
        };
    }
    let racing = programs![
        complete_against_then,
        complete_against_two_thens,
        then_against_running_chain,
        cancel_against_running_chain,
        complete_against_cancel,
        complete_cancel_timeout,
        either_of_two,
        both_of_two,
        sweep_against_complete,
        compose_against_inner,
        last_handle_against_join,
        get_against_interrupt,
        join_against_interrupt,
        await_against_complete,
        stage_against_shutdown,
        unread_against_read,
    ];
    let patient = programs![timed_get_beside_waiter, timeout_against_complete]
        .map(|race| race.clock(Clock::Patient));
    racing.into_iter().chain(patient).map(|race| race.sharing(Sharing::OnlyChecked)).collect()
}

/// Counts the calls of the functions that it makes.
#[derive(Clone)]
struct Calls(Arc<AtomicUsize>);

impl Calls {
    fn new() -> Self {
        Self(Arc::new(AtomicUsize::new(0)))
    }

    /// A stage that adds one to its input.
    fn increment(&self) -> impl FnOnce(u32) -> u32 + Send + use<> {
        let calls = self.clone();
        move |n| {
            calls.0.fetch_add(1, SeqCst);
            n + 1
        }
    }

    fn count(&self) -> usize {
        self.0.load(SeqCst)
    }
}

impl Wake for Calls {
    fn wake(self: Arc<Self>) {
        self.0.fetch_add(1, SeqCst);
    }
}

/// A future, and a thread that completes it with `value`.
fn completed_by(name: &str, value: u32) -> (Future<u32>, thread::JoinHandle<bool>) {
    let future = Future::default();
    let completer = future.completer();
    (future, spawn_named(name, move || completer.complete(value)))
}

/// A stage that is added while its input is completed runs exactly once.
fn complete_against_then() {
    let calls = Calls::new();
    let (source, completer) = completed_by("completer", 1);
    let stage = source.then_apply(calls.increment());
    assert!(completer.join());
    assert_eq!(stage.get_now().unwrap().unwrap(), 2);
    assert_eq!(calls.count(), 1);
}

/// So does each of two, and each gets the value.
fn complete_against_two_thens() {
    let (calls, source) = (Calls::new(), Future::default());
    let adders = ["first", "second"].map(|name| {
        let (source, increment) = (source.clone(), calls.increment());
        spawn_named(name, move || source.then_apply(increment))
    });
    assert!(source.complete(1));
    drop(source);
    for stage in adders.map(thread::JoinHandle::join) {
        assert_eq!(stage.get_now().unwrap().unwrap(), 2);
    }
    assert_eq!(calls.count(), 2);
}

/// Stages that join a chain while another thread runs it keep their order.
fn then_against_running_chain() {
    let (source, completer) = completed_by("completer", 1);
    let digit = |digit| move |n| 10 * n + digit;
    let start = source.then_apply(digit(2)).then_compose(|n| Future::from(Ok(n)));
    let tail = start.then_apply(digit(3)).then_apply(digit(4)).then_apply(digit(5));
    assert!(completer.join());
    assert_eq!(tail.get_now().unwrap().unwrap(), 12345);
}

/// Cancelling the end of a chain skips at most its last stage.
fn cancel_against_running_chain() {
    let (earlier, last, source) = (Calls::new(), Calls::new(), Future::default());
    let completer = source.completer();
    let start = source.then_apply(earlier.increment()).then_apply(earlier.increment());
    let tail = start.then_apply(last.increment());
    let completer = spawn_named("completer", move || completer.complete(0));
    let was_cancelled = tail.cancel();
    assert!(completer.join());
    assert_eq!(earlier.count(), 2);
    match tail.join() {
        Ok(value) => assert_eq!((value, was_cancelled, last.count()), (3, false, 1)),
        Err(error) => assert!(was_cancelled && matches!(error, CompletionError::Cancelled)),
    }
}

/// Of a value, a failure and a cancel exactly one wins, and a stage sees that one.
fn complete_against_cancel() {
    let source = Future::default();
    let (seen, failer) = (source.clone().handle(|result| result), source.completer());
    let failer = spawn_named("failer", move || failer.complete_exceptionally("failed"));
    let canceller = source.completer();
    let canceller = spawn_named("canceller", move || canceller.cancel());
    let wins = [source.complete(1), failer.join(), canceller.join()];
    match seen.get_now().unwrap().unwrap() {
        Ok(_) => assert_eq!(wins, [true, false, false]),
        Err(CompletionError::Failed(_)) => assert_eq!(wins, [false, true, false]),
        Err(_) => assert_eq!(wins, [false, false, true]),
    }
}

/// Of a value, a cancel and a timeout exactly one wins, and a stage sees that one.
fn complete_cancel_timeout() {
    let source = Future::default().or_timeout(SECOND);
    let (seen, canceller) = (source.clone().handle(|result| result), source.completer());
    let canceller = spawn_named("canceller", move || canceller.cancel());
    let wins = [source.complete(1), canceller.join()];
    match seen.join().unwrap() {
        Ok(_) => assert_eq!(wins, [true, false]),
        Err(CompletionError::Cancelled) => assert_eq!(wins, [false, true]),
        Err(error) => assert!(matches!(error, CompletionError::TimedOut) && wins == [false; 2]),
    }
}

/// A timer that is set while its future is completed is freed, with what it holds.
fn timeout_against_complete() {
    let (source, fallback) = (Future::default(), Future::<()>::default());
    let completer = source.completer();
    let completer = spawn_named("completer", move || completer.complete(None));
    let _source = source.complete_on_timeout(Some(fallback.completer()), SECOND);
    assert!(completer.join());
    assert!(matches!(fallback.join(), Err(CompletionError::Abandoned)));
    assert_eq!(time::now(), Duration::ZERO);
}

/// An either-stage runs once when both inputs end together.
fn either_of_two() {
    let calls = Calls::new();
    let ((left, first), (right, second)) = (completed_by("left", 10), completed_by("right", 20));
    let stage = left.apply_to_either(right, calls.increment());
    assert!(first.join() && second.join());
    assert!(matches!(stage.get_now(), Some(Ok(11 | 21))));
    assert_eq!(calls.count(), 1);
}

/// A both-stage runs once, with each value in its place.
fn both_of_two() {
    let ((left, first), (right, second)) = (completed_by("left", 10), completed_by("right", 20));
    let stage = left.then_combine(right, |left, right| (left, right));
    assert!(first.join() && second.join());
    assert_eq!(stage.get_now().unwrap().unwrap(), (10, 20));
}

/// Sweeping out dead dependents loses no live one.
fn sweep_against_complete() {
    let source = Future::default();
    let early = source.copy();
    (0..7).for_each(|_| drop(source.copy()));
    let completer = source.completer();
    let completer = spawn_named("completer", move || completer.complete(1));
    let late = source.copy();
    assert!(completer.join());
    assert!([early, late].iter().all(|copy| matches!(copy.get_now(), Some(Ok(1)))));
}

/// A compose that drops out of a loop hands its dependent on.
fn compose_against_inner() {
    let (innermost, second) = completed_by("second", 7);
    let (middle, first) = completed_by("first", 0);
    let outer = Future::from(Ok(())).then_compose(|()| middle.then_compose(|_| innermost));
    assert!(first.join() && second.join());
    assert_eq!(outer.get_now().unwrap().unwrap(), 7);
}

/// A join ends when the last handle that could complete its future is dropped.
fn last_handle_against_join() {
    let source = Future::<u32>::default();
    let (completer, clone) = (source.completer(), source.clone());
    spawn_named("dropper", move || drop(completer));
    spawn_named("joiner", move || assert!(clone.join().is_err()));
    assert!(matches!(source.join(), Err(CompletionError::Abandoned)));
}

/// An interrupt either ends a `get` or is still there after it.
fn get_against_interrupt() {
    let me = thread::current();
    let (future, _completer) = completed_by("completer", 1);
    let interrupter = spawn_named("interrupter", move || me.interrupt());
    let result = future.get();
    interrupter.join();
    let is_kept = thread::current().is_interrupted();
    assert!(matches!((result, is_kept), (Ok(1), true) | (Err(GetError::Interrupted), false)));
}

/// A `join` waits through an interrupt, and keeps it.
fn join_against_interrupt() {
    let me = thread::current();
    let (future, _completer) = completed_by("completer", 1);
    let interrupter = spawn_named("interrupter", move || me.interrupt());
    assert_eq!(future.join().unwrap(), 1);
    interrupter.join();
    assert!(thread::current().is_interrupted());
}

/// A timed `get` ends on time, and takes no wake-up from a second waiter.
fn timed_get_beside_waiter() {
    let future = Future::default();
    let clone = future.clone();
    let waiter = spawn_named("waiter", move || clone.get().unwrap());
    assert!(matches!(future.get_timeout(SECOND), Err(GetError::TimedOut)));
    assert_eq!(time::now(), SECOND);
    future.complete(1);
    assert_eq!(waiter.join(), 1);
}

/// A poll that comes out pending is followed by a wake.
fn await_against_complete() {
    let wakes = Calls::new();
    let waker = Waker::from(Arc::new(wakes.clone()));
    let (future, _completer) = completed_by("completer", 1);
    let (mut join, mut context) = (pin!(future.into_future()), Context::from_waker(&waker));
    if join.as_mut().poll(&mut context).is_pending() {
        wakes.0.wait_while(0);
        assert!(matches!(join.poll(&mut context), Poll::Ready(Ok(1))));
    }
}

/// A stage on a pool that is being stopped runs, or fails its future.
fn stage_against_shutdown() {
    let pool = Builder::<Sim>::new().core_pool_size(1).build().unwrap();
    pool.prestart_core_thread().unwrap();
    let (calls, handle) = (Calls::new(), pool.handle());
    spawn_named("closer", move || drop(handle.shutdown_now()));
    match Future::from(Ok(1)).on(pool.handle()).then_apply(calls.increment()).join() {
        Ok(value) => assert_eq!((value, calls.count()), (2, 1)),
        Err(CompletionError::Dropped(DropReason::Rejected | DropReason::ShutDown)) => {
            assert_eq!(calls.count(), 0);
        }
        Err(other) => panic!("{other}"),
    }
}

/// A failure is reported once if no one has read it, whichever handle goes last.
fn unread_against_read() {
    let reports = Calls::new();
    let counted = reports.clone();
    let builder = Builder::<Sim>::new().on_failure(move |_| _ = counted.increment()(0));
    let pool = builder.build().unwrap();
    pool.shutdown();
    let rejected = Future::run_async_on(&pool, || ());
    let (source, gate) = (rejected.clone(), completed_by("completer", 1).0);
    let dropper = spawn_named("dropper", move || drop(source.then_run(|| ())));
    let is_read = gate.is_done() && rejected.get().is_err();
    drop(rejected);
    dropper.join();
    assert_eq!(reports.count(), usize::from(!is_read));
}
