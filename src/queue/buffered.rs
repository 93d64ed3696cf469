//! The locking and waiting of every queue that holds tasks.

use super::BlockingQueue;
use crate::runtime::{Mutex, Os, Runtime};
use crate::sync::{Attempt, Condition, Timeout, WaitError, wait_with};
use crate::thread::Thread;
use crate::{ConfigError, Limit, Task, Ticket};
use std::collections::VecDeque;
use std::hash::Hash;
use std::task::Poll;
use std::time::Duration;

/// The tasks of one kind of queue, in its order, with no locking.
pub trait Store<R: Runtime>: Hash + Send + 'static {
    /// A task may be held back, so a taker that leaves must pass its timer on to another.
    const HOLDS_BACK: bool = false;

    /// The run at whose end the caller must add `task`. It is only lent, so that if a comparator
    /// panics, the task's `Drop`, which may use the queue, runs after the lock is released.
    fn make_place_for(&mut self, task: &Task<R>) -> &mut VecDeque<Task<R>>;
    fn pop(&mut self) -> Result<Task<R>, NotReady>;
    fn remove(&mut self, ticket: Ticket<R>) -> Option<Task<R>>;
    fn remove_cancelled(&mut self) -> Vec<Task<R>>;
    fn tickets(&self) -> Vec<Ticket<R>>;
    fn len(&self) -> usize;
}

/// Why a store gives no task.
pub enum NotReady {
    Empty,
    DueIn(Duration),
}

/// A queue that holds tasks in the order of `S`. Its kinds are the aliases in [this module](super).
pub struct BufferedQueue<S: Store<R>, R: Runtime = Os>(R::Mutex<State<S, R>>);

#[derive(Hash)]
struct State<S, R: Runtime> {
    tasks: S,
    capacity: Limit,
    not_empty: Condition<R>,
    not_full: Condition<R>,
}

/// The threads to unpark once the lock is released.
#[derive(Hash)]
struct Wake<R: Runtime> {
    taker: Option<Thread<R>>,
    putter: Option<Thread<R>>,
}

impl<S: Store<R>, R: Runtime> BufferedQueue<S, R> {
    pub(super) fn of(tasks: S, capacity: Limit) -> Self {
        assert!(capacity != Limit::AtMost(0), "a capacity of 0 needs a SynchronousQueue");
        let (not_empty, not_full) = Default::default();
        Self(Mutex::new("queue", State { tasks, capacity, not_empty, not_full }))
    }

    /// Makes `change` under the lock, and then wakes whom it says.
    fn update<O: Hash>(
        &self,
        name: &'static str,
        change: impl Fn(&mut State<S, R>) -> (O, Wake<R>) + Sync,
    ) -> O {
        R::scope(name, (), |()| Wake::after(R::scope("", (), |()| change(&mut self.0.lock()))))
    }

    fn take_out<O: Hash>(&self, name: &'static str, take: impl Fn(&mut S) -> O + Sync) -> O {
        self.update(name, |state| (take(&mut state.tasks), state.made_room()))
    }
}

impl<S: Store<R>, R: Runtime> State<S, R> {
    fn has_room(&self) -> bool {
        Limit::AtMost(self.tasks.len()) < self.capacity
    }

    fn added(&mut self) -> Wake<R> {
        Wake { taker: self.not_empty.signal(), ..self.made_room() }
    }

    /// One putter is enough: having added its task, it comes here and wakes the next.
    fn made_room(&mut self) -> Wake<R> {
        Wake { taker: None, putter: if self.has_room() { self.not_full.signal() } else { None } }
    }
}

impl<R: Runtime> Wake<R> {
    const NO_ONE: Self = Self { taker: None, putter: None };

    fn after<O>((result, wake): (O, Self)) -> O {
        wake.taker.iter().chain(&wake.putter).for_each(Thread::unpark);
        result
    }
}

impl<S: Store<R>, R: Runtime> BlockingQueue<R> for BufferedQueue<S, R> {
    fn offer(&self, task: Task<R>) -> Result<Ticket<R>, Task<R>> {
        R::scope("queue.offer", task, |task| {
            Wake::after(R::scope("", task, |task| {
                let state = &mut *self.0.lock();
                if !state.has_room() {
                    return (Err(task), Wake::NO_ONE);
                }
                let ticket = task.ticket();
                state.tasks.make_place_for(&task).push_back(task);
                (Ok(ticket), state.added())
            }))
        })
    }

    fn put(&self, task: Task<R>, timeout: Timeout) -> Result<Ticket<R>, (Task<R>, WaitError)> {
        R::scope("queue.put", task, |task| {
            Wake::after(wait_with("", timeout, task, |task, waiter| {
                let state = &mut *self.0.lock();
                let room = state.has_room().then_some(());
                match state.not_full.poll_interruptibly(waiter, || room) {
                    Poll::Pending => Attempt::Wait(task, Timeout::Never),
                    Poll::Ready(Err(error)) => Attempt::Done((Err((task, error)), Wake::NO_ONE)),
                    Poll::Ready(Ok(())) => {
                        let ticket = task.ticket();
                        state.tasks.make_place_for(&task).push_back(task);
                        Attempt::Done((Ok(ticket), state.added()))
                    }
                }
            }))
        })
    }

    fn poll(&self) -> Option<Task<R>> {
        self.take_out("queue.poll", |tasks| tasks.pop().ok())
    }

    fn take(&self, timeout: Timeout) -> Result<Task<R>, WaitError> {
        R::scope("queue.take", (), |()| {
            Wake::after(wait_with("", timeout, (), |(), waiter| {
                let state = &mut *self.0.lock();
                let mut nap = Timeout::Never;
                let pop = || {
                    let task = state.tasks.pop();
                    if let Err(NotReady::DueIn(delay)) = task {
                        nap = delay.into();
                    }
                    task.ok()
                };
                let Poll::Ready(result) = state.not_empty.poll_interruptibly(waiter, pop) else {
                    return Attempt::Wait((), nap);
                };
                let needs_timer = S::HOLDS_BACK && state.tasks.len() > 0;
                let taker = if needs_timer { state.not_empty.signal() } else { None };
                Attempt::Done((result, Wake { taker, ..state.made_room() }))
            }))
        })
    }

    fn remove(&self, ticket: Ticket<R>) -> Option<Task<R>> {
        self.take_out("queue.remove", |tasks| tasks.remove(ticket))
    }

    fn remove_cancelled(&self) -> Vec<Task<R>> {
        self.take_out("queue.remove_cancelled", S::remove_cancelled)
    }

    fn drain(&self) -> Vec<Task<R>> {
        self.take_out("queue.drain", |tasks| std::iter::from_fn(|| tasks.pop().ok()).collect())
    }

    fn tickets(&self) -> Vec<Ticket<R>> {
        R::scope("queue.tickets", (), |()| self.0.lock().tasks.tickets())
    }

    fn len(&self) -> usize {
        R::scope("queue.len", (), |()| self.0.lock().tasks.len())
    }

    fn is_empty(&self) -> bool {
        R::scope("queue.is_empty", (), |()| self.0.lock().tasks.len() == 0)
    }

    fn capacity(&self) -> Limit {
        R::scope("queue.capacity", (), |()| self.0.lock().capacity)
    }

    fn set_capacity(&self, capacity: Limit) -> Result<(), ConfigError> {
        if capacity == Limit::AtMost(0) {
            return Err(ConfigError::ZeroCapacity);
        }
        self.update("queue.set_capacity", |state| {
            state.capacity = capacity;
            (Ok(()), state.made_room())
        })
    }
}
