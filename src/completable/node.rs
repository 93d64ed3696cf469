//! The state behind a future.
//!
//! 1. A node is fed at most once, by its [`Producer`]. Its steps turn that input into its outcome.
//! 2. A stage added through the only handle becomes one more step of the same node, as no one could
//!    look at the future in between. So the node stands for its last step: completing it from
//!    outside skips that step, and no earlier one.
//! 3. A node that nothing can complete is failed. So every node ends, and lets go of its dependents
//!    in a loop, not by recursive drops.
//! 4. A thread holds one node's lock at a time, and under it runs no user's code but `Clone`.
//!
//! [`Producer`]: super::producer::Producer

use super::dependents::Dependents;
use super::handle::Handle;
use super::outcome::{Copier, Fault, Outcome};
use super::steps::Steps;
use super::trampoline::Job;
use super::waiters::Waiters;
use super::{CompletionError, State};
use crate::executor::Origin;
use crate::failure::catch;
use crate::runtime::{Mutex, Opaque, Runtime};
use crate::{Panic, PanicPayload, Ticket};
use std::mem;
use std::sync::Arc;

#[derive(Hash)]
pub(super) struct Node<R: Runtime>(R::Mutex<Cells<R>>);

pub(super) type Guard<'a, R> = <<R as Runtime>::Mutex<Cells<R>> as Mutex<Cells<R>>>::Guard<'a>;

#[derive(Hash)]
pub(super) struct Cells<R: Runtime> {
    pub(super) state: State,
    /// There while it is done and has readers.
    pub(super) outcome: Option<Opaque<Outcome<R>, R>>,
    /// Set before there can be a second reader.
    pub(super) copier: Option<Copier>,
    /// How many handles may want the outcome.
    pub(super) readers: usize,
    /// How many handles may complete it.
    pub(super) completers: usize,
    pub(super) input: Input<R>,
    pub(super) steps: Steps<R>,
    pub(super) dependents: Dependents<R>,
    pub(super) waiters: Option<Box<Waiters<R>>>,
    /// The executor on which its chain last ran.
    pub(super) origin: Opaque<Origin<R>, R>,
}

/// Where a node's producer is.
#[derive(Clone, Copy, PartialEq, Hash)]
pub(super) enum Input<R: Runtime> {
    /// There is none.
    Closed,
    /// It waits for another future, or is running.
    Expected,
    /// It is in this task of the node's origin.
    Queued(Ticket<R>),
}

impl<R: Runtime> Node<R> {
    /// A pending node that counts one handle, which can read and complete it.
    #[inline(always)]
    pub(super) fn new(input: Input<R>, origin: Origin<R>, steps: Steps<R>) -> Arc<Self> {
        let cells = Cells {
            state: State::Running,
            outcome: None,
            copier: None,
            readers: 1,
            completers: 1,
            input,
            steps,
            dependents: Dependents::None,
            waiters: None,
            origin: Opaque::new(origin),
        };
        Arc::new(Self(Mutex::new("completable", cells)))
    }

    #[inline]
    pub(super) fn lock(&self) -> Guard<'_, R> {
        self.0.lock()
    }

    pub(super) fn origin(&self) -> Origin<R> {
        self.lock().origin.get().clone()
    }

    pub(super) fn fault(&self, error: CompletionError) -> Fault<R> {
        Fault::new(error, self.origin())
    }

    /// Ends a pending node and wakes its waiters. The caller must drive the job.
    pub(super) fn settle(
        self: &Arc<Self>,
        mut cells: Guard<'_, R>,
        state: State,
        outcome: Outcome<R>,
    ) -> Option<Job<R>> {
        cells.state = state;
        let job = match (mem::replace(&mut cells.dependents, Dependents::None), cells.readers) {
            (Dependents::None, 0) => Some(Job::Discard(outcome)),
            (Dependents::One(dependent), 0) => Some(Job::Deliver(dependent, outcome)),
            (dependents, _) => {
                cells.outcome = Some(Opaque::new(outcome));
                let queue = dependents.into_queue();
                queue.map(|queue| Job::Share(Handle::reader(self, &mut cells), queue))
            }
        };
        let waiters = cells.waiters.take();
        drop(cells);
        if let Some(waiters) = waiters {
            waiters.wake();
        }
        job
    }
}

impl<R: Runtime> Cells<R> {
    #[inline]
    pub(super) fn is_done(&self) -> bool {
        self.state != State::Running
    }

    /// Whether its input is still to come, and the future that asks is all that can see it.
    #[inline]
    pub(super) fn can_take_a_step(&self) -> bool {
        (self.readers, self.completers) == (1, 1)
            && matches!(self.dependents, Dependents::None)
            && self.input != Input::Closed
            && !self.is_done()
    }

    /// Whether its input would go straight to its dependents, and no one else see it.
    pub(super) fn only_passes_on(&self) -> bool {
        self.steps.is_empty() && (self.readers, self.completers) == (0, 0)
    }

    /// Whether the stage that has been taken off the front of the steps is still to run.
    pub(super) fn wants_current_stage(&self) -> bool {
        !self.is_done() || !self.steps.is_empty()
    }

    /// The outcome of a node that is done, for a reader that stays one.
    pub(super) fn copy_outcome(&self, copier: Copier) -> Outcome<R> {
        match self.outcome.as_ref().expect("a reader keeps the outcome").get() {
            Ok(value) => catch::<R, _>(|| copier(value))
                .map_err(|payload| Fault::new(panicked(payload), self.origin.get().clone())),
            Err(fault) => Err(fault.clone()),
        }
    }

    pub(super) fn copy_shared_outcome(&self) -> Outcome<R> {
        self.copy_outcome(self.copier.expect("only a future that was cloned has two readers"))
    }
}

pub(super) fn panicked(payload: Box<PanicPayload>) -> CompletionError {
    CompletionError::Panicked(Arc::new(Panic::new(payload)))
}
