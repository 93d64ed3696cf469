//! The locking and waiting of every queue that holds tasks.

use super::BlockingQueue;
use crate::runtime::{Hint, Mutex, Os, Padded, Runtime};
use crate::sync::{Attempt, Condition, Timeout, WaitError, Waiter, wait_with};
use crate::thread::Thread;
use crate::{ConfigError, Limit, Repair, Semantics, Task, Ticket};
use std::hash::Hash;
use std::ops::{Deref, DerefMut};
use std::task::Poll;
use std::time::Duration;

/// The tasks of one kind of queue, in its order, with no locking.
pub trait Store<R: Runtime>: Hash + Send + 'static {
    /// A task may be held back, so one taker, the leader, holds a timer for the head.
    const HOLDS_BACK: bool = false;

    /// Returns what adds `task`. It is only lent, so that if a comparator panics, the task's
    /// `Drop`, which may use the queue, runs after the lock is released.
    fn make_place_for<'a>(&'a mut self, task: &Task<R>) -> impl FnOnce(Task<R>) + use<'a, Self, R>;

    /// Whether a taker must hear of the task that has just been added.
    fn is_news(&self, _: Ticket<R>) -> bool {
        true
    }

    /// Whether there is a task to pop.
    #[inline]
    fn readiness(&self) -> Result<(), NotReady> {
        if self.len() == 0 { Err(NotReady::Empty) } else { Ok(()) }
    }

    /// Takes the first task. There must be one.
    fn pop(&mut self) -> Task<R>;

    fn poll(&mut self) -> Option<Task<R>> {
        self.readiness().ok().map(|()| self.pop())
    }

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
pub struct BufferedQueue<S: Store<R>, R: Runtime = Os> {
    state: Padded<R::Mutex<State<S, R>>>,
    /// Whether it holds a task, for a taker to poll with no lock.
    is_stocked: Padded<Hint>,
}

#[derive(Hash)]
struct State<S, R: Runtime> {
    tasks: S,
    capacity: Limit,
    not_empty: Condition<R>,
    not_full: Condition<R>,
    /// The taker that waits for the head to fall due. The others wait for it.
    leader: Option<Thread<R>>,
    semantics: Semantics,
}

/// A guard that brings the hint up to date before it unlocks.
struct Locked<'a, S: Store<R>, R: Runtime> {
    state: <R::Mutex<State<S, R>> as Mutex<State<S, R>>>::Guard<'a>,
    is_stocked: &'a Hint,
}

type Taken<R> = Result<Task<R>, WaitError>;

/// The threads to unpark once the lock is released.
#[derive(Hash)]
struct Wake<R: Runtime> {
    taker: Option<Thread<R>>,
    putter: Option<Thread<R>>,
}

impl<S: Store<R>, R: Runtime> BufferedQueue<S, R> {
    pub(super) fn of(tasks: S, capacity: Limit) -> Self {
        Self::under(Semantics::default(), tasks, capacity)
    }

    pub(super) fn under(semantics: Semantics, tasks: S, capacity: Limit) -> Self {
        assert!(capacity != Limit::AtMost(0), "a capacity of 0 needs a SynchronousQueue");
        let (not_empty, not_full) = Default::default();
        let state = State { tasks, capacity, not_empty, not_full, leader: None, semantics };
        Self { state: Padded(Mutex::new("queue", state)), is_stocked: Padded(Hint::default()) }
    }

    #[inline(always)]
    fn lock(&self) -> Locked<'_, S, R> {
        Locked { state: self.state.lock(), is_stocked: &self.is_stocked }
    }

    /// A taker that polls is on no list, so the task that it gets costs no one a wake-up.
    #[inline]
    fn poll_for_stock(&self, waiter: &Waiter<'_, R>) {
        if !waiter.left().has_expired() {
            R::spin_until(|| self.is_stocked.get() || waiter.thread().is_interrupted());
        }
    }

    /// Makes `change` under the lock, and then wakes whom it says.
    fn update<O: Hash>(
        &self,
        name: &'static str,
        change: impl Fn(&mut State<S, R>) -> (O, Wake<R>) + Sync,
    ) -> O {
        R::scope(name, (), |()| Wake::after(R::scope("", (), |()| change(&mut self.lock()))))
    }

    pub(super) fn look<O: Hash>(&self, name: &'static str, look: impl Fn(&S) -> O + Sync) -> O {
        R::scope(name, (), |()| look(&self.state.lock().tasks))
    }

    pub(super) fn take_out<O: Hash>(
        &self,
        name: &'static str,
        take: impl Fn(&mut S) -> O + Sync,
    ) -> O {
        self.update(name, |state| (take(&mut state.tasks), state.made_room()))
    }
}

impl<S: Store<R>, R: Runtime> State<S, R> {
    fn has_room(&self) -> bool {
        Limit::AtMost(self.tasks.len()) < self.capacity
    }

