//! A panic in any of a user's code leaves the pool working.

use crate::prelude::*;

#[test]
fn a_panic_reaches_the_after_hook_and_its_worker_is_replaced() {
    let (sender, heard) = mpsc::channel();
    let pool = sized(1, 1, 1)
        .thread_factory(NamedThreads::new("worker"))
        .after_execute(move |_, _, panic| {
            let message = panic.and_then(|payload| payload.downcast_ref::<&str>().copied());
            sender.send((thread::current().name().unwrap().to_owned(), message)).unwrap();
        })
        .build()
        .unwrap();
    pool.execute(fail).unwrap();
    pool.execute(|| {}).unwrap();
    finish(&pool);
    let expected = [("worker-1".to_owned(), Some("planned")), ("worker-2".to_owned(), None)];
    assert_eq!(heard.try_iter().collect::<Vec<_>>(), expected);
}

#[track_caller]
fn assert_works(pool: &ThreadPoolExecutor) {
    eventually(|| pool.queue().is_empty());
    assert_eq!(pool.submit(|| 7).unwrap().get_timeout(PATIENCE).unwrap(), 7);
    finish(pool);
}

fn panics<T>(call: impl FnOnce() -> T) -> bool {
    panic::catch_unwind(panic::AssertUnwindSafe(call)).is_err()
}

#[test]
fn in_a_hook_a_thread_callback_or_the_failure_handler() {
    let calls = AtomicUsize::new(0);
    let fail_first = move || (calls.fetch_add(1, SeqCst) == 0).then(fail);
    let base = || sized(1, 1, 2);
    for builder in [
        base().before_execute(move |_, _| _ = fail_first()),
        base().after_execute(|_, _, _| fail()),
        base().terminated(|_| fail()),
        base().on_failure(|_| fail()),
        base().thread_factory(NamedThreads::new("w").on_start(fail).on_stop(fail)),
    ] {
        let pool = builder.build().unwrap();
        pool.execute(fail).unwrap();
        drop(pool.submit(fail).unwrap());
        assert_works(&pool);
    }
}

#[test]
fn in_the_rejection_handler() {
    let (pool, gate) =
        occupied(sized(1, 1, 1).on_rejection(|_, _, _| panic::resume_unwind(Box::new(()))));
    pool.execute(|| {}).unwrap();
    assert!(panics(|| pool.execute(|| {})));
    drop(gate);
    assert_works(&pool);
}

#[test]
fn in_a_comparator_even_if_dropping_the_task_calls_the_pool() {
    let queue =
        PriorityBlockingQueue::with_comparator(9, |_, _| panic::resume_unwind(Box::new(())));
    let ((pool, gate), (sender, lengths)) =
        (occupied(sized(1, 1, 1).queue(queue)), mpsc::channel());
    let queued = pool.submit(|| 1).unwrap();
    let task = || {
        let (pool, sender) = (pool.handle(), sender.clone());
        Task::new(holding(OnDrop(move || sender.send(pool.queue().len()).unwrap())))
    };
    assert!(panics(|| pool.execute(task())));
    assert!(panics(|| pool.queue().put(task(), Timeout::Never)));
    drop(gate);
    assert_eq!((next(&lengths), next(&lengths), queued.get().unwrap()), (1, 1, 1));
    assert_works(&pool);
}

#[test]
fn in_the_drop_of_a_task_a_result_or_a_payload() {
    let (pool, gate) = occupied(sized(1, 1, 9));
    let throws_a_bomb = || panic::resume_unwind(Box::new(OnDrop(fail)));
    assert!(pool.submit(holding(OnDrop(fail))).unwrap().cancel());
    pool.execute(holding(OnDrop(fail))).unwrap();
    pool.execute(throws_a_bomb).unwrap();
    drop(pool.submit(throws_a_bomb).unwrap());
    drop(pool.submit(|| OnDrop(fail)).unwrap());
    drop(gate);
    assert_works(&pool);
}

#[test]
fn in_the_drop_of_a_discarded_task() {
    for policy in [RejectionPolicy::Discard, RejectionPolicy::DiscardOldest] {
        let (pool, gate) = occupied(sized(1, 1, 1).rejection_handler(policy));
        for _ in 0..2 {
            pool.execute(holding(OnDrop(fail))).unwrap();
        }
        drop(gate);
        assert_works(&pool);
    }
}
