//! Those who wait for a future.

use crate::failure::contain;
use crate::runtime::{Opaque, Runtime};
use crate::thread::Thread;
use std::task::Waker;

/// Oldest first. Most futures never have any, so the list is one word until they do.
#[derive(Hash)]
#[allow(clippy::box_collection)]
pub(super) struct Waiters<R: Runtime>(Option<Box<Vec<Waiter<R>>>>);

#[derive(Hash)]
pub(super) enum Waiter<R: Runtime> {
    Thread(Thread<R>),
    Async(Opaque<Waker, R>),
}

impl<R: Runtime> Waiters<R> {
    pub(super) fn add(&mut self, thread: Thread<R>) {
        self.0.get_or_insert_default().push(Waiter::Thread(thread));
    }

    pub(super) fn remove(&mut self, thread: &Thread<R>) {
        self.take(|waiter| matches!(waiter, Waiter::Thread(other) if other == thread));
    }

    /// Returns the earlier waker, to be dropped once the future's lock is released.
    pub(super) fn set_waker(&mut self, waker: Opaque<Waker, R>) -> Option<Waiter<R>> {
        let earlier = self.take(|waiter| matches!(waiter, Waiter::Async(_)));
        self.0.get_or_insert_default().push(Waiter::Async(waker));
        earlier
    }

    #[inline]
    pub(super) fn wake_all(self) {
        let Some(waiters) = self.0 else { return };
        for waiter in *waiters {
            match waiter {
                Waiter::Thread(thread) => thread.unpark(),
                Waiter::Async(waker) => contain::<R>(|| waker.into_inner().wake()),
            }
        }
    }

    /// Leaves no empty list, which a model would tell from none.
    fn take(&mut self, is_it: impl Fn(&Waiter<R>) -> bool) -> Option<Waiter<R>> {
        let waiters = self.0.as_mut()?;
        let waiter = waiters.remove(waiters.iter().position(is_it)?);
        self.0.take_if(|waiters| waiters.is_empty());
        Some(waiter)
    }
}

impl<R: Runtime> Default for Waiters<R> {
    fn default() -> Self {
        Self(None)
    }
}
