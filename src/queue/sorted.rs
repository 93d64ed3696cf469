use super::buffered::{NotReady, Store};
use super::fifo::{move_cancelled, remove_from};
use crate::runtime::Runtime;
use crate::{Task, Ticket};
use std::collections::{BTreeMap, VecDeque};
use std::hash::Hash;

/// What a sorted queue sorts by.
pub trait Sorting<R: Runtime>: Hash + Send + 'static {
    const HOLDS_BACK: bool;
    type Key: Ord + Hash + Send + 'static;

    fn key(&self, task: &Task<R>) -> Self::Key;

    /// Whether the task with the least key may leave.
    fn release(_: &Self::Key) -> Result<(), NotReady> {
        Ok(())
    }
}

/// Tasks in the order of `S`, and first in, first out among equals.
// Only `make_place_for` compares keys, and before it changes anything. So a comparison that panics
// leaves the tasks as they were.
#[derive(Hash)]
pub struct Sorted<S: Sorting<R>, R: Runtime> {
    sorting: S,
    /// No run is empty.
    runs: BTreeMap<S::Key, VecDeque<Task<R>>>,
    len: usize,
}

impl<S: Sorting<R>, R: Runtime> Sorted<S, R> {
    pub(super) fn by(sorting: S) -> Self {
        Self { sorting, runs: BTreeMap::new(), len: 0 }
    }
}

impl<S: Sorting<R>, R: Runtime> Store<R> for Sorted<S, R> {
    const HOLDS_BACK: bool = S::HOLDS_BACK;

    fn make_place_for(&mut self, task: &Task<R>) -> &mut VecDeque<Task<R>> {
        let run = self.runs.entry(self.sorting.key(task));
        self.len += 1;
        run.or_insert_with(|| VecDeque::with_capacity(1))
    }

    fn pop(&mut self) -> Result<Task<R>, NotReady> {
        let mut run = self.runs.first_entry().ok_or(NotReady::Empty)?;
        S::release(run.key())?;
        let task = run.get_mut().pop_front().ok_or(NotReady::Empty)?;
        if run.get().is_empty() {
            run.remove();
        }
        self.len -= 1;
        Ok(task)
    }

    fn remove(&mut self, ticket: Ticket<R>) -> Option<Task<R>> {
        let (task, emptied) = self
            .runs
            .values_mut()
            .find_map(|run| Some((remove_from(run, ticket)?, run.is_empty())))?;
        if emptied {
            self.runs.extract_if(.., |_, run| run.is_empty()).next();
        }
        self.len -= 1;
        Some(task)
    }

    fn remove_cancelled(&mut self) -> Vec<Task<R>> {
        let mut cancelled = Vec::new();
        self.runs.retain(|_, run| {
            move_cancelled(run, &mut cancelled);
            !run.is_empty()
        });
        self.len -= cancelled.len();
        cancelled
    }

    fn tickets(&self) -> Vec<Ticket<R>> {
        self.runs.values().flatten().map(Task::ticket).collect()
    }

    fn len(&self) -> usize {
        self.len
    }
}
