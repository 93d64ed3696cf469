//! Moving a set of states that have one backdrop.

use super::Flood;
use super::algebra::{FIRST_FREE_KEY, Label, Scope, Span};
use super::moves::{Effect, EffectId, Gap, Moves, Options, Standpoint, View, ViewId};
use super::nodes::{EMPTY, Set};
use super::parts::{Backdrop, PartId, Point, VACANT};
use super::trail::Side;
use crate::scenario::Clock;
use crate::search::monitor::BatchId;
use crate::search::sprint::Stop;
use crate::search::state::{Change, FREE, slot_of};
use crate::sim::{CLOCK, Permit, tick_length};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use std::time::Duration;

/// In place of a slot's value: its whole part is vacant.
const ALL_FREE: Label = Label::MAX;

/// What is done to parts, each with all that its result depends on.
#[derive(PartialEq, Eq, Hash)]
enum Rule {
    Drift(ViewId),
    Standstills(ViewId),
    Moves(ViewId),
    SplitBy(u32),
    Write(EffectId, usize),
    Tick(u64),
    EndedSeats,
    Unmentioned(usize),
    Vacate(usize),
}

#[derive(Default)]
pub(super) struct Rules(IndexSet<Rule, FxBuildHasher>);

impl Rules {
    fn scope(&mut self, rule: Rule, span: Span) -> Scope {
        Scope { key: FIRST_FREE_KEY + self.0.insert_full(rule).0 as u32, span }
    }
}

impl Flood<'_, '_> {
    /// Adds all that the threads can do that changes nothing outside their own parts.
    pub(super) fn drift(&mut self, backdrop: Backdrop, set: Set) -> Result<Set, Stop> {
        self.map_by_options(Rule::Drift, backdrop, set, Moves::drift)
    }

    pub(super) fn standstills(&mut self, backdrop: Backdrop, set: Set) -> Result<Set, Stop> {
        self.map_by_options(Rule::Standstills, backdrop, set, Moves::itself_if_stuck)
    }

    /// Frees each seat whose thread has ended, in the states in which nothing else mentions it.
    pub(super) fn vacate_seats(&mut self, backdrop: Backdrop, mut set: Set) -> Set {
        let (parts, mut next) = (&self.parts, 0);
        loop {
            let scope = self.rules.scope(Rule::EndedSeats, Span::AllButVacant);
            let ended = self.sets.classify(set, scope, |level, part| {
                let has_ended =
                    parts.seat_at(level).is_some() && parts.summary(part).actor.is_none();
                has_ended.then_some(level as Label)
            });
            let Some(&(label, ended)) = ended.iter().find(|it| it.0 >= next) else { return set };
            let level = label as usize;
            next = label + 1;
            let seat = parts.seat_at(level).map_or(0, |seat| self.space.slots.mentions_of(seat));
            let leaves_it_alone = |part| parts.summary(part).mentions & seat == 0;
            if leaves_it_alone(backdrop.scene) {
                let scope = self.rules.scope(Rule::Unmentioned(level), Span::AllButVacant);
                let unused = self.sets.filter_map(ended, scope, |theirs, part| {
                    (theirs == level || leaves_it_alone(part)).then_some(part)
                });
                let scope = self.rules.scope(Rule::Vacate(level), Span::Level(level));
                let freed = self.sets.filter_map(unused, scope, |_, _| Some(VACANT));
                self.regions.reach(freed, &mut self.sets);
                let others = self.sets.difference(set, unused);
                set = self.sets.union(others, freed);
            }
        }
    }

    /// Takes every other move, and leaves the results waiting at their backdrops.
    pub(super) fn spread(&mut self, backdrop: Backdrop, set: Set) -> Result<(), Stop> {
        let view = self.moves.view(View { scene: backdrop.scene, glimpse: None });
        self.spread_in(view, Span::AllButVacant, backdrop, set)
    }

    fn spread_in(
        &mut self,
        view: ViewId,
        span: Span,
        from: Backdrop,
        set: Set,
    ) -> Result<(), Stop> {
        let scope = self.rules.scope(Rule::Moves(view), span);
        let images = self.learning(from, set, |Flood { sets, moves, space, parts, .. }| {
            sets.fan_out(set, scope, |level, part, images| {
                let options = moves.of(
                    Standpoint { view, history: from.history, level, part },
                    space,
                    parts,
                )?;
                images.give(moves.outward(&options).iter().copied());
                Ok(())
            })
        })?;
        for (effect, image) in images {
            match self.moves.effects[effect as usize].clone() {
                Effect::Stride { scene, events, elsewhere } => {
                    let image = self.write(image, effect, &elsewhere);
                    self.arrive_after(Backdrop { scene, ..from }, events, image)?;
                }
                Effect::Asks(level, slot) => {
                    for (glimpse, subset) in self.split(image, slot) {
                        let known = self.moves.views[view as usize].glimpsed();
                        let glimpse = Some((level, [known, &glimpse].concat().into()));
                        let view = self.moves.view(View { scene: from.scene, glimpse });
                        self.spread_in(view, Span::Level(level), from, subset)?;
                    }
                }
                Effect::Awaits(nanos) if self.space.clock == Clock::Racing => {
                    self.tick(from, image, nanos)
                }
                Effect::Awaits(nanos) => {
                    let standstills = self.standstills(from, image)?;
                    self.tick(from, standstills, nanos);
                }
            }
        }
        Ok(())
    }

