//! The forks that one worker has shared.

use super::LocalOrder;
use super::lineage::{ForkId, Lineage};
use crate::Task;
use crate::runtime::{Atomic, Mutex, Runtime, Word};
use std::collections::VecDeque;
use std::hash::Hash;

/// A lock is enough, as `join` brings only a few of its forks here.
#[derive(Hash)]
#[repr(align(128))]
pub(super) struct Deque<R: Runtime> {
    /// It becomes or ceases to be `Empty` only under the lock.
    supply: R::Atomic<Supply>,
    contents: R::Mutex<Contents<R>>,
}

#[derive(Hash)]
struct Contents<R: Runtime> {
    /// Oldest first, which is also the order of their ids.
    forks: VecDeque<Fork<R>>,
    last_id: ForkId,
}

#[derive(Hash)]
pub(super) struct Fork<R: Runtime> {
    pub(super) task: Task<R>,
    pub(super) id: ForkId,
    pub(super) lineage: Lineage,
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
pub(super) enum Wanted {
    Any,
    /// Those that descend from this one.
    Below(ForkId),
}

impl<R: Runtime> Deque<R> {
    pub(super) fn new(seat: usize) -> Self {
        let contents = Contents { forks: VecDeque::new(), last_id: ForkId::origin(seat) };
        Self {
            supply: Atomic::new("supply", Supply::Empty),
            contents: Mutex::new("deque", contents),
        }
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
        R::scope("", (), |()| self.contents.lock().forks.len())
    }

    /// Adds the newest fork, and returns its id and how many there are. `reserve` are enough.
    pub(super) fn push(&self, task: Task<R>, lineage: Lineage, reserve: usize) -> (ForkId, usize) {
        R::scope("", task, |task| {
            let Contents { forks, last_id } = &mut *self.contents.lock();
            *last_id = last_id.next();
            forks.push_back(Fork { task, id: *last_id, lineage });
            self.restock(forks.len(), reserve);
            (*last_id, forks.len())
        })
    }

    pub(super) fn pop(&self, order: LocalOrder, reserve: usize) -> Option<Task<R>> {
        let end = match order {
            LocalOrder::Lifo => VecDeque::pop_back,
            LocalOrder::Fifo => VecDeque::pop_front,
        };
        self.take(reserve, |forks| end(forks).map(|fork| fork.task))
    }

    pub(super) fn remove(&self, id: ForkId, reserve: usize) -> Option<Task<R>> {
        self.take(reserve, |forks| {
            let fork = forks
                .pop_back_if(|newest| newest.id == id)
                .or_else(|| forks.remove(forks.binary_search_by_key(&id, |fork| fork.id).ok()?));
            fork.map(|fork| fork.task)
        })
    }

    /// Takes the oldest fork. Where one thief came more may, so it asks for more.
    pub(super) fn steal(&self, wanted: Wanted) -> Option<Fork<R>> {
        self.take(usize::MAX, |forks| forks.pop_front_if(|oldest| wanted.admits(oldest)))
    }

    /// Whether a steal below `awaited` would succeed.
    pub(super) fn offers(&self, awaited: ForkId) -> bool {
        let is_wanted = |oldest: &Fork<R>| Wanted::Below(awaited).admits(oldest);
        R::scope("", (), |()| {
            !self.is_empty() && self.contents.lock().forks.front().is_some_and(is_wanted)
        })
    }

    #[inline]
    fn take<T: Hash>(
        &self,
        reserve: usize,
        pick: impl Fn(&mut VecDeque<Fork<R>>) -> Option<T> + Sync,
    ) -> Option<T> {
        R::scope("", (), |()| {
            if self.is_empty() {
                return None;
            }
            let forks = &mut self.contents.lock().forks;
            pick(forks).inspect(|_| self.restock(forks.len(), reserve))
        })
    }

    /// The caller holds the lock.
    fn restock(&self, len: usize, reserve: usize) {
        let supply = match len {
            0 => Supply::Empty,
            _ if len < reserve => Supply::Low,
            _ => Supply::Enough,
        };
        if self.supply.get() != supply {
            self.supply.set(supply);
        }
    }
}

impl Wanted {
    fn admits<R: Runtime>(self, fork: &Fork<R>) -> bool {
        match self {
            Self::Any => true,
            Self::Below(awaited) => fork.lineage.includes(awaited),
        }
    }
}
