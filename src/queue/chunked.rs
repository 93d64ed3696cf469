//! A sequence that grows and shrinks a chunk at a time, so that it neither copies itself nor holds
//! twice the memory that it needs.

use std::collections::VecDeque;

const CHUNK: usize = 512;

pub(super) struct Chunked<T> {
    /// The first items, and all of a short sequence.
    front: VecDeque<T>,
    /// All but the last hold `CHUNK` items, and none is empty.
    rest: VecDeque<Vec<T>>,
    /// The chunk that was emptied last, so that a steady flow allocates nothing.
    spare: Vec<T>,
}

impl<T> Chunked<T> {
    /// One that allocates nothing more while it holds at most `items`.
    pub(super) fn reserving(items: usize) -> Self {
        Self { front: VecDeque::with_capacity(items), rest: VecDeque::new(), spare: Vec::new() }
    }

    pub(super) fn len(&self) -> usize {
        let rest = self.rest.back().map_or(0, |last| (self.rest.len() - 1) * CHUNK + last.len());
        self.front.len() + rest
    }

    #[inline(always)]
    pub(super) fn push_back(&mut self, item: T) {
        match self.rest.back_mut() {
            None if self.front.len() < CHUNK.max(self.front.capacity()) => {
                self.front.push_back(item);
            }
            Some(last) if last.len() < CHUNK => last.push(item),
            _ => self.add_chunk().push(item),
        }
    }

    #[inline(always)]
    pub(super) fn pop_front(&mut self) -> Option<T> {
        if self.front.is_empty() && !self.rest.is_empty() {
            self.refill_front();
        }
        self.front.pop_front()
    }

    pub(super) fn get_mut(&mut self, place: usize) -> Option<&mut T> {
        match place.checked_sub(self.front.len()) {
            None => self.front.get_mut(place),
            Some(place) => self.rest.get_mut(place / CHUNK)?.get_mut(place % CHUNK),
        }
    }

    pub(super) fn iter(&self) -> impl DoubleEndedIterator<Item = &T> {
        self.front.iter().chain(self.rest.iter().flatten())
    }

    #[cold]
    fn add_chunk(&mut self) -> &mut Vec<T> {
        self.spare.reserve_exact(CHUNK);
        self.rest.push_back_mut(std::mem::take(&mut self.spare))
    }

    #[cold]
    fn refill_front(&mut self) {
        let Some(mut chunk) = self.rest.pop_front() else { return };
        self.front.extend(chunk.drain(..));
        self.spare = chunk;
        if self.rest.len() < self.rest.capacity() / 8 {
            self.rest.shrink_to(2 * self.rest.len() + 1);
        }
    }
}
