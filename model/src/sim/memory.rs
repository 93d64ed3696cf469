//! A thread's local state, as a hash of what it has observed and not yet forgotten.

use std::cell::{Cell, RefCell};
use std::hash::{Hash, Hasher};
use xxhash_rust::xxh3::xxh3_128;

/// A set of the objects that were made after set-up, a bit each.
pub(crate) type Mentions = u128;

thread_local! {
    /// What the value being digested has mentioned so far.
    static MENTIONED: Cell<Mentions> = const { Cell::new(0) };
    static BYTES: RefCell<Bytes> = const { RefCell::new(Bytes(Vec::new())) };
}

/// A value as the search knows it: its hash, and the objects that can be reached from it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Digest {
    pub(crate) hash: u128,
    pub(crate) mentions: Mentions,
}

impl Digest {
    pub(crate) fn of(value: &impl Hash) -> Self {
        BYTES.with_borrow_mut(|bytes| {
            bytes.0.clear();
            MENTIONED.set(0);
            value.hash(bytes);
            Self { hash: xxh3_128(&bytes.0), mentions: MENTIONED.get() }
        })
    }

    /// What a thread knows once it has also observed `next`.
    pub(super) fn then(self, next: Self) -> Self {
        let mut bytes = [0; 32];
        bytes[..16].copy_from_slice(&self.hash.to_le_bytes());
        bytes[16..].copy_from_slice(&next.hash.to_le_bytes());
        Self { hash: xxh3_128(&bytes), mentions: self.mentions | next.mentions }
    }

    pub(super) fn word(word: u64) -> Self {
        Self { hash: word.into(), mentions: 0 }
    }

    /// For the `Hash` of a handle: feeds the hash to `state`, and reports the mentions.
    pub(super) fn mention(self, state: &mut impl Hasher) {
        MENTIONED.set(MENTIONED.get() | self.mentions);
        state.write_u128(self.hash);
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
