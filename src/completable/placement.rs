//! Where a stage runs.

use super::node::Node;
use super::outcome::discard;
use super::steps::{Attempt, Next, attempt};
use crate::Executor;
use crate::runtime::Runtime;

/// The next stage runs on the thread that completes its input, or on the one that adds it if that
/// comes later.
#[derive(Clone, Copy, Debug, Hash)]
pub struct Direct;

/// The next stage runs on an executor. See [`on`](super::CompletableFuture::on).
#[derive(Debug)]
pub struct On<E>(pub(super) E);

pub(super) trait Placement<R: Runtime>: Send + Sized + 'static {
    fn run(self, node: &Node<R>, body: impl FnOnce() -> Attempt<R> + Send + 'static) -> Next<R>;
}

impl<R: Runtime> Placement<R> for Direct {
    #[inline(always)]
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
