//! Handles: results, cancelling, awaiting, and tasks that never run.

use crate::prelude::*;
use juc::future::{State, future_task};
use std::task::{Context, Poll, Wake, Waker};

#[track_caller]
fn drop_reason(handle: &TaskHandle<()>) -> DropReason {
    match handle.get_timeout(PATIENCE) {
        Err(TaskError::Dropped(reason)) => reason,
        other => panic!("{other:?}"),
    }
}

#[test]
fn a_value_that_is_not_clone_goes_to_one_of_several_waiters() {
    struct Unique(u8);
    let (pool, gate) = occupied(sized(1, 1, 1));
    let handle = pool.submit(|| Unique(7)).unwrap();
    assert!(matches!(handle.get_timeout(MOMENT), Err(TaskError::TimedOut)));
    juc::thread::current().interrupt();
    assert!(matches!(handle.get(), Err(TaskError::Interrupted)));
    let waiters =
        [(); 4].map(|()| handle.share()).map(|shared| thread::spawn(move || shared.get()));
    drop(gate);
    let results = waiters.map(|waiter| waiter.join().unwrap());
    assert_eq!(results.iter().filter(|got| matches!(got, Ok(Unique(7)))).count(), 1);
    assert_eq!(results.iter().filter(|got| matches!(got, Err(TaskError::Taken))).count(), 3);
    assert_eq!((handle.cancel(), handle.state()), (false, State::Normal));
}

#[test]
fn a_panic_comes_back_with_its_payload_and_the_worker_lives() {
    let pool = sized(1, 1, 1).build().unwrap();
    let worker = || pool.submit(|| thread::current().id()).unwrap().get().unwrap();
    let before = worker();
    let handle = pool.submit(|| panic::resume_unwind(Box::new(42_u8))).unwrap();
    let Err(TaskError::Panicked(panic)) = handle.get() else { panic!("{handle:?}") };
    assert_eq!(panic.into_payload().downcast_ref(), Some(&42_u8));
    assert_eq!((handle.state(), worker()), (State::Exceptional, before));
}

#[test]
fn only_a_cancel_with_interrupt_interrupts_and_the_next_task_is_spared() {
    for state in [State::Cancelled, State::Interrupted] {
        let pool = sized(1, 1, 1).build().unwrap();
        let ((sender, heard), (release, released)) = (mpsc::channel(), mpsc::channel());
        let body = move || {
            sender.send(false).unwrap();
            next::<()>(&released);
            sender.send(juc::thread::is_interrupted()).unwrap();
        };
        let handle = pool.submit(body).unwrap();
        next(&heard);
        let following = pool.submit(juc::thread::is_interrupted).unwrap();
        let interrupts = state == State::Interrupted;
        assert!(if interrupts { handle.cancel_and_interrupt() } else { handle.cancel() });
        assert!(handle.is_done() && handle.is_cancelled() && !handle.cancel());
        release.send(()).unwrap();
        assert_eq!((next(&heard), following.get().unwrap()), (interrupts, false));
        assert!(matches!(handle.get(), Err(TaskError::Cancelled)) && handle.state() == state);
    }
}

#[test]
fn a_cancel_frees_the_slot_and_the_closure_and_under_jdk_a_purge_does() {
    for (semantics, kept) in [(Semantics::Juc, 0), (Semantics::Jdk, 1)] {
        let ((pool, _gate), witness) =
            (occupied(sized(1, 1, 2).semantics(semantics)), Arc::new(()));
        let others = || (pool.queue().len() - 1, Arc::strong_count(&witness) - 1);
        let live = pool.submit(|| {}).unwrap();
        assert!(pool.submit(holding(Arc::clone(&witness))).unwrap().cancel());
        assert_eq!(others(), (kept, kept));
        pool.purge();
        assert_eq!((others(), pool.queue().tickets()), ((0, 0), vec![live.ticket()]));
    }
}

#[test]
fn only_the_latest_waker_is_woken() {
    struct Wakes(AtomicUsize);
    impl Wake for Wakes {
        fn wake(self: Arc<Self>) {
            self.0.fetch_add(1, SeqCst);
        }
    }
    let (task, handle) = future_task(|| 5, <Origin>::default());
    let mut handle = std::pin::pin!(handle);
    let mut poll = |waker: &Waker| handle.as_mut().poll(&mut Context::from_waker(waker));
    let wakes = [(); 2].map(|()| Arc::new(Wakes(0.into())));
    assert!(wakes.iter().all(|wakes| poll(&Arc::clone(wakes).into()).is_pending()));
    task.run();
    assert_eq!(wakes.map(|wakes| wakes.0.load(SeqCst)), [0, 1]);
    assert!(matches!(poll(Waker::noop()), Poll::Ready(Ok(5))));
}

