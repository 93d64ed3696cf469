//! Forks that live on their forker's stack. All of the pool's `unsafe` is here.
//!
//! A frame is first *listed*, which only its own thread can see and which costs no atomic write.
//! Most are taken back from there. The others are *shared*: a [`Task`] then points at the frame.
//!
//! 1. [`Unshared::offer`] owns the frame, and does not end, even by a panic, while the frame is
//!    listed or a task can use it.
//! 2. Sharing empties the list. So a frame is shared at most once, and when `offer` comes back to
//!    its frame, that is either the newest in the list or shared.
//! 3. The task has `stage` to itself until it sets `released`, and then touches nothing more.
//! 4. Only the frame's own thread uses what is in `link`.
#![allow(unsafe_code)]

use super::lineage::ForkId;
use crate::failure::{catch, catch_own};
use crate::runtime::{Atomic, CheckedCell, Lease, Opaque, Runtime};
use crate::{PanicPayload, Task};
use std::cell::Cell;
use std::hash::{Hash, Hasher};
use std::ptr::NonNull;
use std::{hint, iter, mem, panic};

pub(super) type Caught<T> = Result<T, Box<PanicPayload>>;

/// The listed frames of one thread.
pub(super) struct Unshared<R: Runtime> {
    newest: Cell<Option<NonNull<Link<R>>>>,
}

/// How an offer ended. `Ok` is the common case: no panic meanwhile, and the closure was never shared.
pub(super) type Offered<U, F, T> = Result<(U, F), (Caught<U>, Fate<F, T>)>;

/// What became of an offered closure.
pub(super) enum Fate<F, T> {
    /// It was never shared, or its task was dropped.
    Unrun(F),
    Ran(Caught<T>),
}

/// With `link` first, a pointer to a frame is one to its link.
#[repr(C)]
struct Frame<F, T, R: Runtime> {
    link: Link<R>,
    released: R::Atomic<bool>,
    stage: R::Cell<Stage<F, T, R>>,
    lease: R::Lease,
}

/// The part of a frame that does not depend on its closure.
struct Link<R: Runtime> {
    next: Cell<Option<NonNull<Self>>>,
    /// Set when it is shared. A model has to see that, as it may happen in any scope.
    id: R::Cell<ForkId>,
    /// [`Frame::lend`] for the frame's own types.
    lend: unsafe fn(NonNull<Self>) -> Task<R>,
}

enum Stage<F, T, R: Runtime> {
    Ready(F),
    Ran(Opaque<Caught<T>, R>),
    Vacant,
}

/// A task's hold on a frame. Running it or dropping it releases the frame.
struct Loan<R: Runtime> {
    frame: NonNull<Link<R>>,
    /// `None` once it has been called.
    end: Option<EndLoan<R>>,
    lease: R::Lease,
}

/// [`Frame::end_loan`] for a frame's own types.
type EndLoan<R> = unsafe fn(NonNull<Link<R>>, Ending);

// SAFETY: all that crosses threads with it is the closure and its result, which `offer` requires to
// be `Send`, and an atomic.
unsafe impl<R: Runtime> Send for Loan<R> {}

#[derive(PartialEq)]
enum Ending {
    Run,
    Dropped,
}

impl<R: Runtime> Unshared<R> {
    /// Lists `fork` while `meanwhile` runs. If it has been shared by then, calls `wait` with its
    /// id until it is released, which the atomic that `wait` is given tells.
    #[inline(always)]
    pub(super) fn offer<F: FnOnce() -> T + Send, T: Send, U>(
        &self,
        fork: F,
        meanwhile: impl FnOnce() -> U,
        wait: impl Fn(ForkId, &R::Atomic<bool>),
    ) -> Offered<U, F, T> {
        let frame = Frame::<F, T, R> {
            link: Link {
                next: Cell::new(self.newest.get()),
                id: CheckedCell::new("fork_id", ForkId::default()),
                lend: Frame::<F, T, R>::lend,
            },
            stage: CheckedCell::new("frame", Stage::Ready(fork)),
            released: Atomic::new("released", false),
            lease: Lease::new(),
        };
        self.newest.set(Some(NonNull::from(&frame).cast()));
        match catch_own(meanwhile) {
            Ok(result) if self.unlist(&frame) => {
                // SAFETY: the frame was never shared (rule 2), so nothing has touched its stage.
                match unsafe { frame.replace_stage(Stage::Vacant) } {
                    Stage::Ready(fork) => Ok((result, fork)),
                    // SAFETY: as above.
                    _ => unsafe { hint::unreachable_unchecked() },
                }
            }
            result => Err((result, self.reclaim(&frame, wait))),
        }
    }

    /// Takes the frame back unless it has been shared. Every newer frame must have ended.
    #[inline(always)]
    fn unlist<F, T>(&self, frame: &Frame<F, T, R>) -> bool {
        let is_listed = self.newest.get() == Some(NonNull::from(frame).cast());
        if is_listed {
            self.newest.set(frame.link.next.get());
        }
        is_listed
    }

