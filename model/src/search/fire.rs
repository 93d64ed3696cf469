//! Taking one stride: a run of one thread's steps that no other thread need come between.

use super::live::Runner;
use super::reduction::Reduction;
use super::sharing::Mover;
use super::space::{Halt, Space, Stride};
use super::state::State;
use super::table::Transition;
use crate::budget::Cutoff;
use crate::sim::{CLOCK, Digest, Op};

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
        if stride.actor == CLOCK {
            self.tick(state, stride.answer, runner);
            return Ok(());
        }
        let mut phase = Phase::Opening;
        let mut released = 0;
        for fused in 0.. {
            let local = state.get(stride.actor);
            let value = self.table.value(local);
            let (op, mover) = (value.op, value.mover);
            if fused > 0 && !self.may_fuse(state, phase, op, mover, fused) {
                break;
            }
            let (input, answer) = match (op.object(), op) {
                (Some(object), _) => (state.get(object).into(), 0),
                (None, Op::Create(label)) => {
                    let id = self.slots.allocate(label, state).ok_or(Cutoff::TooManyObjects)?;
                    (id.0.into(), id.0.into())
                }
                (None, _) if mover == Mover::Leads => (stride.answer, stride.answer),
                (None, _) => (0, 0),
            };
            let id = match runner.as_deref_mut() {
                None => self.table.find(local, input).ok_or(Halt::Miss)?,
                Some(runner) => self.run_step(runner, state, stride.actor, input, answer)?,
            };
            let transition = self.table.transition(id);
            for &(object, value) in &transition.writes {
                state.set(object, value);
            }
            if let Some(batch) = transition.events {
                let (history, violations) = self.monitor.after(state.history(), batch, &self.judge);
                state.set_history(history);
                if !violations.is_empty() {
                    self.violated.extend_from_slice(violations);
                    if self.runs_program() {
                        break;
                    }
                }
            }
            released |= transition.released;
            phase = phase.after(mover, transition);
        }
        if released != 0 && self.reductions.has(Reduction::Collection) {
            self.slots.collect(&self.table, state, released);
        }
        Ok(())
    }

    #[inline]
    fn may_fuse(&self, state: &State, phase: Phase, op: Op, mover: Mover, fused: usize) -> bool {
        let allowed = match (mover, phase) {
            // Making an object is no step outside a search, so a schedule cannot stop before it.
            _ if matches!(op, Op::Create(_)) => return true,
            (Mover::Leads, _) => false,
            (Mover::Both | Mover::Left, _) | (_, Phase::Opening) => true,
            (_, Phase::OpeningLocked) => op.awaited().is_none(),
            (_, Phase::Committed) => false,
        };
        allowed && fused < MOST_FUSED_STEPS && !self.is_blocked(state, op)
    }

    fn tick(&mut self, state: &mut State, nanos: u64, runner: Option<&mut Runner>) {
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
