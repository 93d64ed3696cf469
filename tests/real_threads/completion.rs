//! The completion service.

use crate::prelude::*;

#[test]
fn results_come_in_the_order_in_which_they_finish() {
    let pool = new_cached_thread_pool();
    let service = ExecutorCompletionService::new(&pool);
    let mut gates = Vec::new();
    for n in 0..3 {
        let gate = Gate::new();
        let blocker = gate.blocker();
        service.submit(move || (blocker(), n)).unwrap();
        gates.push(gate);
    }
    assert!(service.poll().is_none());
    assert_eq!(service.poll_timeout(MOMENT).unwrap_err(), WaitError::TimedOut);
    juc::thread::current().interrupt();
    assert!(service.take().is_err());
    for n in (0..3).rev() {
        gates.pop();
        assert_eq!(service.take().unwrap().get().unwrap().1, n);
    }
}

#[test]
fn cancelled_and_dropped_tasks_come_out_and_rejected_ones_do_not() {
    let (pool, _gate) = occupied(sized(1, 1, 2));
    let service = ExecutorCompletionService::new(&pool);
    let handles = [(); 2].map(|()| service.submit(|| {}).unwrap());
    service.submit(|| {}).unwrap_err().into_task().run();
    handles[1].cancel();
    drop(pool.shutdown_now());
    assert!(matches!(service.poll().unwrap().get(), Err(TaskError::Cancelled)));
    assert!(matches!(service.poll().unwrap().get(), Err(TaskError::Dropped(DropReason::ShutDown))));
    assert!(service.poll().is_none());
}

#[test]
fn a_failure_that_outlives_the_service_is_reported() {
    let (builder, failures) = reporting(sized(1, 1, 1));
    let (pool, gate) = occupied(builder);
    ExecutorCompletionService::new(&pool).submit(fail).unwrap();
    drop((gate, pool));
    assert!(matches!(failures.try_iter().collect::<Vec<_>>()[..], [Failure::Unread(_)]));
}
