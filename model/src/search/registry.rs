//! What the threads of one search must agree on. Each learns its own table, and they number alike
//! whatever they both come upon, so a state has the same fingerprint for all of them.

use super::sharing::{Fusing, Sharing};
use super::state::ValueId;
use crate::sim::{Digest, Mentions, ObjectId, Seats};
use rustc_hash::FxHashMap;
use std::hash::Hash;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

#[derive(Clone)]
pub(super) struct Registry(Arc<Mutex<Entries>>);

pub(super) struct Entries {
    pub(super) sharing: Sharing,
    values: FxHashMap<u128, ValueId>,
    histories: FxHashMap<u128, ValueId>,
    /// The ids of the objects that runs make, by label and number.
    objects: FxHashMap<(&'static str, usize), ObjectId>,
}

impl Registry {
    pub(super) fn new(fusing: Fusing) -> Self {
        let (values, histories, objects) = Default::default();
        let sharing = Sharing::new(fusing);
        Self(Arc::new(Mutex::new(Entries { sharing, values, histories, objects })))
    }

    pub(super) fn lock(&self) -> MutexGuard<'_, Entries> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// From 1, as 0 is the value of a free slot.
    pub(super) fn value_id(&self, value: &impl Hash) -> ValueId {
        1 + number(&mut self.lock().values, value)
    }

    /// From 0.
    pub(super) fn history_id(&self, history: &impl Hash) -> ValueId {
        number(&mut self.lock().histories, history)
    }

    /// `None` if there are more objects than [`Mentions`] has bits.
    pub(super) fn object_id(
        &self,
        label: &'static str,
        number: usize,
        seats: Seats,
    ) -> Option<ObjectId> {
        let objects = &mut self.lock().objects;
        let next = ObjectId(seats.end() + objects.len() as u32);
        Some(*objects.entry((label, number)).or_insert(next))
            .filter(|id| id.0 - seats.roots < Mentions::BITS)
    }
}

fn number(known: &mut FxHashMap<u128, ValueId>, value: &impl Hash) -> ValueId {
    let next = known.len() as ValueId;
    *known.entry(Digest::of(value).hash).or_insert(next)
}
