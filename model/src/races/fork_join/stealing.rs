//! Each fork runs once, and its result or its panic gets to one place.

use super::{Event, Forks, builder, on_a_worker, two_workers};
use crate::{Program, thread};
use juc::{Failure, TaskError};
use std::panic::{AssertUnwindSafe, catch_unwind};

pub(super) fn all() -> Vec<Program> {
    vec![
        Program::new("each fork runs once", each_fork_runs_once),
        Program::new("a join runs each half once", join_runs_each_half_once),
        Program::new("a fork that was kept back runs once", kept_back_fork_runs_once),
        Program::new("a cancel races a thief", cancel_races_thief),
        Program::new("a panic waits for the other half", panic_waits_for_other_half),
        Program::new("an unjoined panic is reported once", unjoined_panic_is_reported_once),
    ]
}

fn each_fork_runs_once() {
    on_a_worker(two_workers(), || {
        let forks = [1, 2].map(|number| {
            let (ran, run) = Event::pair();
            let task = Forks::fork(move || {
                run.happen();
                number
            });
            (number, ran, task)
        });
        for (number, ran, task) in forks {
            assert_eq!(task.join(), number);
            assert!(ran.has_happened());
        }
    });
}

fn join_runs_each_half_once() {
    on_a_worker(two_workers(), || {
        let (mut left, mut right) = (0, 0);
        Forks::join(|| left += 1, || right += 1);
        assert_eq!((left, right), (1, 1));
    });
}

/// With one fork shared, the next two are kept back, unless a thief has come by then.
fn kept_back_fork_runs_once() {
    on_a_worker(two_workers().shared_forks(0), || {
        let mut runs = [0; 4];
        let [a, b, c, d] = runs.each_mut().map(|runs| || *runs += 1);
        Forks::join(|| Forks::join(|| Forks::join(a, b), c), d);
        assert_eq!(runs, [1; 4]);
    });
}

fn cancel_races_thief() {
    on_a_worker(two_workers(), || {
        let (ran, run) = Event::pair();
        let task = Forks::fork(move || run.happen());
        let is_cancelled = task.cancel();
        match task.try_join() {
            Ok(()) => assert!(!is_cancelled && ran.has_happened()),
            Err(error) => assert!(is_cancelled && matches!(error, TaskError::Cancelled)),
        }
    });
}

fn panic_waits_for_other_half() {
    on_a_worker(two_workers(), || {
        let second = Event::default();
        let both = || Forks::join(|| thread::fail("first"), || second.happen());
        let panic = catch_unwind(AssertUnwindSafe(both)).map(drop::<((), ())>).unwrap_err();
        assert_eq!(panic.downcast_ref::<String>().unwrap(), "first");
        assert!(second.has_happened());
    });
}

fn unjoined_panic_is_reported_once() {
    let (reported, report) = Event::pair();
    let pool = builder(2).on_failure(move |failure| {
        assert!(matches!(failure, Failure::Unread(_)));
        report.happen();
    });
    let pool = pool.build().unwrap();
    pool.execute(|| drop(Forks::fork::<()>(|| thread::fail("unjoined")))).unwrap();
    reported.wait();
}
