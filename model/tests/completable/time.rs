//! Timeouts and delays, on the virtual clock.

use juc::completable::{CompletableFuture, CompletionError, DelayedExecutor, State};
use juc::thread::Thread;
use juc::{Builder, DropReason, Executor, Failure, ThreadPoolExecutor};
use juc_model::sync::{Arc, AtomicUsize, CountDownLatch, Ordering::SeqCst, Timeout};
use juc_model::time::{advance, now, run_until_idle};
use juc_model::{Program, Sim};
use std::time::Duration;

type Future<T> = CompletableFuture<T, Sim>;

const SECOND: Duration = Duration::from_secs(1);
const INSTANT: Duration = Duration::from_nanos(1);

#[track_caller]
fn simulate(main: fn()) {
    let program = Program::new("test", main);
    (0..20).for_each(|seed| drop(program.simulate(seed)));
}

fn one_worker() -> ThreadPoolExecutor<Sim> {
    Builder::new().core_pool_size(1).build().unwrap()
}

#[test]
fn a_timeout_comes_on_time_and_not_before() {
    simulate(|| {
        let fails = Future::<u8>::default().or_timeout(SECOND);
        let falls_back = Future::default().complete_on_timeout(7, 2 * SECOND);
        advance(SECOND - INSTANT);
        assert!(!fails.is_done());
        assert!(matches!(fails.join(), Err(CompletionError::TimedOut)));
        assert_eq!(now(), SECOND);
        assert_eq!((falls_back.join().unwrap(), now()), (7, 2 * SECOND));
    });
}

#[test]
fn a_timeout_ends_the_future_itself_and_not_the_source_of_a_copy() {
    simulate(|| {
        let (source, original) = (Future::default(), Future::default());
        let copy = source.copy().complete_on_timeout(1, SECOND);
        original.clone().complete_on_timeout(2, SECOND);
        advance(SECOND);
        assert_eq!((copy.join().unwrap(), original.join().unwrap()), (1, 2));
        assert_eq!(source.state(), State::Running);
    });
}

#[test]
fn a_timeout_covers_the_stages_before_it_and_not_those_after() {
    simulate(|| {
        let (slow, slower) = (Future::default(), Future::default());
        let (inner, ran) = (slower.clone(), Arc::new(AtomicUsize::new(0)));
        let counter = Arc::clone(&ran);
        let early = slow.clone().then_apply(move |()| counter.fetch_add(1, SeqCst));
        let limited = early.then_apply(|_| "in time").complete_on_timeout("late", SECOND);
        let tail = limited.then_compose(|text| inner.then_apply(move |()| text));
        advance(10 * SECOND);
        slow.complete(());
        assert_eq!((tail.state(), ran.load(SeqCst)), (State::Running, 1));
        slower.complete(());
        assert_eq!(tail.join().unwrap(), "late");
    });
}

#[test]
fn the_shortest_of_several_timeouts_wins() {
    simulate(|| {
        let future = Future::default().or_timeout(Duration::MAX).complete_on_timeout(1, SECOND);
        assert_eq!(future.or_timeout(2 * SECOND).join().unwrap(), 1);
        assert_eq!(Future::default().complete_on_timeout(2, Duration::ZERO).join().unwrap(), 2);
        assert_eq!(now(), SECOND);
    });
}

#[test]
fn a_timer_is_freed_however_its_future_ends() {
    simulate(|| {
        type Shared = Future<Arc<()>>;
        let ends: [fn(Shared, Shared); 5] = [
            |_, future| assert!(future.complete(Arc::default())),
            |_, future| assert!(future.cancel()),
            |source, _| assert!(source.complete(Arc::default())),
            |source, _| assert!(source.complete_exceptionally(CompletionError::Cancelled)),
            |source, future| drop((source, future)),
        ];
        for end in ends {
            let (source, fallback) = (Future::default(), Arc::new(()));
            let future = source.copy().complete_on_timeout(Arc::clone(&fallback), SECOND);
            run_until_idle();
            assert_eq!(Arc::strong_count(&fallback), 2);
            end(source, future);
            assert_eq!(Arc::strong_count(&fallback), 1);
        }
    });
}

