//! Defaults, and the settings that are refused.

use crate::prelude::*;

#[test]
fn the_defaults_are_safe() {
    let pool = ThreadPoolExecutor::builder().build().unwrap();
    let processors = thread::available_parallelism().unwrap().get();
    assert_eq!((pool.core_pool_size(), pool.maximum_pool_size()), (processors, processors.into()));
    assert_eq!((pool.queue().capacity(), pool.semantics()), (Limit::AtMost(1024), Semantics::Juc));
    assert_eq!(pool.keep_alive_time(), Duration::from_secs(60));
    assert!(!pool.allows_core_thread_time_out());

    let gate = Gate::new();
    for _ in 0..processors + 1024 {
        pool.execute(gate.blocker()).unwrap();
    }
    let rejected = pool.execute(|| {}).unwrap_err();
    assert_eq!(
        rejected.to_string(),
        "the task was rejected: the queue is full and the pool is at its maximum size"
    );
}

#[test]
fn a_size_that_is_left_out_follows_the_other() {
    let sizes = |builder: Builder| {
        let pool = builder.build().unwrap();
        (pool.core_pool_size(), pool.maximum_pool_size())
    };
    assert_eq!(sizes(Builder::new().maximum_pool_size(1)), (1, 1.into()));
    assert_eq!(sizes(Builder::new().core_pool_size(0)), (0, 1.into()));
    assert_eq!(sizes(Builder::new().core_pool_size(500)), (500, 500.into()));
    assert_eq!(sizes(sized(3, 3, 1).maximum_pool_size(Limit::Unbounded)), (3, Limit::Unbounded));
}

#[test]
fn the_builder_and_the_setters_name_what_is_wrong() {
    let crossed = ConfigError::CoreAboveMaximum { core: 3, maximum: 2.into() };
    let timing_out =
        sized(1, 1, 1).allow_core_thread_time_out(true).keep_alive_time(Duration::ZERO);
    let errors = [sized(0, 0, 1), sized(3, 2, 1), sized(0, 1 << 29, 1), timing_out];
    let errors = errors.map(|builder| builder.build().unwrap_err());
    use ConfigError::{TooLarge, ZeroKeepAlive, ZeroMaximum};
    assert_eq!(errors, [ZeroMaximum, crossed, TooLarge(1 << 29), ZeroKeepAlive]);
    assert_eq!(crossed.to_string(), "the core pool size, 3, is above the maximum pool size, 2");
    assert!(sized(0, (1 << 29) - 1, 1).build().is_ok());
    assert!(sized(0, 1 << 29, 1).semantics(Semantics::Jdk).build().is_ok());

    let pool = sized(1, 2, 1).keep_alive_time(Duration::ZERO).build().unwrap();
    assert_eq!(pool.set_core_pool_size(3), Err(crossed));
    assert_eq!(pool.resize(3, 2), Err(crossed));
    assert_eq!(pool.set_maximum_pool_size(0), Err(ZeroMaximum));
    assert_eq!(pool.set_core_pool_size(usize::MAX), Err(TooLarge(usize::MAX)));
    assert_eq!(pool.allow_core_thread_time_out(true), Err(ZeroKeepAlive));
    assert_eq!((pool.core_pool_size(), pool.maximum_pool_size()), (1, 2.into()));

    pool.set_keep_alive_time(Duration::from_secs(1)).unwrap();
    pool.allow_core_thread_time_out(true).unwrap();
    assert_eq!(pool.set_keep_alive_time(Duration::ZERO), Err(ZeroKeepAlive));
    assert!(pool.allows_core_thread_time_out());
    assert_eq!(pool.keep_alive_time(), Duration::from_secs(1));
}

#[test]
fn prestart_says_how_many_workers_it_started() {
    let pool = sized(4, 5, 1).build().unwrap();
    assert!(pool.prestart_core_thread().unwrap());
    assert_eq!(pool.prestart_all_core_threads().unwrap(), 3);
    assert!(!pool.prestart_core_thread().unwrap());
    assert_eq!(pool.pool_size(), 4);
}

#[test]
fn the_presets_have_the_shapes_of_javas() {
    let shape = |pool: ThreadPoolExecutor| {
        (pool.core_pool_size(), pool.maximum_pool_size(), pool.queue().capacity())
    };
    assert_eq!(shape(new_fixed_thread_pool(3).unwrap()), (3, 3.into(), Limit::Unbounded));
    assert_eq!(shape(new_single_thread_executor()), (1, 1.into(), Limit::Unbounded));
    assert_eq!(shape(new_cached_thread_pool()), (0, Limit::Unbounded, 0.into()));
    assert_eq!(new_fixed_thread_pool(0).unwrap_err(), ConfigError::ZeroMaximum);
}

#[test]
fn sizes_follow_the_processors() {
    let processors = thread::available_parallelism().unwrap().get();
    assert_eq!(threads_for_computing(), processors + 1);
    assert_eq!(threads_for_waiting(MOMENT, MOMENT * 2), Some((processors * 3).div_ceil(2)));
    assert_eq!(threads_for_waiting(MOMENT, Duration::ZERO), None);
    assert_eq!(threads_for_waiting(Duration::MAX, Duration::from_nanos(1)), Some(usize::MAX));
}
