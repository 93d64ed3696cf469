//! Those who need only hear that a node is done. They hear it before any dependent runs.

use super::handle::Handle;
use super::outcome::{Outcome, discard};
use super::timer::Timer;
use super::trampoline::catch_up;
use crate::failure::contain;
use crate::fork_join::managed_block;
use crate::runtime::{Opaque, Runtime};
use crate::sync::{Condition, Timeout, WaitError, Waiter, wait_until};
use crate::thread::Thread;
use std::collections::BTreeMap;
use std::task::{Poll, Waker};

#[derive(Hash)]
pub(super) struct Waiters<R: Runtime> {
    timers: Vec<Timer<R>>,
    threads: Condition<R>,
    wakers: BTreeMap<WakerKey, Opaque<Waker, R>>,
    next_key: WakerKey,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct WakerKey(u64);

impl<R: Runtime> Waiters<R> {
    pub(super) fn wake(mut self) {
        self.timers.iter().for_each(|timer| _ = timer.cancel());
        self.threads.signal_all().iter().for_each(Thread::unpark);
        for waker in self.wakers.into_values() {
            contain::<R>(|| waker.into_inner().wake());
        }
    }
}

impl<R: Runtime> Default for Waiters<R> {
    fn default() -> Self {
        Self {
            timers: Vec::new(),
            threads: Condition::default(),
            wakers: BTreeMap::new(),
            next_key: WakerKey(0),
        }
    }
}

impl<R: Runtime> Handle<R> {
    /// As in Java, it looks at the interrupt flag only if the future is pending.
    #[track_caller]
    pub(super) fn wait(&self, timeout: Timeout) -> Result<(), WaitError> {
        R::scope("get", (), |()| {
            if self.state().is_done() {
                return Ok(());
            }
            let attempt = |waiter: &Waiter<'_, R>| {
                let mut cells = self.node().lock();
                if cells.is_done() {
                    return Poll::Ready(Ok(()));
                }
                cells.waiters.get_or_insert_default().threads.poll_interruptibly(waiter, || None)
            };
            managed_block::<R, _>(|| wait_until("", timeout, attempt))
        })
    }

    /// Waits through interrupts, sets the flag again, and takes the outcome.
    #[track_caller]
    pub(super) fn join(self) -> Outcome<R> {
        let outcome = R::scope("join", self, |future| {
            let reader = future.into_reader();
            if reader.wait(Timeout::Never).is_err() {
                while reader.wait(Timeout::Never).is_err() {}
                R::with_current(Thread::interrupt);
            }
            Opaque::<_, R>::new(reader.into_outcome())
        });
        outcome.into_inner()
    }

    /// If it is pending, has `waker` woken at the end, in place of the one under `key`.
    pub(super) fn poll_done(&self, key: &mut Option<WakerKey>, waker: Waker) -> Poll<()> {
        catch_up::<R>();
        let mut cells = self.node().lock();
        let (poll, unwanted) = if cells.is_done() {
            (Poll::Ready(()), Some(waker))
        } else {
            let Waiters { wakers, next_key, .. } = &mut **cells.waiters.get_or_insert_default();
            let key = key.get_or_insert_with(|| {
                next_key.0 += 1;
                *next_key
            });
            (Poll::Pending, wakers.insert(*key, Opaque::new(waker)).map(Opaque::into_inner))
        };
        drop(cells);
        discard::<R>(unwanted);
        poll
    }

    pub(super) fn cancel_when_done(&self, timer: Timer<R>) {
        let mut cells = self.node().lock();
        if cells.is_done() {
            drop(cells);
            timer.cancel();
        } else {
            cells.waiters.get_or_insert_default().timers.push(timer);
        }
    }

    pub(super) fn forget_waker(&self, key: WakerKey) {
        let waker = self.node().lock().waiters.as_mut().and_then(|all| all.wakers.remove(&key));
        discard::<R>(waker);
    }
}
