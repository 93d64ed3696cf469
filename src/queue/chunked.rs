//! A sequence that grows and shrinks a chunk at a time, so that it neither copies itself nor holds
//! twice the memory that it needs.

use std::collections::VecDeque;
use std::mem::{self, MaybeUninit};

const CHUNK: usize = 512;

/// How many places a growing chunk claims at once.
const CLAIM: usize = 32;

/// Items leave from `front` and arrive at `back`.
pub(super) struct Chunked<T> {
    front: VecDeque<T>,
    /// Each holds `CHUNK` items.
    middle: VecDeque<Vec<T>>,
    back: Vec<T>,
    /// Empty chunks, so that a steady flow allocates nothing.
    spares: Vec<Vec<T>>,
}

impl<T> Chunked<T> {
    /// One that allocates nothing more while it holds at most `items`.
    pub(super) fn reserving(items: usize) -> Self {
        let chunk = || Vec::with_capacity(items.min(CHUNK));
        Self {
            front: chunk().into(),
            middle: VecDeque::with_capacity(items / CHUNK),
            back: chunk(),
            spares: (0..items / CHUNK).map(|_| chunk()).collect(),
        }
    }

    pub(super) fn len(&self) -> usize {
        self.front.len() + self.middle.len() * CHUNK + self.back.len()
    }

    #[inline(always)]
    pub(super) fn push_back(&mut self, item: T) {
        if self.back.len().is_multiple_of(CLAIM) && !self.back.is_empty() {
            self.make_room();
        }
        self.back.push(item);
    }

    #[inline(always)]
    pub(super) fn pop_front(&mut self) -> Option<T> {
        if self.front.is_empty() {
            self.refill_front();
        }
        self.front.pop_front()
    }

    pub(super) fn get_mut(&mut self, place: usize) -> Option<&mut T> {
        let Some(place) = place.checked_sub(self.front.len()) else {
            return self.front.get_mut(place);
        };
        match place.checked_sub(self.middle.len() * CHUNK) {
            None => self.middle[place / CHUNK].get_mut(place % CHUNK),
            Some(place) => self.back.get_mut(place),
        }
    }

    pub(super) fn iter(&self) -> impl DoubleEndedIterator<Item = &T> {
        self.front.iter().chain(self.middle.iter().flatten()).chain(&self.back)
    }

    #[inline(never)]
    fn make_room(&mut self) {
        if self.back.len() == CHUNK {
            let next = self.spares.pop().unwrap_or_else(|| Vec::with_capacity(CHUNK));
            self.middle.push_back(mem::replace(&mut self.back, next));
        }
        // Another processor read these places last. Writing to them in one go takes their cache
        // lines back together, and not at the price of one miss for each task.
        let ahead = self.back.spare_capacity_mut().iter_mut().take(CLAIM);
        ahead.for_each(|place| *place = MaybeUninit::zeroed());
    }

    fn refill_front(&mut self) {
        let emptied = Vec::from(mem::take(&mut self.front));
        let Some(next) = self.middle.pop_front() else {
            self.front = mem::replace(&mut self.back, emptied).into();
            return;
        };
        self.front = next.into();
        // As many as were reserved, or one.
        if self.spares.len() < self.spares.capacity().max(1) {
            self.spares.reserve_exact(1);
            self.spares.push(emptied);
        } else if self.middle.len() < self.middle.capacity() / 8 {
            self.middle.shrink_to(self.spares.capacity().max(2 * self.middle.len()));
        }
    }
}