    #[inline(always)]
    fn reclaim<F: FnOnce() -> T, T>(
        &self,
        frame: &Frame<F, T, R>,
        wait: impl Fn(ForkId, &R::Atomic<bool>),
    ) -> Fate<F, T> {
        if !self.unlist(frame) {
            frame.await_release(wait);
        }
        // SAFETY: the frame was never shared, or has been released (rules 2 and 3).
        match unsafe { frame.replace_stage(Stage::Vacant) } {
            Stage::Ready(fork) => Fate::Unrun(fork),
            Stage::Ran(result) => Fate::Ran(result.into_inner()),
            Stage::Vacant => unreachable!("a task that takes the closure leaves its result"),
        }
    }

    /// Makes a task of each listed frame, oldest first.
    pub(super) fn share(&self, mut publish: impl FnMut(Task<R>) -> ForkId) {
        let (mut newer, mut rest) = (None, self.newest.take());
        while let Some(link) = rest {
            // SAFETY: the frame's `offer` is further up this thread's stack (rules 1 and 4).
            rest = unsafe { link.as_ref() }.next.replace(newer);
            newer = Some(link);
        }
        while let Some(link) = newer {
            // SAFETY: as above. `lend` is that of this frame, which has left the list (rule 2).
            unsafe {
                let Link { next, id, lend } = link.as_ref();
                newer = next.get();
                let published = publish(lend(link));
                id.with_mut(|id| *id = published);
            }
        }
    }
}

impl<F: FnOnce() -> T, T, R: Runtime> Frame<F, T, R> {
    #[cold]
    #[inline(never)]
    fn await_release(&self, wait: impl Fn(ForkId, &R::Atomic<bool>)) {
        let waited = catch_own(|| {
            // SAFETY: this is the frame's own thread (rule 4).
            let id = self.link.id.with_mut(|id| unsafe { *id });
            while !self.released.get() {
                wait(id, &self.released);
            }
        });
        if let Err(panic) = waited {
            self.lease.revoke();
            panic::resume_unwind(panic);
        }
    }

    /// # Safety
    /// `link` is that of a live frame of this type, which has not been shared before.
    unsafe fn lend(link: NonNull<Link<R>>) -> Task<R> {
        // SAFETY: the caller's promise.
        let lease = unsafe { link.cast::<Self>().as_ref() }.lease.clone();
        Loan { frame: link, end: Some(Self::end_loan), lease }.into_task()
    }

    /// # Safety
    /// `link` is that of a shared frame of this type, which has been neither released nor revoked.
    unsafe fn end_loan(link: NonNull<Link<R>>, ending: Ending) {
        // SAFETY: its `offer` is waiting (rule 1), and the stage is this call's (rule 3).
        unsafe {
            let frame = link.cast::<Self>().as_ref();
            if ending == Ending::Run
                && let Stage::Ready(fork) = frame.replace_stage(Stage::Vacant)
            {
                frame.replace_stage(Stage::Ran(Opaque::new(catch::<R, _>(fork))));
            }
            frame.released.set(true);
        }
    }

    /// # Safety
    /// No other thread can be using the stage.
    #[inline(always)]
    unsafe fn replace_stage(&self, new: Stage<F, T, R>) -> Stage<F, T, R> {
        // SAFETY: the caller's promise.
        self.stage.with_mut(|stage| mem::replace(unsafe { &mut *stage }, new))
    }
}

impl<R: Runtime> Loan<R> {
    /// The loan fits in the task's own storage, so this does not allocate.
    fn into_task(mut self) -> Task<R> {
        Task::from(move || self.end(Ending::Run))
    }

    fn end(&mut self, ending: Ending) {
        if let Some(end) = self.end.take() {
            // SAFETY: `end` is that of this frame. Only this one call of it releases the frame, and
            // a lease that has been revoked does not make the call.
            self.lease.exercise(|| unsafe { end(self.frame, ending) });
        }
    }
}

impl<R: Runtime> Drop for Loan<R> {
    fn drop(&mut self) {
        if R::is_running() {
            self.end(Ending::Dropped);
        }
    }
}

impl<R: Runtime> Default for Unshared<R> {
    fn default() -> Self {
        Self { newest: Cell::new(None) }
    }
}

/// The listed frames are the thread's newest, so their number says which they are.
impl<R: Runtime> Hash for Unshared<R> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        // SAFETY: a listed frame is alive (rule 1), and a list cannot leave its thread.
        let older = |link: &NonNull<Link<R>>| unsafe { link.as_ref() }.next.get();
        iter::successors(self.newest.get(), older).count().hash(state);
    }
}

/// The task's ticket stands for the closure.
impl<F, T, R: Runtime> Hash for Stage<F, T, R> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        mem::discriminant(self).hash(state);
        if let Self::Ran(result) = self {
            result.hash(state);
        }
    }
}
