//! Work for every core.

use juc::queue::LinkedBlockingQueue;
use juc::{ExecutorService, Limit, ThreadPoolExecutor};

/// Runs `jobs` side by side, and gives their results in order, each as soon as it is due.
pub fn in_order<T: Send + 'static>(
    jobs: impl IntoIterator<Item = impl FnOnce() -> T + Send + 'static>,
) -> impl ExactSizeIterator<Item = T> {
    let builder = ThreadPoolExecutor::builder().queue(LinkedBlockingQueue::new(Limit::Unbounded));
    let pool = builder.build().expect("the default sizes are sound");
    let submit = |job| pool.submit(job).expect("no thread could be started");
    let handles: Vec<_> = jobs.into_iter().map(submit).collect();
    // The jobs that are left do not hold up a caller who stops early.
    pool.detach().shutdown();
    handles.into_iter().map(|handle| handle.get().expect("a job panicked"))
}
