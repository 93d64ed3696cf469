//! Every way to fork gives the result that a serial run would.

use crate::prelude::*;
use std::cell::RefCell;

struct Fibonacci(u32);

impl RecursiveTask for Fibonacci {
    type Output = u64;

    fn compute(self) -> u64 {
        if self.0 < 2 {
            return self.0.into();
        }
        let first = Self(self.0 - 1).fork();
        Self(self.0 - 2).compute() + first.join()
    }
}

#[test]
fn join_and_fork_agree_under_every_setting() {
    for parallelism in [1, 2, 8] {
        for order in [LocalOrder::Lifo, LocalOrder::Fifo] {
            for shared in [Limit::AtMost(0), Limit::AtMost(3), Limit::Unbounded] {
                let builder = sized(parallelism).local_order(order).shared_forks(shared);
                let pool = builder.build().unwrap();
                assert_eq!(pool.invoke(|| fibonacci(20)).unwrap(), 6765);
                assert_eq!(pool.invoke(|| Fibonacci(20).compute()).unwrap(), 6765);
            }
        }
    }
}

#[test]
fn a_thread_outside_any_pool_forks_into_the_common_one() {
    let name = || thread::current().name().unwrap().to_owned();
    let (first, second) = join(name, name);
    for name in [first, second, fork(name).join()] {
        assert!(name.starts_with("fork-join-common-"), "{name}");
    }
    assert!(common_pool().parallelism() >= 2);
}

#[test]
fn invoke_all_keeps_the_order_and_borrows() {
    let pool = pool(3);
    for count in [0, 1, 2, 3, 1000] {
        let mut numbers = Vec::from_iter(0..count);
        let replace = numbers.iter_mut().map(|number| || std::mem::replace(number, 0));
        assert_eq!(pool.invoke(|| invoke_all(replace)).unwrap(), Vec::from_iter(0..count));
        assert_eq!(numbers, vec![0; count]);
    }
}

#[test]
fn many_forks_are_joined_in_either_order() {
    let pool = pool(2);
    let forks = || Vec::from_iter((0..100_000_u64).map(|number| fork(move || number)));
    let forwards = pool.invoke(|| forks().into_iter().map(ForkJoinTask::join).sum::<u64>());
    let backwards = pool.invoke(|| forks().into_iter().rev().map(ForkJoinTask::join).sum::<u64>());
    assert_eq!((forwards.unwrap(), backwards.unwrap()), (4_999_950_000, 4_999_950_000));
}

#[test]
fn invoke_nests_in_its_own_pool_and_through_another() {
    let (outer, inner) = (pool(1), pool(1));
    let nested = outer.invoke(|| inner.invoke(|| outer.invoke(|| outer.invoke(|| 7))));
    assert_eq!(nested.unwrap().unwrap().unwrap().unwrap(), 7);
}

#[test]
fn it_is_an_executor_service() {
    let pool = pool(2);
    let squares = pool.invoke_all((1..=3).map(|n| move || n * n)).unwrap();
    assert_eq!(Vec::from_iter(squares.iter().map(|it| it.get().unwrap())), [1, 4, 9]);
    assert_eq!(pool.invoke_any([|| 5]).unwrap(), 5);
}

#[test]
fn a_thread_that_is_ending_can_still_join() {
    struct Farewell(mpsc::Sender<u64>);
    impl Drop for Farewell {
        fn drop(&mut self) {
            _ = self.0.send(fibonacci(10));
        }
    }
    thread_local!(static FAREWELL: RefCell<Option<Farewell>> = const { RefCell::new(None) });

    let (sender, results) = mpsc::channel();
    let (at_start, at_stop) = (sender.clone(), sender);
    let threads = juc::pool::NamedThreads::new("ending")
        .on_start(move || FAREWELL.set(Some(Farewell(at_start.clone()))))
        .on_stop(move || drop(Farewell(at_stop.clone())));
    sized(1).thread_factory(threads).build().unwrap().invoke(|| ()).unwrap();
    assert_eq!([next(&results), next(&results)], [55, 55]);
}

/// Trees of every kind of fork, from several submitters at once.
#[test]
fn random_trees_run_each_leaf_once() {
    fn grow(leaves: usize, seed: u64, runs: &Arc<AtomicUsize>) -> usize {
        if leaves == 1 {
            runs.fetch_add(1, SeqCst);
            return 1;
        }
        let mut dice = fastrand::Rng::with_seed(seed);
        let split = dice.usize(1..leaves);
        let [left, right] = [split, leaves - split].map(|leaves| {
            let (seed, runs) = (dice.u64(..), Arc::clone(runs));
            move || grow(leaves, seed, &runs)
        });
        match dice.u8(..16) {
            0 => blocking(left) + right(),
            1..4 => {
                let left = fork(left);
                right() + left.join()
            }
            4 => invoke_all([left, right]).iter().sum(),
            _ => {
                let (left, right) = join(left, right);
                left + right
            }
        }
    }
    let pool = sized(4).maximum_pool_size(8).keep_alive_time(MOMENT).build().unwrap();
    thread::scope(|scope| {
        for submitter in 0..3 {
            let pool = &pool;
            scope.spawn(move || {
                for seed in submitter * 100..submitter * 100 + 100 {
                    let runs = Arc::default();
                    assert_eq!(pool.invoke(|| grow(500, seed, &runs)).unwrap(), 500, "{seed}");
                    assert_eq!(runs.load(SeqCst), 500, "{seed}");
                }
            });
        }
    });
    eventually(|| pool.is_quiescent());
    assert_eq!(pool.queued_task_count(), 0);
}
