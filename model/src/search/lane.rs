//! One depth-first path of a [sprint](super::sprint), with sleep sets.
//!
//! A state is cleared only after all that follows it, so a cycle shows as a path that never ends.

use super::cleared::{Actors, View};
use super::footprint::Footprint;
use super::reduction::Reduction;
use super::space::{Halt, Observations, Space, Stride, Wanted};
use super::sprint::Stop;
use super::state::{Mark, State, ValueId};
use super::successors::{Successor, Successors};
use super::symmetry::{Canon, Images};
use super::witness::{Lead, unshortened};
use crate::Scenario;
use rustc_hash::FxHashSet;
use std::ops::ControlFlow::{self, Break, Continue};

/// The path is looked through for a repeat at this length, and at each doubling of it.
const LONG_PATH: usize = 512;

/// What the lanes of one thread have seen.
pub(super) struct Sightings {
    /// How many states were new to them.
    pub(super) entered: u64,
    pub(super) final_histories: FxHashSet<ValueId>,
    pub(super) observations: Observations,
}

pub(super) struct Lane {
    /// It decides the order of successors. With 0, that is the order which repeats the least work.
    seed: u64,
    state: State,
    frames: Vec<Frame>,
    path: Vec<Stride>,
    successors: Successors,
    /// Of each of the successors.
    canons: Vec<Canon>,
    long_path: usize,
}

/// How a lane comes to a state.
#[derive(Clone, Copy)]
struct Arrival {
    /// Undoes the stride that led here.
    mark: Mark,
    images: Images,
    canon: Canon,
    /// The actors whose runs from here are left to other paths.
    asleep: Actors,
}

/// A state on the path.
struct Frame {
    arrival: Arrival,
    first_successor: usize,
    first_change: usize,
    /// The actors that move from here.
    awake: Actors,
    /// Of their strides, and those of the actors that are asleep.
    footprints: [Footprint; Actors::BITS as usize],
}

impl Sightings {
    pub(super) fn new(scenario: &Scenario) -> Self {
        Self {
            entered: 0,
            final_histories: FxHashSet::default(),
            observations: Observations::new(scenario),
        }
    }
}

impl Lane {
    pub(super) fn new(
        space: &mut Space<'_>,
        seed: u64,
        cleared: &View<'_>,
        sightings: &mut Sightings,
    ) -> Result<Self, Stop> {
        let (frames, path, successors, canons) = Default::default();
        let mut lane = Self {
            seed,
            state: space.initial.with(&[]),
            frames,
            path,
            successors,
            canons,
            long_path: LONG_PATH,
        };
        sightings.entered += u64::from(seed == 0);
        let images = space.images_of(&lane.state);
        let start = Arrival {
            mark: lane.state.mark(),
            images,
            canon: images.canon(space.seatings),
            asleep: 0,
        };
        lane.enter(space, cleared, sightings, start, Wanted::ALL)?;
        Ok(lane)
    }

    /// Goes on to the next state that needs exploring. Breaks if there is none.
    #[inline]
    pub(super) fn advance(
        &mut self,
        space: &mut Space<'_>,
        cleared: &mut View<'_>,
        sightings: &mut Sightings,
    ) -> Result<ControlFlow<()>, Stop> {
        while let Some(frame) = self.frames.last() {
            if self.successors.list.len() == frame.first_successor {
                let Arrival { mark, canon, asleep, .. } = frame.arrival;
                cleared.insert(canon.fingerprint, canon.store(asleep));
                self.state.undo(mark);
                self.successors.changes.truncate(frame.first_change);
                self.path.pop();
                self.frames.pop();
                continue;
            }
            let (next, canon) = self
                .successors
                .list
                .pop()
                .zip(self.canons.pop())
                .expect("the frame has a successor left");
            let asleep = if space.reductions.has(Reduction::SleepSets) {
                frame.asleep_after(&next)
            } else {
                0
            };
            let (asleep, wanted) =
                match cleared.get(canon.fingerprint).map(|left_out| canon.load(left_out)) {
                    Some(left_out) if left_out & !asleep == 0 => continue,
                    Some(left_out) => (left_out & asleep, Wanted::Only(left_out & !asleep)),
                    None => {
                        sightings.entered += 1;
                        (asleep, Wanted::AllBut(asleep))
                    }
                };
            let images = frame.arrival.images ^ next.images;
            let arrival = Arrival { mark: self.state.mark(), images, canon, asleep };
            self.state.apply(self.successors.changes_of(&next), next.fingerprint);
            self.path.push(next.stride);
            return self.enter(space, cleared, sightings, arrival, wanted).map(Continue);
        }
        Ok(Break(()))
    }

