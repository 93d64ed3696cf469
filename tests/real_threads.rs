//! The pool on the operating system's threads. Order comes from latches, never from sleeping.
#![allow(clippy::disallowed_types, clippy::disallowed_methods, reason = "this is a user's code")]

use juc::pool::{Decision, NamedThreads, Reason, SpawnError};
use juc::queue::{ArrayBlockingQueue, BlockingQueue, LinkedBlockingQueue, SynchronousQueue};
use juc::sync::{CountDownLatch, Timeout, WaitError};
use juc::thread::ThreadSpec;
use juc::{
    Admission, Builder, ConfigError, Limit, RejectionPolicy, RunState, Semantics, Task,
    ThreadPoolExecutor,
};
use std::cell::RefCell;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, mpsc};
use std::time::Duration;
use std::{io, panic, thread};

/// Long enough for any machine: a test waits this long only when it fails.
const PATIENCE: Duration = Duration::from_secs(20);

fn sized(core: usize, maximum: usize, capacity: usize) -> Builder {
    let builder = ThreadPoolExecutor::builder().core_pool_size(core).maximum_pool_size(maximum);
    builder.queue(LinkedBlockingQueue::new(capacity))
}

/// Holds tasks back until it is dropped, so that a failed test does not hang.
struct Gate(Arc<CountDownLatch>);

impl Gate {
    fn new() -> Self {
        Self(Arc::new(CountDownLatch::new(1)))
    }

    fn blocker(&self) -> impl FnOnce() + Send + 'static {
        let latch = Arc::clone(&self.0);
        move || _ = latch.wait(Timeout::Never)
    }
}

impl Drop for Gate {
    fn drop(&mut self) {
        self.0.count_down();
    }
}

fn sends<T: Send + 'static>(sender: &mpsc::Sender<T>, value: T) -> impl FnOnce() + Send + 'static {
    let sender = sender.clone();
    move || _ = sender.send(value)
}

/// A panic that prints nothing.
fn fail() {
    panic::resume_unwind(Box::new("planned"));
}

fn finish(pool: &ThreadPoolExecutor) {
    pool.shutdown();
    assert_eq!(pool.await_termination_timeout(PATIENCE), Ok(true));
}

/// A factory that fails while the flag that comes with it is set.
fn flaky_factory() -> (Arc<AtomicBool>, impl Fn() -> Result<ThreadSpec, SpawnError> + Send + Sync) {
    let failing = Arc::new(AtomicBool::new(false));
    let flag = Arc::clone(&failing);
    (failing, move || match flag.load(SeqCst) {
        true => Err(io::Error::other("no more threads").into()),
        false => Ok(ThreadSpec::default()),
    })
}

#[test]
fn the_defaults_are_safe() {
    let pool = ThreadPoolExecutor::builder().build().unwrap();
    let processors = thread::available_parallelism().unwrap().get();
    assert_eq!((pool.core_pool_size(), pool.maximum_pool_size()), (processors, processors.into()));
    assert_eq!((pool.queue().capacity(), pool.semantics()), (Limit::AtMost(1024), Semantics::Juc));
    assert_eq!(pool.keep_alive_time(), Duration::from_secs(60));
    assert!(!pool.allows_core_thread_time_out());

    let gate = Gate::new();
    for _ in 0..processors + 1024 {
        pool.execute(gate.blocker()).unwrap();
    }
    let rejected = pool.execute(|| {}).unwrap_err();
    assert_eq!(
        rejected.to_string(),
        "the task was rejected: the queue is full and the pool is at its maximum size"
    );
}

#[test]
fn a_size_that_is_left_out_follows_the_other() {
    let sizes = |builder: Builder| {
        let pool = builder.build().unwrap();
        (pool.core_pool_size(), pool.maximum_pool_size())
    };
    assert_eq!(sizes(Builder::new().maximum_pool_size(1)), (1, 1.into()));
    assert_eq!(sizes(Builder::new().core_pool_size(0)), (0, 1.into()));
    assert_eq!(sizes(Builder::new().core_pool_size(500)), (500, 500.into()));
    assert_eq!(sizes(sized(3, 3, 1).maximum_pool_size(Limit::Unbounded)), (3, Limit::Unbounded));
}

