//! What a pool says of itself.

use crate::prelude::*;

#[test]
fn hooks_may_read_and_resize_their_pool() {
    let (sender, heard) = mpsc::channel();
    let before = sender.clone();
    let pool = sized(1, 1, 1)
        .before_execute(move |pool, _| before.send(("before", pool.active_count())).unwrap())
        .terminated(move |pool| {
            pool.resize(2, 2).unwrap();
            sender.send((pool.run_state().name(), pool.pool_size())).unwrap();
        })
        .build()
        .unwrap();
    pool.execute(|| {}).unwrap();
    finish(&pool);
    assert_eq!(heard.try_iter().collect::<Vec<_>>(), [("before", 1), ("TIDYING", 0)]);
    assert_eq!(pool.core_pool_size(), 2);
}

#[test]
fn stats_follow_the_work() {
    let (pool, gate) = occupied(sized(1, 2, 2));
    assert_eq!(pool.stats().task_count, 1);
    assert_eq!((0..5).filter(|_| pool.execute(gate.blocker()).is_ok()).count(), 3);
    let figures = |s: Stats| (s.pool_size, s.largest, s.queued, s.completed, s.rejected);
    eventually(|| (pool.stats().active, pool.stats().task_count) == (2, 4));
    assert_eq!((figures(pool.stats()), pool.stats().queue_usage()), ((2, 2, 2, 0, 2), 1.0));
    for (capacity, usage) in [(1.into(), 2.0), (Limit::Unbounded, 0.0)] {
        pool.queue().set_capacity(capacity).unwrap();
        assert_eq!(pool.stats().queue_usage(), usage);
    }
    drop(gate);
    finish(&pool);
    assert_eq!(
        (figures(pool.stats()), pool.stats().state),
        ((0, 2, 0, 4, 2), RunState::Terminated)
    );
}
