//! Where a task goes, and how it comes back.

use crate::prelude::*;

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
