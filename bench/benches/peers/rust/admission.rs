//! Each kind of queue, under each policy.

use super::pools::Juc;
use super::tally::{Tally, scattered};
use super::tasks::CAPACITY;
use crate::sample::Sample;
use crate::workload::Load;
use juc::queue::{
    ArrayBlockingQueue, LinkedBlockingQueue, PriorityBlockingQueue, SynchronousQueue,
};
use juc::{Admission, Limit, RejectionPolicy, Task};

#[derive(Clone, Copy, PartialEq)]
pub enum Queue {
    Linked,
    Array,
    Synchronous,
}

/// Offers more tasks than the pool can take. The time is for each offer, whatever came of it.
pub fn flood(load: Load, queue: Queue, policy: RejectionPolicy) -> Sample {
    let builder = Juc::builder().core_pool_size(load.workers).rejection_handler(policy);
    let builder = match queue {
        Queue::Linked => builder.queue(LinkedBlockingQueue::new(CAPACITY)),
        Queue::Array => builder.queue(ArrayBlockingQueue::new(CAPACITY)),
        Queue::Synchronous => builder.queue(SynchronousQueue::new()),
    };
    let (pool, tally) = (builder.maximum_pool_size(load.workers).build().unwrap(), Tally::leaked());
    Sample::timing(load.tasks, || {
        let admissions = (0..load.tasks).map(|number| pool.execute(move || tally.record(number)));
        let on_caller = admissions.filter(|it| matches!(it, Ok(Admission::RanOnCaller))).count();
        pool.shutdown();
        pool.await_termination().unwrap();
        assert_eq!(tally.count(), pool.completed_task_count() + on_caller as u64);
    })
}

/// Unbounded, as the JDK's always is.
pub fn by_priority(load: Load) -> Sample {
    let builder = Juc::builder().core_pool_size(load.workers);
    let pool = builder.queue(PriorityBlockingQueue::new(Limit::Unbounded)).build().unwrap();
    let tally = Tally::leaked();
    Sample::timing(load.tasks, || {
        for number in 0..load.tasks {
            let task = Task::new(move || tally.record(number));
            pool.execute(task.with_priority(scattered(number, 100) as i64)).unwrap();
        }
        tally.await_all(load.tasks);
    })
}
