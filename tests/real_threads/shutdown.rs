//! Shutting a pool down, and dropping it.

use crate::prelude::*;

#[test]
fn shutdown_now_interrupts_a_sleeping_task_and_returns_the_queued_ones_in_order() {
    let pool = sized(1, 1, 4).build().unwrap();
    let (sender, heard) = mpsc::channel();
    let report = sender.clone();
    let sleeper = move || {
        report.send("started").unwrap();
        let slept = juc::thread::sleep(Duration::MAX);
        report.send(if slept.is_err() { "interrupted" } else { "slept" }).unwrap();
    };
    pool.execute(sleeper).unwrap();
    pool.execute(sends(&sender, "first")).unwrap();
    pool.execute(sends(&sender, "second")).unwrap();
    assert_eq!(heard.recv_timeout(PATIENCE), Ok("started"));
    assert_eq!((pool.active_count(), pool.task_count()), (1, 3));

    let returned = pool.shutdown_now();
    finish(&pool);
    returned.into_iter().for_each(Task::run);
    assert_eq!(heard.try_iter().collect::<Vec<_>>(), ["interrupted", "first", "second"]);
}

#[test]
fn the_state_queries_follow_the_lifecycle() {
    let pool = sized(1, 1, 1).build().unwrap();
    let queries =
        || (pool.run_state(), pool.is_shutdown(), pool.is_terminating(), pool.is_terminated());
    let gate = Gate::new();
    pool.execute(gate.blocker()).unwrap();
    assert_eq!(queries(), (RunState::Running, false, false, false));
    pool.shutdown();
    assert_eq!(queries(), (RunState::Shutdown, true, true, false));
    assert_eq!(pool.await_termination_timeout(Duration::from_millis(1)), Ok(false));
    juc::thread::current().interrupt();
    assert!(pool.await_termination().is_err());
    drop(gate);
    finish(&pool);
    assert_eq!(queries(), (RunState::Terminated, true, false, true));
}

#[test]
fn dropping_the_pool_finishes_its_work_and_keeps_an_interrupt() {
    let ran = Arc::new(AtomicUsize::new(0));
    let pool = sized(2, 2, 100).build().unwrap();
    let handle = pool.handle();
    for _ in 0..100 {
        let ran = Arc::clone(&ran);
        pool.execute(move || _ = ran.fetch_add(1, SeqCst)).unwrap();
    }
    juc::thread::current().interrupt();
    drop(pool);
    assert!(juc::thread::interrupted());
    assert_eq!((ran.load(SeqCst), Arc::strong_count(&ran)), (100, 1));
    assert!(handle.is_terminated());
    assert!(matches!(handle.execute(|| {}).unwrap_err().reason(), Reason::ShutDown));
}

#[test]
fn a_pool_can_be_dropped_by_its_own_task_or_by_a_thread_local() {
    let pool = sized(1, 1, 1).build().unwrap();
    let handle = pool.handle();
    handle.execute(move || drop(pool)).unwrap();
    assert_eq!(handle.await_termination_timeout(PATIENCE), Ok(true));

    thread_local!(static POOL: RefCell<Option<ThreadPoolExecutor>> = const { RefCell::new(None) });
    let pool = sized(1, 1, 1).build().unwrap();
    let handle = pool.handle();
    let owner = thread::spawn(|| {
        pool.execute(|| {}).unwrap();
        POOL.set(Some(pool));
        juc::thread::is_interrupted()
    });
    assert!(!owner.join().unwrap());
    assert!(handle.is_terminated());
}

#[test]
fn a_detached_pool_runs_on() {
    let (handle, (sender, ran)) = (sized(1, 1, 1).build().unwrap().detach(), mpsc::channel());
    handle.execute(sends(&sender, ())).unwrap();
    assert_eq!(ran.recv_timeout(PATIENCE), Ok(()));
    handle.shutdown();
}

#[test]
fn every_accepted_task_runs_when_submitters_race_a_shutdown() {
    for _ in 0..300 {
        let pool = sized(1, 1, 4).build().unwrap();
        let ran = Arc::new(AtomicUsize::new(0));
        let submit = || {
            let ran = Arc::clone(&ran);
            usize::from(pool.execute(move || _ = ran.fetch_add(1, SeqCst)).is_ok())
        };
        let accepted: usize = thread::scope(|scope| {
            let submitters = [scope.spawn(submit), scope.spawn(submit)];
            scope.spawn(|| pool.shutdown());
            submitters.into_iter().map(|submitter| submitter.join().unwrap()).sum()
        });
        finish(&pool);
        assert_eq!(ran.load(SeqCst), accepted);
    }
}