#[test]
fn a_task_that_is_dropped_says_what_kept_it_back() {
    let (pool, _gate) = occupied(sized(1, 1, 1));
    let removed = pool.submit(|| {}).unwrap();
    let (task, rejected) = future_task(|| {}, pool.origin());
    drop(pool.execute(task).unwrap_err());
    drop(pool.remove(removed.ticket()));
    let stopped = pool.submit(|| {}).unwrap();
    drop(pool.shutdown_now());
    let (_, unknown) = future_task(|| {}, pool.origin());
    let hooked = sized(1, 1, 1).before_execute(|_, _| fail()).build().unwrap();
    let skipped = hooked.submit(|| {}).unwrap();
    let threadless = sized(1, 1, 1).thread_factory(|| Err(SpawnError::Declined));
    let threadless = threadless.on_failure(drop).build().unwrap();
    let (task, abandoned) = future_task(|| {}, threadless.origin());
    threadless.queue().offer(task).unwrap();
    threadless.prestart_core_thread().unwrap_err();
    use DropReason::{HookPanicked, NoThread, Rejected, Removed, ShutDown, Unknown};
    assert_eq!(
        [removed, rejected, stopped, unknown, skipped, abandoned].each_ref().map(drop_reason),
        [Removed, Rejected, ShutDown, Unknown, HookPanicked, NoThread]
    );
}

#[test]
fn both_discard_policies_settle_their_victim_but_not_under_jdk() {
    for (policy, victim) in [(RejectionPolicy::DiscardOldest, 0), (RejectionPolicy::Discard, 1)] {
        for semantics in [Semantics::Juc, Semantics::Jdk] {
            let (pool, gate) =
                occupied(sized(1, 1, 1).rejection_handler(policy).semantics(semantics));
            let handles = [(); 2].map(|()| pool.submit(|| {}).unwrap());
            drop((gate, pool));
            match semantics {
                Semantics::Juc => assert_eq!(drop_reason(&handles[victim]), DropReason::Discarded),
                Semantics::Jdk => assert!(!handles[victim].is_done()),
            }
        }
    }
}

#[test]
fn an_unread_failure_is_reported_once_in_any_order_but_not_under_jdk() {
    const RACES: usize = 200;
    for (semantics, expected) in [(Semantics::Juc, 2 + RACES), (Semantics::Jdk, 0)] {
        let (builder, failures) = reporting(sized(1, 1, RACES).semantics(semantics));
        let (pool, gate) = occupied(builder);
        drop(pool.submit(fail).unwrap());
        drop(gate);
        pool.submit(fail).unwrap().wait(PATIENCE).unwrap();
        pool.submit(fail).unwrap().get().unwrap_err();
        (0..RACES).for_each(|_| drop(pool.submit(fail).unwrap()));
        drop(pool);
        let reports: Vec<_> = failures.try_iter().collect();
        assert!(reports.iter().all(|report| matches!(report, Failure::Unread(_))));
        assert_eq!(reports.len(), expected);
    }
}

#[test]
fn a_shared_handle_hears_of_a_panic_after_its_owner_is_gone() {
    let (pool, gate) = (sized(1, 1, 1).on_failure(drop).build().unwrap(), Gate::new());
    pool.execute(gate.blocker()).unwrap();
    let shared = pool.submit(fail).unwrap().share();
    drop(gate);
    let Err(TaskError::Panicked(panic)) = shared.get() else { panic!("the panic was lost") };
    assert_eq!(panic.message(), Some("planned"));
}

#[test]
fn the_queue_hands_over_the_cancelled_tasks_that_jdk_leaves_in_it() {
    let (pool, _gate) = occupied(sized(1, 1, 2).semantics(Semantics::Jdk));
    let [live, cancelled] = [(); 2].map(|()| pool.submit(|| {}).unwrap());
    assert!(cancelled.cancel());
    let removed: Vec<_> = pool.queue().remove_cancelled().iter().map(Task::ticket).collect();
    assert_eq!((removed, pool.queue().tickets()), (vec![cancelled.ticket()], vec![live.ticket()]));
}
