//! The first pass of a search: depth first with sleep sets, on every core. It can only show that
//! all runs are finite and violate nothing. At a violation or a cycle it gives way to the
//! [plain search](super::dfs), so what is reported never depends on the cores.
//!
//! Each thread explores the whole graph along a few [lanes](super::lane), and each lane skips what
//! any has cleared. So no work is handed out, and the first to finish ends it.

use super::Finding;
use super::cleared::{Cleared, View};
use super::lane::{Lane, Sightings};
use super::space::{Halt, Setting, Space};
use super::witness::unlimited;
use crate::budget::{Cutoff, Polled};
use crate::properties::Outcome;
use crate::scenario::ConditionId;
use std::collections::BTreeSet;
use std::num::NonZero;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::thread;

/// Below this many states, more threads would only learn the same table again, and the set of
/// states is in the processor's cache.
const STATES_FOR_HELP: u64 = 200_000;

/// A thread takes this many paths in turn, so that each waits for memory while the others work.
const LANES: usize = 4;

/// How many states a thread enters between two looks at what the others do.
const BATCH: usize = 256;

/// Why a sprint or a flood ends early.
pub(super) enum Stop {
    Halt(Halt),
    /// It has met what it cannot judge, such as a cycle.
    Unfit,
    /// With a schedule that depends on chance, for when the plain search does not get that far.
    Violation(Finding),
    /// Another thread has ended it.
    Overtaken,
}

/// What a sprint has seen.
#[derive(Default)]
pub(super) struct Tally {
    pub(super) states: u64,
    pub(super) outcomes: BTreeSet<Outcome>,
    pub(super) unreached: Vec<ConditionId>,
    /// Those of the other threads' spaces.
    pub(super) executions: u64,
}

struct Track {
    cleared: Cleared,
    /// The states that were new to the thread that entered them. A few are counted twice.
    entered: AtomicU64,
    is_over: AtomicBool,
    most_states: u64,
}

pub(super) fn sprint(
    space: &mut Space<'_>,
    setting: &Setting,
    threads: Option<NonZero<usize>>,
    most_states: u64,
    show_progress: &mut dyn FnMut(u64),
) -> (Tally, Result<(), Stop>) {
    let (entered, is_over) = Default::default();
    let track = &Track { cleared: Cleared::new(), entered, is_over, most_states };
    let registry = space.registry.clone();
    let help = |seed| {
        // The first thread keeps to the limits, and the others end when it does.
        let mut budget = unlimited();
        let mut space = Space::new(setting, registry.clone(), &mut budget);
        let (tally, result) = Sprinter::new(track, &space, seed).run(&mut space, &mut |_, _| {});
        (Tally { executions: space.executions(), ..tally }, result)
    };
    let (mut tally, results) = thread::scope(|scope| {
        let (mut helpers, mut has_asked) = (Vec::new(), false);
        let mut on_batch = |states, polled| {
            if states >= STATES_FOR_HELP && !std::mem::replace(&mut has_asked, true) {
                let threads =
                    threads.or(thread::available_parallelism().ok()).map_or(1, NonZero::get);
                // With no thread to be had, the search is only slower.
                let start =
                    |seed| thread::Builder::new().spawn_scoped(scope, move || help(seed)).ok();
                helpers.extend((1..threads as u64).map(start));
            }
            if polled == Polled::Yes {
                show_progress(states);
            }
        };
        let (mut tally, result) = Sprinter::new(track, space, 0).run(space, &mut on_batch);
        let mut results = vec![result];
        for helper in helpers.into_iter().flatten() {
            let (theirs, result) =
                helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            tally.outcomes.extend(theirs.outcomes);
            tally.unreached.retain(|entry| theirs.unreached.contains(entry));
            tally.executions += theirs.executions;
            results.push(result);
        }
        (tally, results)
    });
    let result = results.into_iter().min_by_key(|result| match result {
        Err(Stop::Violation(_)) => 0,
        Err(Stop::Halt(Halt::Track(_))) => 1,
        Err(Stop::Halt(Halt::Reclassify)) => 2,
        Ok(()) => 3,
        Err(Stop::Unfit | Stop::Halt(_)) => 4,
        Err(Stop::Overtaken) => 5,
    });
    let result = match result.expect("the first thread has a result") {
        // A thread that was overtaken may have found an assumption wrong in its last batch.
        Ok(()) if space.is_outdated() => Err(Stop::Halt(Halt::Reclassify)),
        result => result,
    };
    tally.states = if result.is_ok() { track.cleared.len() } else { track.entered.load(Relaxed) };
    (tally, result)
}

/// One thread's part.
struct Sprinter<'a> {
    track: &'a Track,
    cleared: View<'a>,
    number: u64,
    sightings: Sightings,
}

impl<'a> Sprinter<'a> {
    fn new(track: &'a Track, space: &Space<'_>, number: u64) -> Self {
        Self {
            track,
            cleared: track.cleared.view(),
            number,
            sightings: Sightings::new(&space.plan.scenario),
        }
    }

    fn run(
        mut self,
        space: &mut Space<'_>,
        on_batch: &mut dyn FnMut(u64, Polled),
    ) -> (Tally, Result<(), Stop>) {
        /// Ends the others' runs too, even after a panic.
        struct Finish<'a>(&'a AtomicBool);
        impl Drop for Finish<'_> {
            fn drop(&mut self) {
                self.0.store(true, Relaxed);
            }
        }
        let _finish = Finish(&self.track.is_over);
        let result = self.explore(space, on_batch);
        let Sightings { entered, final_histories, observations } = self.sightings;
        self.track.entered.fetch_add(entered, Relaxed);
        let outcomes = space.outcomes(final_histories.into_iter());
        (Tally { outcomes, unreached: observations.unreached, ..Tally::default() }, result)
    }

    fn explore(
        &mut self,
        space: &mut Space<'_>,
        on_batch: &mut dyn FnMut(u64, Polled),
    ) -> Result<(), Stop> {
        let (mut lanes, mut states) = (Vec::new(), 0);
        loop {
            let wanted = if states < STATES_FOR_HELP { 1 } else { LANES };
            while lanes.len() < wanted {
                let seed = self.number * LANES as u64 + lanes.len() as u64;
                lanes.push(Lane::new(space, seed, &self.cleared, &mut self.sightings)?);
            }
            let left = self.track.most_states.saturating_sub(states + self.sightings.entered);
            for _ in 0..(left.min(BATCH as u64) as usize).div_ceil(wanted) {
                for lane in &mut lanes {
                    if lane.advance(space, &mut self.cleared, &mut self.sightings)?.is_break() {
                        return Ok(());
                    }
                }
            }
            let entered = std::mem::take(&mut self.sightings.entered);
            states = self.track.entered.fetch_add(entered, Relaxed) + entered;
            if states >= self.track.most_states {
                return Err(Halt::Cutoff(Cutoff::States(self.track.most_states)).into());
            }
            self.cleared.expect(states);
            on_batch(states, space.budget.spend(BATCH as u32).map_err(Halt::Cutoff)?);
            if self.track.is_over.load(Relaxed) {
                return Err(Stop::Overtaken);
            }
        }
    }
}

impl From<Halt> for Stop {
    fn from(halt: Halt) -> Self {
        Self::Halt(halt)
    }
}
