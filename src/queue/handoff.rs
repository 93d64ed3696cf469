use super::BlockingQueue;
use crate::runtime::{Mutex, Os, Runtime};
use crate::sync::{Condition, Timeout, WaitError, wait_until};
use crate::thread::Thread;
use crate::{Limit, Task, Ticket};

/// A queue that holds nothing: an offer succeeds only if a worker is waiting.
///
/// The worker that came last gets the task, as in the JDK, so that the others can time out.
pub struct SynchronousQueue<R: Runtime = Os>(R::Mutex<State<R>>);

#[derive(Hash)]
struct State<R: Runtime> {
    takers: Condition<R>,
    /// Tasks that belong to a taker which has yet to wake.
    handed: Vec<(Thread<R>, Task<R>)>,
}

impl<R: Runtime> SynchronousQueue<R> {
    /// A queue with no one waiting.
    pub fn new() -> Self {
        Self(Mutex::new("queue", State { takers: Condition::default(), handed: Vec::new() }))
    }
}

impl<R: Runtime> Default for SynchronousQueue<R> {
    fn default() -> Self {
        Self::new()
    }
}

impl<R: Runtime> BlockingQueue<R> for SynchronousQueue<R> {
    fn offer(&self, task: Task<R>) -> Result<Ticket<R>, Task<R>> {
        R::scope("queue.offer", task, |task| {
            let ticket = task.ticket();
            let taker = R::scope("", task, |task| {
                let mut state = self.0.lock();
                let Some(taker) = state.takers.signal_newest() else { return Err(task) };
                state.handed.push((taker.clone(), task));
                Ok(taker)
            })?;
            taker.unpark();
            Ok(ticket)
        })
    }

    fn poll(&self) -> Option<Task<R>> {
        None
    }

    fn take(&self, timeout: Timeout) -> Result<Task<R>, WaitError> {
        wait_until("queue.take", timeout, |waiter| {
            let State { takers, handed } = &mut *self.0.lock();
            takers.poll_interruptibly(waiter, || {
                let place = handed.iter().position(|(taker, _)| taker == waiter.thread())?;
                Some(handed.remove(place).1)
            })
        })
    }

    fn remove(&self, _: Ticket<R>) -> Option<Task<R>> {
        None
    }

    fn drain(&self) -> Vec<Task<R>> {
        Vec::new()
    }

    fn tickets(&self) -> Vec<Ticket<R>> {
        Vec::new()
    }

    fn len(&self) -> usize {
        0
    }

    fn capacity(&self) -> Limit {
        Limit::AtMost(0)
    }
}