#[test]
fn the_builder_and_the_setters_name_what_is_wrong() {
    let crossed = ConfigError::CoreAboveMaximum { core: 3, maximum: 2.into() };
    let timing_out =
        sized(1, 1, 1).allow_core_thread_time_out(true).keep_alive_time(Duration::ZERO);
    let errors = [sized(0, 0, 1), sized(3, 2, 1), sized(0, 1 << 29, 1), timing_out];
    let errors = errors.map(|builder| builder.build().unwrap_err());
    use ConfigError::{TooLarge, ZeroKeepAlive, ZeroMaximum};
    assert_eq!(errors, [ZeroMaximum, crossed, TooLarge(1 << 29), ZeroKeepAlive]);
    assert_eq!(crossed.to_string(), "the core pool size, 3, is above the maximum pool size, 2");
    assert!(sized(0, (1 << 29) - 1, 1).build().is_ok());
    assert!(sized(0, 1 << 29, 1).semantics(Semantics::Jdk).build().is_ok());

    let pool = sized(1, 2, 1).keep_alive_time(Duration::ZERO).build().unwrap();
    assert_eq!(pool.set_core_pool_size(3), Err(crossed));
    assert_eq!(pool.resize(3, 2), Err(crossed));
    assert_eq!(pool.set_maximum_pool_size(0), Err(ZeroMaximum));
    assert_eq!(pool.set_core_pool_size(usize::MAX), Err(TooLarge(usize::MAX)));
    assert_eq!(pool.allow_core_thread_time_out(true), Err(ZeroKeepAlive));
    assert_eq!((pool.core_pool_size(), pool.maximum_pool_size()), (1, 2.into()));

    pool.set_keep_alive_time(Duration::from_secs(1)).unwrap();
    pool.allow_core_thread_time_out(true).unwrap();
    assert_eq!(pool.set_keep_alive_time(Duration::ZERO), Err(ZeroKeepAlive));
    assert!(pool.allows_core_thread_time_out());
    assert_eq!(pool.keep_alive_time(), Duration::from_secs(1));
}

#[test]
fn tasks_climb_the_admission_ladder_and_a_rejected_one_comes_back() {
    let pool = sized(2, 3, 2).build().unwrap();
    let gate = Gate::new();
    let admit = || {
        let queued = matches!(pool.execute(gate.blocker()).unwrap(), Admission::Queued(_));
        (queued, pool.pool_size(), pool.queue().len())
    };
    let ladder = [(false, 1, 0), (false, 2, 0), (true, 2, 1), (true, 2, 2), (false, 3, 2)];
    assert_eq!(ladder.map(|_| admit()), ladder);

    let (sender, ran) = mpsc::channel();
    let rejected = pool.execute(sends(&sender, "here")).unwrap_err();
    assert!(matches!(rejected.reason(), Reason::Saturated));
    rejected.into_task().run();
    assert_eq!(ran.try_recv(), Ok("here"));

    drop(gate);
    finish(&pool);
    assert_eq!(
        (pool.completed_task_count(), pool.task_count(), pool.largest_pool_size()),
        (5, 5, 3)
    );
    assert_eq!(
        format!("{:?}", pool.handle()),
        "PoolHandle { state: Terminated, pool_size: 0, active: 0, queued: 0, completed: 5 }"
    );
}

