//! Ids for the objects that a run makes, and their reuse once nothing can reach them.
//!
//! A new worker gets the first free seat, and any other object the lowest free id among those of
//! its label. So the ids hardly depend on the schedule.

use super::cleared::Actors;
use super::registry::Registry;
use super::state::{Change, FREE, State, slot_of};
use super::symmetry::FIRST_SEATED;
use super::table::Table;
use crate::properties::Role;
use crate::sim::{Digest, Mentions, ObjectId, Op, SEATED_LABELS, SEATS, Seats, SimThread, World};
use rustc_hash::FxHashMap;

const THREAD: &str = "thread";

pub(super) struct Slots {
    registry: Registry,
    pub(super) seats: Seats,
    next: u32,
    by_label: FxHashMap<&'static str, Vec<ObjectId>>,
    /// In the same order for every thread of a search.
    pub(super) threads: Vec<ObjectId>,
    /// The bit of each of the threads, for those that have one.
    pub(super) actors: Vec<Actors>,
    pub(super) parkers: Vec<ObjectId>,
    /// Each of the scenario's threads, with its interrupt flag and its parker.
    pub(super) clients: Vec<[ObjectId; 3]>,
    /// The seat of each object after the roots that has one.
    seating: Vec<Option<usize>>,
    /// The roots, threads aside, whose data has ever mentioned an object.
    holders: Vec<ObjectId>,
}

impl Slots {
    /// `world` has just been set up.
    pub(super) fn new(world: &World, registry: Registry) -> Self {
        let seats = Seats { roots: world.objects.len() as u32 };
        let (by_label, threads, actors, parkers, holders) = Default::default();
        let mut slots = Self {
            registry,
            seats,
            next: seats.end(),
            by_label,
            threads,
            actors,
            parkers,
            clients: world.threads.iter().map(own_objects).collect(),
            seating: (0..SEATS).flat_map(|seat| SEATED_LABELS.map(|_| Some(seat))).collect(),
            holders,
        };
        for (id, object) in (0..).map(ObjectId).zip(&world.objects) {
            // Set-up's own thread is gone.
            if object.label != THREAD || world.threads.iter().any(|thread| thread.object == id) {
                slots.list(id, object.label);
            }
        }
        for id in (seats.roots..seats.end()).map(ObjectId) {
            seats.of(id).into_iter().for_each(|(_, kind)| slots.list(id, SEATED_LABELS[kind]));
        }
        slots
    }

    /// An id for the object that a thread with this `memory` makes. `is_free` looks at the state.
    /// `None` if there are more objects than [`Mentions`] has bits.
    pub(super) fn allocate(
        &mut self,
        label: &'static str,
        memory: Digest,
        mut is_free: impl FnMut(ObjectId) -> bool,
    ) -> Option<ObjectId> {
        let seats = self.seats;
        let seated = match SEATED_LABELS.iter().position(|&seated| seated == label) {
            Some(0) => (0..SEATS as u8)
                .find(|&seat| {
                    (0..SEATED_LABELS.len()).all(|kind| is_free(seats.object(seat, kind)))
                })
                .map(|seat| seats.object(seat, 0)),
            // It is for the worker that its maker has heard of last.
            Some(kind) => memory
                .seats
                .iter()
                .last()
                .map(|seat| seats.object(seat, kind))
                .filter(|&id| is_free(id)),
            None => None,
        };
        if seated.is_some() {
            return seated;
        }
        // Past the seats too, the objects of one worker have the same number if they can.
        let flags =
            self.by_label.get(SEATED_LABELS[0]).filter(|_| SEATED_LABELS[1..].contains(&label));
        let is_known =
            |(_, flag): &(_, &ObjectId)| memory.mentions >> (flag.0 - seats.roots) & 1 == 1;
        let known: Vec<_> =
            flags.into_iter().flatten().enumerate().filter(is_known).map(|it| it.0).collect();
        for number in known.into_iter().chain(0..) {
            let id = self.numbered(label, number)?;
            if is_free(id) {
                return Some(id);
            }
        }
        unreachable!("the numbers end before that")
    }