    #[inline]
    fn enter(
        &mut self,
        space: &mut Space<'_>,
        cleared: &View<'_>,
        sightings: &mut Sightings,
        arrival: Arrival,
        wanted: Wanted,
    ) -> Result<(), Stop> {
        let (first_successor, first_change) =
            (self.successors.list.len(), self.successors.changes.len());
        let seen = &mut sightings.observations;
        let is_final =
            space.expand(&mut self.state, &self.path, wanted, &mut self.successors, seen)?;
        if is_final
            || space.has_revised
            || !seen.violations.is_empty()
            || self.path.len() == self.long_path
        {
            self.take_note(space, sightings, is_final)?;
        }
        let footprints = self.frames.last().map(|parent| parent.footprints).unwrap_or_default();
        let frame = self.frames.push_mut(Frame {
            arrival,
            first_successor,
            first_change,
            awake: 0,
            footprints,
        });
        let fresh = &mut self.successors.list[first_successor..];
        if fresh.len() > 1 {
            // The last is taken first, and the first actor leaves the fewest asleep.
            let dice = arrival.canon.fingerprint.wrapping_mul(2 * self.seed + 1) >> 32;
            let first = if self.seed == 0 { 0 } else { (dice * fresh.len() as u64) >> 32 };
            fresh.swap(first as usize, fresh.len() - 1);
        }
        for next in fresh {
            let canon = (arrival.images ^ next.images).canon(space.seatings);
            cleared.prefetch(canon.fingerprint);
            self.canons.push(canon);
            frame.wake(next);
        }
        Ok(())
    }

    #[cold]
    fn take_note(
        &mut self,
        space: &mut Space<'_>,
        sightings: &mut Sightings,
        is_final: bool,
    ) -> Result<(), Stop> {
        if let Some((violation, stride)) = sightings.observations.violations.drain(..).next() {
            let path = self.path.iter().copied().chain(stride).collect();
            return Err(Stop::Violation(unshortened(space, Lead { violation, path, cycle: None })));
        }
        if space.has_revised {
            return Err(Halt::Reclassify.into());
        }
        if is_final {
            sightings.final_histories.insert(self.state.history());
            space.confirm(&self.path)?;
        }
        if self.path.len() == self.long_path {
            self.long_path *= 2;
            let distinct: FxHashSet<_> =
                self.frames.iter().map(|frame| frame.arrival.canon.fingerprint).collect();
            if distinct.len() < self.frames.len() {
                return Err(Stop::Unfit);
            }
        }
        Ok(())
    }
}

impl Frame {
    #[inline]
    fn wake(&mut self, next: &Successor) {
        if let Some(footprint) = self.footprints.get_mut(next.actor.trailing_zeros() as usize) {
            // A choice has a stride for each answer.
            if self.awake & next.actor == 0 {
                *footprint = Footprint::default();
            }
            footprint.add(next.footprint);
            self.awake |= next.actor;
        }
    }

    /// An actor sleeps on if the stride commutes with its own. Of two that are awake, the later
    /// leaves the earlier asleep, whichever of them a lane takes first.
    #[inline]
    fn asleep_after(&self, next: &Successor) -> Actors {
        let commuting = self.footprints.iter().enumerate().fold(0, |all, (actor, footprint)| {
            all | Actors::from(footprint.commutes_with(next.footprint)) << actor
        });
        commuting & (self.arrival.asleep | self.awake & next.actor.wrapping_sub(1))
    }
}
