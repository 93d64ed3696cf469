//! A counted reference to a node, and what can be done through one.

use super::dependents::Dependent;
use super::node::{Cells, Guard, Input, Node};
use super::outcome::{Copier, Fault, Outcome};
use super::producer::Producer;
use super::steps::{Stage, Steps};
use super::trampoline::{Job, catch_up, drive};
use super::{CompletionError, State};
use crate::executor::Origin;
use crate::runtime::Runtime;
use std::sync::Arc;

/// The node counts its handles under its lock, where a model sees them.
#[derive(Hash)]
pub(super) struct Handle<R: Runtime> {
    /// `None` once it no longer counts.
    node: Option<Arc<Node<R>>>,
    role: Role,
}

#[derive(Clone, Copy, PartialEq, Hash)]
enum Role {
    Reader,
    Completer,
    /// Both.
    Future,
}

impl Role {
    fn reads(self) -> usize {
        usize::from(self != Self::Completer)
    }

    fn completes(self) -> usize {
        usize::from(self != Self::Reader)
    }
}

impl<R: Runtime> Handle<R> {
    /// A future that only its handles can complete.
    pub(super) fn pending() -> Self {
        let node = Node::new(Input::Closed, Origin::default(), Steps::none());
        Self { node: Some(node), role: Role::Future }
    }

    /// A future, and the duty to feed it.
    pub(super) fn fed(origin: Origin<R>, steps: Steps<R>) -> (Self, Producer<R>) {
        Self::fed_from(Input::Expected, origin, steps)
    }

    #[inline(always)]
    pub(super) fn fed_from(
        input: Input<R>,
        origin: Origin<R>,
        steps: Steps<R>,
    ) -> (Self, Producer<R>) {
        let node = Node::new(input, origin, steps);
        (Self { node: Some(Arc::clone(&node)), role: Role::Future }, Producer(node))
    }

    pub(super) fn reader(node: &Arc<Node<R>>, cells: &mut Cells<R>) -> Self {
        Self::counted(node, cells, Role::Reader)
    }

    pub(super) fn completer(&self) -> Self {
        R::scope("", (), |()| Self::counted(self.node(), &mut self.node().lock(), Role::Completer))
    }

    /// A second future. From now on, each reader but the last gets a copy of the value.
    pub(super) fn share(&self, copier: Copier) -> Self {
        R::scope("", (), |()| {
            let mut cells = self.node().lock();
            cells.copier = Some(copier);
            Self::counted(self.node(), &mut cells, Role::Future)
        })
    }

    /// Gives up the right to complete it, so that a wait ends if no one else has that either.
    pub(super) fn into_reader(mut self) -> Self {
        self.role = Role::Reader;
        release(self.node(), Role::Completer);
        self
    }

    #[inline]
    pub(super) fn node(&self) -> &Arc<Node<R>> {
        self.node.as_ref().expect("a handle counts until it is consumed")
    }

    #[track_caller]
    pub(super) fn state(&self) -> State {
        R::scope("state", (), |()| {
            catch_up::<R>();
            self.node().lock().state
        })
    }

    /// The future of `stage`, which runs on this one's outcome. That is a future of `T`.
    #[inline]
    #[track_caller]
    pub(super) fn then<T: Send + 'static>(self, stage: impl Stage<R>) -> Self {
        R::scope("then", (self, stage), |(this, stage)| {
            let mut cells = this.node().lock();
            if !cells.can_take_a_step() {
                drop(cells);
                return this.relay(Steps::only(stage));
            }
            cells.copier = None;
            cells.steps.push::<T, _>(stage);
            drop(cells);
            this
        })
    }

    /// A future of its own, which is fed this one's outcome.
    pub(super) fn relay(self, steps: Steps<R>) -> Self {
        let (future, producer) = Self::fed(self.node().origin(), steps);
        drive(self.subscribe(Dependent::Stage(producer)));
        future
    }

    /// Has `dependent` given the outcome: by the job, if there is one already.
    pub(super) fn subscribe(mut self, dependent: Dependent<R>) -> Option<Job<R>> {
        let node = self.node.take().expect("a handle is consumed once");
        let mut cells = node.lock();
        if let Some(probes) = cells.dependents.start_sweep() {
            drop(cells);
            probes.sweep(&node);
            cells = node.lock();
        }
        if cells.is_done() {
            return Some(Job::Deliver(dependent, take_outcome(&mut cells, self.role)));
        }
        cells.dependents.push(dependent);
        uncount(&node, cells, self.role)
    }

    /// The outcome of a future that is done. The last reader gets the value itself.
    pub(super) fn into_outcome(mut self) -> Outcome<R> {
        let node = self.node.take().expect("a handle is consumed once");
        take_outcome(&mut node.lock(), self.role)
    }

    /// The outcome if there is one, and otherwise the future.
    #[inline(always)]
    pub(super) fn try_into_outcome(mut self) -> Result<Outcome<R>, Self> {
        let mut cells = self.node().lock();
        let outcome = cells.is_done().then(|| take_outcome(&mut cells, self.role));
        drop(cells);
        self.node.take_if(|_| outcome.is_some());
        outcome.ok_or(self)
    }

    fn counted(node: &Arc<Node<R>>, cells: &mut Cells<R>, role: Role) -> Self {
        cells.readers += role.reads();
        cells.completers += role.completes();
        Self { node: Some(Arc::clone(node)), role }
    }
}

impl<R: Runtime> Drop for Handle<R> {
    #[inline]
    fn drop(&mut self) {
        if let Some(node) = self.node.as_ref().filter(|_| R::is_running()) {
            release(node, self.role);
        }
    }
}

fn release<R: Runtime>(node: &Arc<Node<R>>, role: Role) {
    R::scope("", (), |()| drive(uncount(node, node.lock(), role)));
}

/// Stops counting a handle.
fn uncount<R: Runtime>(node: &Arc<Node<R>>, mut cells: Guard<'_, R>, role: Role) -> Option<Job<R>> {
    cells.readers -= role.reads();
    cells.completers -= role.completes();
    if cells.is_done() && cells.readers == 0 {
        cells.outcome.take().map(|outcome| Job::Discard(outcome.into_inner()))
    } else if !cells.is_done() && cells.completers == 0 && cells.input == Input::Closed {
        let abandoned = Fault::new(CompletionError::Abandoned, Origin::default());
        node.settle(cells, State::Failed, Err(abandoned))
    } else {
        None
    }
}

/// Stops counting a handle that reads a node which is done.
#[inline]
fn take_outcome<R: Runtime>(cells: &mut Cells<R>, role: Role) -> Outcome<R> {
    cells.readers -= 1;
    cells.completers -= role.completes();
    match cells.readers {
        0 => cells.outcome.take().expect("a reader keeps the outcome").into_inner(),
        _ => cells.copy_shared_outcome(),
    }
}