#[test]
fn each_policy_says_what_it_did() {
    let outcome = |builder: Builder| {
        let (pool, gate, (sender, ran)) = (builder.build().unwrap(), Gate::new(), mpsc::channel());
        pool.execute(gate.blocker()).unwrap();
        pool.execute(sends(&sender, "old")).unwrap();
        let admission = pool.execute(sends(&sender, "new")).unwrap();
        drop(gate);
        finish(&pool);
        (admission, ran.try_iter().collect::<Vec<_>>())
    };
    let under = |policy| outcome(sized(1, 1, 1).rejection_handler(policy));
    assert_eq!(under(RejectionPolicy::CallerRuns), (Admission::RanOnCaller, vec!["new", "old"]));
    assert_eq!(under(RejectionPolicy::Discard), (Admission::Discarded, vec!["old"]));
    assert_eq!(under(RejectionPolicy::DiscardOldest).1, ["new"]);
    let passing_on = sized(1, 1, 1).on_rejection(|task, _, _| {
        thread::spawn(|| task.run()).join().unwrap();
        Decision::Handled
    });
    assert_eq!(outcome(passing_on), (Admission::Handled, vec!["new", "old"]));
}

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

#[test]
fn threads_are_named_as_in_java() {
    let (pool, (sender, heard)) = (sized(1, 1, 1).build().unwrap(), mpsc::channel());
    pool.execute(move || sender.send(thread::current().name().map(str::to_owned)).unwrap())
        .unwrap();
    let name = heard.recv_timeout(PATIENCE).unwrap().unwrap();
    assert!(name.starts_with("pool-") && name.ends_with("-thread-1"), "{name}");
}

#[test]
fn hooks_may_read_and_resize_their_pool() {
    let (sender, heard) = mpsc::channel();
    let before = sender.clone();
    let pool = sized(1, 1, 1)
        .before_execute(move |pool, _| before.send(("before", pool.active_count())).unwrap())
        .terminated(move |pool| {
            pool.resize(2, 2).unwrap();
            sender.send((pool.run_state().name(), pool.pool_size())).unwrap();
        })
        .build()
        .unwrap();
    pool.execute(|| {}).unwrap();
    finish(&pool);
    assert_eq!(heard.try_iter().collect::<Vec<_>>(), [("before", 1), ("TIDYING", 0)]);
    assert_eq!(pool.core_pool_size(), 2);
}

#[test]
fn a_thread_that_cannot_start_gives_the_task_back() {
    let specs = [ThreadSpec::default().stack_size(usize::MAX / 4), ThreadSpec::named("nul\0")];
    let mut builders: Vec<_> =
        specs.map(|spec| sized(0, 1, 1).thread_factory(move || Ok(spec.clone()))).into();
    builders.push(sized(1, 1, 1).thread_factory(|| Err(SpawnError::Declined)));
    builders.push(sized(1, 1, 1).thread_factory(|| panic::resume_unwind(Box::new(()))));
    for builder in builders {
        let (pool, (sender, ran)) = (builder.build().unwrap(), mpsc::channel());
        let rejected = pool.execute(sends(&sender, ())).unwrap_err();
        assert!(matches!(rejected.reason(), Reason::NoThread(_)), "{rejected}");
        assert_eq!((pool.queue().len(), pool.ctl().worker_count()), (0, 0));
        rejected.into_task().run();
        assert_eq!(ran.try_recv(), Ok(()));
        finish(&pool);
    }
}

#[test]
fn a_worker_whose_replacement_cannot_start_carries_on() {
    let (failing, factory) = flaky_factory();
    let (pool, (sender, ran)) =
        (sized(1, 1, 2).thread_factory(factory).build().unwrap(), mpsc::channel());
    let gate = Gate::new();
    pool.execute(gate.blocker()).unwrap();
    pool.execute(fail).unwrap();
    pool.execute(sends(&sender, ())).unwrap();
    failing.store(true, SeqCst);
    drop(gate);
    finish(&pool);
    assert_eq!(ran.try_recv(), Ok(()));
}

