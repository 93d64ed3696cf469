//! A table that forgets: each hash has one place, and the latest entry gets it.

const FIRST_PLACES: usize = 1 << 8;

/// A larger one forgets less, but waits longer for memory than it takes to work things out again.
const MOST_PLACES: usize = 1 << 17;

pub(super) struct Cache<T> {
    places: Vec<T>,
    puts: usize,
}

impl<T: Copy + Default> Cache<T> {
    pub(super) fn new() -> Self {
        Self { places: vec![T::default(); FIRST_PLACES], puts: 0 }
    }

    /// It may be the entry of another hash, or the default.
    #[inline]
    pub(super) fn get(&self, hash: u64) -> T {
        self.places[hash as usize & (self.places.len() - 1)]
    }

    #[inline]
    pub(super) fn put(&mut self, hash: u64, entry: T) {
        self.puts += 1;
        if self.places.len() < MOST_PLACES.min(self.puts * 2) {
            // Each is still where it is looked for, whichever way the new bit of its hash falls.
            self.places.extend_from_within(..);
        }
        let place = hash as usize & (self.places.len() - 1);
        self.places[place] = entry;
    }

    pub(super) fn clear(&mut self) {
        self.places.fill(T::default());
    }
}