    fn arrive_after(
        &mut self,
        from: Backdrop,
        events: Option<BatchId>,
        set: Set,
    ) -> Result<(), Stop> {
        let mut backdrop = from;
        if let Some(batch) = events {
            let (history, violations) =
                self.space.monitor.after(from.history, batch, &self.space.judge);
            backdrop.history = history;
            self.trail.saw_events(batch, (from.history, history));
            if let Some(violation) = violations.first().cloned() {
                let parts = self.sets.nodes.find(set, 0, |_, _| true).expect("no image is empty");
                return Err(self.violated(violation, Point { backdrop, parts }));
            }
        }
        self.arrive(backdrop, set);
        Ok(())
    }

    /// Makes `changes`, which are those of `effect` to other parts than its actor's.
    fn write(&mut self, mut set: Set, effect: EffectId, changes: &[Change]) -> Set {
        let level_of = |change: &Change| self.parts.level_of(self.space, change.0);
        let runs: Vec<_> = changes.chunk_by(|one, next| level_of(one) == level_of(next)).collect();
        for there in runs {
            let level = self.parts.level_of(self.space, there[0].0).expect("it is not the scene's");
            let scope = self.rules.scope(Rule::Write(effect, level), Span::Level(level));
            set = self.sets.filter_map(set, scope, |_, part| {
                let written = self.parts.with(self.space, part, there.iter().copied());
                self.trail.saw_side(Side::Write(effect), (part, written));
                Some(written)
            });
        }
        set
    }

    /// The subsets in which `slot` has each of its values, with all that each is known to hold.
    fn split(&mut self, set: Set, slot: u32) -> Vec<(Vec<Change>, Set)> {
        let level = self.parts.level_of(self.space, slot).expect("the scene is always in view");
        let scope = self.rules.scope(Rule::SplitBy(slot), Span::Level(level));
        let subsets = self.sets.classify(set, scope, |_, part| {
            Some(if part == VACANT { ALL_FREE } else { self.parts.value_at(part, slot) })
        });
        let glimpse = |value| match self.parts.seat_at(level).filter(|_| value == ALL_FREE) {
            Some(seat) => self.space.slots.objects_of(seat).map(|it| (slot_of(it), FREE)).collect(),
            None => vec![(slot, value)],
        };
        subsets.into_iter().map(|(value, subset)| (glimpse(value), subset)).collect()
    }

    /// In each state of `set`, some deadline is `nanos` away.
    fn tick(&mut self, from: Backdrop, set: Set, nanos: u64) {
        let now = self.space.table.value(self.parts.value_at(from.scene, slot_of(CLOCK))).word;
        let permit = Permit::timed(Duration::from_nanos(nanos));
        if tick_length([permit].into_iter(), now, self.space.plan.scenario.until).is_none() {
            return;
        }
        let scope = self.rules.scope(Rule::Tick(nanos), Span::AllButVacant);
        let set = self.sets.filter_map(set, scope, |_, part| {
            let is_in_time =
                self.parts.deadline_of(self.space, part).is_none_or(|left| left >= nanos);
            let ticked = is_in_time.then(|| self.parts.ticked(self.space, part, nanos))?;
            self.trail.saw_side(Side::Tick(nanos), (part, ticked));
            Some(ticked)
        });
        if set != EMPTY {
            let scene = self.parts.ticked(self.space, from.scene, nanos);
            self.trail.saw_tick(nanos, (from.scene, scene));
            self.arrive(Backdrop { scene, ..from }, set);
        }
    }

    fn map_by_options(
        &mut self,
        rule: fn(ViewId) -> Rule,
        backdrop: Backdrop,
        set: Set,
        images_of: impl for<'m> Fn(&'m Moves, &Options) -> &'m [PartId],
    ) -> Result<Set, Stop> {
        let view = self.moves.view(View { scene: backdrop.scene, glimpse: None });
        let (scope, history) = (self.rules.scope(rule(view), Span::AllButVacant), backdrop.history);
        self.learning(backdrop, set, |Flood { sets, moves, space, parts, .. }| {
            sets.map(set, scope, |level, part, images| {
                let options = moves.of(Standpoint { view, history, level, part }, space, parts)?;
                images.give(images_of(moves, &options).iter().copied());
                Ok(())
            })
        })
    }

    /// Calls `attempt` until it finds no gap. `set` must hold each part that it asks the moves of.
    fn learning<T>(
        &mut self,
        backdrop: Backdrop,
        set: Set,
        attempt: impl Fn(&mut Self) -> Result<T, Gap>,
    ) -> Result<T, Stop> {
        loop {
            let (level, part, strides) = match attempt(self) {
                Ok(result) => return Ok(result),
                Err(Gap::Unlearned(level, part, strides)) => (level, part, strides),
                Err(Gap::Unfit) => return Err(Stop::Unfit),
                Err(Gap::Halt(halt)) => return Err(halt.into()),
            };
            let parts =
                self.sets.nodes.find(set, level + 1, |at, theirs| at != level || theirs == part);
            let mut path =
                self.path_to(Point { backdrop, parts: parts.expect("it is in the set") })?;
            path.extend(strides);
            let last = path.pop().expect("a gap ends with a stride");
            self.space.learn(&path, last)?;
            self.check_assumptions()?;
        }
    }
}
