//! The stages that a node has yet to run.

use super::CompletionError;
use super::handle::Handle;
use super::node::{Node, panicked};
use super::outcome::{Outcome, Value};
use super::producer::Producer;
use crate::failure::catch;
use crate::runtime::Runtime;
use smallbox::{SmallBox, smallbox};
use std::collections::VecDeque;
use std::hash::{Hash, Hasher};
use std::mem;

/// How a step ends.
pub(super) enum Next<R: Runtime> {
    Ready(Outcome<R>),
    /// Its outcome is that of another future.
    Follow(Handle<R>),
    /// This will see to it that the producer feeds the step's outcome to the node.
    HandOver(Box<dyn FnOnce(Producer<R>)>),
}

/// What a stage's body gives.
pub(super) type Attempt<R> = Result<Next<R>, CompletionError>;

#[inline]
pub(super) fn ready<T: Send + 'static, R: Runtime>(value: T) -> Attempt<R> {
    Ok(Next::Ready(Ok(Value::new(value))))
}

/// Runs a user's code for `node`, whose outcome an error or a panic becomes.
#[inline]
pub(super) fn attempt<R: Runtime>(node: &Node<R>, body: impl FnOnce() -> Attempt<R>) -> Next<R> {
    match catch::<R, _>(body).unwrap_or_else(|payload| Err(panicked(payload))) {
        Ok(next) => next,
        Err(error) => Next::Ready(Err(node.fault(error))),
    }
}

/// One stage, inline if its closure is small.
pub(super) struct Step<R: Runtime>(SmallBox<dyn RunOnce<R>, [usize; 2]>);

trait RunOnce<R: Runtime>: Send {
    /// It takes a reference, as inline storage needs.
    fn run(&mut self, input: Outcome<R>, node: &Node<R>) -> Next<R>;
}

impl<R: Runtime, F: FnOnce(Outcome<R>, &Node<R>) -> Next<R> + Send> RunOnce<R> for Option<F> {
    fn run(&mut self, input: Outcome<R>, node: &Node<R>) -> Next<R> {
        self.take().expect("a step runs once")(input, node)
    }
}

impl<R: Runtime> Step<R> {
    #[inline]
    pub(super) fn new(body: impl FnOnce(Outcome<R>, &Node<R>) -> Next<R> + Send + 'static) -> Self {
        Self(smallbox!(Some(body)))
    }

    #[inline]
    pub(super) fn run(mut self, input: Outcome<R>, node: &Node<R>) -> Next<R> {
        self.0.run(input, node)
    }
}

/// Steps in order. Under a node's lock an identity stands for all that the node holds, so the
/// latest will do for every closure here.
pub(super) struct Steps<R: Runtime> {
    queue: VecDeque<Step<R>>,
    stamp: Option<R::Identity>,
}

impl<R: Runtime> Steps<R> {
    #[inline]
    pub(super) fn len(&self) -> usize {
        self.queue.len()
    }

    #[inline]
    pub(super) fn push(&mut self, step: Step<R>) {
        self.queue.push_back(step);
        self.stamp = Some(R::identity());
    }

    #[inline]
    pub(super) fn pop(&mut self) -> Option<Step<R>> {
        self.queue.pop_front()
    }

    /// Takes the steps that are sure to run, whatever happens to the node meanwhile.
    pub(super) fn take_all_but_last(&mut self) -> VecDeque<Step<R>> {
        if self.len() < 2 {
            return VecDeque::new();
        }
        let last = self.queue.split_off(self.len() - 1);
        mem::replace(&mut self.queue, last)
    }

    /// Gives back what is left of those. It takes time only for the steps that were not taken.
    pub(super) fn put_back(&mut self, mut taken: VecDeque<Step<R>>) {
        if !taken.is_empty() {
            taken.append(&mut self.queue);
            *self = Self { queue: taken, stamp: Some(R::identity()) };
        }
    }
}

impl<R: Runtime> Default for Steps<R> {
    fn default() -> Self {
        Self { queue: VecDeque::new(), stamp: None }
    }
}

impl<R: Runtime> Hash for Steps<R> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.len(), self.stamp.filter(|_| self.len() > 0)).hash(state);
    }
}
