//! Divide and conquer.

use super::pools::{JucForkJoin, Pool};
use super::tally::sum_below;
use crate::sample::Sample;
use crate::workload::Load;
use juc::fork_join::{fork, join};
use std::hint::black_box;
use std::num::NonZero;
use std::sync::OnceLock;

const FIB_OF: u32 = 32;
const FIB: u64 = 2_178_309;
pub const FORKS_OF_FIB: u64 = 3_524_577;
const THRESHOLD: usize = 10;
const WARM_UPS: u32 = 2;

/// A run is so short that the system can take as long to spread a new pool over the processors.
fn on_warm_pool(load: Load, run: impl Fn()) -> Sample {
    (0..WARM_UPS).for_each(|_| run());
    Sample::timing(load.tasks, run)
}

fn time_fib(load: Load, fib: impl Fn(u32) -> u64) -> Sample {
    on_warm_pool(load, || assert_eq!(fib(black_box(FIB_OF)), FIB))
}

fn time_sum(load: Load, sum: impl Fn(&[u64]) -> u64) -> Sample {
    static NUMBERS: OnceLock<Vec<u64>> = OnceLock::new();
    let numbers = NUMBERS.get_or_init(|| (0..load.tasks).collect());
    on_warm_pool(load, || assert_eq!(sum(black_box(numbers)), sum_below(load.tasks)))
}

/// The calling thread is one of its workers.
fn chili_pool(load: Load) -> chili::ThreadPool {
    let thread_count = NonZero::new(load.workers);
    chili::ThreadPool::with_config(chili::Config { thread_count, ..Default::default() })
}

/// Both workloads, for a `join` that finds its pool by itself.
macro_rules! on_ambient_pool {
    ($fib:ident, $sum:ident, $pool:ty, $join:path, $enter:expr) => {
        pub fn $fib(load: Load) -> Sample {
            fn fib(n: u32) -> u64 {
                if n < 2 {
                    return n.into();
                }
                let (first, second) = $join(|| fib(n - 1), || fib(n - 2));
                first + second
            }
            let pool = <$pool>::start(load.workers);
            time_fib(load, |n| $enter(&pool, || fib(n)))
        }

        pub fn $sum(load: Load) -> Sample {
            fn sum(numbers: &[u64]) -> u64 {
                if numbers.len() <= THRESHOLD {
                    return numbers.iter().sum();
                }
                let (left, right) = numbers.split_at(numbers.len() / 2);
                let (left, right) = $join(|| sum(left), || sum(right));
                left + right
            }
            let pool = <$pool>::start(load.workers);
            time_sum(load, |numbers| $enter(&pool, || sum(numbers)))
        }
    };
}

fn invoke(pool: &JucForkJoin, task: impl FnOnce() -> u64 + Send) -> u64 {
    pool.invoke(task).unwrap()
}

on_ambient_pool!(fib_juc, sum_juc, JucForkJoin, join, invoke);
on_ambient_pool!(fib_rayon, sum_rayon, rayon::ThreadPool, rayon::join, rayon::ThreadPool::install);

pub fn fib_juc_fork(load: Load) -> Sample {
    fn fib(n: u32) -> u64 {
        if n < 2 {
            return n.into();
        }
        let first = fork(move || fib(n - 1));
        fib(n - 2) + first.join()
    }
    let pool = JucForkJoin::start(load.workers);
    time_fib(load, |n| invoke(&pool, || fib(n)))
}

pub fn fib_chili(load: Load) -> Sample {
    fn fib(scope: &mut chili::Scope<'_>, n: u32) -> u64 {
        if n < 2 {
            return n.into();
        }
        let (first, second) = scope.join(|scope| fib(scope, n - 1), |scope| fib(scope, n - 2));
        first + second
    }
    let pool = chili_pool(load);
    time_fib(load, |n| fib(&mut pool.scope(), n))
}

pub fn sum_chili(load: Load) -> Sample {
    fn sum(scope: &mut chili::Scope<'_>, numbers: &[u64]) -> u64 {
        if numbers.len() <= THRESHOLD {
            return numbers.iter().sum();
        }
        let (left, right) = numbers.split_at(numbers.len() / 2);
        let (left, right) = scope.join(|scope| sum(scope, left), |scope| sum(scope, right));
        left + right
    }
    let pool = chili_pool(load);
    time_sum(load, |numbers| sum(&mut pool.scope(), numbers))
}
