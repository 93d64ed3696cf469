//! Java's `Executors` presets, and rules of thumb for a pool's size.

use crate::queue::{LinkedBlockingQueue, SynchronousQueue};
use crate::runtime::{Os, Runtime};
use crate::{ConfigError, Limit, ScheduledThreadPoolExecutor, ThreadPoolExecutor};
use std::num::NonZero;
use std::time::Duration;

/// A pool of `threads` workers. As in Java its queue is unbounded, so nothing slows a submitter
/// down; [`ThreadPoolExecutor::builder`] gives a bounded one.
///
/// # Errors
/// `threads` is 0, or too large.
pub fn new_fixed_thread_pool(threads: usize) -> Result<ThreadPoolExecutor, ConfigError> {
    let builder = ThreadPoolExecutor::builder().core_pool_size(threads).maximum_pool_size(threads);
    builder.queue(LinkedBlockingQueue::new(Limit::Unbounded)).build()
}

/// A pool that runs tasks one at a time, in order, from an unbounded queue.
pub fn new_single_thread_executor() -> ThreadPoolExecutor {
    new_fixed_thread_pool(1).expect("one thread is a sound size")
}

/// A pool that starts a worker for any task that finds none idle, with no limit, and retires a
/// worker after 60 s without a task.
pub fn new_cached_thread_pool() -> ThreadPoolExecutor {
    let builder = ThreadPoolExecutor::builder().core_pool_size(0).queue(SynchronousQueue::new());
    builder.maximum_pool_size(Limit::Unbounded).build().expect("these sizes are sound")
}

/// A pool of `threads` workers for delayed and periodic tasks.
///
/// # Errors
/// `threads` is too large.
pub fn new_scheduled_thread_pool(
    threads: usize,
) -> Result<ScheduledThreadPoolExecutor, ConfigError> {
    ScheduledThreadPoolExecutor::builder().core_pool_size(threads).build()
}

/// A size for tasks that only compute: the number of processors, plus one.
pub fn threads_for_computing() -> usize {
    Os::processors() + 1
}

/// A size for tasks that each wait for `wait` and compute for `compute`: the number of processors
/// times `1 + wait / compute`, rounded up. `None` if `compute` is zero.
///
/// ```
/// use juc::executor::threads_for_waiting;
/// use std::time::Duration;
///
/// let (wait, compute) = (Duration::from_millis(90), Duration::from_millis(10));
/// let processors = std::thread::available_parallelism()?.get();
/// assert_eq!(threads_for_waiting(wait, compute), Some(processors * 10));
/// # Ok::<(), std::io::Error>(())
/// ```
pub fn threads_for_waiting(wait: Duration, compute: Duration) -> Option<usize> {
    let compute = NonZero::new(compute.as_nanos())?.get();
    let threads = (Os::processors() as u128 * (compute + wait.as_nanos())).div_ceil(compute);
    Some(threads.try_into().unwrap_or(usize::MAX))
}
