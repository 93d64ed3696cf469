//! Waiting on a worker without stalling its pool.

use super::Local;
use crate::failure::catch_own;
use crate::runtime::{Os, Runtime, calling};
use crate::sync::WaitError;
use crate::thread::Thread;
use std::panic;

/// Calls `wait`, which may block. On a worker of a [`ForkJoinPool`](super::ForkJoinPool), a spare
/// worker stands in for as long as that takes, if there is work for one. Anywhere else it is a
/// plain call.
///
/// On real threads, [`blocking`] is shorter.
pub fn managed_block<R: Runtime, T>(wait: impl FnOnce() -> T) -> T {
    fn call<R: Runtime, T, F: FnOnce() -> T>(wait: F) -> T {
        calling::<R, F, T>(wait)
    }
    with_stand_in::<R, _>(|| call::<R, _, _>(wait))
}

/// [`managed_block`], for this crate's own waits.
pub(crate) fn with_stand_in<R: Runtime, T>(wait: impl FnOnce() -> T) -> T {
    Local::<R>::with(|local| {
        let Some(worker) = local.busy_worker() else { return wait() };
        R::scope("managed_block", (), |()| {
            worker.share_all();
            worker.pool.change_crew(|crew| crew.member(worker.seat).blocks += 1);
            worker.signal_if_work();
        });
        let result = catch_own(wait);
        worker.pool.change_crew(|crew| crew.member(worker.seat).blocks -= 1);
        result.unwrap_or_else(|panic| panic::resume_unwind(panic))
    })
}

/// [`managed_block`] on real threads.
///
/// ```
/// use juc::ExecutorService;
/// use juc::fork_join::{ForkJoinPool, blocking};
///
/// let pool = ForkJoinPool::builder().parallelism(1).build()?;
/// let (sender, receiver) = std::sync::mpsc::channel();
/// let answer = pool.submit(move || blocking(|| receiver.recv()))?;
/// pool.execute(move || sender.send(42).unwrap())?;
/// assert_eq!(answer.get()?, Ok(42));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn blocking<T>(wait: impl FnOnce() -> T) -> T {
    managed_block::<Os, T>(wait)
}

/// Repeats an untimed `wait` until it succeeds, as a managed block. An interrupt is kept.
pub(super) fn uninterruptibly<R: Runtime>(wait: impl Fn() -> Result<(), WaitError>) {
    managed_block::<R, _>(|| {
        let mut interrupted = false;
        while wait().is_err() {
            interrupted = true;
        }
        if interrupted {
            Thread::<R>::current().interrupt();
        }
    });
}
