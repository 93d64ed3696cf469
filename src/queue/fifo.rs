use super::buffered::BufferedQueue;
use super::chunked::Chunked;
use super::index::{Index, SHORT_SCAN};
use super::state::Store;
use crate::runtime::{Os, Runtime};
use crate::{Limit, Task, Ticket};
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;

/// A first-in, first-out queue whose memory grows and shrinks with its contents.
pub type LinkedBlockingQueue<R = Os> = BufferedQueue<Fifo<OnDemand, R>, R>;

/// A bounded first-in, first-out queue that takes all its memory when it is made.
pub type ArrayBlockingQueue<R = Os> = BufferedQueue<Fifo<UpFront, R>, R>;

/// The order of both FIFO kinds, which differ only in when they take memory.
pub struct Fifo<Memory, R: Runtime = Os> {
    /// A task that is removed from the middle leaves a gap.
    line: Chunked<Option<Task<R>>>,
    len: usize,
    /// How many places have left the front. The index counts from the first of them, and wraps.
    passed: usize,
    index: Index<R>,
    memory: PhantomData<Memory>,
}

/// Memory that follows the contents.
#[derive(Hash)]
pub enum OnDemand {}

/// Memory that is taken once.
#[derive(Hash)]
pub enum UpFront {}

impl<R: Runtime> LinkedBlockingQueue<R> {
    /// A queue for at most `capacity` tasks.
    ///
    /// # Panics
    /// If `capacity` is 0. A [`SynchronousQueue`](super::SynchronousQueue) holds no tasks.
    pub fn new(capacity: impl Into<Limit>) -> Self {
        Self::reserving(0, capacity.into())
    }
}

impl<R: Runtime> ArrayBlockingQueue<R> {
    /// A queue for at most `capacity` tasks.
    ///
    /// # Panics
    /// If `capacity` is 0. A [`SynchronousQueue`](super::SynchronousQueue) holds no tasks.
    pub fn new(capacity: usize) -> Self {
        Self::reserving(capacity, capacity.into())
    }
}

impl<Memory: Send + 'static, R: Runtime> BufferedQueue<Fifo<Memory, R>, R> {
    /// Gives it the inbox that it has from the start unless its runtime
    /// [counts steps](Runtime::COUNTS_STEPS). It is for checking that inbox in a model.
    #[must_use]
    pub fn with_inbox(mut self) -> Self {
        self.0.add_inbox(|| Fifo::reserving(0));
        self
    }

    fn reserving(tasks: usize, capacity: Limit) -> Self {
        let mut queue = Self::of(Fifo::reserving(tasks), capacity);
        if !R::COUNTS_STEPS {
            queue.0.add_inbox(|| Fifo::reserving(tasks));
        }
        queue
    }
}

impl<Memory, R: Runtime> Fifo<Memory, R> {
    pub(crate) fn reserving(tasks: usize) -> Self {
        let line = Chunked::reserving(tasks);
        Self { line, len: 0, passed: 0, index: Index::UNBUILT, memory: PhantomData }
    }

    fn tasks(&self) -> impl Iterator<Item = &Task<R>> {
        self.line.iter().flatten()
    }

    fn place_of(&mut self, ticket: Ticket<R>) -> Option<usize> {
        if !self.index.is_built() {
            // `execute` withdraws a new task, and users tend to cancel old ones.
            let is_it = |task: &Option<Task<R>>| task.as_ref().map(Task::ticket) == Some(ticket);
            let from_back = self.line.iter().rev().take(SHORT_SCAN).position(is_it);
            let place = from_back
                .map(|behind| self.line.len() - 1 - behind)
                .or_else(|| self.line.iter().take(SHORT_SCAN).position(is_it));
            if place.is_some() || self.line.len() <= 2 * SHORT_SCAN {
                return place;
            }
        }
        let all = self.line.iter().enumerate().filter_map(|(place, task)| {
            Some((task.as_ref()?.ticket(), self.passed.wrapping_add(place)))
        });
        Some(self.index.take(ticket, self.len, all)?.wrapping_sub(self.passed))
    }

    /// Closes every gap, and takes out the tasks that are `unwanted`.
    fn sweep(&mut self, unwanted: impl Fn(&Task<R>) -> bool) -> Vec<Task<R>> {
        self.index = Index::UNBUILT;
        let mut taken = Vec::new();
        for _ in 0..self.line.len() {
            match self.line.pop_front().flatten() {
                Some(task) if unwanted(&task) => taken.push(task),
                Some(task) => self.line.push_back(Some(task)),
                None => {}
            }
        }
        self.len -= taken.len();
        taken
    }
}

impl<Memory: Send + 'static, R: Runtime> Store<R> for Fifo<Memory, R> {
    #[inline]
    fn make_place_for<'a>(&'a mut self, _: &Task<R>) -> impl FnOnce(Task<R>) + use<'a, Memory, R> {
        #[inline(always)]
        |task| {
            if self.index.is_built() {
                self.index.added(task.ticket(), self.passed.wrapping_add(self.line.len()));
            }
            self.line.push_back(Some(task));
            self.len += 1;
        }
    }

    #[inline(always)]
    fn pop(&mut self) -> Task<R> {
        loop {
            let first = self.line.pop_front().expect("the queue is not empty");
            self.passed = self.passed.wrapping_add(1);
            if let Some(task) = first {
                self.index.removed(task.ticket());
                self.len -= 1;
                return task;
            }
        }
    }

    fn remove(&mut self, ticket: Ticket<R>) -> Option<Task<R>> {
        let place = self.place_of(ticket)?;
        let task = self.line.get_mut(place)?.take()?;
        self.len -= 1;
        if self.len < self.line.len() / 2 {
            self.sweep(|_| false);
        }
        Some(task)
    }

    fn remove_cancelled(&mut self) -> Vec<Task<R>> {
        self.sweep(Task::is_cancelled)
    }

    fn tickets(&self) -> Vec<Ticket<R>> {
        self.tasks().map(Task::ticket).collect()
    }

    fn len(&self) -> usize {
        self.len
    }
}

/// All that it will ever do follows from its tasks and their order, wherever the gaps are.
impl<Memory, R: Runtime> Hash for Fifo<Memory, R> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.len.hash(state);
        self.tasks().for_each(|task| task.hash(state));
    }
}
