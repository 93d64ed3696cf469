//! Which objects threads can race on, learnt by watching.
//!
//! An object is taken to be private until a run shows otherwise, and then the exploration starts
//! again. So one that finishes has seen no access that breaks what it assumed.

use crate::properties::Role;
use crate::sim::{ObjectId, Op, World};
use rustc_hash::FxHashMap;

/// What is known of the objects with each label.
#[derive(Default)]
pub(in crate::engines) struct Sharing(FxHashMap<&'static str, Usage>);

/// What an engine needs to stand for an object that threads can race on.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::engines) enum Shared {
    Word,
    Lock,
}

#[derive(Clone, Copy)]
enum Usage {
    /// Never changed, or only ever used under this lock.
    Private {
        is_changed: bool,
        guard: Option<ObjectId>,
    },
    Shared(Shared),
}

/// One operation, as far as it bears on sharing.
pub(super) struct Use {
    pub(super) op: Op,
    /// The outermost lock that its thread held, if that may hide the operation.
    pub(super) guard: Option<ObjectId>,
    pub(super) changed_word: bool,
}

/// An object that was taken to be private is not.
pub(super) struct Surprise;

impl Sharing {
    pub(in crate::engines) fn of(&self, world: &World, object: ObjectId) -> Option<Shared> {
        let object = &world.objects[object.index()];
        match self.0.get(object.label) {
            // Time changes these, and no thread does.
            _ if matches!(object.role, Role::Clock | Role::Parker) => Some(Shared::Word),
            Some(&Usage::Shared(shared)) => Some(shared),
            _ => None,
        }
    }

    pub(super) fn learn(&mut self, world: &World, used: &Use) -> Result<(), Surprise> {
        let Some(id) = used.op.object().filter(|&id| self.of(world, id).is_none()) else {
            return Ok(());
        };
        let object = &world.objects[id.index()];
        // The properties read the order of what a watcher sees, so no lock hides that.
        let now = used.guard.filter(|_| !object.role.is_watched());
        let first = Usage::Private { is_changed: false, guard: now };
        let usage = self.0.entry(object.label).or_insert(first);
        let Usage::Private { is_changed, guard } = usage else { return Ok(()) };
        *is_changed |= used.changed_word || used.op.awaited().is_some();
        *guard = guard.filter(|&guard| Some(guard) == now);
        if *is_changed && guard.is_none() {
            let is_lock = matches!(used.op, Op::Lock(_));
            *usage = Usage::Shared(if is_lock { Shared::Lock } else { Shared::Word });
            return Err(Surprise);
        }
        Ok(())
    }
}
