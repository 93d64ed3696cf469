//! Shutdown, cancellation and interrupts.

use crate::prelude::*;
use juc::RunState;
use juc::pool::Reason;

#[test]
fn shutdown_finishes_what_was_accepted_and_refuses_the_rest() {
    let pool = pool(1);
    let gate = occupy(&pool);
    let queued = pool.submit(|| fork(|| fibonacci(10)).join()).unwrap();
    pool.shutdown();
    assert!(matches!(pool.execute(|| ()).unwrap_err().reason(), Reason::ShutDown));
    assert_eq!(pool.invoke(|| 7).unwrap_err().into_task()(), 7);
    assert_eq!(pool.await_termination_timeout(MOMENT), Ok(false));
    assert_eq!(pool.run_state(), RunState::Shutdown);
    drop(gate);
    assert_eq!(pool.await_termination_timeout(PATIENCE), Ok(true));
    assert_eq!((queued.get().unwrap(), pool.pool_size()), (55, 0));
}

#[test]
fn shutdown_now_interrupts_and_returns_the_submissions() {
    let pool = pool(1);
    let _gate = occupy(&pool);
    let queued = pool.submit(|| ()).unwrap();
    thread::scope(|scope| {
        let invoker = scope.spawn(|| pool.invoke(|| ()).map_err(|not_run| not_run.reason()));
        eventually(|| pool.queued_submission_count() == 2);
        assert_eq!(pool.shutdown_now().len(), 2);
        assert_eq!(invoker.join().unwrap(), Err(DropReason::ShutDown));
    });
    assert!(matches!(queued.get(), Err(TaskError::Dropped(DropReason::ShutDown))));
    assert_eq!(pool.await_termination_timeout(PATIENCE), Ok(true));
}

#[test]
fn after_shutdown_now_a_fork_is_dropped_and_a_join_runs() {
    let pool = pool(1);
    let stopped = pool.invoke(|| {
        let task = fork(|| ());
        drop(pool.shutdown_now());
        (task.try_join(), fibonacci(10), juc::thread::is_interrupted())
    });
    assert!(matches!(stopped.unwrap(), (Err(TaskError::Dropped(DropReason::ShutDown)), 55, true)));
}

#[test]
fn dropping_the_pool_waits_for_forks_that_no_one_joined() {
    fn spread(depth: u32, leaves: Arc<AtomicUsize>) {
        if depth == 0 {
            leaves.fetch_add(1, SeqCst);
            return;
        }
        let theirs = Arc::clone(&leaves);
        fork(move || spread(depth - 1, theirs));
        std::mem::forget(fork(move || spread(depth - 1, leaves)));
    }
    let leaves = Arc::new(AtomicUsize::new(0));
    let theirs = Arc::clone(&leaves);
    pool(3).execute(|| spread(8, theirs)).unwrap();
    assert_eq!(leaves.load(SeqCst), 256);
}

#[test]
fn a_worker_can_drop_its_own_pool() {
    let pool = pool(2);
    let handle = pool.handle();
    handle.execute(|| drop(pool)).unwrap();
    assert_eq!(handle.await_termination_timeout(PATIENCE), Ok(true));
}

#[test]
fn the_common_pool_ignores_shutdown() {
    let common = common_pool();
    common.shutdown();
    assert!(common.shutdown_now().is_empty() && !common.is_shutdown());
    assert_eq!(common.submit(|| 7).unwrap().get().unwrap(), 7);
}

#[test]
fn a_cancelled_submission_leaves_the_queue() {
    let pool = pool(1);
    let _gate = occupy(&pool);
    assert!(pool.submit(|| ()).unwrap().cancel());
    assert_eq!(pool.queued_submission_count(), 0);
}

#[test]
fn submissions_keep_their_order_when_many_are_cancelled() {
    let pool = pool(1);
    let (gate, (sender, ran)) = (occupy(&pool), mpsc::channel());
    let handles: Vec<_> = (0..3000).map(|n| pool.submit(sends(&sender, n)).unwrap()).collect();
    let cancelled = (0..3000).map(|n| n * 7 % 3000).filter(|n| n % 3 > 0);
    cancelled.for_each(|n| assert!(handles[n].cancel()));
    assert_eq!(pool.queued_submission_count(), 1000);
    drop(gate);
    (0..3000).step_by(3).for_each(|n| assert_eq!(next(&ran), n));
}

#[test]
fn the_interrupt_of_a_cancelled_task_does_not_reach_the_next() {
    let (pool, (sender, started)) = (pool(1), mpsc::channel());
    let start = sends(&sender, ());
    let first = pool.submit(|| (start(), eventually(juc::thread::is_interrupted)).1).unwrap();
    let second = pool.submit(juc::thread::is_interrupted).unwrap();
    next(&started);
    assert!(first.cancel_and_interrupt());
    assert!(!second.get().unwrap());
}

#[test]
fn an_interrupt_outlasts_a_join() {
    juc::thread::current().interrupt();
    assert_eq!((fork(|| fibonacci(15)).join(), fibonacci(15)), (610, 610));
    assert!(juc::thread::interrupted());
}

#[test]
fn a_pool_starts_empty_and_falls_asleep() {
    let pool = pool(4);
    assert_eq!(pool.pool_size(), 0);
    pool.invoke(|| fibonacci(20)).unwrap();
    eventually(|| pool.is_quiescent());
    let shown = format!("{:?}", pool.handle());
    assert!(shown.ends_with("active: 0, tasks: 0, submissions: 0 }"), "{shown}");
}
