//! A queue's state behind its lock, and the inbox that keeps `offer` off that lock.
//!
//! The inbox has a lock of its own, and holds the tasks that come after those in the state. So
//! submitters and workers run side by side, and meet once for each batch.
//!
//! 1. The inbox has room only if the queue has that room and a new task needs no wake-up: no putter
//!    waits, and no taker waits on an empty queue. An offer that finds none counts again.
//! 2. While there are tasks and takers wait, one of them has been woken. Each taker that leaves a
//!    task behind wakes the next, as in the JDK's linked queue.
//! 3. A taker that finds a task in the state, and no one waiting, needs only the state's lock.
//! 4. All else holds both locks, the state's first. Unless it only counts, it empties the inbox into
//!    the state, and gives the inbox its room as it leaves.

use super::state::{Relay, State, Store, Taken, Wake};
use crate::runtime::{Hint, Mutex, Padded, Runtime};
use crate::sync::{Attempt, Waiter};
use crate::{Limit, Task, Ticket};
use std::hash::Hash;
use std::ops::Range;

/// A batch of this size shows a stream of tasks, but is too small to pay for its cache misses.
const THIN_BATCH: Range<usize> = 8..256;

pub(super) struct Contents<S: Store<R>, R: Runtime> {
    state: Part<State<S, R>, R>,
    inbox: Option<Part<Inbox<S>, R>>,
    last_batch_was_thin: Padded<Hint>,
}

struct Part<T: Hash + Send + 'static, R: Runtime> {
    data: Padded<R::Mutex<T>>,
    /// Whether it holds a task, for a taker to poll with no lock.
    is_stocked: Padded<Hint>,
}

#[derive(Hash)]
struct Inbox<S> {
    tasks: S,
    capacity: Limit,
}

type InboxGuard<'a, S, R> = <<R as Runtime>::Mutex<Inbox<S>> as Mutex<Inbox<S>>>::Guard<'a>;

impl<S: Store<R>, R: Runtime> Contents<S, R> {
    pub(super) fn new(state: State<S, R>) -> Self {
        let last_batch_was_thin = Padded(Hint::default());
        Self { state: Part::new("queue", state), inbox: None, last_batch_was_thin }
    }

    /// Only for a store that is first in, first out. The first offer gives the inbox its room.
    pub(super) fn add_inbox(&mut self, empty: impl FnOnce() -> S) {
        let closed = || Inbox { tasks: empty(), capacity: Limit::AtMost(0) };
        self.inbox.get_or_insert_with(|| Part::new("inbox", closed()));
    }

    /// A [`Hint`] that there is a task.
    #[inline]
    pub(super) fn seems_stocked(&self) -> bool {
        self.state.is_stocked.get() || self.inbox.as_ref().is_some_and(|it| it.is_stocked.get())
    }

    /// A [`Hint`] that the takers have caught up with a stream of tasks.
    #[inline]
    pub(super) fn seems_caught_up(&self) -> bool {
        !self.state.is_stocked.get() && self.last_batch_was_thin.get()
    }

    /// Adds `task` to the inbox, if there is one and it has room.
    #[inline(always)]
    pub(super) fn post(&self, task: Task<R>) -> Result<Ticket<R>, Task<R>> {
        let Some(part) = &self.inbox else { return Err(task) };
        R::scope("", task, |task| part.add(&mut part.data.lock(), task))
    }

    /// Adds `task` if the queue has room, and tells whom to wake.
    #[inline(always)]
    pub(super) fn add(&self, task: Task<R>) -> Result<(Ticket<R>, Wake<R>), Task<R>> {
        let state = &mut *self.state.data.lock();
        if let Some(part) = self.inbox.as_ref().filter(|_| !state.has_waiters()) {
            let inbox = &mut *part.data.lock();
            inbox.capacity = state.unwatched_room();
            return part.add(inbox, task).map(|ticket| (ticket, Wake::NO_ONE));
        }
        let inbox = self.collect(state);
        if !state.has_room() {
            self.leave(state, inbox);
            return Err(task);
        }
        let ticket = task.ticket();
        state.tasks.make_place_for(&task)(task);
        let wake = state.added(ticket);
        self.leave(state, inbox);
        Ok((ticket, wake))
    }

    /// It moves no task, so that a model can ask between two steps.
    #[inline]
    pub(super) fn len(&self) -> usize {
        let state = self.state.data.lock();
        state.tasks.len() + self.inbox.as_ref().map_or(0, |part| part.data.lock().tasks.len())
    }

    /// Lends the state, with every task in it.
    #[inline]
    pub(super) fn with_all<O>(&self, change: impl FnOnce(&mut State<S, R>) -> O) -> O {
        let state = &mut *self.state.data.lock();
        let inbox = self.collect(state);
        let result = change(state);
        self.leave(state, inbox);
        result
    }

    /// One round of `take`.
    #[inline(always)]
    pub(super) fn try_take(&self, waiter: &Waiter<'_, R>) -> Attempt<(Taken<R>, Wake<R>), ()> {
        let state = &mut *self.state.data.lock();
        let can_skip_inbox = state.tasks.len() > 0 && !state.has_waiters();
        let inbox = if can_skip_inbox { None } else { self.collect(state) };
        let relay = if S::HOLDS_BACK || inbox.is_some() { Relay::WakeNext } else { Relay::None };
        let attempt = state.try_take(waiter, relay);
        self.leave(state, inbox);
        attempt
    }

    #[inline(always)]
    fn collect(&self, state: &mut State<S, R>) -> Option<InboxGuard<'_, S, R>> {
        let part = self.inbox.as_ref()?;
        let mut inbox = part.data.lock();
        self.last_batch_was_thin.set(THIN_BATCH.contains(&inbox.tasks.len()));
        move_all(&mut inbox.tasks, &mut state.tasks);
        part.is_stocked.set(false);
        Some(inbox)
    }

    #[inline(always)]
    fn leave(&self, state: &State<S, R>, inbox: Option<InboxGuard<'_, S, R>>) {
        self.state.is_stocked.set(state.tasks.len() > 0);
        if let Some(mut inbox) = inbox {
            inbox.capacity = state.unwatched_room();
        }
    }
}

impl<T: Hash + Send + 'static, R: Runtime> Part<T, R> {
    fn new(label: &'static str, data: T) -> Self {
        Self { data: Padded(Mutex::new(label, data)), is_stocked: Padded(Hint::default()) }
    }
}

impl<S: Store<R>, R: Runtime> Part<Inbox<S>, R> {
    #[inline(always)]
    fn add(&self, inbox: &mut Inbox<S>, task: Task<R>) -> Result<Ticket<R>, Task<R>> {
        if Limit::AtMost(inbox.tasks.len()) >= inbox.capacity {
            return Err(task);
        }
        let ticket = task.ticket();
        inbox.tasks.make_place_for(&task)(task);
        self.is_stocked.set(true);
        Ok(ticket)
    }
}

fn move_all<S: Store<R>, R: Runtime>(later: &mut S, earlier: &mut S) {
    if earlier.len() == 0 && later.len() > 0 {
        return std::mem::swap(earlier, later);
    }
    while let Some(task) = later.poll() {
        earlier.make_place_for(&task)(task);
    }
}