    #[inline(always)]
    fn added(&mut self, ticket: Ticket<R>) -> Wake<R> {
        let taker = self.tasks.is_news(ticket).then(|| {
            // The JDK elects another leader. This one stays, and sets its timer afresh.
            if !self.semantics.repairs(Repair::DeposedLeaderKeepsTimer) {
                self.leader = None;
            }
            self.leader.clone().or_else(|| self.not_empty.signal())
        });
        Wake { taker: taker.flatten(), ..self.made_room() }
    }

    /// One round of `take`.
    #[inline(always)]
    fn try_take(&mut self, waiter: &Waiter<'_, R>) -> Attempt<(Taken<R>, Wake<R>), ()> {
        self.leader.take_if(|leader| leader == waiter.thread());
        let mut head_delay = Timeout::Never;
        let is_ready = || {
            let readiness = self.tasks.readiness();
            if let Err(NotReady::DueIn(delay)) = readiness {
                head_delay = delay.into();
            }
            readiness.ok()
        };
        let Poll::Ready(ready) = self.not_empty.poll_interruptibly(waiter, is_ready) else {
            // One whose own time runs out first cannot lead. As it leaves, it wakes the next.
            if head_delay == Timeout::Never || head_delay > waiter.left() || self.leader.is_some() {
                return Attempt::Wait((), Timeout::Never);
            }
            self.leader = Some(waiter.thread().clone());
            return Attempt::Wait((), head_delay);
        };
        let result = ready.map(|()| self.tasks.pop());
        let needs_leader = S::HOLDS_BACK && self.leader.is_none() && self.tasks.len() > 0;
        let taker = if needs_leader { self.not_empty.signal() } else { None };
        Attempt::Done((result, Wake { taker, ..self.made_room() }))
    }

    /// One putter is enough: having added its task, it comes here and wakes the next.
    #[inline(always)]
    fn made_room(&mut self) -> Wake<R> {
        Wake { taker: None, putter: if self.has_room() { self.not_full.signal() } else { None } }
    }
}

impl<R: Runtime> Wake<R> {
    const NO_ONE: Self = Self { taker: None, putter: None };

    #[inline(always)]
    fn after<O>((result, wake): (O, Self)) -> O {
        wake.unpark();
        result
    }

    #[inline(always)]
    fn unpark(self) {
        if let Some(taker) = self.taker {
            taker.unpark();
        }
        if let Some(putter) = self.putter {
            putter.unpark();
        }
    }
}

impl<S: Store<R>, R: Runtime> Deref for Locked<'_, S, R> {
    type Target = State<S, R>;

    fn deref(&self) -> &State<S, R> {
        &self.state
    }
}

impl<S: Store<R>, R: Runtime> DerefMut for Locked<'_, S, R> {
    fn deref_mut(&mut self) -> &mut State<S, R> {
        &mut self.state
    }
}

impl<S: Store<R>, R: Runtime> Drop for Locked<'_, S, R> {
    #[inline(always)]
    fn drop(&mut self) {
        self.is_stocked.set(self.state.tasks.len() > 0);
    }
}

impl<S: Store<R>, R: Runtime> BlockingQueue<R> for BufferedQueue<S, R> {
    fn offer(&self, task: Task<R>) -> Result<Ticket<R>, Task<R>> {
        R::scope("queue.offer", task, |task| {
            let (ticket, wake) = R::scope("", task, |task| {
                let state = &mut *self.lock();
                if !state.has_room() {
                    return Err(task);
                }
                let ticket = task.ticket();
                state.tasks.make_place_for(&task)(task);
                Ok((ticket, state.added(ticket)))
            })?;
            wake.unpark();
            Ok(ticket)
        })
    }

    fn put(&self, task: Task<R>, timeout: Timeout) -> Result<Ticket<R>, (Task<R>, WaitError)> {
        R::scope("queue.put", task, |task| {
            Wake::after(wait_with("", timeout, task, |task, waiter| {
                let state = &mut *self.lock();
                let room = state.has_room().then_some(());
                match state.not_full.poll_interruptibly(waiter, || room) {
                    Poll::Pending => Attempt::Wait(task, Timeout::Never),
                    Poll::Ready(Err(error)) => Attempt::Done((Err((task, error)), Wake::NO_ONE)),
                    Poll::Ready(Ok(())) => {
                        let ticket = task.ticket();
                        state.tasks.make_place_for(&task)(task);
                        Attempt::Done((Ok(ticket), state.added(ticket)))
                    }
                }
            }))
        })
    }

    fn poll(&self) -> Option<Task<R>> {
        self.take_out("queue.poll", S::poll)
    }

    fn take(&self, timeout: Timeout) -> Result<Task<R>, WaitError> {
        R::scope("queue.take", (), |()| {
            Wake::after(wait_with("", timeout, (), |(), waiter| {
                self.poll_for_stock(waiter);
                self.lock().try_take(waiter)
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
        self.look("queue.tickets", S::tickets)
    }

    fn len(&self) -> usize {
        self.look("queue.len", S::len)
    }

    fn is_empty(&self) -> bool {
        self.look("queue.is_empty", |tasks| tasks.len() == 0)
    }

    fn capacity(&self) -> Limit {
        R::scope("queue.capacity", (), |()| self.state.lock().capacity)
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
