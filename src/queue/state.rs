//! What a queue that holds tasks keeps under its lock: the tasks, and who waits.

use crate::runtime::Runtime;
use crate::sync::{Attempt, Condition, Timeout, WaitError, Waiter};
use crate::thread::Thread;
use crate::{Limit, Repair, Semantics, Task, Ticket};
use std::hash::Hash;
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
    fn is_news(&mut self, _: Ticket<R>) -> bool {
        true
    }

    /// Whether there is a task to pop.
    #[inline]
    fn readiness(&mut self) -> Result<(), NotReady> {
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

#[derive(Hash)]
pub(super) struct State<S, R: Runtime> {
    pub(super) tasks: S,
    pub(super) capacity: Limit,
    not_empty: Condition<R>,
    pub(super) not_full: Condition<R>,
    /// The taker that waits for the head to fall due. The others wait for it.
    leader: Option<Thread<R>>,
    semantics: Semantics,
}

pub(super) type Taken<R> = Result<Task<R>, WaitError>;

/// What a taker owes the others if it leaves a task behind, and none of them leads.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Relay {
    WakeNext,
    /// Each task has woken a taker of its own.
    None,
}

/// The threads to unpark once the lock is released.
#[derive(Hash)]
pub(super) struct Wake<R: Runtime> {
    taker: Option<Thread<R>>,
    putter: Option<Thread<R>>,
}

impl<S: Store<R>, R: Runtime> State<S, R> {
    pub(super) fn new(semantics: Semantics, tasks: S, capacity: Limit) -> Self {
        let (not_empty, not_full) = Default::default();
        Self { tasks, capacity, not_empty, not_full, leader: None, semantics }
    }

    pub(super) fn has_waiters(&self) -> bool {
        self.not_empty.has_waiters() || self.not_full.has_waiters()
    }

    /// How many tasks can be added with no one to wake.
    #[inline]
    pub(super) fn unwatched_room(&self) -> Limit {
        let is_watched =
            self.not_full.has_waiters() || (self.not_empty.has_waiters() && self.tasks.len() == 0);
        match self.capacity {
            _ if is_watched => Limit::AtMost(0),
            Limit::AtMost(capacity) => Limit::AtMost(capacity.saturating_sub(self.tasks.len())),
            Limit::Unbounded => Limit::Unbounded,
        }
    }

    pub(super) fn has_room(&self) -> bool {
        Limit::AtMost(self.tasks.len()) < self.capacity
    }

    #[inline(always)]
    pub(super) fn added(&mut self, ticket: Ticket<R>) -> Wake<R> {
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
    pub(super) fn try_take(
        &mut self,
        waiter: &Waiter<'_, R>,
        relay: Relay,
    ) -> Attempt<(Taken<R>, Wake<R>), ()> {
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
        let wakes_next = relay == Relay::WakeNext && self.leader.is_none() && self.tasks.len() > 0;
        let taker = if wakes_next { self.not_empty.signal() } else { None };
        Attempt::Done((result, Wake { taker, ..self.made_room() }))
    }

    /// One putter is enough: having added its task, it comes here and wakes the next.
    #[inline(always)]
    pub(super) fn made_room(&mut self) -> Wake<R> {
        Wake { taker: None, putter: if self.has_room() { self.not_full.signal() } else { None } }
    }
}

impl<R: Runtime> Wake<R> {
    pub(super) const NO_ONE: Self = Self { taker: None, putter: None };

    #[inline(always)]
    pub(super) fn after<O>((result, wake): (O, Self)) -> O {
        wake.unpark();
        result
    }

    #[inline(always)]
    pub(super) fn unpark(self) {
        if let Some(taker) = self.taker {
            taker.unpark();
        }
        if let Some(putter) = self.putter {
            putter.unpark();
        }
    }
}
