//! The checked objects, in every interleaving.

use crate::violation;
use juc::sync::{BarrierError, WaitError};
use juc_model::sync::*;
use juc_model::{Program, Sharing, thread};
use std::time::Duration;

use Ordering::SeqCst;

fn checked(main: impl Fn() + Send + Sync + 'static) -> Program {
    Program::new("primitives", main).sharing(Sharing::OnlyChecked)
}

/// Runs `body` on `count` threads that share `shared`, and returns their results.
fn on_threads<S: Send + Sync + 'static, T: Send + 'static>(
    count: usize,
    shared: S,
    body: fn(&S) -> T,
) -> Vec<T> {
    let shared = Arc::new(shared);
    let start = |shared: Arc<S>| thread::spawn(move || body(&shared));
    let threads: Vec<_> = std::iter::repeat_n(shared, count).map(start).collect();
    threads.into_iter().map(|thread| thread.join()).collect()
}

#[test]
fn a_semaphore_lets_in_as_many_as_it_has_permits() {
    let at_most_one_inside = |permits| {
        checked(move || {
            on_threads(3, (Semaphore::new(permits), AtomicUsize::new(0)), |(permits, inside)| {
                permits.acquire(Timeout::Never).unwrap();
                assert_eq!(inside.fetch_add(1, SeqCst), 0);
                inside.fetch_sub(1, SeqCst);
                permits.release();
            });
        })
    };
    at_most_one_inside(1).verify();
    violation(&at_most_one_inside(2));
}

#[test]
fn a_barrier_holds_each_thread_until_all_have_come_and_can_be_used_again() {
    checked(|| {
        let places =
            on_threads(2, (CyclicBarrier::new(2), AtomicUsize::new(0)), |(barrier, come)| {
                [1, 2].map(|trip| {
                    come.fetch_add(1, SeqCst);
                    let place = barrier.wait(Timeout::Never).unwrap();
                    assert!(come.load(SeqCst) >= 2 * trip);
                    place
                })
            });
        assert!((0..2).all(|trip| places[0][trip] + places[1][trip] == 1));
    })
    .verify();
}

#[test]
fn a_thread_that_gives_up_breaks_the_barrier_for_all() {
    checked(|| {
        let results =
            on_threads(2, CyclicBarrier::new(3), |barrier| barrier.wait(Duration::from_secs(1)));
        assert!(results.contains(&Err(BarrierError::GaveUp(WaitError::TimedOut))));
        assert!(results.contains(&Err(BarrierError::Broken)));
    })
    .verify();
}

#[test]
fn what_is_under_a_mutex_is_part_of_the_state() {
    for unwanted in [[0, 1], [1, 0]] {
        violation(&checked(move || {
            let list = Arc::new(Mutex::new(Vec::new()));
            let push = |mark| {
                let list = Arc::clone(&list);
                thread::spawn(move || list.lock().push(mark))
            };
            [0, 1].map(push).into_iter().for_each(|thread| thread.join());
            assert_ne!(*list.lock(), unwanted);
        }));
    }
}

#[test]
fn one_of_two_exchanges_wins() {
    checked(|| {
        let results = on_threads(2, AtomicBool::new(false), |flag| {
            flag.compare_exchange(false, true, SeqCst, SeqCst)
        });
        assert!(results.contains(&Ok(false)) && results.contains(&Err(true)));
    })
    .verify();
}
