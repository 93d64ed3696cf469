//! The queue in which tasks that were handed in wait for a free worker.

use crate::queue::{Fifo, OnDemand, Store};
use crate::runtime::{Atomic, Mutex, Padded, Runtime};
use crate::{Task, Ticket};
use std::hash::Hash;
use std::{iter, mem};

/// First in, first out. Submitters fill one buffer while workers empty another, so the two sides
/// meet only to swap them. `outlet` is locked before `inlet`.
pub(super) struct Submissions<R: Runtime> {
    inlet: Padded<R::Mutex<Inlet<R>>>,
    outlet: Padded<R::Mutex<Buffer<R>>>,
    /// Written under `inlet`. It stays set until someone finds both buffers empty.
    occupied: Padded<R::Atomic<bool>>,
}

#[derive(Hash)]
struct Inlet<R: Runtime> {
    tasks: Buffer<R>,
    closed: bool,
}

type Buffer<R> = Fifo<OnDemand, R>;

impl<R: Runtime> Submissions<R> {
    pub(super) fn new() -> Self {
        let inlet = Inlet { tasks: Buffer::reserving(0), closed: false };
        Self {
            inlet: Padded(Mutex::new("inlet", inlet)),
            outlet: Padded(Mutex::new("outlet", Buffer::reserving(0))),
            occupied: Padded(Atomic::new("occupied", false)),
        }
    }

    /// Whether a task may be waiting. If not, none is.
    pub(super) fn is_occupied(&self) -> bool {
        self.occupied.get()
    }

    pub(super) fn len(&self) -> usize {
        R::scope("", (), |()| {
            let outlet = self.outlet.lock();
            outlet.len() + self.inlet.lock().tasks.len()
        })
    }

    /// Gives the task back once the queue is closed.
    pub(super) fn offer(&self, task: Task<R>) -> Result<(), Task<R>> {
        R::scope("", task, |task| {
            let mut inlet = self.inlet.lock();
            if inlet.closed {
                return Err(task);
            }
            if inlet.tasks.len() == 0 {
                self.occupied.compare_and_set(false, true);
            }
            inlet.tasks.make_place_for(&task)(task);
            Ok(())
        })
    }

    pub(super) fn poll(&self) -> Option<Task<R>> {
        R::scope("", (), |()| {
            if !self.is_occupied() {
                return None;
            }
            let mut outlet = self.outlet.lock();
            let task = outlet.poll();
            if outlet.len() > 0 {
                return task;
            }
            let mut inlet = self.inlet.lock();
            mem::swap(&mut *outlet, &mut inlet.tasks);
            let task = task.or_else(|| outlet.poll());
            if outlet.len() == 0 {
                self.occupied.set(false);
            }
            task
        })
    }

    pub(super) fn remove(&self, ticket: Ticket<R>) -> Option<Task<R>> {
        self.with_both(|older, newer| older.remove(ticket).or_else(|| newer.remove(ticket)))
    }

    pub(super) fn drain(&self) -> Vec<Task<R>> {
        self.with_both(|older, newer| {
            iter::from_fn(|| older.poll().or_else(|| newer.poll())).collect()
        })
    }

    pub(super) fn close(&self) {
        R::scope("", (), |()| self.inlet.lock().closed = true);
    }

    fn with_both<O: Hash>(&self, f: impl Fn(&mut Buffer<R>, &mut Buffer<R>) -> O + Sync) -> O {
        R::scope("", (), |()| {
            let mut outlet = self.outlet.lock();
            let mut inlet = self.inlet.lock();
            let result = f(&mut outlet, &mut inlet.tasks);
            self.occupied.set(outlet.len() + inlet.tasks.len() > 0);
            result
        })
    }
}
