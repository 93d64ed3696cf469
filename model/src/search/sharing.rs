//! Which operations commute with everything that other threads do, found by observation.
//!
//! An object is taken to be constant, or written once, or guarded by a lock, until some thread is
//! seen to break that. Then the search starts again. A breach can always be reached before the wrong
//! assumption has hidden anything, so a search that ends has assumed nothing false.

use crate::harness::Placement;
use crate::properties::Role;
use crate::sim::{ObjectId, Op, World};
use rustc_hash::FxHashMap;

/// How an operation may be fused with its neighbours. Fused steps are any number that can be
/// delayed, at most one that cannot be moved, and any number that can be brought forward.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mover {
    /// No other thread can tell when it happens.
    Both,
    /// A read that is `Both`, unless its object still has this word, the only one that it ever leaves.
    BothAfter(u64),
    /// An event that may be delayed until the next operation.
    Right,
    /// Taking a lock, which may be delayed likewise.
    Acquire,
    /// An event that may be brought forward to the previous operation.
    Left,
    /// It races with other threads.
    Fixed,
    /// It needs a stored state before it: to branch, to look at everything, or as fusion is off.
    Leads,
}

/// Which steps may be fused.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Fusing {
    Nothing,
    Operations,
    OperationsAndEvents,
}

/// From which words the objects that have one label have been seen to change.
#[derive(Clone, Copy, Default, PartialEq)]
enum Changes {
    #[default]
    Never,
    OnlyFrom(u64),
    Freely,
}

/// How the objects that have one label are used.
#[derive(Clone, Default, PartialEq)]
struct Usage {
    changes: Changes,
    is_read: bool,
    /// The locks that every access so far has held. `None` before the first.
    guards: Option<Vec<ObjectId>>,
}

pub(super) struct Sharing {
    fusing: Fusing,
    labels: FxHashMap<ObjectId, &'static str>,
    usages: FxHashMap<&'static str, Usage>,
    /// How often an assumption has turned out wrong, on which an operation may have been classified.
    pub(super) revision: u32,
}

impl Sharing {
    pub(super) fn new(fusing: Fusing) -> Self {
        Self { fusing, labels: FxHashMap::default(), usages: FxHashMap::default(), revision: 0 }
    }

    /// Takes into account a thread that is about to make `op` while it holds `held`.
    pub(super) fn saw(&mut self, world: &World, op: Op, held: &[ObjectId]) {
        // A mutex's data is in use for as long as it is held.
        for &lock in held {
            let others: Vec<_> = held.iter().copied().filter(|&other| other != lock).collect();
            self.used(world, lock, Op::Lock(lock), &others);
        }
        if let Some(object) = op.object() {
            self.used(world, object, op, held);
        }
    }

    /// Takes into account that a step has changed `object`, which had `word`.
    pub(super) fn saw_change(&mut self, world: &World, object: ObjectId, word: u64) {
        let usage = self.usages.entry(world.objects[object.index()].label).or_default();
        let changes = match usage.changes {
            Changes::Never => Changes::OnlyFrom(word),
            Changes::OnlyFrom(known) if known == word => return,
            _ => Changes::Freely,
        };
        self.revision +=
            u32::from(std::mem::replace(&mut usage.changes, changes) != changes && usage.is_read);
    }

    /// Takes into account that a condition may read `object` between any two steps.
    pub(super) fn saw_probe(&mut self, world: &World, object: ObjectId) {
        self.used(world, object, Op::Read(object), &[]);
    }

    pub(super) fn classify(&self, op: Op) -> Mover {
        let usage = op.object().and_then(|object| self.usages.get(self.labels.get(&object)?));
        let guarded = usage.is_some_and(Usage::is_guarded);
        let events_fuse = self.fusing == Fusing::OperationsAndEvents;
        match op {
            Op::Create(_) => Mover::Both,
            _ if self.fusing == Fusing::Nothing => Mover::Leads,
            Op::Start => Mover::Both,
            Op::Read(_) | Op::Write(_) | Op::Lock(_) if guarded => Mover::Both,
            Op::Read(_) => match usage.map_or(Changes::Freely, |usage| usage.changes) {
                Changes::Never => Mover::Both,
                Changes::OnlyFrom(word) => Mover::BothAfter(word),
                Changes::Freely => Mover::Fixed,
            },
            Op::Lock(_) => Mover::Acquire,
            Op::Pause(Placement::WithNext) if events_fuse => Mover::Right,
            Op::Pause(Placement::WithPrevious) if events_fuse => Mover::Left,
            Op::Choose(..) | Op::Settle | Op::Ask(_) | Op::Ended => Mover::Leads,
            _ => Mover::Fixed,
        }
    }

    fn used(&mut self, world: &World, object: ObjectId, op: Op, held: &[ObjectId]) {
        let target = &world.objects[object.index()];
        self.labels.insert(object, target.label);
        let usage = self.usages.entry(target.label).or_default();
        let before = usage.guards.as_ref().map(|_| usage.is_guarded());

        // Ticks write these, and hold no lock.
        let ticked = matches!(target.role, Role::Clock | Role::Parker);
        let writes = ticked || !matches!(op, Op::Read(_));
        // The properties see such a write, so its place among other events counts.
        let exposed = ticked || (writes && target.role.is_watched());
        usage.is_read |= matches!(op, Op::Read(_));
        if ticked {
            usage.changes = Changes::Freely;
        }
        let guards = usage.guards.get_or_insert_with(|| held.to_vec());
        guards.retain(|guard| !exposed && held.contains(guard));

        self.revision += u32::from(before.is_some_and(|before| before != usage.is_guarded()));
    }
}

impl Usage {
    fn is_guarded(&self) -> bool {
        self.guards.as_ref().is_some_and(|guards| !guards.is_empty())
    }
}
