//! The fingerprints of the states seen so far, at one cache miss a look-up.

const SHARD_BITS: u32 = 6;
const EMPTY: u64 = 0;

/// Sharded, so that growing never needs room for a second copy of the whole set.
pub(super) struct Visited {
    shards: Box<[Shard; 1 << SHARD_BITS]>,
}

/// Open addressing with linear probing. Its length is a power of two.
struct Shard {
    cells: Vec<u64>,
    filled: usize,
}

impl Visited {
    pub(super) fn new() -> Self {
        Self {
            shards: Box::new(std::array::from_fn(|_| Shard { cells: vec![EMPTY; 32], filled: 0 })),
        }
    }

    /// Reads the cell that `insert` will start at. Reading several in a row overlaps their misses.
    #[inline]
    pub(super) fn warm(&self, fingerprint: u64) -> u64 {
        let cells = &self.shards[shard_of(fingerprint)].cells;
        cells[fingerprint as usize & (cells.len() - 1)]
    }

    /// Returns whether it is new.
    #[inline]
    pub(super) fn insert(&mut self, fingerprint: u64) -> bool {
        let shard = &mut self.shards[shard_of(fingerprint)];
        // The top bits are the shard's number, so setting one loses nothing and rules out `EMPTY`.
        let is_new = place(&mut shard.cells, fingerprint | 1 << 63);
        shard.filled += usize::from(is_new);
        if shard.filled * 4 > shard.cells.len() * 3 {
            shard.grow();
        }
        is_new
    }
}

impl Shard {
    #[cold]
    fn grow(&mut self) {
        let mut cells = vec![EMPTY; self.cells.len() * 2];
        for &key in self.cells.iter().filter(|&&key| key != EMPTY) {
            place(&mut cells, key);
        }
        self.cells = cells;
    }
}

#[inline]
fn shard_of(fingerprint: u64) -> usize {
    (fingerprint >> (u64::BITS - SHARD_BITS)) as usize
}

#[inline]
fn place(cells: &mut [u64], key: u64) -> bool {
    let mask = cells.len() - 1;
    let mut at = key as usize & mask;
    while cells[at] != key {
        if cells[at] == EMPTY {
            cells[at] = key;
            return true;
        }
        at = (at + 1) & mask;
    }
    false
}
