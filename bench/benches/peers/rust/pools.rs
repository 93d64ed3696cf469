//! The general-purpose pools, behind one interface.

use juc::{Executor, ExecutorService};
use std::sync::mpsc;
use std::time::Duration;

pub type Juc = juc::ThreadPoolExecutor;
pub type JucForkJoin = juc::ForkJoinPool;
pub type Threadpool = threadpool::ThreadPool;
pub struct TokioBlocking(tokio::runtime::Runtime);

pub trait Job<T>: FnOnce() -> T + Send + 'static {}
impl<T, F: FnOnce() -> T + Send + 'static> Job<T> for F {}

pub trait Pool: Sync {
    /// With a fixed number of workers, and an unbounded queue.
    fn start(workers: usize) -> Self;

    fn spawn(&self, job: impl Job<()>);

    /// Returns the call that waits for the result. A pool with no futures uses a channel.
    fn request(&self, job: impl Job<u64>) -> impl FnOnce() -> u64 {
        let (sender, result) = mpsc::sync_channel(1);
        self.spawn(move || sender.send(job()).unwrap());
        move || result.recv().unwrap()
    }

    fn call(&self, job: impl Job<u64>) -> u64 {
        self.request(job)()
    }

    /// Keeps the workers of a new pool waiting until the result is dropped.
    fn occupy(&self, workers: usize) -> Vec<mpsc::Sender<()>> {
        let occupy_one = |_| {
            let (gate, opened) = mpsc::channel();
            self.spawn(move || _ = opened.recv());
            gate
        };
        (0..workers).map(occupy_one).collect()
    }
}

impl Pool for Juc {
    fn start(workers: usize) -> Self {
        juc::executor::new_fixed_thread_pool(workers).unwrap()
    }

    fn spawn(&self, job: impl Job<()>) {
        self.execute(job).unwrap();
    }

    fn request(&self, job: impl Job<u64>) -> impl FnOnce() -> u64 {
        let handle = self.submit(job).unwrap();
        move || handle.get().unwrap()
    }
}

impl Pool for JucForkJoin {
    fn start(workers: usize) -> Self {
        Self::builder().parallelism(workers).build().unwrap()
    }

    fn spawn(&self, job: impl Job<()>) {
        self.execute(job).unwrap();
    }

    fn request(&self, job: impl Job<u64>) -> impl FnOnce() -> u64 {
        let handle = self.submit(job).unwrap();
        move || handle.get().unwrap()
    }
}

impl Pool for rusty_pool::ThreadPool {
    fn start(workers: usize) -> Self {
        Self::new(workers, workers, Duration::from_secs(60))
    }

    fn spawn(&self, job: impl Job<()>) {
        self.execute(job);
    }

    fn request(&self, job: impl Job<u64>) -> impl FnOnce() -> u64 {
        let handle = self.evaluate(job);
        move || handle.await_complete()
    }
}

impl Pool for Threadpool {
    fn start(workers: usize) -> Self {
        Self::new(workers)
    }

    fn spawn(&self, job: impl Job<()>) {
        self.execute(job);
    }
}

impl Pool for threadfin::ThreadPool {
    fn start(workers: usize) -> Self {
        Self::builder().size(workers).build()
    }

    fn spawn(&self, job: impl Job<()>) {
        self.execute(job);
    }

    fn request(&self, job: impl Job<u64>) -> impl FnOnce() -> u64 {
        let task = self.execute(job);
        move || task.join()
    }
}

impl Pool for rayon::ThreadPool {
    fn start(workers: usize) -> Self {
        rayon::ThreadPoolBuilder::new().num_threads(workers).build().unwrap()
    }

    fn spawn(&self, job: impl Job<()>) {
        self.spawn(job);
    }

    fn call(&self, job: impl Job<u64>) -> u64 {
        self.install(job)
    }
}

impl Pool for TokioBlocking {
    fn start(workers: usize) -> Self {
        let mut builder = tokio::runtime::Builder::new_current_thread();
        Self(builder.max_blocking_threads(workers).build().unwrap())
    }

    fn spawn(&self, job: impl Job<()>) {
        self.0.spawn_blocking(job);
    }

    fn request(&self, job: impl Job<u64>) -> impl FnOnce() -> u64 {
        let handle = self.0.spawn_blocking(job);
        move || self.0.block_on(handle).unwrap()
    }
}