#[test]
fn stages_that_block_after_their_timeouts_hold_up_no_other() {
    simulate(|| {
        let gate = Arc::new(CountDownLatch::new(1));
        for gate in vec![Arc::clone(&gate); 4] {
            Future::default().or_timeout(SECOND).exceptionally(move |_| gate.wait(Timeout::Never));
        }
        let other = Future::default().or_timeout(2 * SECOND).exceptionally(|_| now());
        assert_eq!(other.join().unwrap(), 2 * SECOND);
        gate.count_down();
    });
}

#[test]
fn a_delay_counts_from_when_the_task_is_handed_in_and_takes_up_no_worker() {
    simulate(|| {
        let pool = one_worker();
        let later = DelayedExecutor::new(SECOND, pool.handle());
        advance(SECOND);
        let twice = Future::supply_async_on(&later, now).on(later).then_apply(|at| [at, now()]);
        assert_eq!(Future::supply_async_on(&pool, now).join().unwrap(), SECOND);
        assert_eq!(twice.join().unwrap(), [2 * SECOND, 3 * SECOND]);
    });
}

#[test]
fn a_delayed_task_is_freed_with_its_future() {
    simulate(|| {
        let (pool, captured) = (one_worker(), Arc::new(()));
        let held = Arc::clone(&captured);
        let later = DelayedExecutor::new(SECOND, pool.handle());
        let future = Future::run_async_on(later, move || drop(held));
        assert_eq!(Arc::strong_count(&captured), 2);
        assert!(future.cancel());
        assert_eq!(Arc::strong_count(&captured), 1);
        advance(2 * SECOND);
        assert_eq!(pool.stats().completed, 0);
    });
}

#[test]
fn a_delayed_task_that_is_rejected_is_reported_and_fails_its_future() {
    simulate(|| {
        let given_up = Arc::new(AtomicUsize::new(0));
        let counter = Arc::clone(&given_up);
        let builder = Builder::new().on_failure(move |failure| {
            assert!(matches!(failure, Failure::Abandoned(_)));
            counter.fetch_add(1, SeqCst);
        });
        let pool = builder.build().unwrap();
        let later = DelayedExecutor::new(SECOND, pool.handle());
        let future = Future::run_async_on(&later, || ());
        later.execute(|| ()).unwrap();
        pool.shutdown();
        advance(SECOND);
        assert!(matches!(future.join(), Err(CompletionError::Dropped(DropReason::Rejected))));
        assert_eq!(given_up.load(SeqCst), 2);
    });
}

#[test]
fn a_burst_of_timeouts_shares_a_few_threads() {
    simulate(|| {
        let on_which = |_| {
            let future = Future::default().complete_on_timeout((), SECOND);
            future.then_apply(|()| Thread::<Sim>::current())
        };
        let mut threads = Vec::new();
        for thread in Future::all_of((0..200).map(on_which)).join().unwrap() {
            if !threads.contains(&thread) {
                threads.push(thread);
            }
        }
        assert!(threads.len() <= 8, "{} threads", threads.len());
    });
}

#[test]
fn each_of_many_blocked_stages_gets_a_thread_after_its_timeout() {
    simulate(|| {
        let all_in = Arc::new(CountDownLatch::new(20));
        let meet = |_| {
            let all_in = Arc::clone(&all_in);
            Future::default().complete_on_timeout((), SECOND).then_run(move || {
                all_in.count_down();
                all_in.wait(Timeout::Never).unwrap();
            })
        };
        Future::all_of((0..20).map(meet)).join().unwrap();
        assert!(now() < SECOND + Duration::from_millis(3));
    });
}