#[test]
fn queued_tasks_that_can_get_no_worker_go_to_the_abandoned_hook() {
    let (failing, factory) = flaky_factory();
    failing.store(true, SeqCst);
    let builder = sized(1, 1, 2).thread_factory(factory).abandoned(|task| task.into_task().run());
    let (pool, (sender, ran)) = (builder.build().unwrap(), mpsc::channel());
    pool.queue().offer(Task::new(sends(&sender, "stranded"))).unwrap();
    let error = pool.prestart_core_thread().unwrap_err();
    assert_eq!(error.to_string(), "a thread could not be started: no more threads");
    assert_eq!(ran.try_recv(), Ok("stranded"));
    finish(&pool);
}

#[test]
fn prestart_says_how_many_workers_it_started() {
    let pool = sized(4, 5, 1).build().unwrap();
    assert!(pool.prestart_core_thread().unwrap());
    assert_eq!(pool.prestart_all_core_threads().unwrap(), 3);
    assert!(!pool.prestart_core_thread().unwrap());
    assert_eq!(pool.pool_size(), 4);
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
fn errors_fit_into_a_box_that_is_send_and_sync() {
    let pool = sized(1, 1, 1).build().unwrap();
    pool.shutdown();
    let not_sync = std::cell::Cell::new(0);
    let error: Box<dyn std::error::Error + Send + Sync> =
        pool.execute(move || not_sync.set(1)).unwrap_err().into();
    assert_eq!(error.to_string(), "the task was rejected: the pool has been shut down");
}

#[test]
fn a_closure_of_any_size_is_dropped_once_whether_it_runs_or_not() {
    fn check<const BYTES: usize>() {
        let witness = Arc::new(());
        let task = || {
            let (witness, ballast) = (Arc::clone(&witness), [7_u8; BYTES]);
            Task::new(move || assert!(Arc::strong_count(&witness) > 1 && ballast == [7; BYTES]))
        };
        let (ran, dropped) = (task(), task());
        assert_ne!(ran.ticket(), dropped.ticket());
        ran.run();
        drop(dropped);
        assert_eq!(Arc::strong_count(&witness), 1);
    }
    check::<0>();
    check::<16>();
    check::<1024>();
    assert!(size_of::<Task>() <= 48);
}

#[test]
fn the_fifo_queues_keep_order_and_capacity() {
    let queues: [Box<dyn BlockingQueue>; 2] =
        [Box::new(LinkedBlockingQueue::new(5)), Box::new(ArrayBlockingQueue::new(5))];
    for queue in queues {
        let tickets = [(); 5].map(|()| queue.offer(Task::new(|| {})).unwrap());
        assert!(queue.offer(Task::new(|| {})).is_err());
        assert_eq!((queue.len(), queue.capacity()), (5, 5.into()));
        assert_eq!(queue.remove(tickets[2]).unwrap().ticket(), tickets[2]);
        assert!(queue.remove(tickets[2]).is_none());
        assert_eq!(queue.tickets(), [0, 1, 3, 4].map(|place| tickets[place]));

        juc::thread::current().interrupt();
        assert_eq!(queue.take(Timeout::Never).unwrap_err(), WaitError::Interrupted);
        assert_eq!(queue.take(Timeout::Never).unwrap().ticket(), tickets[0]);
        assert_eq!(queue.poll().unwrap().ticket(), tickets[1]);
        assert_eq!(queue.drain().iter().map(Task::ticket).collect::<Vec<_>>(), tickets[3..]);
        assert_eq!(queue.take(Duration::from_millis(1).into()).unwrap_err(), WaitError::TimedOut);
    }
}

#[test]
fn the_hand_off_queue_takes_a_task_only_for_a_waiting_thread() {
    let queue = SynchronousQueue::new();
    let mut task = queue.offer(Task::new(|| {})).unwrap_err();
    let ticket = task.ticket();
    thread::scope(|scope| {
        let taker = scope.spawn(|| queue.take(PATIENCE.into()).unwrap().ticket());
        while let Err(refused) = queue.offer(task) {
            task = refused;
            thread::yield_now();
        }
        assert!(queue.is_empty() && queue.poll().is_none() && queue.remove(ticket).is_none());
        assert_eq!(taker.join().unwrap(), ticket);
    });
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
