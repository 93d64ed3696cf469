//! What has been seen to lead where, beside the threads' own [moves](super::moves).

use super::moves::EffectId;
use super::parts::{PartId, Point};
use crate::search::monitor::BatchId;
use crate::search::state::ValueId;
use rustc_hash::{FxHashMap, FxHashSet};

/// From a scene, a history or a part to the next.
pub(super) type Arrow = (u32, u32);

/// What changes the parts of threads that do not move themselves.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Side {
    Write(EffectId),
    Tick(u64),
}

pub(super) struct Trail {
    pub(super) start: Point,
    /// For a history and a batch of events, the histories that it has led from.
    pub(super) histories: FxHashMap<(ValueId, BatchId), Vec<ValueId>>,
    /// For a scene, those from which ticks have led to it, with their lengths.
    pub(super) ticks: FxHashMap<PartId, Vec<(PartId, u64)>>,
    sides: FxHashMap<Side, FxHashSet<Arrow>>,
}

impl Trail {
    pub(super) fn new(start: Point) -> Self {
        let (histories, ticks, sides) = Default::default();
        Self { start, histories, ticks, sides }
    }

    pub(super) fn saw_events(&mut self, batch: BatchId, (from, to): Arrow) {
        add(self.histories.entry((to, batch)).or_default(), from);
    }

    pub(super) fn saw_tick(&mut self, nanos: u64, (from, to): Arrow) {
        add(self.ticks.entry(to).or_default(), (from, nanos));
    }

    pub(super) fn saw_side(&mut self, side: Side, (from, to): Arrow) {
        self.sides.entry(side).or_default().extend((from != to).then_some((from, to)));
    }

    pub(super) fn all_events(&self) -> impl Iterator<Item = (BatchId, Arrow)> {
        let by_end = self.histories.iter();
        by_end.flat_map(|(&(to, batch), all)| all.iter().map(move |&from| (batch, (from, to))))
    }

    pub(super) fn all_ticks(&self) -> impl Iterator<Item = (u64, Arrow)> {
        let by_end = self.ticks.iter();
        by_end.flat_map(|(&to, all)| all.iter().map(move |&(from, nanos)| (nanos, (from, to))))
    }

    /// How `side` has changed parts.
    pub(super) fn arrows_of(&self, side: Side) -> impl Iterator<Item = Arrow> {
        self.sides.get(&side).into_iter().flatten().copied()
    }
}

fn add<T: PartialEq>(list: &mut Vec<T>, item: T) {
    if !list.contains(&item) {
        list.push(item);
    }
}
