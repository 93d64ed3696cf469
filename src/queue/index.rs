//! Finding a queued task by its ticket.

use crate::Ticket;
use crate::runtime::Runtime;
use std::hash::{BuildHasherDefault, Hasher};

/// Looking through this many tasks is quicker than keeping an index.
pub(super) const SHORT_SCAN: usize = 16;

#[allow(clippy::disallowed_types, reason = "it is never iterated")]
type Places<R> = std::collections::HashMap<Ticket<R>, usize, BuildHasherDefault<Spread>>;

/// The place of each task in a store. Most queues never remove one, so it is kept only from the
/// first look-up until the store is empty or its tasks move.
pub(super) struct Index<R: Runtime>(Option<Box<Places<R>>>);

impl<R: Runtime> Index<R> {
    pub(super) const UNBUILT: Self = Self(None);

    pub(super) fn is_built(&self) -> bool {
        self.0.is_some()
    }

    /// Takes `ticket` out. The store has `len` tasks, which are `all`.
    pub(super) fn take(
        &mut self,
        ticket: Ticket<R>,
        len: usize,
        all: impl Iterator<Item = (Ticket<R>, usize)>,
    ) -> Option<usize> {
        let places = self.0.get_or_insert_with(|| {
            let mut places = Places::with_capacity_and_hasher(len, BuildHasherDefault::new());
            places.extend(all);
            Box::new(places)
        });
        places.remove(&ticket)
    }

    #[inline]
    pub(super) fn added(&mut self, ticket: Ticket<R>, place: usize) {
        if let Some(places) = &mut self.0 {
            places.insert(ticket, place);
        }
    }

    #[inline]
    pub(super) fn removed(&mut self, ticket: Ticket<R>) {
        if let Some(places) = &mut self.0 {
            places.remove(&ticket);
            if places.len() <= places.capacity() / 8 {
                self.0 = None;
            }
        }
    }
}

/// Fibonacci hashing. Tickets are made by the runtime, so no one can choose ones that collide.
#[derive(Default)]
struct Spread(u64);

impl Hasher for Spread {
    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.write_u64(byte.into()));
    }

    fn write_u64(&mut self, word: u64) {
        self.0 = self.0.wrapping_mul(GOLDEN) ^ word;
    }

    /// Tickets that were made together tend to be removed together, so they stay neighbours.
    fn finish(&self) -> u64 {
        const NEIGHBOURS: u64 = 16;
        let street = (self.0 / NEIGHBOURS).wrapping_mul(GOLDEN).rotate_left(26);
        // The map takes a place from the low bits, and a tag from the high ones.
        street.wrapping_mul(NEIGHBOURS) ^ (self.0 % NEIGHBOURS * (1 << 60 | 1))
    }
}

const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;
