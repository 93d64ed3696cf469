//! The stages that a node has yet to run.

use super::CompletionError;
use super::handle::Handle;
use super::node::{Node, panicked};
use super::outcome::{Outcome, Value};
use super::producer::Producer;
use crate::failure::catch;
use crate::runtime::Runtime;
use smallbox::{SmallBox, smallbox};
use std::any::Any;
use std::collections::VecDeque;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;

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
#[inline(always)]
pub(super) fn attempt<R: Runtime>(node: &Node<R>, body: impl FnOnce() -> Attempt<R>) -> Next<R> {
    match catch::<R, _>(body).unwrap_or_else(|payload| Err(panicked(payload))) {
        Ok(next) => next,
        Err(error) => Next::Ready(Err(node.fault(error))),
    }
}

/// What one stage does with its input.
pub(super) trait Stage<R: Runtime>:
    FnOnce(Outcome<R>, &Node<R>) -> Next<R> + Send + 'static
{
}

impl<R: Runtime, F: FnOnce(Outcome<R>, &Node<R>) -> Next<R> + Send + 'static> Stage<R> for F {}

/// One stage, inline if its closure is small; or several of one type, as a loop adds them.
pub(super) struct Step<R: Runtime>(SmallBox<dyn Stages<R>, [usize; 2]>);

trait Stages<R: Runtime>: Any + Send {
    /// Runs them until one is not ready.
    fn run(&mut self, input: Outcome<R>, node: &Node<R>) -> Next<R>;
    fn len(&self) -> usize;
    /// Takes the last of several off.
    fn split_last(&mut self) -> Option<Step<R>>;
}

/// Stages of one type. They feed each other, so each takes a `T` and gives one.
struct Alike<T, F>(VecDeque<F>, PhantomData<fn(T)>);

impl<R: Runtime, F: Stage<R>> Stages<R> for Option<F> {
    fn run(&mut self, input: Outcome<R>, node: &Node<R>) -> Next<R> {
        self.take().expect("a stage runs once")(input, node)
    }

    fn len(&self) -> usize {
        self.iter().len()
    }

    fn split_last(&mut self) -> Option<Step<R>> {
        None
    }
}

impl<R: Runtime, T: Send + 'static, F: Stage<R>> Stages<R> for Alike<T, F> {
    fn run(&mut self, input: Outcome<R>, node: &Node<R>) -> Next<R> {
        // With its type in sight, the compiler passes the value on with no box and no check.
        let mut input = input.map(Value::into_inner::<T>);
        while let Some(stage) = self.0.pop_front() {
            match stage(input.map(Value::new), node) {
                Next::Ready(outcome) => input = outcome.map(Value::into_inner),
                next => return next,
            }
        }
        Next::Ready(input.map(Value::new))
    }

    fn len(&self) -> usize {
        self.0.len()
    }

    fn split_last(&mut self) -> Option<Step<R>> {
        self.0.pop_back().map(Step::of)
    }
}

impl<R: Runtime> Step<R> {
    #[inline]
    fn of(stage: impl Stage<R>) -> Self {
        Self(smallbox!(Some(stage)))
    }

    pub(super) fn run(&mut self, input: Outcome<R>, node: &Node<R>) -> Next<R> {
        self.0.run(input, node)
    }

    #[inline]
    fn downcast<S: Any>(&mut self) -> Option<&mut S> {
        (&mut *self.0 as &mut dyn Any).downcast_mut()
    }
}

/// The steps before the last. They run whatever happens to their node.
pub(super) struct Earlier<R: Runtime>(VecDeque<Step<R>>);

impl<R: Runtime> Earlier<R> {
    /// Runs them until one is not ready, and keeps those that are left.
    pub(super) fn run(&mut self, mut input: Outcome<R>, node: &Node<R>) -> Next<R> {
        while let Some(step) = self.0.front_mut() {
            let next = step.run(input, node);
            self.0.pop_front_if(|step| step.0.len() == 0);
            match next {
                Next::Ready(outcome) => input = outcome,
                next => return next,
            }
        }
        Next::Ready(input)
    }
}

/// A node's steps. Under its lock an identity stands for all that the node holds, so the latest will
/// do for every closure here.
pub(super) struct Steps<R: Runtime> {
    /// Never empty, and `None` if `last` is.
    earlier: Option<Box<Earlier<R>>>,
    /// If it is several stages, all but the last of them count as earlier ones.
    last: Option<Step<R>>,
    stamp: R::Identity,
}

impl<R: Runtime> Steps<R> {
    #[inline]
    pub(super) fn none() -> Self {
        Self { earlier: None, last: None, stamp: R::identity() }
    }

    #[inline]
    pub(super) fn only(stage: impl Stage<R>) -> Self {
        Self { earlier: None, last: Some(Step::of(stage)), stamp: R::identity() }
    }

    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.last.is_none()
    }

    pub(super) fn has_earlier(&self) -> bool {
        self.earlier.is_some() || self.last.as_ref().is_some_and(|last| last.0.len() > 1)
    }

    /// Adds a stage to a future of `T`.
    #[inline]
    pub(super) fn push<T: Send + 'static, F: Stage<R>>(&mut self, stage: F) {
        self.stamp = R::identity();
        match self.last.as_mut().and_then(Step::downcast::<Alike<T, F>>) {
            Some(alike) => alike.0.push_back(stage),
            None => self.push_step::<T, F>(stage),
        }
    }

    #[inline(never)]
    fn push_step<T: Send + 'static, F: Stage<R>>(&mut self, stage: F) {
        match self.last.as_mut().and_then(Step::downcast::<Option<F>>).and_then(Option::take) {
            Some(first) => {
                let alike = Alike::<T, F>([first, stage].into(), PhantomData);
                self.last = Some(Step(smallbox!(alike)));
            }
            None => self.succeed_last(Step::of(stage)),
        }
    }

    fn succeed_last(&mut self, step: Step<R>) {
        if let Some(former) = self.last.replace(step) {
            let earlier = self.earlier.get_or_insert_with(|| Box::new(Earlier(VecDeque::new())));
            earlier.0.push_back(former);
        }
    }

    pub(super) fn take_earlier(&mut self) -> Option<Box<Earlier<R>>> {
        if let Some(last) = self.last.as_mut()?.0.split_last() {
            self.succeed_last(last);
        }
        self.earlier.take()
    }

    /// Only when there are no earlier ones.
    pub(super) fn take_last(&mut self) -> Option<Step<R>> {
        self.last.take()
    }

    /// Gives back what is left of the earlier ones. It takes time only for those added meanwhile.
    pub(super) fn put_back(&mut self, mut left: Box<Earlier<R>>) {
        left.0.extend(self.earlier.take().into_iter().flat_map(|added| added.0));
        self.earlier = Some(left).filter(|left| !left.0.is_empty());
        self.stamp = R::identity();
    }
}

impl<R: Runtime> Hash for Steps<R> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.has_earlier(), self.last.as_ref().map(|_| self.stamp)).hash(state);
    }
}
