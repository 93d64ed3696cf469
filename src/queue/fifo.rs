use super::buffered::{BufferedQueue, NotReady, Store};
use crate::runtime::{Os, Runtime};
use crate::{Limit, Task, Ticket};
use std::collections::VecDeque;
use std::hash::Hash;
use std::marker::PhantomData;

/// A first-in, first-out queue whose memory grows and shrinks with its contents.
pub type LinkedBlockingQueue<R = Os> = BufferedQueue<Fifo<OnDemand, R>, R>;

/// A bounded first-in, first-out queue that takes all its memory when it is made.
pub type ArrayBlockingQueue<R = Os> = BufferedQueue<Fifo<UpFront, R>, R>;

/// The order of both FIFO kinds, which differ only in when they take memory.
#[derive(Hash)]
pub struct Fifo<Memory, R: Runtime = Os> {
    tasks: VecDeque<Task<R>>,
    /// The buffer never shrinks below this many tasks.
    reserved: usize,
    memory: PhantomData<Memory>,
}

/// Memory that follows the contents.
#[derive(Hash)]
pub enum OnDemand {}

/// Memory that is taken once.
#[derive(Hash)]
pub enum UpFront {}

/// Below this many tasks, giving memory back costs more than it saves.
const SMALL_BUFFER: usize = 1024;

impl<R: Runtime> LinkedBlockingQueue<R> {
    /// A queue for at most `capacity` tasks.
    ///
    /// # Panics
    /// If `capacity` is 0. A [`SynchronousQueue`](super::SynchronousQueue) holds no tasks.
    pub fn new(capacity: impl Into<Limit>) -> Self {
        Self::of(Fifo::reserving(0), capacity.into())
    }
}

impl<R: Runtime> ArrayBlockingQueue<R> {
    /// A queue for at most `capacity` tasks.
    ///
    /// # Panics
    /// If `capacity` is 0. A [`SynchronousQueue`](super::SynchronousQueue) holds no tasks.
    pub fn new(capacity: usize) -> Self {
        Self::of(Fifo::reserving(capacity), capacity.into())
    }
}

impl<Memory, R: Runtime> Fifo<Memory, R> {
    fn reserving(tasks: usize) -> Self {
        Self {
            tasks: VecDeque::with_capacity(tasks),
            reserved: tasks.max(SMALL_BUFFER),
            memory: PhantomData,
        }
    }

    /// Gives back memory that a burst has left unused.
    fn trim(&mut self) {
        if self.tasks.capacity() > self.reserved && self.tasks.len() < self.tasks.capacity() / 8 {
            self.tasks.shrink_to(self.reserved.max(self.tasks.len() * 2));
        }
    }
}

impl<Memory: Hash + Send + 'static, R: Runtime> Store<R> for Fifo<Memory, R> {
    fn make_place_for<'a>(&'a mut self, _: &Task<R>) -> impl FnOnce(Task<R>) + use<'a, Memory, R> {
        |task| self.tasks.push_back(task)
    }

    fn pop(&mut self) -> Result<Task<R>, NotReady> {
        self.trim();
        self.tasks.pop_front().ok_or(NotReady::Empty)
    }

    fn remove(&mut self, ticket: Ticket<R>) -> Option<Task<R>> {
        self.trim();
        remove_from(&mut self.tasks, ticket)
    }

    fn remove_cancelled(&mut self) -> Vec<Task<R>> {
        let mut cancelled = Vec::new();
        move_cancelled(&mut self.tasks, &mut cancelled);
        self.trim();
        cancelled
    }

    fn tickets(&self) -> Vec<Ticket<R>> {
        self.tasks.iter().map(Task::ticket).collect()
    }

    fn len(&self) -> usize {
        self.tasks.len()
    }
}

/// Looks from both ends: `execute` withdraws a new task, and users tend to cancel old ones.
pub(super) fn remove_from<R: Runtime>(
    tasks: &mut VecDeque<Task<R>>,
    ticket: Ticket<R>,
) -> Option<Task<R>> {
    let mut places = (0..tasks.len().div_ceil(2)).flat_map(|n| [tasks.len() - 1 - n, n]);
    let place = places.find(|&place| tasks[place].ticket() == ticket)?;
    tasks.remove(place)
}

pub(super) fn move_cancelled<R: Runtime>(
    tasks: &mut VecDeque<Task<R>>,
    cancelled: &mut Vec<Task<R>>,
) {
    for _ in 0..tasks.len() {
        let Some(task) = tasks.pop_front() else { return };
        if task.is_cancelled() { cancelled.push(task) } else { tasks.push_back(task) }
    }
}
