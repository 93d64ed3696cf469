//! Shutdown, interrupts, timed waits and threads that do not start.

use super::{Event, Forks, builder, on_a_worker, pool, submit_in_turn, two_workers};
use crate::scenario::Clock;
use crate::sync::{AtomicU32, CountDownLatch, Ordering::SeqCst, Timeout};
use crate::{Program, Sim, thread, time};
use juc::fork_join::{ForkJoinHandle, ForkJoinPool};
use juc::pool::SpawnError;
use juc::thread::{Thread, ThreadSpec};
use juc::{ExecutorService, Failure};
use std::time::Duration;

pub(super) fn all() -> Vec<Program> {
    vec![
        Program::new("a submission races shutdown", submission_races_shutdown),
        Program::new("a cancel races shutdown", cancel_races_shutdown),
        Program::new("an invoke races shutdown_now", invoke_races_shutdown_now),
        Program::new("shutdown_now interrupts a task", shutdown_now_interrupts_task),
        Program::new("a joiner keeps its interrupt", joiner_keeps_interrupt),
        Program::new("an invoker keeps its interrupt", invoker_keeps_interrupt),
        Program::new("a timed wait ends on time", timed_wait_ends_on_time).clock(Clock::Patient),
        Program::new("one thread does not start", || threads_do_not_start(1)),
        Program::new("a second worker does not start", second_worker_does_not_start),
        Program::new("no thread starts", || threads_do_not_start(u32::MAX)),
    ]
}

fn submission_races_shutdown() {
    let pool = pool(1);
    let (handle, (ran, run)) = (pool.handle(), Event::pair());
    let submitter = thread::spawn(move || handle.execute(move || run.happen()).is_ok());
    drop(pool);
    let ran_before_the_end = ran.has_happened();
    assert_eq!(submitter.join(), ran_before_the_end);
}

/// The cancel takes the last task out of the queue, and the pool must still terminate.
fn cancel_races_shutdown() {
    let pool = pool(1);
    let task = pool.submit(|| ()).unwrap();
    pool.shutdown();
    let is_cancelled = task.cancel();
    pool.await_termination().unwrap();
    assert_eq!(task.get().is_err(), is_cancelled);
}

fn invoke_races_shutdown_now() {
    let pool = pool(1);
    let handle = pool.handle();
    let closer = thread::spawn(move || drop(handle.shutdown_now()));
    let mut runs = [0; 2];
    let [first, second] = runs.each_mut().map(|runs| || *runs += 1);
    let has_run = pool.invoke(|| Forks::join(first, second)).is_ok();
    assert_eq!(runs, [u32::from(has_run); 2]);
    closer.join();
}

/// The worker clears its flag before the task, which must not wipe out this interrupt.
fn shutdown_now_interrupts_task() {
    let pool = pool(1);
    let never = CountDownLatch::new(1);
    let (ended, end) = Event::pair();
    let task = move || {
        assert!(never.wait(Timeout::Never).is_err());
        end.happen();
    };
    pool.execute(task).unwrap();
    let unstarted = pool.shutdown_now();
    drop(pool);
    assert_eq!(unstarted.is_empty(), ended.has_happened());
}

fn joiner_keeps_interrupt() {
    let forker = || {
        let (me, stolen) = (thread::current(), Event::default());
        let half = || {
            stolen.happen();
            me.interrupt();
        };
        Forks::join(|| stolen.wait(), half);
        assert!(Thread::<Sim>::interrupted());
    };
    on_a_worker(two_workers(), forker);
}

fn invoker_keeps_interrupt() {
    let me = thread::current();
    ForkJoinPool::<Sim>::common().invoke(|| me.interrupt()).unwrap();
    assert!(Thread::<Sim>::interrupted());
}

fn timed_wait_ends_on_time() {
    const SECOND: Duration = Duration::from_secs(1);
    let pool = pool(1);
    pool.execute(|| thread::sleep(3 * SECOND).unwrap()).unwrap();
    pool.shutdown();
    let handle = pool.handle();
    let patient = thread::spawn(move || {
        handle.await_termination().unwrap();
        time::now()
    });
    assert_eq!(pool.await_termination_timeout(SECOND), Ok(false));
    assert_eq!(time::now(), SECOND);
    assert_eq!(patient.join(), 3 * SECOND);
}

/// One submitter may count on the thread that the other fails to start. Each task runs, comes
/// back or is reported, once.
fn threads_do_not_start(failures: u32) {
    let asked = AtomicU32::new(0);
    let factory = move || match asked.fetch_add(1, SeqCst) < failures {
        true => Err(SpawnError::Declined),
        false => Ok(ThreadSpec::default()),
    };
    let pool = builder(1).thread_factory(factory).on_failure(|failure| match failure {
        Failure::Abandoned(given_up) => given_up.into_task().run(),
        other => panic!("{other}"),
    });
    let pool = pool.build().unwrap();
    let submit = |pool: ForkJoinHandle<Sim>| {
        let (ran, run) = Event::pair();
        if let Err(rejected) = pool.execute(move || run.happen()) {
            rejected.into_task().run();
        }
        ran.wait();
    };
    let handle = pool.handle();
    let other = thread::spawn(move || submit(handle));
    submit(pool.handle());
    other.join();
}

/// The first worker may go to sleep in trust of the second, with a submission queued.
fn second_worker_does_not_start() {
    let has_one = Event::default();
    let factory = move || match has_one.0.swap(true, SeqCst) {
        true => Err(SpawnError::Declined),
        false => Ok(ThreadSpec::default()),
    };
    submit_in_turn(&builder(2).thread_factory(factory).build().unwrap());
}
