//! Taking one stride: a run of one thread's steps that no other thread need come between.

use super::footprint::{Footprint, IDS, TIME, place_of};
use super::live::Runner;
use super::monitor::BatchId;
use super::reduction::Reduction;
use super::sharing::Mover;
use super::space::{Halt, Space, Stride};
use super::state::{FREE, State, slot_of};
use super::table::Transition;
use crate::budget::Cutoff;
use crate::sim::{CLOCK, Digest, Mentions, ObjectId, Op};

/// A thread that spins on a constant never comes to a step that cannot be fused.
const MOST_FUSED_STEPS: usize = 256;

/// How far a stride has got.
#[derive(Clone, Copy, PartialEq)]
enum Phase {
    /// All its steps so far could be delayed.
    Opening,
    /// The same, and it has taken a lock. Fusing a wait for a second would hide a deadlock.
    OpeningLocked,
    /// Other threads can tell that it has begun.
    Committed,
}

/// What the stride that is being fired has done so far.
#[derive(Default)]
pub(super) struct Passage {
    /// But for the slots that it has changed.
    pub(super) footprint: Footprint,
    /// The slots that it has read, in order.
    pub(super) read: Vec<u32>,
    pub(super) events: Vec<BatchId>,
    pub(super) released: Mentions,
    pub(super) has_freed: bool,
}

impl Passage {
    fn clear(&mut self) {
        self.read.clear();
        self.events.clear();
        (self.footprint, self.released, self.has_freed) = Default::default();
    }

    fn reads(&mut self, object: ObjectId) {
        self.footprint.reads |= place_of(object);
        self.read.push(slot_of(object));
    }
}

impl Space<'_> {
    /// Applies `stride` to `state`, from the table alone or, with a runner, in step with real code.
    #[inline]
    pub(super) fn fire(
        &mut self,
        state: &mut State,
        stride: Stride,
        mut runner: Option<&mut Runner>,
    ) -> Result<(), Halt> {
        self.violated.clear();
        self.passage.clear();
        if stride.actor == CLOCK {
            self.tick(state, stride.answer, runner);
            self.passage.footprint = Footprint { reads: TIME, writes: TIME };
            return Ok(());
        }
        if stride.actor == Stride::USHER {
            self.slots
                .objects_of(stride.answer as usize)
                .for_each(|object| state.set(object, FREE));
            return Ok(());
        }
        let mut phase = Phase::Opening;
        for fused in 0.. {
            let local = state.get(stride.actor);
            let value = self.table.value(local);
            let (op, mut mover) = (value.op, value.mover);
            if let (Mover::BothAfter(first), Op::Read(object)) = (mover, op) {
                // What it finds decides where the stride ends, even if it is not taken.
                self.passage.reads(object);
                let may_change = self.table.value(state.get(object)).word == first;
                mover = if may_change { Mover::Fixed } else { Mover::Both };
            }
            if fused > 0 && !phase.may_fuse(op, mover, fused) {
                break;
            }
            if fused > 0 && self.is_blocked(state, op) {
                op.object().into_iter().for_each(|object| self.passage.reads(object));
                self.passage.footprint.reads |= TIME;
                break;
            }
            let (input, answer) = match (op.object(), op) {
                (Some(object), _) => {
                    self.passage.reads(object);
                    (state.get(object).into(), 0)
                }
                (None, Op::Create(label)) => {
                    let is_free = |id| {
                        self.passage.reads(id);
                        state.get(id) == FREE
                    };
                    let id = self
                        .slots
                        .allocate(label, value.digest, is_free)
                        .ok_or(Cutoff::TooManyObjects)?;
                    self.passage.footprint.writes |= IDS;
                    (id.0.into(), id.0.into())
                }
                (None, Op::Ask(_) | Op::Settle) => {
                    self.passage.footprint = Footprint::EVERYTHING;
                    (stride.answer, stride.answer)
                }
                (None, _) if mover == Mover::Leads => (stride.answer, stride.answer),
                (None, _) => (0, 0),
            };
            let id = match runner.as_deref_mut() {
                None => self.table.find(local, input).ok_or(Halt::Miss)?,
                Some(runner) => self.run_step(runner, state, stride.actor, input, answer)?,
            };
            let transition = self.table.transition(id);
            self.passage.footprint.reads |= transition.uses;
            for &(object, value) in &transition.writes {
                state.set(object, value);
            }
            if let Some(batch) = transition.events {
                let (history, violations) = self.monitor.after(state.history(), batch, &self.judge);
                state.set_history(history);
                self.passage.events.push(batch);
                if !violations.is_empty() {
                    self.violated.extend_from_slice(violations);
                    if self.runs_program() {
                        break;
                    }
                }
            }
            self.passage.released |= transition.released;
            phase = phase.after(mover, transition);
        }
        if !self.reductions.has(Reduction::Collection) {
            self.passage.released = 0;
        }
        if !self.slots.keeps_all(&self.table, state, &[], self.passage.released) {
            self.passage.has_freed = self.slots.collect(&self.table, state);
        }
        Ok(())
    }

    pub(super) fn tick(&mut self, state: &mut State, nanos: u64, runner: Option<&mut Runner>) {
        for &parker in &self.slots.parkers {
            let permit = self.permit(state, parker);
            if permit.left() > 0 {
                state.set(parker, self.table.object(permit.after(nanos).0, Digest::default()));
            }
        }
        if self.tracked.time {
            let now = self.table.value(state.get(CLOCK)).word.saturating_add(nanos);
            state.set(CLOCK, self.table.object(now, Digest::default()));
        }
        if let Some(runner) = runner {
            runner.tick(nanos);
        }
    }
}

impl Phase {
    #[inline]
    fn may_fuse(self, op: Op, mover: Mover, fused: usize) -> bool {
        let allowed = match (mover, self) {
            // Making an object is no step outside a search, so a schedule cannot stop before it.
            _ if matches!(op, Op::Create(_)) => return true,
            (Mover::Leads, _) => false,
            (Mover::Both | Mover::Left, _) | (_, Self::Opening) => true,
            (_, Self::OpeningLocked) => op.awaited().is_none(),
            (_, Self::Committed) => false,
        };
        allowed && fused < MOST_FUSED_STEPS
    }

    #[inline]
    fn after(self, mover: Mover, transition: &Transition) -> Self {
        match mover {
            _ if self == Self::Committed => self,
            Mover::Right if !transition.shows => self,
            Mover::Both if !transition.shows && transition.events.is_none() => self,
            Mover::Acquire
                if transition.keeps_lock && !transition.shows && transition.events.is_none() =>
            {
                Self::OpeningLocked
            }
            _ => Self::Committed,
        }
    }
}
