//! The forks that one worker has shared.

use super::LocalOrder;
use crate::runtime::{Atomic, Mutex, Runtime, Word};
use crate::{Task, Ticket};
use std::collections::VecDeque;

/// A lock is enough, as `join` brings only a few of its forks here.
#[derive(Hash)]
#[repr(align(128))]
pub(super) struct Deque<R: Runtime> {
    /// It becomes or ceases to be `Empty` only under the lock.
    supply: R::Atomic<Supply>,
    forks: R::Mutex<Contents<R>>,
}

#[derive(Hash)]
struct Contents<R: Runtime> {
    /// Oldest first.
    tasks: VecDeque<Task<R>>,
    /// They all have the same, as a worker turns to another only once its deque is empty.
    root: Option<Ticket<R>>,
}

/// How well stocked a deque is.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Supply {
    Enough,
    Low,
    Empty,
}

impl Word for Supply {
    #[inline]
    fn to_bits(self) -> u64 {
        self as u64
    }

    #[inline]
    fn from_bits(bits: u64) -> Self {
        match bits {
            0 => Self::Enough,
            1 => Self::Low,
            _ => Self::Empty,
        }
    }
}

/// Which forks a thief will take.
#[derive(Clone, Copy)]
pub(super) enum Wanted<R: Runtime> {
    Any,
    /// Those that descend from this submission.
    Under(Ticket<R>),
}

impl<R: Runtime> Deque<R> {
    pub(super) fn new() -> Self {
        let forks = Contents { tasks: VecDeque::new(), root: None };
        Self { supply: Atomic::new("supply", Supply::Empty), forks: Mutex::new("deque", forks) }
    }

    pub(super) fn is_empty(&self) -> bool {
        R::scope("", (), |()| self.supply.get() == Supply::Empty)
    }

    /// Whether the owner should share the forks that it has kept to itself.
    #[inline(always)]
    pub(super) fn wants_more(&self) -> bool {
        R::scope("", (), |()| self.supply.get() != Supply::Enough)
    }

    pub(super) fn ask_for_more(&self) {
        R::scope("", (), |()| _ = self.supply.compare_and_set(Supply::Enough, Supply::Low));
    }

    pub(super) fn len(&self) -> usize {
        R::scope("", (), |()| self.forks.lock().tasks.len())
    }

    /// Adds the newest fork, and returns how many there are. `reserve` of them are enough.
    pub(super) fn push(&self, task: Task<R>, root: Ticket<R>, reserve: usize) -> usize {
        R::scope("", task, |task| {
            let mut forks = self.forks.lock();
            forks.root = Some(root);
            forks.tasks.push_back(task);
            self.restock(&mut forks, reserve);
            forks.tasks.len()
        })
    }

    /// The owner's take. `awaited` comes first if it is at either end.
    pub(super) fn pop(
        &self,
        order: LocalOrder,
        awaited: Option<Ticket<R>>,
        reserve: usize,
    ) -> Option<Task<R>> {
        R::scope("", (), |()| {
            if self.is_empty() {
                return None;
            }
            let mut forks = self.forks.lock();
            let tasks = &mut forks.tasks;
            let task = if order == LocalOrder::Fifo || Some(tasks.front()?.ticket()) == awaited {
                tasks.pop_front()
            } else {
                tasks.pop_back()
            };
            self.restock(&mut forks, reserve);
            task
        })
    }

    /// Takes the oldest fork, with its root. Where one thief came more may, so it asks for more.
    pub(super) fn steal(&self, wanted: Wanted<R>) -> Option<(Task<R>, Ticket<R>)> {
        R::scope("", (), |()| {
            if self.is_empty() {
                return None;
            }
            let mut forks = self.forks.lock();
            let root = forks.root.filter(|&root| wanted.admits(root))?;
            let task = forks.tasks.pop_front()?;
            self.restock(&mut forks, usize::MAX);
            Some((task, root))
        })
    }

    /// Whether a steal under `root` would succeed.
    pub(super) fn offers(&self, root: Ticket<R>) -> bool {
        R::scope("", (), |()| !self.is_empty() && self.forks.lock().root == Some(root))
    }

    fn restock(&self, forks: &mut Contents<R>, reserve: usize) {
        let supply = match forks.tasks.len() {
            0 => {
                forks.root = None;
                Supply::Empty
            }
            len if len < reserve => Supply::Low,
            _ => Supply::Enough,
        };
        if self.supply.get() != supply {
            self.supply.set(supply);
        }
    }
}

impl<R: Runtime> Wanted<R> {
    fn admits(self, root: Ticket<R>) -> bool {
        match self {
            Self::Any => true,
            Self::Under(own) => own == root,
        }
    }
}