    /// The seats past those that are swapped are the objects that have the same number.
    pub(super) fn seat_of(&self, object: ObjectId) -> Option<usize> {
        *self.seating.get(object.0.checked_sub(self.seats.roots)? as usize)?
    }

    pub(super) fn objects_of(&self, seat: usize) -> impl Iterator<Item = ObjectId> {
        let seated = (self.seats.roots..).zip(&self.seating);
        seated.filter(move |it| *it.1 == Some(seat)).map(|it| ObjectId(it.0))
    }

    pub(super) fn mentions_of(&self, seat: usize) -> Mentions {
        self.objects_of(seat).fold(0, |all, object| all | 1 << (object.0 - self.seats.roots))
    }

    pub(super) fn seats_in_use(&self) -> usize {
        self.seating.iter().flatten().max().map_or(0, |last| last + 1)
    }

    fn numbered(&mut self, label: &'static str, number: usize) -> Option<ObjectId> {
        loop {
            let ids = self.by_label.entry(label).or_default();
            if let Some(&id) = ids.get(number) {
                return Some(id);
            }
            let id = self.registry.object_id(label, ids.len(), self.seats)?;
            let seat = SEATED_LABELS.contains(&label).then_some(SEATS + ids.len());
            ids.push(id);
            self.next = self.next.max(id.0 + 1);
            self.seating.resize((self.next - self.seats.roots) as usize, None);
            self.seating[(id.0 - self.seats.roots) as usize] = seat;
            self.list(id, label);
        }
    }

    fn list(&mut self, id: ObjectId, label: &str) {
        if label == THREAD {
            let place = self.threads.len() as u32;
            self.actors.push(match self.seats.of(id) {
                Some((seat, _)) => 1 << (FIRST_SEATED + u32::from(seat)),
                None if id.0 < self.seats.roots && place < FIRST_SEATED => 1 << place,
                None => 0,
            });
            self.threads.push(id);
        } else if Role::of(label) == Role::Parker {
            self.parkers.push(id);
        }
    }

    /// Notes that the data of `object`, which is no thread, mentions other objects.
    pub(super) fn saw_holder(&mut self, object: ObjectId) {
        if object.0 < self.seats.roots && !self.holders.contains(&object) {
            self.holders.push(object);
        }
    }

    /// Whether some thread or root mentions all of `released`, once `changes` are made to `state`.
    #[inline]
    pub(super) fn keeps_all(
        &self,
        table: &Table,
        state: &State,
        changes: &[Change],
        mut released: Mentions,
    ) -> bool {
        let mut anchors = self.holders.iter().chain(&self.threads);
        released == 0
            || anchors.any(|&anchor| {
                let changed = changes.iter().find(|change| change.0 == slot_of(anchor));
                released &= !table
                    .value(changed.map_or(state.get(anchor), |change| change.1))
                    .digest
                    .mentions;
                released == 0
            })
    }

    /// Frees whatever is unreachable, and tells whether anything was.
    pub(super) fn collect(&self, table: &Table, state: &mut State) -> bool {
        let anchors = self.holders.iter().chain(&self.threads);
        let mut reachable =
            anchors.fold(0, |all, &anchor| all | table.value(state.get(anchor)).digest.mentions);
        let before = state.fingerprint();
        let mut scanned = 0;
        while reachable != scanned {
            let place = (reachable & !scanned).trailing_zeros();
            scanned |= 1 << place;
            reachable |= table.value(state.get(ObjectId(self.seats.roots + place))).digest.mentions;
        }
        for id in (self.seats.roots..self.next).map(ObjectId) {
            if reachable >> (id.0 - self.seats.roots) & 1 == 0 {
                debug_assert_eq!(table.value(state.get(id)).op, Op::Ended, "a thread knows itself");
                state.set(id, FREE);
            }
        }
        state.fingerprint() != before
    }
}

/// A thread's handle makes its flag, and then its parker.
fn own_objects(thread: &SimThread) -> [ObjectId; 3] {
    let flag = thread.watcher.flag();
    [thread.object, flag, ObjectId(flag.0 + 1)]
}