#[test]
fn a_graceful_shutdown_finishes_or_forces() {
    let (pool, gate) = occupied(sized(1, 1, 1));
    let queued = pool.submit(|| 1).unwrap();
    drop(gate);
    let report = pool.shutdown_gracefully(PATIENCE, PATIENCE);
    assert_eq!((report.outcome, queued.get().unwrap()), (ShutdownOutcome::Finished, 1));

    let (pool, _gate) = occupied(sized(1, 1, 1));
    pool.execute(|| {}).unwrap();
    let report = pool.shutdown_gracefully(MOMENT, PATIENCE);
    assert_eq!((report.outcome, report.unstarted.len()), (ShutdownOutcome::Forced, 1));
}

#[test]
fn a_graceful_shutdown_gives_up_on_a_deaf_task_and_keeps_an_interrupt() {
    let (pool, (_release, released)) = (sized(1, 1, 1).build().unwrap(), mpsc::channel::<()>());
    pool.execute(move || _ = released.recv()).unwrap();
    assert_eq!(pool.shutdown_gracefully(MOMENT, MOMENT).outcome, ShutdownOutcome::StillRunning);
    juc::thread::current().interrupt();
    let report = pool.shutdown_gracefully(Duration::MAX, Duration::MAX);
    assert_eq!((report.outcome, juc::thread::interrupted()), (ShutdownOutcome::StillRunning, true));
}

#[test]
fn dropping_the_pool_joins_every_thread_even_those_that_died() {
    thread_local!(static HELD: RefCell<Option<Arc<()>>> = const { RefCell::new(None) });
    let (witness, (sender, stops)) = (Arc::new(()), mpsc::channel());
    let weak = Arc::downgrade(&witness);
    let threads = NamedThreads::new("w").on_stop(move || {
        HELD.set(weak.upgrade());
        sender.send(()).unwrap();
    });
    let pool = sized(3, 3, 20).thread_factory(threads).build().unwrap();
    (0..20).for_each(|_| _ = pool.execute(fail).unwrap());
    drop(pool);
    assert!(stops.try_iter().count() >= 20);
    assert_eq!(Arc::strong_count(&witness), 1);
}

#[test]
fn a_pool_can_be_dropped_by_its_own_stop_callback() {
    let (owner, (sender, dropped)) = (Arc::new(std::sync::Mutex::new(None)), mpsc::channel());
    let taker = Arc::clone(&owner);
    let threads = NamedThreads::new("w").on_stop(move || {
        let pool: Option<ThreadPoolExecutor> = taker.lock().unwrap().take();
        _ = pool.map(drop).map(|()| sender.send(()));
    });
    let pool = sized(2, 2, 1).thread_factory(threads).build().unwrap();
    let handle = pool.handle();
    *owner.lock().unwrap() = Some(pool);
    handle.prestart_all_core_threads().unwrap();
    handle.execute(fail).unwrap();
    next(&dropped);
    assert!(handle.is_terminated());
}

#[test]
fn taking_the_last_task_straight_from_the_queue_lets_the_pool_terminate() {
    let ways: [fn(&ThreadPoolExecutor, juc::Ticket) -> Option<Task>; 4] = [
        |pool, _| pool.queue().poll(),
        |pool, _| pool.queue().take(Timeout::Never).ok(),
        |pool, ticket| pool.queue().remove(ticket),
        |pool, _| pool.queue().drain().pop(),
    ];
    for take_out in ways {
        // No worker is started for a task that goes straight into the queue.
        let pool = sized(1, 1, 1).build().unwrap();
        let ticket = pool.queue().offer(Task::new(|| {})).unwrap();
        pool.shutdown();
        assert_eq!(format!("{:?}", pool.ctl()), "SHUTDOWN/0");
        let taken = take_out(&pool, ticket).map(|task| task.ticket());
        let state = pool.run_state();
        drop(pool.shutdown_now());
        assert_eq!((taken, state), (Some(ticket), RunState::Terminated));
    }
}

#[test]
fn a_drop_cannot_return_while_a_thread_is_still_stopping() {
    let (dropped, (sender, saw_it_return)) =
        (Arc::new(juc::sync::CountDownLatch::<juc::runtime::Os>::new(1)), mpsc::channel());
    let latch = Arc::clone(&dropped);
    let threads = NamedThreads::new("w").on_stop(move || {
        juc::thread::interrupted();
        sender.send(latch.wait(Duration::from_millis(100)).is_ok()).unwrap();
    });
    let pool = sized(1, 1, 1).thread_factory(threads).build().unwrap();
    pool.execute(|| {}).unwrap();
    drop(pool);
    dropped.count_down();
    assert!(!next(&saw_it_return));
}
