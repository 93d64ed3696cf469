//! The operations of every queue that holds tasks.

use super::BlockingQueue;
use super::contents::Contents;
use super::state::{State, Store, Wake};
use crate::runtime::{Os, Runtime};
use crate::sync::{Attempt, Timeout, WaitError, Waiter, wait_with};
use crate::{ConfigError, Limit, Semantics, Task, Ticket};
use std::hash::Hash;
use std::task::Poll;

/// A queue that holds tasks in the order of `S`. Its kinds are the aliases in [this module](super).
pub struct BufferedQueue<S: Store<R>, R: Runtime = Os>(pub(super) Contents<S, R>);

type Put<R> = Result<Ticket<R>, (Task<R>, WaitError)>;

impl<S: Store<R>, R: Runtime> BufferedQueue<S, R> {
    pub(super) fn of(tasks: S, capacity: Limit) -> Self {
        Self::under(Semantics::default(), tasks, capacity)
    }

    pub(super) fn under(semantics: Semantics, tasks: S, capacity: Limit) -> Self {
        assert!(capacity != Limit::AtMost(0), "a capacity of 0 needs a SynchronousQueue");
        Self(Contents::new(State::new(semantics, tasks, capacity)))
    }

    /// A taker that polls is on no list, so the task that it gets costs no one a wake-up. One that
    /// has caught up with a stream first lets a batch gather.
    #[inline]
    fn poll_for_stock(&self, waiter: &Waiter<'_, R>) {
        if !waiter.left().has_expired() {
            R::give_way_if(|| self.0.seems_caught_up());
            R::spin_until(|| self.0.seems_stocked() || waiter.thread().is_interrupted());
        }
    }

    #[inline(never)]
    fn add(&self, task: Task<R>) -> Result<Ticket<R>, Task<R>> {
        let (ticket, wake) = R::scope("", task, |task| self.0.add(task))?;
        wake.unpark();
        Ok(ticket)
    }

    /// One round of `put`.
    fn try_put(
        &self,
        task: Task<R>,
        waiter: &Waiter<'_, R>,
    ) -> Attempt<(Put<R>, Wake<R>), Task<R>> {
        // It stays out here until it has a place, so that a panic does not drop it under the lock.
        let (ticket, mut task) = (task.ticket(), Some(task));
        let added = self.0.with_all(|state| {
            let room = state.has_room().then_some(());
            state.not_full.poll_interruptibly(waiter, || room).map_ok(|()| {
                let place = task.as_ref().map(|task| state.tasks.make_place_for(task));
                place.zip(task.take()).into_iter().for_each(|(add, task)| add(task));
                state.added(ticket)
            })
        });
        let mut kept = || task.take().expect("it was not added");
        match added {
            Poll::Pending => Attempt::Wait(kept(), Timeout::Never),
            Poll::Ready(Err(error)) => Attempt::Done((Err((kept(), error)), Wake::NO_ONE)),
            Poll::Ready(Ok(wake)) => Attempt::Done((Ok(ticket), wake)),
        }
    }

    /// Makes `change` under the lock, and then wakes whom it says.
    fn update<O: Hash>(
        &self,
        name: &'static str,
        change: impl Fn(&mut State<S, R>) -> (O, Wake<R>) + Sync,
    ) -> O {
        R::scope(name, (), |()| Wake::after(R::scope("", (), |()| self.0.with_all(&change))))
    }

    pub(super) fn look<O: Hash>(&self, name: &'static str, look: impl Fn(&mut S) -> O + Sync) -> O {
        R::scope(name, (), |()| self.0.with_all(|state| look(&mut state.tasks)))
    }

    pub(super) fn take_out<O: Hash>(
        &self,
        name: &'static str,
        take: impl Fn(&mut S) -> O + Sync,
    ) -> O {
        self.update(name, |state| (take(&mut state.tasks), state.made_room()))
    }
}

impl<S: Store<R>, R: Runtime> BlockingQueue<R> for BufferedQueue<S, R> {
    fn offer(&self, task: Task<R>) -> Result<Ticket<R>, Task<R>> {
        R::scope("queue.offer", task, |task| self.0.post(task).or_else(|task| self.add(task)))
    }

    fn put(&self, task: Task<R>, timeout: Timeout) -> Result<Ticket<R>, (Task<R>, WaitError)> {
        R::scope("queue.put", task, |task| {
            Wake::after(wait_with("", timeout, task, |task, waiter| self.try_put(task, waiter)))
        })
    }

    fn poll(&self) -> Option<Task<R>> {
        self.take_out("queue.poll", S::poll)
    }

    fn take(&self, timeout: Timeout) -> Result<Task<R>, WaitError> {
        R::scope("queue.take", (), |()| {
            Wake::after(wait_with("", timeout, (), |(), waiter| {
                self.poll_for_stock(waiter);
                self.0.try_take(waiter)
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
        self.take_out("queue.drain", |tasks| std::iter::from_fn(|| tasks.poll()).collect())
    }

    fn tickets(&self) -> Vec<Ticket<R>> {
        self.look("queue.tickets", |tasks| tasks.tickets())
    }

    fn len(&self) -> usize {
        R::scope("queue.len", (), |()| self.0.len())
    }

    fn is_empty(&self) -> bool {
        R::scope("queue.is_empty", (), |()| self.0.len() == 0)
    }

    fn capacity(&self) -> Limit {
        R::scope("queue.capacity", (), |()| self.0.with_all(|state| state.capacity))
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
