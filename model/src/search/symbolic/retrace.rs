//! A path to a state that has been reached, found by walking back. Real code can be run only from
//! the start, and a set remembers no paths.

use super::Flood;
use super::moves::{Effect, Inflow};
use super::parts::{Backdrop, Point, VACANT};
use crate::search::space::Stride;
use crate::search::sprint::Stop;
use crate::sim::CLOCK;
use rustc_hash::FxHashSet;

impl Flood<'_, '_> {
    /// Each state that is reached, but the first, follows another. So only a cycle can lead astray.
    pub(super) fn path_to(&mut self, mut point: Point) -> Result<Vec<Stride>, Stop> {
        let (mut path, mut seen) = (Vec::new(), FxHashSet::default());
        while point != self.trail.start {
            let (before, stride) = self.step_back(&point).expect("a state follows another");
            if !seen.insert(std::mem::replace(&mut point, before)) {
                return Err(Stop::Unfit);
            }
            path.push(stride);
        }
        path.reverse();
        Ok(path)
    }

    fn step_back(&mut self, point: &Point) -> Option<(Point, Stride)> {
        (0..point.parts.len())
            .find_map(|level| self.before_stride(point, level))
            .or_else(|| self.before_tick(point))
            .or_else(|| self.before_vacating(point))
    }

    fn before_stride(&mut self, point: &Point, level: usize) -> Option<(Point, Stride)> {
        let inflows = self.moves.inflows.get(&(point.backdrop.scene, point.parts[level]))?;
        inflows.iter().find_map(|&Inflow { view, part, effect, answer }| {
            let view = &self.moves.views[view as usize];
            let Effect::Stride { events, elsewhere, .. } = &self.moves.effects[effect as usize]
            else {
                return None;
            };
            let histories = match *events {
                None => std::slice::from_ref(&point.backdrop.history),
                Some(batch) => self.trail.histories.get(&(point.backdrop.history, batch))?,
            };
            for &(slot, old) in view.glimpsed() {
                let new = elsewhere.iter().find(|change| change.0 == slot).map_or(old, |it| it.1);
                let theirs = point.part(self.parts.level_of(self.space, slot)?);
                (self.parts.value_at(theirs, slot) == new).then_some(())?;
            }
            let mut before = point.clone();
            before.parts[level] = part;
            self.parts.apply(self.space, &mut before, view.glimpsed());
            let backdrops =
                histories.iter().map(|&history| Backdrop { scene: view.scene, history });
            before.backdrop = backdrops.into_iter().find(|&backdrop| {
                let reached = self.regions.reached(backdrop, &self.sets);
                reached.is_some_and(|(nodes, set)| nodes.contains(set, &before.parts))
            })?;
            Some((before, Stride { actor: self.parts.summary(part).actor?, answer }))
        })
    }

    fn before_tick(&mut self, point: &Point) -> Option<(Point, Stride)> {
        let levels = point.parts.len();
        let ticks = self.trail.ticks.get(&point.backdrop.scene)?;
        let mut choices = ticks.iter().flat_map(|&tick| (0..levels).map(move |due| (tick, due)));
        choices.find_map(|((scene, nanos), due)| {
            let backdrop = Backdrop { scene, ..point.backdrop };
            let (nodes, reached) = self.regions.reached(backdrop, &self.sets)?;
            let parts = nodes.find(reached, levels, |level, part| {
                let left = self.parts.deadline_of(self.space, part);
                (if level == due {
                    left == Some(nanos)
                } else {
                    left.is_none_or(|left| left >= nanos)
                }) && self.parts.ticked(self.space, part, nanos) == point.part(level)
            })?;
            Some((Point { backdrop, parts }, Stride { actor: CLOCK, answer: nanos }))
        })
    }

    fn before_vacating(&self, point: &Point) -> Option<(Point, Stride)> {
        let (nodes, reached) = self.regions.reached(point.backdrop, &self.sets)?;
        let levels = 0..self.space.slots.clients.len() + self.space.slots.seats_in_use();
        levels.filter(|&level| point.part(level) == VACANT).find_map(|level| {
            let seat = self.parts.seat_at(level)?;
            let parts =
                nodes.find(reached, point.parts.len().max(level + 1), |at, part| {
                    match at == level {
                        true => part != VACANT && self.parts.summary(part).actor.is_none(),
                        false => part == point.part(at),
                    }
                })?;
            Some((Point { parts, ..*point }, Stride::vacating(seat)))
        })
    }
}
