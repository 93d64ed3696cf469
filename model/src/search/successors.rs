//! Where each stride from a state leads.

use super::cleared::Actors;
use super::footprint::{Footprint, place_of_slot};
use super::reduction::Reduction;
use super::shortcuts::Shortcut;
use super::space::{Halt, Space, Stride};
use super::state::{Change, HISTORY_SLOT, State, difference, slot_of};
use super::symmetry::Images;
use crate::sim::{CLOCK, Op};
use std::ops::Range;

/// The successors of the states on a path, as a stack.
#[derive(Default)]
pub(super) struct Successors {
    pub(super) list: Vec<Successor>,
    pub(super) changes: Vec<Change>,
}

#[derive(Clone)]
pub(super) struct Successor {
    pub(super) stride: Stride,
    pub(super) fingerprint: u64,
    /// Its actor alone, or none if that is too late in the order to have a bit.
    pub(super) actor: Actors,
    pub(super) footprint: Footprint,
    /// What it does to the images of the state.
    pub(super) images: Images,
    changes: Range<u32>,
}

impl Successors {
    #[inline]
    pub(super) fn changes_of(&self, successor: &Successor) -> &[Change] {
        &self.changes[successor.changes.start as usize..successor.changes.end as usize]
    }

    /// Adds the one whose changes are those from `first_change` on.
    #[inline]
    fn push(
        &mut self,
        (stride, actor): (Stride, Actors),
        (fingerprint, images): (u64, Images),
        footprint: Footprint,
        first_change: usize,
    ) {
        let changes = first_change as u32..self.changes.len() as u32;
        self.list.push(Successor { stride, fingerprint, actor, footprint, images, changes });
    }
}

impl Space<'_> {
    /// Pushes where `stride` leads, if that is known and it violates nothing and frees nothing.
    #[inline]
    pub(super) fn take_shortcut(
        &self,
        state: &State,
        stride: (Stride, Actors),
        successors: &mut Successors,
    ) -> Option<()> {
        let actor = Some(stride.0.actor).filter(|&actor| actor != CLOCK)?;
        let shortcut = self.shortcuts.find(state.get(actor), state)?;
        if shortcut.released != 0
            && !self.slots.keeps_all(&self.table, state, &shortcut.changes, shortcut.released)
        {
            return None;
        }
        let (mut fingerprint, mut footprint) =
            (state.fingerprint() ^ shortcut.difference, shortcut.footprint);
        let (first_change, mut images) = (successors.changes.len(), shortcut.images);
        if let Some(batch) = shortcut.events {
            let history = self.monitor.quietly_after(state.history(), batch)?;
            if history != state.history() {
                fingerprint ^= difference(HISTORY_SLOT, state.history(), history);
                images =
                    images ^ self.monitor.images(state.history()) ^ self.monitor.images(history);
                footprint.writes |= place_of_slot(HISTORY_SLOT);
                successors.changes.push((HISTORY_SLOT, history));
            }
        }
        shortcut.changes.iter().for_each(|&change| successors.changes.push(change));
        successors.push(stride, (fingerprint, images), footprint, first_change);
        Some(())
    }

    /// Pushes where `stride` leads from `state`, which `path` leads to, by taking each of its steps.
    /// What it violates is left in `self.violated`.
    pub(super) fn take_stride(
        &mut self,
        state: &mut State,
        path: &[Stride],
        stride: (Stride, Actors),
        successors: &mut Successors,
    ) -> Result<(), Halt> {
        let (mark, memoises) = (state.mark(), self.reductions.has(Reduction::Memoisation));
        let fired = if memoises { self.fire(state, stride.0, None) } else { Err(Halt::Miss) };
        if let Err(halt) = fired {
            state.undo(mark);
            let Halt::Miss = halt else { return Err(halt) };
            self.learn(path, stride.0)?;
            self.fire(state, stride.0, None)?;
        }
        let (first_change, fingerprint) = (successors.changes.len(), state.fingerprint());
        state.take_back(mark, &mut successors.changes);
        let (changes, mut footprint) =
            (&successors.changes[first_change..], self.passage.footprint);
        let is_of_history = |&&(slot, _): &&Change| slot == HISTORY_SLOT;
        changes
            .iter()
            .filter(|change| !is_of_history(change))
            .for_each(|&(slot, _)| footprint.writes |= place_of_slot(slot));
        if memoises {
            self.note_shortcut(state, stride.0, changes, footprint);
        }
        if changes.iter().any(|change| is_of_history(&change)) {
            footprint.writes |= place_of_slot(HISTORY_SLOT);
        }
        successors.push(
            stride,
            (fingerprint, self.difference(state, changes)),
            footprint,
            first_change,
        );
        Ok(())
    }

    /// `stride` has just been fired from `state`, with these `changes`.
    fn note_shortcut(
        &mut self,
        state: &State,
        stride: Stride,
        changes: &[Change],
        footprint: Footprint,
    ) {
        let (local, passage) = (state.get(stride.actor), &self.passage);
        let needs_answer =
            matches!(self.table.value(local).op, Op::Choose(..) | Op::Ask(_) | Op::Settle);
        if stride.actor == CLOCK
            || needs_answer
            || passage.has_freed
            || !self.violated.is_empty()
            || self.shortcuts.find(local, state).is_some()
        {
            return;
        }
        let changes: Vec<_> =
            changes.iter().copied().filter(|&(slot, _)| slot != HISTORY_SLOT).collect();
        let mut read = vec![slot_of(stride.actor)];
        // A lock that it only releases is among those that it changes.
        for slot in passage.read.iter().copied().chain(changes.iter().map(|change| change.0)) {
            if !read.contains(&slot) {
                read.push(slot);
            }
        }
        let shortcut = Shortcut {
            difference: changes
                .iter()
                .fold(0, |all, &(slot, new)| all ^ difference(slot, state.at(slot), new)),
            images: self.difference(state, &changes),
            changes: changes.into(),
            footprint,
            events: self.monitor.joined(&passage.events),
            released: passage.released,
        };
        self.shortcuts.insert(local, state, &read[1..], shortcut);
    }
}
