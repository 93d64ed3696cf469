//! Calls on a pool whose workers are busy, and whose queue holds all the tasks.

use super::pools::{Juc, JucForkJoin, Pool};
use super::tally::scattered;
use crate::sample::Sample;
use crate::workload::Load;
use juc::{ExecutorService, TaskHandle};

const CALLS: u64 = 500;

fn on_deep_queue<P: Pool + ExecutorService>(
    load: Load,
    calls: u64,
    run: impl FnOnce(&P, &[TaskHandle<u64>]),
) -> Sample {
    let pool = P::start(load.workers);
    let _gate = pool.occupy(load.workers);
    let handles: Vec<_> = (0..load.tasks).map(|it| pool.submit(move || it).unwrap()).collect();
    Sample::timing(calls, || run(&pool, &handles))
}

/// The first `count` of them, in an order that is not the queue's.
fn some_of<T>(handles: &[T], count: u64) -> impl Iterator<Item = &T> {
    (0..count).map(|nth| &handles[scattered(nth, handles.len() as u64) as usize])
}

fn cancel_half(handles: &[TaskHandle<u64>]) {
    assert!(some_of(handles, handles.len() as u64 / 2).all(|handle| handle.cancel()));
}

pub fn remove(load: Load) -> Sample {
    on_deep_queue(load, CALLS, |pool: &Juc, handles| {
        assert!(some_of(handles, CALLS).all(|handle| pool.remove(handle.ticket()).is_some()));
    })
}

/// With the cancels, at which the tasks already leave the queue.
pub fn purge(load: Load) -> Sample {
    on_deep_queue(load, load.tasks / 2, |pool: &Juc, handles| {
        cancel_half(handles);
        pool.purge();
        assert_eq!(pool.queue().len(), handles.len() / 2);
    })
}

/// That pool has no `purge`.
pub fn cancel_in_fork_join(load: Load) -> Sample {
    on_deep_queue(load, load.tasks / 2, |_: &JucForkJoin, handles| cancel_half(handles))
}

pub fn stats(load: Load) -> Sample {
    on_deep_queue(load, CALLS, |pool: &Juc, handles| {
        assert!((0..CALLS).all(|_| pool.stats().queued == handles.len()));
    })
}
