use crate::runtime::{Os, Runtime};
use smallbox::{SmallBox, smallbox};
use std::fmt;
use std::hash::{Hash, Hasher};
use sync_wrapper::SyncWrapper;

/// A piece of work: Java's `Runnable`. It can be moved but not copied, so it runs at most once.
///
/// Any `FnOnce() + Send + 'static` converts into one. A small closure is stored inline.
///
/// ```
/// let (sender, receiver) = std::sync::mpsc::channel();
/// juc::Task::new(move || sender.send("done").unwrap()).run();
/// assert_eq!(receiver.recv(), Ok("done"));
/// ```
pub struct Task<R: Runtime = Os> {
    /// Wrapped so that an error which holds a task is `Sync`, as `anyhow` and its like require.
    body: SyncWrapper<SmallBox<dyn Body, [usize; 3]>>,
    ticket: Ticket<R>,
}

/// Names one task, so that it can be taken out of a queue by someone who no longer owns it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Ticket<R: Runtime = Os>(R::Identity);

/// A `FnOnce` that can be called through a reference, as inline storage needs.
trait Body: Send {
    fn call(&mut self);
}

impl<F: FnOnce() + Send> Body for Option<F> {
    fn call(&mut self) {
        if let Some(body) = self.take() {
            body();
        }
    }
}

impl Task {
    /// Wraps a closure. On another runtime, use `Task::from`.
    pub fn new(body: impl FnOnce() + Send + 'static) -> Self {
        Self::from(body)
    }
}

impl<R: Runtime> Task<R> {
    /// Runs the task on this thread.
    pub fn run(mut self) {
        self.body.get_mut().call();
    }

    /// The ticket that [`remove`](crate::PoolHandle::remove) takes.
    pub fn ticket(&self) -> Ticket<R> {
        self.ticket
    }
}

impl<R: Runtime, F: FnOnce() + Send + 'static> From<F> for Task<R> {
    fn from(body: F) -> Self {
        Self { body: SyncWrapper::new(smallbox!(Some(body))), ticket: Ticket(R::identity()) }
    }
}

impl<R: Runtime> Hash for Task<R> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.ticket.hash(state);
    }
}

impl<R: Runtime> fmt::Debug for Task<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Task").field(&self.ticket.0).finish()
    }
}
