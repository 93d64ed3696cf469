//! Spares stand in for workers that block, and leave again.

use crate::prelude::*;

#[test]
fn blocked_workers_get_spares_which_then_leave() {
    let pool = sized(2).keep_alive_time(MOMENT).build().unwrap();
    let all = Arc::new(Barrier::new(20));
    let waits = (0..20).map(|_| Arc::clone(&all)).map(|all| move || blocking(|| all.wait()));
    assert!(pool.invoke_all(waits).unwrap().iter().all(|wait| wait.get().is_ok()));
    eventually(|| pool.pool_size() == 2);
    assert_eq!(pool.invoke(|| fibonacci(15)).unwrap(), 610);
}

#[test]
fn forks_that_were_kept_back_can_wait_for_each_other() {
    let (pool, all) = (pool(1), Barrier::new(64));
    let waits = pool.invoke(|| invoke_all((0..64).map(|_| || blocking(|| all.wait()))));
    assert_eq!(waits.unwrap().len(), 64);
}

#[test]
fn a_worker_that_waits_for_a_submitted_task_gets_a_spare() {
    let pool = pool(1);
    assert_eq!(pool.invoke(|| pool.submit(|| 42).unwrap().get().unwrap()).unwrap(), 42);
    assert_eq!(pool.invoke(|| pool.invoke_any([|| 7]).unwrap()).unwrap(), 7);
    assert_eq!(pool.invoke(|| pool.invoke_all([|| 1, || 2]).unwrap().len()).unwrap(), 2);
}

#[test]
fn no_spare_starts_without_work_for_it() {
    let pool = pool(1);
    assert_eq!(pool.invoke(|| blocking(|| blocking(|| pool.pool_size()))).unwrap(), 1);
    assert_eq!(blocking(|| "outside"), "outside");
}

#[test]
fn the_maximum_size_holds() {
    let pool = sized(1).maximum_pool_size(2).build().unwrap();
    let (gate, (sender, started)) = (Gate::new(), mpsc::channel());
    for _ in 0..3 {
        let (start, blocker) = (sends(&sender, ()), gate.blocker());
        pool.execute(|| blocking(|| (start(), blocker()).1)).unwrap();
    }
    next(&started);
    next(&started);
    assert_eq!((pool.pool_size(), pool.queued_submission_count()), (2, 1));
    drop(gate);
    next(&started);
}

#[test]
fn a_panic_ends_the_block() {
    let pool = pool(1);
    assert!(pool.submit(|| blocking(fail)).unwrap().get().is_err());
    let _gate = occupy(&pool);
    pool.execute(|| ()).unwrap();
    assert_eq!((pool.pool_size(), pool.queued_submission_count()), (1, 1));
}
