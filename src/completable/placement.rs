//! Where a stage runs.

use super::node::Node;
use super::outcome::{Outcome, discard};
use super::steps::{Attempt, Next, Step, attempt};
use crate::Executor;
use crate::runtime::Runtime;

/// The next stage runs on the thread that completes its input, or on the one that adds it if that
/// comes later.
#[derive(Clone, Copy, Debug, Hash)]
pub struct Direct;

/// The next stage runs on an executor. See [`on`](super::CompletableFuture::on).
#[derive(Debug)]
pub struct On<E>(pub(super) E);

/// The outcomes for which a stage's body runs. Any other passes it by, and needs no executor.
#[derive(Clone, Copy)]
pub(super) enum Trigger {
    Success,
    Failure,
    Always,
}

pub(super) trait Placement<R: Runtime>: Send + Sized + 'static {
    fn run(self, node: &Node<R>, body: impl FnOnce() -> Attempt<R> + Send + 'static) -> Next<R>;

    #[inline]
    fn step(
        self,
        trigger: Trigger,
        body: impl FnOnce(Outcome<R>) -> Attempt<R> + Send + 'static,
    ) -> Step<R> {
        Step::new(move |input, node| match (trigger, &input) {
            (Trigger::Success, Err(_)) | (Trigger::Failure, Ok(_)) => {
                discard::<R>((self, body));
                Next::Ready(input)
            }
            _ => self.run(node, || body(input)),
        })
    }
}

impl<R: Runtime> Placement<R> for Direct {
    #[inline]
    fn run(self, node: &Node<R>, body: impl FnOnce() -> Attempt<R> + Send + 'static) -> Next<R> {
        attempt(node, body)
    }
}

impl<R: Runtime, E: Executor<R> + Send + 'static> Placement<R> for On<E> {
    fn run(self, _: &Node<R>, body: impl FnOnce() -> Attempt<R> + Send + 'static) -> Next<R> {
        Next::HandOver(Box::new(move |producer| {
            producer.submit(&self.0, body);
            discard::<R>(self);
        }))
    }
}
