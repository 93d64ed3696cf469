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
fn a_joiner_runs_only_the_fork_that_it_waits_for() {
    let (sender, ran) = mpsc::channel();
    let joined = pool(1).invoke(|| {
        let [first, second, third] = fork_three(&sender);
        second.join();
        assert!(third.cancel() && third.is_cancelled() && !first.is_done());
        first.join();
        third.try_join()
    });
    assert!(matches!(joined.unwrap(), Err(TaskError::Cancelled)));
    assert_eq!(Vec::from_iter(ran.try_iter()), [2, 1]);
}

#[test]
fn a_joiner_helps_its_thief() {
    let me = || thread::current().id();
    let pool = sized(2).maximum_pool_size(2).build().unwrap();
    let (joiner, (thief, helper)) =
        pool.invoke(|| join_with_thief(me, || join_with_thief(me, me))).unwrap();
    assert!(helper == joiner && thief != joiner);
}

/// Run beneath the joiner, either would wait for ever for the lock that the joiner holds.
#[test]
fn a_joiner_takes_no_unrelated_work() {
    let (pool, lock) = (sized(3).maximum_pool_size(3).build().unwrap(), Arc::new(Mutex::new(0)));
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

/// The second fork waits for what comes after the join, and the first for the second to start.
#[test]
fn a_joiner_leaves_its_other_forks_to_a_spare() {
    let siblings = || {
        let (both, gate) = (Arc::new(Barrier::new(2)), Gate::new());
        let (theirs, blocker) = (Arc::clone(&both), gate.blocker());
        let (sender, stolen) = mpsc::channel();
        let first = fork(move || (sender.send(()), both.wait()));
        next(&stolen);
        let second = fork(move || (theirs.wait(), blocking(blocker)));
        _ = first.join();
        drop(gate);
        second.join().1
    };
    let pool = pool(2);
    pool.invoke(siblings).unwrap();
    assert_eq!((pool.pool_size(), pool.steal_count()), (3, 2));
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
