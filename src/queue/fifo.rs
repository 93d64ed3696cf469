use super::BlockingQueue;
use crate::runtime::{Mutex, Os, Runtime};
use crate::sync::{Condition, Timeout, WaitError, wait_until};
use crate::{Limit, Task, Ticket};
use std::collections::VecDeque;
use std::marker::PhantomData;

/// A first-in, first-out queue whose memory grows and shrinks with its contents.
pub type LinkedBlockingQueue<R = Os> = FifoQueue<OnDemand, R>;

/// A bounded first-in, first-out queue that takes all its memory when it is made.
pub type ArrayBlockingQueue<R = Os> = FifoQueue<UpFront, R>;

/// Both FIFO kinds, which differ only in when they take memory.
pub struct FifoQueue<Storage, R: Runtime = Os> {
    state: R::Mutex<State<R>>,
    capacity: Limit,
    /// The buffer never shrinks below this many tasks.
    reserved: usize,
    storage: PhantomData<Storage>,
}

/// Storage that follows the contents.
pub enum OnDemand {}

/// Storage that is allocated once.
pub enum UpFront {}

#[derive(Hash)]
struct State<R: Runtime> {
    tasks: VecDeque<Task<R>>,
    not_empty: Condition<R>,
}

/// Below this many tasks, giving memory back costs more than it saves.
const SMALL_BUFFER: usize = 1024;

impl<R: Runtime> LinkedBlockingQueue<R> {
    /// A queue for at most `capacity` tasks.
    ///
    /// # Panics
    /// If `capacity` is 0. A [`SynchronousQueue`](super::SynchronousQueue) holds no tasks.
    pub fn new(capacity: impl Into<Limit>) -> Self {
        Self::with_buffer(capacity.into(), VecDeque::new())
    }
}

impl<R: Runtime> ArrayBlockingQueue<R> {
    /// A queue for at most `capacity` tasks.
    ///
    /// # Panics
    /// If `capacity` is 0. A [`SynchronousQueue`](super::SynchronousQueue) holds no tasks.
    pub fn new(capacity: usize) -> Self {
        Self::with_buffer(capacity.into(), VecDeque::with_capacity(capacity))
    }
}

impl<Storage, R: Runtime> FifoQueue<Storage, R> {
    fn with_buffer(capacity: Limit, tasks: VecDeque<Task<R>>) -> Self {
        assert!(capacity != Limit::AtMost(0), "a capacity of 0 needs a SynchronousQueue");
        let reserved = tasks.capacity().max(SMALL_BUFFER);
        let state = Mutex::new("queue", State { tasks, not_empty: Condition::default() });
        Self { state, capacity, reserved, storage: PhantomData }
    }

    /// Applies `take_out`, then gives back memory that a burst has left unused.
    fn withdraw<T>(
        &self,
        tasks: &mut VecDeque<Task<R>>,
        take_out: impl FnOnce(&mut VecDeque<Task<R>>) -> T,
    ) -> T {
        let taken = take_out(tasks);
        if tasks.capacity() > self.reserved && tasks.len() < tasks.capacity() / 8 {
            tasks.shrink_to(self.reserved.max(tasks.len() * 2));
        }
        taken
    }
}

impl<Storage: Send + Sync + 'static, R: Runtime> BlockingQueue<R> for FifoQueue<Storage, R> {
    fn offer(&self, task: Task<R>) -> Result<Ticket<R>, Task<R>> {
        R::scope("queue.offer", task, |task| {
            let ticket = task.ticket();
            let taker = R::scope("", task, |task| {
                let mut state = self.state.lock();
                if Limit::AtMost(state.tasks.len()) >= self.capacity {
                    return Err(task);
                }
                state.tasks.push_back(task);
                Ok(state.not_empty.signal())
            })?;
            if let Some(taker) = taker {
                taker.unpark();
            }
            Ok(ticket)
        })
    }

    fn poll(&self) -> Option<Task<R>> {
        R::scope("queue.poll", (), |()| {
            self.withdraw(&mut self.state.lock().tasks, VecDeque::pop_front)
        })
    }

    fn take(&self, timeout: Timeout) -> Result<Task<R>, WaitError> {
        wait_until("queue.take", timeout, |waiter| {
            let State { tasks, not_empty } = &mut *self.state.lock();
            not_empty.poll_interruptibly(waiter, || self.withdraw(tasks, VecDeque::pop_front))
        })
    }

    fn remove(&self, ticket: Ticket<R>) -> Option<Task<R>> {
        R::scope("queue.remove", (), |()| {
            self.withdraw(&mut self.state.lock().tasks, |tasks| {
                // From both ends: `execute` withdraws a new task, and users tend to drop old ones.
                let ends = (0..tasks.len().div_ceil(2)).flat_map(|n| [tasks.len() - 1 - n, n]);
                let place = ends.into_iter().find(|&place| tasks[place].ticket() == ticket)?;
                tasks.remove(place)
            })
        })
    }

    fn drain(&self) -> Vec<Task<R>> {
        R::scope("queue.drain", (), |()| {
            self.withdraw(&mut self.state.lock().tasks, |tasks| tasks.drain(..).collect())
        })
    }

    fn tickets(&self) -> Vec<Ticket<R>> {
        R::scope("queue.tickets", (), |()| {
            self.state.lock().tasks.iter().map(Task::ticket).collect()
        })
    }

    fn len(&self) -> usize {
        R::scope("queue.len", (), |()| self.state.lock().tasks.len())
    }

    fn is_empty(&self) -> bool {
        R::scope("queue.is_empty", (), |()| self.state.lock().tasks.is_empty())
    }

    fn capacity(&self) -> Limit {
        self.capacity
    }
}
