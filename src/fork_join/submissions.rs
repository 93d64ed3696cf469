//! The queue in which tasks that were handed in wait for a free worker.

use crate::runtime::{Atomic, Mutex, Padded, Runtime};
use crate::{Task, Ticket};
use std::collections::VecDeque;
use std::hash::Hash;
use std::mem;

/// First in, first out. Submitters fill one buffer while workers empty another, so the two sides
/// meet only to swap them. `outlet` is locked before `inlet`.
pub(super) struct Submissions<R: Runtime> {
    inlet: Padded<R::Mutex<Inlet<R>>>,
    outlet: Padded<R::Mutex<VecDeque<Task<R>>>>,
    /// Written under `inlet`. It stays set until someone finds both buffers empty.
    occupied: Padded<R::Atomic<bool>>,
}

#[derive(Hash)]
struct Inlet<R: Runtime> {
    tasks: VecDeque<Task<R>>,
    closed: bool,
}

/// How many tasks' worth of room an empty buffer keeps after a burst.
const KEPT_CAPACITY: usize = 4096;

impl<R: Runtime> Submissions<R> {
    pub(super) fn new() -> Self {
        let inlet = Inlet { tasks: VecDeque::new(), closed: false };
        Self {
            inlet: Padded(Mutex::new("inlet", inlet)),
            outlet: Padded(Mutex::new("outlet", VecDeque::new())),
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
            if inlet.tasks.is_empty() {
                self.occupied.compare_and_set(false, true);
            }
            inlet.tasks.push_back(task);
            Ok(())
        })
    }

    pub(super) fn poll(&self) -> Option<Task<R>> {
        R::scope("", (), |()| {
            if !self.is_occupied() {
                return None;
            }
            let mut outlet = self.outlet.lock();
            let task = outlet.pop_front();
            if !outlet.is_empty() {
                return task;
            }
            outlet.shrink_to(KEPT_CAPACITY);
            let mut inlet = self.inlet.lock();
            mem::swap(&mut *outlet, &mut inlet.tasks);
            let task = task.or_else(|| outlet.pop_front());
            if outlet.is_empty() {
                self.occupied.set(false);
            }
            task
        })
    }

    pub(super) fn remove(&self, ticket: Ticket<R>) -> Option<Task<R>> {
        self.with_all(|tasks| {
            let place = tasks.iter().position(|task| task.ticket() == ticket)?;
            tasks.remove(place)
        })
    }

    pub(super) fn drain(&self) -> Vec<Task<R>> {
        self.with_all(|tasks| mem::take(tasks).into())
    }

    pub(super) fn close(&self) {
        R::scope("", (), |()| self.inlet.lock().closed = true);
    }

    fn with_all<O: Hash>(&self, f: impl Fn(&mut VecDeque<Task<R>>) -> O + Sync) -> O {
        R::scope("", (), |()| {
            let mut outlet = self.outlet.lock();
            let mut inlet = self.inlet.lock();
            outlet.append(&mut inlet.tasks);
            let result = f(&mut outlet);
            self.occupied.set(!outlet.is_empty());
            result
        })
    }
}
