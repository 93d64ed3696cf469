//! A state in parts: one for each thread with the objects that are its own, and the scene, which is
//! all the other objects.

use crate::search::space::Space;
use crate::search::state::{Change, FREE, HISTORY_SLOT, State, ValueId, object_of, slot_of};
use crate::sim::{Mentions, ObjectId, Op, Permit};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

pub(super) type PartId = u32;

/// The part of a seat that no worker has.
pub(super) const VACANT: PartId = 0;

/// What is not in a decision diagram.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Backdrop {
    pub(super) scene: PartId,
    pub(super) history: ValueId,
}

/// One state.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Point {
    pub(super) backdrop: Backdrop,
    /// By level. The last is not vacant.
    pub(super) parts: Vec<PartId>,
}

pub(super) struct Parts {
    /// The slots of each that are not free, in order.
    contents: IndexSet<Box<[Change]>, FxBuildHasher>,
    summaries: Vec<Summary>,
    ticked: FxHashMap<(PartId, u64), PartId>,
    /// The objects of each of the scenario's threads. The seats' levels come after theirs.
    clients: Vec<[ObjectId; 3]>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Summary {
    /// Its thread, if that has begun and not ended.
    pub(super) actor: Option<ObjectId>,
    pub(super) mentions: Mentions,
}

impl Parts {
    pub(super) fn new(space: &Space<'_>) -> Self {
        let contents = IndexSet::from_iter([Box::default()]);
        Self {
            contents,
            summaries: vec![Summary::default()],
            ticked: FxHashMap::default(),
            clients: space.slots.clients.clone(),
        }
    }

    /// `None` for the scene and the history.
    pub(super) fn level_of(&self, space: &Space<'_>, slot: u32) -> Option<usize> {
        let object = object_of(slot)?;
        let seat = space.slots.seat_of(object).map(|seat| self.clients.len() + seat);
        seat.or_else(|| self.clients.iter().position(|own| own.contains(&object)))
    }

    pub(super) fn seat_at(&self, level: usize) -> Option<usize> {
        level.checked_sub(self.clients.len())
    }

    pub(super) fn content(&self, part: PartId) -> &[Change] {
        &self.contents[part as usize]
    }

    pub(super) fn summary(&self, part: PartId) -> Summary {
        self.summaries[part as usize]
    }

    pub(super) fn value_at(&self, part: PartId, slot: u32) -> ValueId {
        self.content(part).iter().find(|known| known.0 == slot).map_or(FREE, |known| known.1)
    }

    pub(super) fn with(
        &mut self,
        space: &Space<'_>,
        part: PartId,
        changes: impl IntoIterator<Item = Change>,
    ) -> PartId {
        let mut changes = changes.into_iter().peekable();
        if changes.peek().is_none() {
            return part;
        }
        let mut content = self.content(part).to_vec();
        for (slot, value) in changes {
            match content.binary_search_by_key(&slot, |known| known.0) {
                Ok(place) => content[place].1 = value,
                Err(place) => content.insert(place, (slot, value)),
            }
        }
        content.retain(|known| known.1 != FREE);
        if let Some(known) = self.contents.get_index_of(&*content) {
            return known as PartId;
        }
        let values = || content.iter().map(|&(slot, id)| (slot, space.table.value(id)));
        self.summaries.push(Summary {
            actor: values().find(|it| it.1.op != Op::Ended).and_then(|it| object_of(it.0)),
            mentions: values().fold(0, |all, it| all | it.1.digest.mentions),
        });
        self.contents.insert_full(content.into()).0 as PartId
    }

    /// How far off the deadline of the thread of `part` is, if it has one.
    pub(super) fn deadline_of(&self, space: &Space<'_>, part: PartId) -> Option<u64> {
        let value_of = |object| space.table.value(self.value_at(part, slot_of(object)));
        let Op::Park(parker) = value_of(self.summary(part).actor?).op else { return None };
        Some(Permit(value_of(parker).word).left()).filter(|&left| left > 0)
    }

    /// `part`, or a scene, once `nanos` have passed.
    pub(super) fn ticked(&mut self, space: &mut Space<'_>, part: PartId, nanos: u64) -> PartId {
        if let Some(&known) = self.ticked.get(&(part, nanos)) {
            return known;
        }
        let mut state = State::default().with(self.content(part));
        space.tick(&mut state, nanos, None);
        let content: Vec<_> =
            self.content(part).iter().map(|&(slot, _)| (slot, state.at(slot))).collect();
        let ticked = self.with(space, part, content);
        *self.ticked.entry((part, nanos)).or_insert(ticked)
    }

    /// Makes `changes` to `point`.
    pub(super) fn apply(&mut self, space: &Space<'_>, point: &mut Point, changes: &[Change]) {
        for &change in changes {
            let part = match self.level_of(space, change.0) {
                _ if change.0 == HISTORY_SLOT => {
                    point.backdrop.history = change.1;
                    continue;
                }
                None => &mut point.backdrop.scene,
                Some(level) => {
                    point.parts.resize(point.parts.len().max(level + 1), VACANT);
                    &mut point.parts[level]
                }
            };
            *part = self.with(space, *part, [change]);
        }
        while point.parts.pop_if(|part| *part == VACANT).is_some() {}
    }

    pub(super) fn point_of(&mut self, space: &Space<'_>, state: &State) -> Point {
        let mut point =
            Point { backdrop: Backdrop { scene: VACANT, history: 0 }, parts: Vec::new() };
        self.apply(space, &mut point, &state.slots().collect::<Vec<_>>());
        point
    }

    /// Puts `backdrop` and `parts` into `state`.
    pub(super) fn load(&self, state: &mut State, backdrop: Backdrop, parts: &[PartId]) {
        state.set_history(backdrop.history);
        for &part in [backdrop.scene].iter().chain(parts) {
            self.content(part).iter().for_each(|&change| state.change(change));
        }
    }
}

impl Point {
    pub(super) fn part(&self, level: usize) -> PartId {
        self.parts.get(level).copied().unwrap_or(VACANT)
    }
}
