//! Which task a worker takes next.

use crate::prelude::*;

fn fork_three(sender: &mpsc::Sender<u32>) -> [ForkJoinTask<()>; 3] {
    [1, 2, 3].map(|number| fork(sends(sender, number)))
}

fn three(receiver: &mpsc::Receiver<u32>) -> [u32; 3] {
    [(); 3].map(|()| next(receiver))
}

#[test]
fn an_owner_takes_the_newest_or_in_async_mode_the_oldest() {
    for (order, expected) in [(LocalOrder::Lifo, [3, 2, 1]), (LocalOrder::Fifo, [1, 2, 3])] {
        let (pool, (sender, ran)) = (sized(1).local_order(order).build().unwrap(), mpsc::channel());
        pool.execute(move || drop(fork_three(&sender))).unwrap();
        assert_eq!(three(&ran), expected);
        assert_eq!(pool.steal_count(), 0);
    }
}

#[test]
fn a_thief_takes_the_oldest() {
    let (pool, (sender, ran)) = (pool(2), mpsc::channel());
    let (thief, handle) = (occupy(&pool), pool.handle());
    let seen = pool.invoke(move || {
        fork_three(&sender);
        let queued = handle.queued_task_count();
        drop(thief);
        (queued, three(&ran))
    });
    assert_eq!(seen.unwrap(), (3, [1, 2, 3]));
    assert_eq!(pool.steal_count(), 3);
}

#[test]
fn submissions_start_in_order() {
    let (pool, (sender, ran)) = (pool(1), mpsc::channel());
    let gate = occupy(&pool);
    (1..=3).for_each(|number| _ = pool.execute(sends(&sender, number)).unwrap());
    assert_eq!((pool.queued_submission_count(), pool.active_thread_count()), (3, 1));
    drop(gate);
    assert_eq!(three(&ran), [1, 2, 3]);
}

#[test]
fn a_joiner_runs_the_oldest_fork_first_if_it_waits_for_that() {
    let (sender, ran) = mpsc::channel();
    let joined = pool(1).invoke(|| {
        let [first, second, third] = fork_three(&sender);
        first.join();
        assert!(second.cancel() && second.is_cancelled() && !third.is_done());
        third.join();
        second.try_join()
    });
    assert!(matches!(joined.unwrap(), Err(TaskError::Cancelled)));
    assert_eq!(Vec::from_iter(ran.try_iter()), [1, 3]);
}

#[test]
fn a_joiner_helps_its_thief() {
    let me = || thread::current().id();
    let pool = pool(2);
    let (joiner, (thief, helper)) =
        pool.invoke(|| join_with_thief(me, || join_with_thief(me, me))).unwrap();
    assert!(helper == joiner && thief != joiner);
}

/// Run beneath the joiner, either would wait for ever for the lock that the joiner holds.
#[test]
fn a_joiner_takes_no_unrelated_work() {
    let (pool, lock) = (pool(3), Arc::new(Mutex::new(0)));
    let add = || {
        let lock = Arc::clone(&lock);
        move || *lock.lock().unwrap() += 1
    };
    let (forked, other) = (Gate::new(), add());
    let (sender, has_forked) = mpsc::channel();
    let wait = forked.blocker();
    let half = || {
        pool.execute(move || (fork(other), sender.send(()), wait()).2).unwrap();
        while pool.queued_task_count() == 0 {
            thread::yield_now();
        }
        pool.execute(add()).unwrap();
        // The joiner has to pass both by, to get to this.
        join_with_thief(|| (), || ());
    };
    pool.invoke(|| (lock.lock().unwrap(), join_with_thief(|| (), half)).1).unwrap();
    next(&has_forked);
    drop((forked, pool));
    assert_eq!(*lock.lock().unwrap(), 2);
}

#[test]
fn every_free_worker_gets_a_fork() {
    let (pool, all) = (pool(16), Barrier::new(16));
    for _ in 0..20 {
        let waits = pool.invoke(|| invoke_all((0..16).map(|_| || all.wait().is_leader())));
        assert_eq!(waits.unwrap().iter().filter(|&&is_leader| is_leader).count(), 1);
        eventually(|| pool.is_quiescent());
    }
}

#[test]
fn join_keeps_back_what_no_thief_needs() {
    fn nest(depth: usize, pool: &ForkJoinHandle) -> usize {
        if depth == 0 { pool.queued_task_count() } else { join(|| nest(depth - 1, pool), || ()).0 }
    }
    for (limit, shared) in [(Limit::AtMost(0), 1), (3.into(), 3), (Limit::Unbounded, 10)] {
        let pool = sized(1).shared_forks(limit).build().unwrap();
        assert_eq!(pool.invoke(|| nest(10, &pool)).unwrap(), shared);
    }
}
