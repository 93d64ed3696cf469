//! A state's fingerprint under each [seating](crate::sim::SEATINGS) of its workers. The least of
//! them is the same for all the states that differ only in who sits where.

use super::cleared::Actors;
use super::space::Space;
use super::state::{Change, FREE, HISTORY_SLOT, State, ValueId, scramble, slot_of};
use crate::sim::{Digest, ObjectId, SEATINGS, SEATS, Seating};
use std::hash::Hash;
use std::ops::BitXor;

/// The actor of the first seat's thread. The other seats' follow it.
pub(super) const FIRST_SEATED: u32 = Actors::BITS - SEATS as u32;

/// A hash under each seating.
#[derive(Clone, Copy, Default)]
pub(super) struct Images([u64; SEATINGS.len()]);

/// A state as it is stored: its least image, and the seating that gives it.
#[derive(Clone, Copy)]
pub(super) struct Canon {
    pub(super) fingerprint: u64,
    seating: usize,
}

impl Images {
    /// Past the first `seatings`, each is the same as the first.
    pub(super) fn of<T: Hash>(seatings: usize, reseated: impl Fn(Seating) -> T) -> Self {
        let image = |seating: usize| Digest::of(&reseated(SEATINGS[seating])).hash as u64;
        let mut images = [image(0); SEATINGS.len()];
        (1..seatings).for_each(|seating| images[seating] = image(seating));
        Self(images)
    }

    /// Only the first `seatings` count.
    #[inline]
    pub(super) fn canon(self, seatings: usize) -> Canon {
        let mut least = Canon { fingerprint: self.0[0], seating: 0 };
        for (seating, &fingerprint) in self.0.iter().enumerate().skip(1) {
            let is_less = (seating < seatings) & (fingerprint < least.fingerprint);
            least = std::hint::select_unpredictable(is_less, Canon { fingerprint, seating }, least);
        }
        // The least of several is small, and the set of states needs its top bits to be even.
        Canon {
            fingerprint: least.fingerprint.rotate_right(32).wrapping_mul(0x9e37_79b9_7f4a_7c15),
            ..least
        }
    }
}

impl BitXor for Images {
    type Output = Self;

    #[inline]
    fn bitxor(self, other: Self) -> Self {
        Self(std::array::from_fn(|seating| self.0[seating] ^ other.0[seating]))
    }
}

impl Canon {
    /// `actors` of the state itself, as those of the stored one.
    #[inline]
    pub(super) fn store(self, actors: Actors) -> Actors {
        self.move_seated(actors, |seat, moved| (seat, moved))
    }

    /// The inverse of [`store`](Self::store).
    #[inline]
    pub(super) fn load(self, actors: Actors) -> Actors {
        self.move_seated(actors, |seat, moved| (moved, seat))
    }

    #[inline]
    fn move_seated(self, actors: Actors, from_to: impl Fn(u32, u32) -> (u32, u32)) -> Actors {
        let moves =
            (0..).zip(SEATINGS[self.seating]).map(|(seat, moved)| from_to(seat, moved.into()));
        moves.fold(actors & !(Actors::MAX << FIRST_SEATED), |all, (from, to)| {
            all | (actors >> (FIRST_SEATED + from) & 1) << (FIRST_SEATED + to)
        })
    }
}

impl Space<'_> {
    pub(super) fn images_of(&self, state: &State) -> Images {
        let empty = State::default();
        let changes: Vec<_> = state.slots().filter(|&(slot, _)| slot != HISTORY_SLOT).collect();
        self.difference(&empty, &changes) ^ self.monitor.images(state.history())
    }

    /// What `changes`, no two of which have one slot, do to the images of `state`.
    pub(super) fn difference(&self, state: &State, changes: &[Change]) -> Images {
        let of_change = |&(slot, new): &Change| {
            self.images_at(slot, state.at(slot)) ^ self.images_at(slot, new)
        };
        changes.iter().map(of_change).fold(Images::default(), BitXor::bitxor)
    }

    fn images_at(&self, slot: u32, value: ValueId) -> Images {
        match (slot, value) {
            (HISTORY_SLOT, _) => self.monitor.images(value),
            (_, FREE) => Images::default(),
            _ => Images(std::array::from_fn(|seating| {
                let moved = self.slots.seats.moved(ObjectId(slot - 1), SEATINGS[seating]);
                scramble(self.table.value(value).images.0[seating] ^ u64::from(slot_of(moved)))
            })),
        }
    }
}
