//! What the tests on real threads share.
#![allow(dead_code, reason = "each test program uses a part")]

use juc::pool::SpawnError;
use juc::queue::LinkedBlockingQueue;
use juc::sync::{CountDownLatch, Timeout};
use juc::thread::ThreadSpec;
use juc::{Builder, Failure, ThreadPoolExecutor};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};
use std::{io, panic, thread};

/// Long enough for any machine: a test waits this long only when it fails.
pub const PATIENCE: Duration = Duration::from_secs(20);

pub fn sized(core: usize, maximum: usize, capacity: usize) -> Builder {
    let builder = ThreadPoolExecutor::builder().core_pool_size(core).maximum_pool_size(maximum);
    builder.queue(LinkedBlockingQueue::new(capacity))
}

/// Holds tasks back until it is dropped, so that a failed test does not hang.
pub struct Gate(Arc<CountDownLatch>);

impl Gate {
    pub fn new() -> Self {
        Self(Arc::new(CountDownLatch::new(1)))
    }

    pub fn blocker(&self) -> impl FnOnce() + Send + 'static {
        let latch = Arc::clone(&self.0);
        move || _ = latch.wait(Timeout::Never)
    }
}

impl Drop for Gate {
    fn drop(&mut self) {
        self.0.count_down();
    }
}

pub fn sends<T: Send + 'static>(
    sender: &mpsc::Sender<T>,
    value: T,
) -> impl FnOnce() + Send + 'static {
    let sender = sender.clone();
    move || _ = sender.send(value)
}

/// A panic that prints nothing.
pub fn fail() {
    panic::resume_unwind(Box::new("planned"));
}

pub fn finish(pool: &ThreadPoolExecutor) {
    pool.shutdown();
    assert_eq!(pool.await_termination_timeout(PATIENCE), Ok(true));
}

/// A factory that fails while the flag that comes with it is set.
pub fn flaky_factory()
-> (Arc<AtomicBool>, impl Fn() -> Result<ThreadSpec, SpawnError> + Send + Sync) {
    let failing = Arc::new(AtomicBool::new(false));
    let flag = Arc::clone(&failing);
    (failing, move || match flag.load(SeqCst) {
        true => Err(io::Error::other("no more threads").into()),
        false => Ok(ThreadSpec::default()),
    })
}

/// For a wait that is meant to run out.
pub const MOMENT: Duration = Duration::from_millis(2);

/// The pool, once its one worker is inside a task that ends with the gate or with an interrupt.
pub fn occupied(builder: Builder) -> (ThreadPoolExecutor, Gate) {
    let (pool, gate, (sender, started)) = (builder.build().unwrap(), Gate::new(), mpsc::channel());
    let blocker = gate.blocker();
    pool.execute(move || {
        sender.send(()).unwrap();
        blocker();
    })
    .unwrap();
    next(&started);
    (pool, gate)
}

/// Adds a failure handler that sends each failure on.
pub fn reporting(builder: Builder) -> (Builder, mpsc::Receiver<Failure>) {
    let (sender, failures) = mpsc::channel();
    (builder.on_failure(move |failure| _ = sender.send(failure)), failures)
}

#[track_caller]
pub fn next<T>(receiver: &mpsc::Receiver<T>) -> T {
    receiver.recv_timeout(PATIENCE).unwrap()
}

/// For a state that nothing announces.
#[track_caller]
pub fn eventually(mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < PATIENCE, "it never came to hold");
        thread::yield_now();
    }
}

/// Calls its function when it is dropped.
pub struct OnDrop<F: FnMut()>(pub F);

impl<F: FnMut()> Drop for OnDrop<F> {
    fn drop(&mut self) {
        (self.0)();
    }
}

/// A task that only owns `value`.
pub fn holding(value: impl Send + 'static) -> impl FnOnce() + Send + 'static {
    move || drop(value)
}
