//! A thread's local state, as a hash of what it has observed and not yet forgotten.

use super::seat::{SeatOrder, Seating};
use std::cell::{Cell, RefCell};
use std::hash::{Hash, Hasher};
use xxhash_rust::xxh3::xxh3_128;

/// A set of the objects that were made after set-up, a bit each.
pub(crate) type Mentions = u128;

thread_local! {
    /// What the value being digested has mentioned so far.
    static MENTIONED: Cell<Option<(Mentions, SeatOrder)>> = const { Cell::new(None) };
    static BYTES: RefCell<Bytes> = const { RefCell::new(Bytes(Vec::new())) };
}

/// A value as the search knows it: its hash, and the objects that can be reached from it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Digest {
    /// Its shape, which is the same whoever sits where, XOR `seats`.
    pub(crate) hash: u128,
    pub(crate) mentions: Mentions,
    pub(crate) seats: SeatOrder,
}

impl Digest {
    pub(crate) fn of(value: &impl Hash) -> Self {
        BYTES.with_borrow_mut(|bytes| {
            bytes.0.clear();
            MENTIONED.set(Some(Default::default()));
            value.hash(bytes);
            let (mentions, seats) = MENTIONED.take().unwrap_or_default();
            Self::shaped(xxh3_128(&bytes.0), mentions, seats)
        })
    }

    /// That of a handle to the object of this `kind` in `seat`.
    pub(super) fn seated(seat: u8, kind: usize, mentions: Mentions) -> Self {
        Self::shaped((kind as u128 + 1) << u64::BITS, mentions, SeatOrder::only(seat))
    }

    pub(super) fn plain(hash: u128) -> Self {
        Self { hash, ..Self::default() }
    }

    pub(super) fn word(word: u64) -> Self {
        Self::plain(word.into())
    }

    /// What a thread knows once it has also observed `next`.
    pub(super) fn then(self, next: Self) -> Self {
        let (mut bytes, mut seats) = ([0; 33], self.seats);
        bytes[..16].copy_from_slice(&self.shape().to_le_bytes());
        bytes[16..32].copy_from_slice(&next.shape().to_le_bytes());
        bytes[32] = seats.join(next.seats).0;
        Self::shaped(xxh3_128(&bytes), self.mentions | next.mentions, seats)
    }

    /// The hash that it would have if the workers were moved so.
    pub(crate) fn reseated(self, seating: Seating) -> u128 {
        Self::shaped(self.shape(), 0, self.seats.map(|seat| seating[usize::from(seat)])).hash
    }

    /// For the `Hash` of a handle: feeds the hash to `state`, and reports the mentions.
    pub(super) fn mention(self, state: &mut impl Hasher) {
        let Some((mentions, mut seats)) = MENTIONED.get() else {
            return state.write_u128(self.hash);
        };
        state.write_u128(self.shape());
        state.write_u8(seats.join(self.seats).0);
        MENTIONED.set(Some((mentions | self.mentions, seats)));
    }

    fn shaped(shape: u128, mentions: Mentions, seats: SeatOrder) -> Self {
        Self { hash: shape ^ u128::from(seats.0), mentions, seats }
    }

    fn shape(self) -> u128 {
        self.hash ^ u128::from(self.seats.0)
    }
}

struct Bytes(Vec<u8>);

impl Hasher for Bytes {
    fn write(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    fn finish(&self) -> u64 {
        xxh3_128(&self.0) as u64
    }
}
