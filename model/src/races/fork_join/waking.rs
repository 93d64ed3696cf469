//! No wake-up is lost when new work meets a worker that is going to sleep.

use super::{Event, Forks, builder, on_a_worker, pool, submit_in_turn, two_workers};
use crate::scenario::Clock;
use crate::{Program, Sim};
use juc::fork_join::{ForkJoinPool, managed_block};

pub(super) fn all() -> Vec<Program> {
    vec![
        Program::new("a submission meets a sleeper", || submit_in_turn(&pool(1))),
        Program::new("two submissions get two workers", two_submissions_get_two_workers),
        Program::new("a fork meets a sleeper", fork_meets_sleeper),
        Program::new("a fork meets a sleeping joiner", fork_meets_sleeping_joiner),
        Program::new("a blocked worker gets a spare", blocked_worker_gets_spare),
        Program::new("a blocked worker shares its forks", blocked_worker_shares_its_forks)
            .clock(Clock::Patient),
        Program::new("a joiner leaves a sibling to a spare", joiner_leaves_sibling_to_spare)
            .clock(Clock::Patient),
    ]
}

/// The second submission may count on the worker that the first has called.
fn two_submissions_get_two_workers() {
    let pool = ForkJoinPool::<Sim>::common();
    let (ran, run) = Event::pair();
    pool.execute(move || ran.wait()).unwrap();
    pool.execute(move || run.happen()).unwrap();
}

/// The thief of the first fork is on its way to sleep when the second comes.
fn fork_meets_sleeper() {
    let forker = || {
        for _ in 0..2 {
            let ran = Event::default();
            Forks::join(|| ran.wait(), || ran.happen());
        }
    };
    on_a_worker(two_workers(), forker);
}

/// Only the worker that waits for the stolen half can run that half's own fork.
fn fork_meets_sleeping_joiner() {
    let forker = || {
        let (stolen, helped) = (Event::default(), Event::default());
        let half = || {
            stolen.happen();
            Forks::join(|| helped.wait(), || helped.happen());
        };
        Forks::join(|| stolen.wait(), half);
    };
    on_a_worker(two_workers(), forker);
}

/// The last submission meets a spare whose keep-alive time is running out.
fn blocked_worker_gets_spare() {
    let pool = pool(1);
    let [(opened, open), (passed, pass), (ran, run)] = [(); 3].map(|()| Event::pair());
    let blocker = move || {
        managed_block::<Sim, _>(|| opened.wait());
        pass.happen();
    };
    pool.execute(blocker).unwrap();
    pool.execute(move || open.happen()).unwrap();
    passed.wait();
    pool.execute(move || run.happen()).unwrap();
    ran.wait();
}

fn blocked_worker_shares_its_forks() {
    let pool = builder(1).shared_forks(0).build().unwrap();
    let opened = Event::default();
    let inner = || Forks::join(|| managed_block::<Sim, _>(|| opened.wait()), || opened.happen());
    pool.invoke(|| Forks::join(inner, || ())).unwrap();
}

/// The first fork waits for the second to start, and that for what comes after the first's join.
fn joiner_leaves_sibling_to_spare() {
    on_a_worker(builder(2).maximum_pool_size(3), || {
        let [(stolen, steal), (started, start), (joined, join)] = [(); 3].map(|()| Event::pair());
        let first = Forks::fork(move || {
            steal.happen();
            started.wait();
        });
        stolen.wait();
        let second = Forks::fork(move || {
            start.happen();
            joined.wait();
        });
        first.join();
        join.happen();
        drop(second);
    });
}
