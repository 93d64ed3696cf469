//! Ids for the objects that a run makes, and their reuse once nothing can reach them.
//!
//! A new object gets the lowest free id among those of its label. So "the first worker" is the
//! same in every schedule, whichever thread started it.

use super::state::{FREE, State};
use super::table::Table;
use crate::properties::Role;
use crate::sim::{Mentions, ObjectId, Op, World};

pub(super) struct Slots {
    /// How many objects set-up made. They are never freed.
    roots: u32,
    next: u32,
    by_label: Vec<(&'static str, Vec<ObjectId>)>,
    pub(super) threads: Vec<ObjectId>,
    pub(super) parkers: Vec<ObjectId>,
    /// The roots, threads aside, whose data has ever mentioned an object.
    holders: Vec<ObjectId>,
}

impl Slots {
    /// `world` has just been set up.
    pub(super) fn new(world: &World) -> Self {
        let roots = world.objects.len() as u32;
        let is_parker = |id: &ObjectId| world.objects[id.index()].role == Role::Parker;
        Self {
            roots,
            next: roots,
            by_label: Vec::new(),
            threads: world.threads.iter().map(|thread| thread.object).collect(),
            parkers: (0..roots).map(ObjectId).filter(is_parker).collect(),
            holders: Vec::new(),
        }
    }

    /// `None` if there are more objects than [`Mentions`] has bits.
    pub(super) fn allocate(&mut self, label: &'static str, state: &State) -> Option<ObjectId> {
        let kind =
            self.by_label.iter().position(|(known, _)| *known == label).unwrap_or_else(|| {
                self.by_label.push((label, Vec::new()));
                self.by_label.len() - 1
            });
        let ids = &mut self.by_label[kind].1;
        if let Some(&id) = ids.iter().find(|&&id| state.get(id) == FREE) {
            return Some(id);
        }
        if self.next - self.roots == Mentions::BITS {
            return None;
        }
        let id = ObjectId(self.next);
        self.next += 1;
        ids.push(id);
        if label == "thread" {
            self.threads.push(id);
        } else if Role::of(label) == Role::Parker {
            self.parkers.push(id);
        }
        Some(id)
    }

    /// Notes that the data of `object`, which is no thread, mentions other objects.
    pub(super) fn saw_holder(&mut self, object: ObjectId) {
        if object.0 < self.roots && !self.holders.contains(&object) {
            self.holders.push(object);
        }
    }

    /// Frees whatever has become unreachable now that `released` has been let go of.
    #[inline]
    pub(super) fn collect(&self, table: &Table, state: &mut State, released: Mentions) {
        let mut reachable = 0;
        for &anchor in self.holders.iter().chain(&self.threads) {
            reachable |= table.value(state.get(anchor)).digest.mentions;
            if released & !reachable == 0 {
                return;
            }
        }
        self.sweep(table, state, reachable);
    }

    fn sweep(&self, table: &Table, state: &mut State, mut reachable: Mentions) {
        let mut scanned = 0;
        while reachable != scanned {
            let place = (reachable & !scanned).trailing_zeros();
            scanned |= 1 << place;
            reachable |= table.value(state.get(ObjectId(self.roots + place))).digest.mentions;
        }
        for id in (self.roots..self.next).map(ObjectId) {
            if reachable >> (id.0 - self.roots) & 1 == 0 {
                debug_assert_eq!(table.value(state.get(id)).op, Op::Ended, "a thread knows itself");
                state.set(id, FREE);
            }
        }
    }
}
