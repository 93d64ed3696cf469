//! Workers are interchangeable, so a search keeps the objects of each in a seat, and two states
//! that differ only in who sits where are one. Ids past the seats are never swapped.

use super::ObjectId;

/// More would find more states alike, but the seatings of each are tried one by one.
pub(crate) const SEATS: usize = 3;

/// The objects in a seat. The first is made first, and the others follow it.
pub(crate) const SEATED_LABELS: [&str; 6] =
    ["interrupted", "parker", "first_task", "worker_lock", "completed_tasks", "thread"];

/// Where the worker of each seat goes.
pub(crate) type Seating = [u8; SEATS];

/// The first leaves everyone where they are.
pub(crate) const SEATINGS: [Seating; 6] =
    [[0, 1, 2], [1, 0, 2], [0, 2, 1], [2, 1, 0], [1, 2, 0], [2, 0, 1]];

/// The ids of the seats, which come straight after those of the objects that set-up made.
#[derive(Clone, Copy)]
pub(crate) struct Seats {
    pub(crate) roots: u32,
}

impl Seats {
    pub(crate) fn object(self, seat: u8, kind: usize) -> ObjectId {
        ObjectId(self.roots + u32::from(seat) * SEATED_LABELS.len() as u32 + kind as u32)
    }

    /// The first id past them.
    pub(crate) fn end(self) -> u32 {
        self.object(SEATS as u8, 0).0
    }

    /// The seat of `object`, and which of the seat's it is.
    pub(crate) fn of(self, object: ObjectId) -> Option<(u8, usize)> {
        let place = object.0.checked_sub(self.roots).filter(|_| object.0 < self.end())? as usize;
        Some(((place / SEATED_LABELS.len()) as u8, place % SEATED_LABELS.len()))
    }

    pub(crate) fn moved(self, object: ObjectId, seating: Seating) -> ObjectId {
        self.of(object).map_or(object, |(seat, kind)| self.object(seating[usize::from(seat)], kind))
    }
}

/// The seats that a value mentions, in the order in which it first does. Each is two bits, from 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct SeatOrder(pub(super) u8);

impl SeatOrder {
    pub(super) fn only(seat: u8) -> Self {
        Self(seat + 1)
    }

    pub(crate) fn iter(self) -> impl Iterator<Item = u8> {
        (0..SEATS).map_while(move |place| (self.0 >> (2 * place) & 3).checked_sub(1))
    }

    /// Appends those of `other` that are new. Returns where each of `other` now stands, which is
    /// the same under every seating.
    pub(super) fn join(&mut self, other: Self) -> Self {
        let mut place_of = |seat| {
            let place = self.iter().take_while(|&known| known != seat).count() as u8;
            self.0 |= (seat + 1) << (2 * place);
            place
        };
        other.map(&mut place_of)
    }

    pub(super) fn map(self, mut change: impl FnMut(u8) -> u8) -> Self {
        Self(
            self.iter()
                .enumerate()
                .fold(0, |all, (place, seat)| all | (change(seat) + 1) << (2 * place)),
        )
    }
}
