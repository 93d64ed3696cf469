//! The states that have been explored to the end, shared by all the threads of a search.
//!
//! An entry says: every run from this state is finite and violates nothing, except perhaps those
//! that can begin with one of these actors. It is true whenever it is read, so a thread that misses
//! one only repeats some work, and no thread ever waits for another.

use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, Mutex, PoisonError};

/// A set of the first eight actors. The others never sleep.
pub(super) type Actors = u8;

/// The top bits of a fingerprint pick its shard, which frees as many in its cell for the actors.
const SHARDS: usize = 1 << Actors::BITS;
const EMPTY: u64 = 0;
const FIRST_CELLS: usize = 16;

/// Sharded, so that growing never needs room for a second copy of the whole set.
pub(super) struct Cleared(Box<[Mutex<Arc<Shard>>]>);

/// Open addressing with linear probing, in the order of the keys, so that growing is one pass.
struct Shard {
    cells: Box<[AtomicU64]>,
    /// Its entries are being copied, or have been, to a larger one.
    is_retired: AtomicBool,
}

/// One thread's way into the set.
pub(super) struct View<'a> {
    set: &'a Cleared,
    shards: Box<[Arc<Shard>; SHARDS]>,
    /// Entries for shards that another thread is copying.
    postponed: Vec<(u64, Actors)>,
    /// A shard with fewer cells is due to grow.
    least_cells: usize,
}

impl Cleared {
    pub(super) fn new() -> Self {
        Self((0..SHARDS).map(|_| Mutex::new(Arc::new(Shard::new(FIRST_CELLS)))).collect())
    }

    pub(super) fn view(&self) -> View<'_> {
        let shards = Box::new(std::array::from_fn(|shard| self.current(shard)));
        View { set: self, shards, postponed: Vec::new(), least_cells: 0 }
    }

    pub(super) fn len(&self) -> u64 {
        (0..SHARDS).map(|shard| self.current(shard).entries().count() as u64).sum()
    }

    fn current(&self, shard: usize) -> Arc<Shard> {
        Arc::clone(&self.0[shard].lock().unwrap_or_else(PoisonError::into_inner))
    }
}

impl View<'_> {
    /// Starts to fetch the cell that `get` will look at first.
    #[inline]
    pub(super) fn prefetch(&self, fingerprint: u64) {
        let shard = &self.shards[shard_of(fingerprint)];
        prefetch_index::prefetch_index(&*shard.cells, shard.home(entry(fingerprint, 0)));
    }

    /// The actors that have been left out from this state, if it has been explored.
    #[inline]
    pub(super) fn get(&self, fingerprint: u64) -> Option<Actors> {
        let (shard, key) = (&self.shards[shard_of(fingerprint)], entry(fingerprint, 0));
        let (_, found) = shard.find(key, shard.home(key))?;
        (found != EMPTY).then_some(found as Actors)
    }

    #[inline]
    pub(super) fn insert(&mut self, fingerprint: u64, left_out: Actors) {
        let shard = &self.shards[shard_of(fingerprint)];
        let is_placed =
            shard.cells.len() >= self.least_cells && shard.place(entry(fingerprint, left_out));
        // Looked at afterwards: a copy that began later has the entry.
        if !is_placed || shard.is_retired.load(SeqCst) {
            self.insert_elsewhere(fingerprint, left_out);
        }
    }

    /// Call now and then, with about how many states all the threads have entered.
    pub(super) fn expect(&mut self, states: u64) {
        self.least_cells = (states * 4 / 3) as usize / SHARDS;
        for (fingerprint, left_out) in std::mem::take(&mut self.postponed) {
            self.insert(fingerprint, left_out);
        }
    }

    #[cold]
    fn insert_elsewhere(&mut self, fingerprint: u64, left_out: Actors) {
        let shard = shard_of(fingerprint);
        let Ok(mut current) = self.set.0[shard].try_lock() else {
            return self.postponed.push((fingerprint, left_out));
        };
        while current.cells.len() < self.least_cells || !current.place(entry(fingerprint, left_out))
        {
            *current = Arc::new(current.retire());
        }
        self.shards[shard] = Arc::clone(&current);
    }
}

impl Drop for View<'_> {
    fn drop(&mut self) {
        while !self.postponed.is_empty() && !std::thread::panicking() {
            self.expect(0);
            std::thread::yield_now();
        }
    }
}

impl Shard {
    fn new(cells: usize) -> Self {
        let cells = (0..cells).map(|_| AtomicU64::new(EMPTY)).collect();
        Self { cells, is_retired: AtomicBool::new(false) }
    }

    #[inline]
    fn home(&self, entry: u64) -> usize {
        (((entry >> 32) * self.cells.len() as u64) >> 32) as usize
    }

    /// From `start` on, the first cell that is empty or has the key of `entry`, and what it holds.
    #[inline]
    fn find(&self, entry: u64, start: usize) -> Option<(usize, u64)> {
        let mut at = start;
        loop {
            let held = self.cells[at].load(Relaxed);
            if held == EMPTY || (held ^ entry) >> Actors::BITS == 0 {
                return Some((at, held));
            }
            at = if at + 1 == self.cells.len() { 0 } else { at + 1 };
            if at == start {
                return None;
            }
        }
    }

    /// Returns false if it is full. Of two entries for a state one is kept whole: what they both
    /// leave out is not all that is left out, as a run may begin with an actor from each.
    #[inline]
    fn place(&self, entry: u64) -> bool {
        let mut start = self.home(entry);
        while let Some((at, held)) = self.find(entry, start) {
            let is_no_better = held != EMPTY && held.count_ones() <= entry.count_ones();
            if is_no_better || self.cells[at].compare_exchange(held, entry, SeqCst, Relaxed).is_ok()
            {
                return true;
            }
            start = at;
        }
        false
    }

    fn entries(&self) -> impl Iterator<Item = u64> {
        self.cells.iter().map(|cell| cell.load(SeqCst)).filter(|&held| held != EMPTY)
    }

    /// Returns a larger copy. Small steps waste less memory, and large ones less time.
    fn retire(&self) -> Self {
        self.is_retired.store(true, SeqCst);
        let cells = self.cells.len();
        let mut larger = Self::new(if cells < 1 << 16 { cells * 4 } else { cells * 4 / 3 });
        for entry in self.entries() {
            let (at, _) = larger.find(entry, larger.home(entry)).expect("it is larger");
            *larger.cells[at].get_mut() = entry;
        }
        larger
    }
}

#[inline]
fn shard_of(fingerprint: u64) -> usize {
    (fingerprint >> (u64::BITS - Actors::BITS)) as usize
}

/// The key 0, which would look empty, shares a cell with the key 1.
#[inline]
fn entry(fingerprint: u64, left_out: Actors) -> u64 {
    (fingerprint << Actors::BITS).max(1 << Actors::BITS) | u64::from(left_out)
}
