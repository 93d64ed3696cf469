//! Runs what follows from a completion on a bounded stack.
//!
//! A cascade of dependents is a loop. Only a stage that itself completes or extends a future nests,
//! and past [`DEEPEST`] such levels the new work waits until that stage returns or reads a future.

use super::dependents::Dependent;
use super::handle::Handle;
use super::outcome::{Outcome, discard};
use crate::runtime::{Opaque, Runtime};
use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::hash::{Hash, Hasher};

const DEEPEST: usize = 32;

/// Work that a thread owes.
#[must_use]
pub(super) enum Job<R: Runtime> {
    Deliver(Dependent<R>, Outcome<R>),
    /// Gives each of them in turn the outcome of this future.
    Share(Handle<R>, VecDeque<Dependent<R>>),
    Discard(Outcome<R>),
}

impl<R: Runtime> Job<R> {
    /// Gives the job that follows from it, and leaves in `backlog` what is to wait for that.
    #[inline]
    fn run(self, backlog: &mut Vec<Self>) -> Option<Self> {
        match self {
            Self::Deliver(dependent, outcome) => dependent.deliver(outcome),
            Self::Share(future, mut dependents) => {
                let first = dependents.pop_front()?;
                if dependents.is_empty() {
                    return first.deliver(future.into_outcome());
                }
                let outcome = future.node().lock().copy_shared_outcome();
                backlog.push(Self::Share(future, dependents));
                first.deliver(outcome)
            }
            Self::Discard(outcome) => {
                discard::<R>(outcome);
                None
            }
        }
    }
}

/// Its part of each thread's [`Locals`](crate::runtime::Locals).
pub(crate) struct Local<R: Runtime> {
    depth: Cell<usize>,
    /// Empty unless `depth` is `DEEPEST`.
    put_off: RefCell<VecDeque<Opaque<Job<R>, R>>>,
}

/// Does `job` and all that follows from it. Call it with no lock held.
#[inline]
pub(super) fn drive<R: Runtime>(job: Option<Job<R>>) {
    if let Some(job) = job {
        R::scope("", job, |job| R::with_locals(|locals| locals.completable.drive(job)));
    }
}

/// Does the work that this thread has put off, so that a look at a future sees its effects.
#[inline]
pub(super) fn catch_up<R: Runtime>() {
    R::with_locals(|locals| locals.completable.catch_up());
}

impl<R: Runtime> Local<R> {
    fn drive(&self, job: Job<R>) {
        let depth = self.depth.get();
        if depth == DEEPEST {
            let job = Opaque::new(job);
            return self.put_off.borrow_mut().push_back(job);
        }
        self.depth.set(depth + 1);
        self.cascade(job);
        self.depth.set(depth);
    }

    fn catch_up(&self) {
        while let Some(job) = self.next_put_off() {
            self.cascade(job);
        }
    }

    fn cascade(&self, mut job: Job<R>) {
        let mut backlog = Vec::new();
        loop {
            job = match job.run(&mut backlog) {
                Some(next) => next,
                None => match self.next_put_off().or_else(|| backlog.pop()) {
                    Some(next) => next,
                    None => return,
                },
            };
        }
    }

    fn next_put_off(&self) -> Option<Job<R>> {
        self.put_off.borrow_mut().pop_front().map(Opaque::into_inner)
    }
}

impl<R: Runtime> Default for Local<R> {
    fn default() -> Self {
        Self { depth: Cell::new(0), put_off: RefCell::default() }
    }
}

impl<R: Runtime> Hash for Local<R> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let Self { depth, put_off } = self;
        (depth.get(), &*put_off.borrow()).hash(state);
    }
}
