//! The scheduled pool. When exactly its tasks run is tested on the virtual clock, in `juc-model`.

use crate::prelude::*;
use juc::scheduled::{AfterFailure, Periodic, Scheduled};
use juc::{ScheduledExecutorService, ScheduledThreadPoolExecutor};

const HOUR: Duration = Duration::from_secs(3600);
const NOW: Duration = Duration::ZERO;

fn one_worker() -> Builder<juc::runtime::Os, Scheduled> {
    ScheduledThreadPoolExecutor::builder().core_pool_size(1)
}

#[test]
fn a_timer_gives_its_result_no_sooner_than_its_delay() {
    for core in [0, 1, 2] {
        let (pool, start) = (new_scheduled_thread_pool(core).unwrap(), Instant::now());
        let timer = pool.schedule(MOMENT * 10, move || start.elapsed()).unwrap();
        assert!(timer.get().unwrap() >= MOMENT * 10);
        assert_eq!((timer.delay(), pool.largest_pool_size()), (NOW, 1));
    }
}

#[test]
fn the_longest_delay_and_overdue_tasks_keep_their_order() {
    let (pool, gate, (sender, order)) =
        (one_worker().build().unwrap(), Gate::new(), mpsc::channel());
    pool.execute(gate.blocker()).unwrap();
    let last =
        [Duration::MAX, Duration::MAX - MOMENT].map(|delay| pool.schedule(delay, || {}).unwrap());
    let hourly = pool.schedule(HOUR, || {}).unwrap();
    for number in 0..100 {
        pool.schedule(NOW, sends(&sender, number)).unwrap();
    }
    let sender = sender.clone();
    let once =
        pool.schedule_at_fixed_rate(NOW, Duration::MAX, move || sender.send(100).unwrap()).unwrap();
    drop(gate);
    assert!((0..=100).all(|number| next(&order) == number));
    eventually(|| pool.queue().len() == 4);
    assert_eq!(pool.queue().tickets()[0], hourly.ticket());
    assert!(once.delay() > HOUR * 1_000_000 && last[0].delay() > once.delay());
    assert_eq!(pool.shutdown_now().len(), 4);
    assert!(matches!(once.get(), Err(TaskError::Dropped(DropReason::ShutDown))));
}

#[test]
fn a_period_of_zero_is_refused_and_the_task_comes_back() {
    let (pool, (sender, runs)) = (one_worker().build().unwrap(), mpsc::channel());
    let beat = move || sender.send(()).unwrap();
    for refused in [
        pool.schedule_at_fixed_rate(NOW, NOW, beat.clone()),
        pool.schedule_with_fixed_delay(NOW, NOW, beat),
    ] {
        let refused = refused.unwrap_err();
        assert!(
            refused.to_string().contains("period")
                && matches!(refused.reason(), Reason::ZeroPeriod)
        );
        refused.into_task().run();
    }
    assert_eq!((runs.iter().count(), pool.pool_size()), (2, 0));
}

#[test]
fn a_periodic_failure_is_reported_once_and_stops_the_task_unless_it_is_to_go_on() {
    let (sender, failures) = mpsc::channel();
    let pool = one_worker().on_failure(move |failure| _ = sender.send(failure)).build().unwrap();
    let stops = pool.schedule_at_fixed_rate(NOW, MOMENT, fail).unwrap();
    assert_eq!(next(&failures).to_string(), "a periodic task panicked: planned");
    assert!(
        matches!(stops.get(), Err(TaskError::Panicked(panic)) if panic.message() == Some("planned"))
    );
    drop(stops);
    assert!(failures.try_recv().is_err());

    let plan = Periodic::with_fixed_delay(NOW, MOMENT).after_failure(AfterFailure::GoOn);
    let goes_on = pool.schedule_periodic(plan, fail).unwrap();
    assert!((0..3).all(|_| matches!(next(&failures), Failure::Periodic(_))));
    assert!(goes_on.cancel());
    assert_eq!(pool.largest_pool_size(), 1);
}

#[test]
fn the_policies_have_their_defaults_and_can_change_after_shutdown() {
    let policies = |pool: &ScheduledThreadPoolExecutor| {
        (
            pool.execute_existing_delayed_tasks_after_shutdown_policy(),
            pool.continue_existing_periodic_tasks_after_shutdown_policy(),
            pool.remove_on_cancel_policy(),
        )
    };
    assert_eq!(policies(&one_worker().build().unwrap()), (true, false, true));
    assert_eq!(
        policies(&one_worker().semantics(Semantics::Jdk).build().unwrap()),
        (true, false, false)
    );

    let pool = one_worker().continue_existing_periodic_tasks_after_shutdown(true).build().unwrap();
    let once = pool.schedule(HOUR, || {}).unwrap();
    let periodic = pool.schedule_at_fixed_rate(HOUR, HOUR, || {}).unwrap();
    pool.shutdown();
    assert!(matches!(pool.schedule(NOW, || {}).unwrap_err().reason(), Reason::ShutDown));
    assert_eq!((once.is_done(), periodic.is_done()), (false, false));
    pool.set_execute_existing_delayed_tasks_after_shutdown_policy(false);
    assert_eq!((once.is_cancelled(), periodic.is_done()), (true, false));
    pool.set_continue_existing_periodic_tasks_after_shutdown_policy(false);
    assert!(periodic.is_cancelled());
    assert_eq!(pool.await_termination_timeout(PATIENCE), Ok(true));
}

#[test]
fn a_cancelled_task_lets_go_of_what_it_captured() {
    let (pool, captured) = (one_worker().build().unwrap(), Arc::new(()));
    let once = pool.schedule(HOUR, holding(Arc::clone(&captured))).unwrap();
    let held = Arc::clone(&captured);
    let periodic = pool.schedule_with_fixed_delay(HOUR, HOUR, move || _ = &held).unwrap();
    assert!(once.cancel() && periodic.cancel());
    assert_eq!(Arc::strong_count(&captured), 1);
}

#[test]
fn a_timer_with_no_thread_comes_back() {
    let (failing, factory) = flaky_factory();
    let pool = one_worker().thread_factory(factory).build().unwrap();
    failing.store(true, SeqCst);
    assert!(matches!(pool.schedule(HOUR, || {}).unwrap_err().reason(), Reason::NoThread(_)));
    assert!(pool.queue().is_empty());
}

#[test]
fn any_timer_can_be_taken_out_and_the_rest_keep_their_order() {
    let (queue, mut rng) = (DelayQueue::new(Limit::Unbounded), fastrand::Rng::with_seed(1));
    let mut expected = Vec::new();
    for _ in 0..3000 {
        if expected.is_empty() || rng.u8(..5) < 3 {
            let task = Task::new(|| {}).with_delay(HOUR * rng.u32(1..50));
            let due = task.due();
            expected
                .insert(expected.partition_point(|&(other, _)| other <= due), (due, task.ticket()));
            queue.offer(task).unwrap();
        } else {
            let (due, ticket) = expected.remove(rng.usize(..expected.len()));
            assert_eq!(queue.remove(ticket).unwrap().due(), due);
        }
    }
    assert!(queue.tickets().iter().eq(expected.iter().map(|(_, ticket)| ticket)));
}
