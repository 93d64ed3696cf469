//! A [`Program`](crate::Program)'s own threads.

use super::mutex::{Mutex, Versioned};
use crate::Sim;
use crate::harness::Instrumented;
use crate::sim::checked_call;
use crate::trace::Remark;
use juc::runtime::{Atomic, Runtime};
use juc::thread::{Interrupted, Thread, ThreadSpec};
use std::sync::Arc;
use std::time::Duration;

/// A thread to wait for.
pub struct JoinHandle<T: Send + 'static> {
    thread: Thread<Sim>,
    ending: Arc<Ending<T>>,
}

struct Ending<T: Send + 'static> {
    result: Mutex<Option<T>>,
    has_ended: <Sim as Runtime>::Atomic<bool>,
}

/// Starts a thread. Traces call it `thread-1`, `thread-2` and so on.
#[track_caller]
pub fn spawn<T: Send + 'static>(body: impl FnOnce() -> T + Send + 'static) -> JoinHandle<T> {
    start(None, body)
}

/// Starts a thread that traces call `name`.
#[track_caller]
pub fn spawn_named<T: Send + 'static>(
    name: &str,
    body: impl FnOnce() -> T + Send + 'static,
) -> JoinHandle<T> {
    start(Some(name), body)
}

/// The calling thread's handle, with which another can interrupt it.
pub fn current() -> Thread<Sim> {
    Thread::current()
}

/// Sleeps on the virtual clock.
///
/// # Errors
/// The thread was interrupted, before or during the sleep.
#[track_caller]
pub fn sleep(duration: Duration) -> Result<(), Interrupted> {
    Thread::<Sim>::sleep(duration)
}

/// Unwinds as `panic!` does, but on purpose. A `panic!` in a program is a violation even if a pool
/// catches it; this is one only if nothing does.
pub fn fail(message: &str) -> ! {
    std::panic::resume_unwind(Box::new(message.to_owned()))
}

#[track_caller]
fn start<T: Send + 'static>(
    name: Option<&str>,
    body: impl FnOnce() -> T + Send + 'static,
) -> JoinHandle<T> {
    let ending =
        Arc::new(Ending { result: Mutex::new(None), has_ended: Atomic::new("has_ended", false) });
    let input = Versioned::new((body, Arc::clone(&ending)));
    let thread = Thread::new();
    Sim::remark(|| Remark::Starting(name.map(str::to_owned)));
    let started = Sim::spawn(ThreadSpec::default(), thread.clone(), input, |input| {
        let (body, ending) = input.0;
        let result = Sim::call_out(body);
        *ending.result.lock() = Some(result);
        ending.has_ended.set(true);
    });
    assert!(started.is_ok(), "a model's own threads always start");
    JoinHandle { thread, ending }
}

impl<T: Send + 'static> JoinHandle<T> {
    /// Waits for the thread to end, and returns its result. An interrupt does not end the wait.
    #[track_caller]
    pub fn join(self) -> T {
        let mut result = None;
        checked_call("join", || {
            self.ending.has_ended.spin_while(false);
            result = self.ending.result.lock().take();
        });
        result.expect("a thread that has ended has left its result")
    }

    /// The thread's handle, with which to interrupt it.
    pub fn thread(&self) -> &Thread<Sim> {
        &self.thread
    }
}
