//! What a thread can do, given only its own part and the scene.

use super::attempt::{Move, list_moves};
use super::parts::{Backdrop, PartId, Parts};
use crate::search::monitor::BatchId;
use crate::search::space::{Halt, Space, Stride};
use crate::search::state::{Change, State, ValueId};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::ops::Range;

pub(super) type ViewId = u32;
pub(super) type EffectId = u32;

/// What is known of a state, beside the part of the thread that moves.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct View {
    pub(super) scene: PartId,
    /// The slots of other parts that the thread at this level has asked for.
    pub(super) glimpse: Option<(usize, Box<[Change]>)>,
}

/// What a move does to the rest of a state.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Effect {
    /// `elsewhere` is what it changes in other parts, in the order of their levels.
    Stride { scene: PartId, events: Option<BatchId>, elsewhere: Box<[Change]> },
    /// The thread at this level cannot tell before it has seen this slot of another part.
    Asks(usize, u32),
    /// Its deadline is this far off.
    Awaits(u64),
}

/// A stride, from the side of where it leads.
#[derive(Clone, Copy)]
pub(super) struct Inflow {
    pub(super) view: ViewId,
    pub(super) part: PartId,
    pub(super) effect: EffectId,
    pub(super) answer: u64,
}

/// Why the moves of a part are not known.
pub(super) enum Gap {
    /// From this part at this level, these strides lead to one that has yet to be learned: the last.
    Unlearned(usize, PartId, Vec<Stride>),
    /// The thread can spin, or does what only a search of single states can follow.
    Unfit,
    Halt(Halt),
}

#[derive(Clone)]
pub(super) struct Options {
    /// All but the strides that change nothing outside the part.
    outward: Range<u32>,
    /// The part, and all that those other strides lead to.
    drift: Range<u32>,
    can_move: bool,
}

#[derive(Default)]
pub(super) struct Moves {
    pub(super) views: IndexSet<View, FxBuildHasher>,
    pub(super) effects: IndexSet<Effect, FxBuildHasher>,
    /// By the scene and the part that they lead to.
    pub(super) inflows: FxHashMap<(PartId, PartId), Vec<Inflow>>,
    /// By view.
    options: Vec<FxHashMap<PartId, Options>>,
    outward: Vec<(EffectId, PartId)>,
    drift: Vec<PartId>,
    /// The parts whose drift is being worked out.
    unfinished: Vec<PartId>,
    scratch: State,
}

/// A thread in a view.
#[derive(Clone, Copy)]
pub(super) struct Standpoint {
    pub(super) view: ViewId,
    /// Any that is reached together with the rest. No move depends on it.
    pub(super) history: ValueId,
    pub(super) level: usize,
    pub(super) part: PartId,
}

impl Moves {
    pub(super) fn view(&mut self, view: View) -> ViewId {
        let id = self.views.insert_full(view).0;
        self.options.resize_with(self.views.len(), Default::default);
        id as ViewId
    }

    pub(super) fn outward(&self, options: &Options) -> &[(EffectId, PartId)] {
        &self.outward[options.outward.start as usize..options.outward.end as usize]
    }

    pub(super) fn drift(&self, options: &Options) -> &[PartId] {
        &self.drift[options.drift.start as usize..options.drift.end as usize]
    }

    pub(super) fn itself_if_stuck(&self, options: &Options) -> &[PartId] {
        &self.drift(options)[..usize::from(!options.can_move)]
    }

    #[inline]
    pub(super) fn of(
        &mut self,
        at: Standpoint,
        space: &mut Space<'_>,
        parts: &mut Parts,
    ) -> Result<Options, Gap> {
        match self.options[at.view as usize].get(&at.part) {
            Some(known) => Ok(known.clone()),
            None => self.work_out(at, space, parts),
        }
    }

    fn work_out(
        &mut self,
        at: Standpoint,
        space: &mut Space<'_>,
        parts: &mut Parts,
    ) -> Result<Options, Gap> {
        let view = self.views[at.view as usize].clone();
        let mark = self.scratch.mark();
        let backdrop = Backdrop { scene: view.scene, history: at.history };
        parts.load(&mut self.scratch, backdrop, &[at.part]);
        view.glimpsed().iter().for_each(|&change| self.scratch.change(change));
        let moves = list_moves(&mut self.scratch, &view, at, space, parts);
        self.scratch.undo(mark);
        let moves = moves?;

        let stays = Effect::Stride { scene: view.scene, events: None, elsewhere: Box::default() };
        let is_inward = |next: &Move| view.glimpse.is_none() && next.effect == stays;
        let mut drift = vec![at.part];
        for next in moves.iter().filter(|next| is_inward(next)) {
            if self.unfinished.contains(&at.part) {
                return Err(Gap::Unfit);
            }
            self.unfinished.push(at.part);
            let further = self.of(Standpoint { part: next.part, ..at }, space, parts);
            self.unfinished.pop();
            drift.extend(self.drift(&further.map_err(|gap| gap.after(at.part, next.stride))?));
        }
        let firsts = (self.outward.len() as u32, self.drift.len() as u32);
        self.drift.extend(drift);
        for next in &moves {
            let effect = self.effects.get_index_of(&next.effect);
            let effect = effect.unwrap_or_else(|| self.effects.insert_full(next.effect.clone()).0)
                as EffectId;
            self.outward.extend((!is_inward(next)).then_some((effect, next.part)));
            if let (Some(Stride { answer, .. }), &Effect::Stride { scene, .. }) =
                (next.stride, &next.effect)
            {
                let inflow = Inflow { view: at.view, part: at.part, effect, answer };
                self.inflows.entry((scene, next.part)).or_default().push(inflow);
            }
        }
        let options = Options {
            outward: firsts.0..self.outward.len() as u32,
            drift: firsts.1..self.drift.len() as u32,
            can_move: moves.iter().any(|next| !matches!(next.effect, Effect::Awaits(_))),
        };
        self.options[at.view as usize].insert(at.part, options.clone());
        Ok(options)
    }
}

impl View {
    pub(super) fn glimpsed(&self) -> &[Change] {
        self.glimpse.as_ref().map_or(&[], |glimpse| &glimpse.1)
    }
}

impl Gap {
    /// The same, as seen from `part`, which leads to it by `stride`.
    fn after(mut self, part: PartId, stride: Option<Stride>) -> Self {
        if let Self::Unlearned(_, start, strides) = &mut self {
            *start = part;
            strides.splice(..0, stride);
        }
        self
    }
}
