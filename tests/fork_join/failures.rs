//! Each panic gets to a joiner or to the failure handler, and a missing thread strands nothing.

use crate::prelude::*;
use juc::pool::Reason;

fn fail_with(code: u32) {
    panic::resume_unwind(Box::new(code));
}

fn code_of<T>(body: impl FnOnce() -> T) -> u32 {
    *panic::catch_unwind(AssertUnwindSafe(body)).err().unwrap().downcast().unwrap()
}

#[track_caller]
fn unread_code(failures: &mpsc::Receiver<Failure>) -> u32 {
    let Failure::Unread(panic) = next(failures) else { panic!("another kind of failure") };
    *panic.into_payload().downcast().unwrap()
}

#[test]
fn a_panic_reaches_the_joiner_with_its_payload() {
    let (pool, failures) = reporting(sized(2));
    assert_eq!(code_of(|| pool.invoke(|| fail_with(1))), 1);
    assert_eq!(code_of(|| pool.invoke(|| fork(|| fail_with(2)).join())), 2);
    assert_eq!(code_of(|| pool.invoke(|| join_with_thief(|| fail_with(3), || ()))), 3);
    assert_eq!(code_of(|| pool.invoke(|| join_with_thief(|| (), || fail_with(4)))), 4);
    assert_eq!(code_of(|| fork(|| fail_with(5)).join()), 5);
    let tried = pool.invoke(|| fork(fail).try_join()).unwrap();
    assert!(matches!(tried, Err(TaskError::Panicked(panic)) if panic.message() == Some("planned")));
    drop(pool);
    assert_eq!(failures.try_iter().count(), 0);
}

#[test]
fn every_closure_runs_and_the_panics_after_the_first_are_reported() {
    for parallelism in [1, 4] {
        let (pool, failures) = reporting(sized(parallelism));
        let tasks = (0..100).map(|code| move || fail_with(code));
        assert_eq!(code_of(|| pool.invoke(|| invoke_all(tasks))), 0);
        let mut codes = Vec::from_iter((1..100).map(|_| unread_code(&failures)));
        codes.sort_unstable();
        assert_eq!(codes, Vec::from_iter(1..100));
    }
}

#[test]
fn a_panic_that_no_one_joins_is_reported() {
    let (pool, failures) = reporting(sized(2));
    pool.execute(|| drop(fork(|| fail_with(1)))).unwrap();
    assert_eq!(unread_code(&failures), 1);
    let drop_when_done = || {
        let task = fork(|| fail_with(2));
        eventually(|| task.is_done());
    };
    pool.execute(drop_when_done).unwrap();
    assert_eq!(unread_code(&failures), 2);
    drop(pool.submit(|| fail_with(3)).unwrap());
    assert_eq!(unread_code(&failures), 3);
}

#[test]
fn a_worker_outlives_a_panic() {
    let (pool, failures) = reporting(sized(1));
    let worker = || pool.invoke(|| thread::current().id()).unwrap();
    let before = worker();
    pool.execute(fail).unwrap();
    assert!(matches!(next(&failures), Failure::Uncaught(_)));
    assert_eq!(worker(), before);
}

#[test]
fn each_closure_and_value_is_dropped_once() {
    let (pool, token) = (pool(2), Arc::new(()));
    let giving = || {
        let token = Arc::clone(&token);
        move || token
    };
    let everything = || {
        drop(fork(giving()));
        fork(giving()).cancel();
        code_of(|| join_with_thief(|| fail_with(0), giving()));
        code_of(|| join(giving(), || fail_with(0)));
        invoke_all((0..100).map(|_| giving()));
    };
    pool.invoke(everything).unwrap();
    pool.shutdown();
    drop(pool.invoke(giving()).unwrap_err());
    drop(pool);
    assert_eq!(Arc::strong_count(&token), 1);
}

#[test]
fn a_task_that_gets_no_thread_comes_back() {
    let (failing, factory) = flaky_factory();
    let pool = sized(2).thread_factory(factory).build().unwrap();
    failing.store(true, SeqCst);
    assert!(matches!(pool.execute(|| ()).unwrap_err().reason(), Reason::NoThread(_)));
    let not_run = pool.invoke(|| 7).unwrap_err();
    assert_eq!((not_run.reason(), pool.queued_submission_count()), (DropReason::NoThread, 0));
    failing.store(false, SeqCst);
    assert_eq!(pool.invoke(not_run.into_task()).unwrap(), 7);
}

#[test]
fn one_worker_does_it_all_if_no_other_starts() {
    let started = AtomicUsize::new(0);
    let factory = move || {
        if started.fetch_add(1, SeqCst) > 0 {
            fail();
        }
        Ok(juc::thread::ThreadSpec::default())
    };
    let pool = sized(4).thread_factory(factory).build().unwrap();
    assert_eq!((pool.invoke(|| fibonacci(12)).unwrap(), pool.pool_size()), (144, 1));
}

#[test]
fn a_task_that_counted_on_a_failed_thread_is_given_up() {
    let (asked, both) = (AtomicUsize::new(0), Arc::new(Barrier::new(2)));
    let theirs = Arc::clone(&both);
    let factory = move || {
        if asked.fetch_add(1, SeqCst) == 0 {
            theirs.wait();
            theirs.wait();
        }
        Err(juc::pool::SpawnError::Declined)
    };
    let (pool, failures) = reporting(sized(1).thread_factory(factory));
    thread::scope(|scope| {
        let first = scope.spawn(|| pool.execute(|| ()));
        both.wait();
        let second = pool.submit(|| ()).unwrap();
        both.wait();
        assert!(first.join().unwrap().is_err());
        assert!(matches!(next(&failures), Failure::Abandoned(_)));
        assert!(matches!(second.get(), Err(TaskError::Dropped(DropReason::NoThread))));
    });
}

#[test]
fn bad_sizes_are_refused() {
    let error = |builder: Builder| builder.build().unwrap_err().to_string();
    assert_eq!(error(sized(0)), "a fork/join pool can have from 1 to 32767 workers, not 0");
    assert_eq!(sized(32_768).build().unwrap_err(), SizeError::OutOfRange(32_768));
    assert_eq!(sized(1).maximum_pool_size(0).build().unwrap_err(), SizeError::OutOfRange(0));
    let crossed = sized(3).maximum_pool_size(2);
    assert_eq!(error(crossed), "the parallelism, 3, is above the maximum pool size, 2");
    assert_eq!(ForkJoinPool::builder().maximum_pool_size(1).build().unwrap().parallelism(), 1);
}
