//! Who moves next in a simulation.

use super::ThreadId;
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{RngCore, SeedableRng};

/// One step of a simulation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Move {
    /// A thread takes its next shared operation.
    Thread(ThreadId),
    /// The clock moves to the earliest deadline.
    Tick,
}

/// Decides the schedule of a simulation. The same decisions give the same run.
///
/// ```
/// use juc_model::sim::{Move, Scheduler};
/// use juc_model::{Scenario, Simulation};
///
/// /// Always moves the oldest thread that can.
/// struct Oldest;
///
/// impl Scheduler for Oldest {
///     fn next_move(&mut self, enabled: &[Move]) -> Option<Move> {
///         enabled.first().copied()
///     }
///     fn choose(&mut self, _most: u64) -> Option<u64> {
///         Some(0)
///     }
/// }
///
/// let text = "[pool]\ncore = 1\ncapacity = 1\n[threads]\nclient = ['execute A']";
/// let scenario = Scenario::parse("one.toml", text)?;
/// let run = Simulation::new(&scenario, juc::Semantics::Juc).run(&mut Oldest);
/// assert_eq!(run.outcome.to_string(), "A ran");
/// # Ok::<(), juc_model::scenario::ScenarioError>(())
/// ```
pub trait Scheduler {
    /// Picks one of `enabled`, which is sorted and not empty. `None` ends the run.
    fn next_move(&mut self, enabled: &[Move]) -> Option<Move>;

    /// Picks a number from 0 to `most`, for the thread that was just picked: a point in a range of
    /// time, or a place in the worker set. `None` ends the run.
    fn choose(&mut self, most: u64) -> Option<u64>;
}

/// One decision of a [`Scheduler`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Choice {
    /// Its answer to [`next_move`](Scheduler::next_move).
    Move(Move),
    /// Its answer to [`choose`](Scheduler::choose).
    Number(u64),
}

/// Picks at random. A seed gives the same schedule on every machine.
#[derive(Clone, Debug)]
pub struct Seeded(Xoshiro256PlusPlus);

impl Seeded {
    /// The scheduler for `seed`.
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    fn up_to(&mut self, most: u64) -> u64 {
        ((u128::from(self.0.next_u64()) * (u128::from(most) + 1)) >> u64::BITS) as u64
    }
}

impl Scheduler for Seeded {
    fn next_move(&mut self, enabled: &[Move]) -> Option<Move> {
        Some(enabled[self.up_to(enabled.len() as u64 - 1) as usize])
    }

    fn choose(&mut self, most: u64) -> Option<u64> {
        Some(self.up_to(most))
    }
}

/// Repeats recorded decisions, and ends the run when they are used up or one does not fit.
#[derive(Clone, Debug)]
pub struct Replay<'a>(&'a [Choice]);

impl<'a> Replay<'a> {
    /// The scheduler that repeats `schedule`.
    pub fn new(schedule: &'a [Choice]) -> Self {
        Self(schedule)
    }

    /// The decisions that have not been used. If any are left after a run, it went another way.
    pub fn unused(&self) -> &'a [Choice] {
        self.0
    }

    fn take<T>(&mut self, fits: impl FnOnce(Choice) -> Option<T>) -> Option<T> {
        let (&choice, rest) = self.0.split_first()?;
        fits(choice).inspect(|_| self.0 = rest)
    }
}

impl Scheduler for Replay<'_> {
    fn next_move(&mut self, enabled: &[Move]) -> Option<Move> {
        self.take(|choice| match choice {
            Choice::Move(chosen) if enabled.contains(&chosen) => Some(chosen),
            _ => None,
        })
    }

    fn choose(&mut self, most: u64) -> Option<u64> {
        self.take(|choice| match choice {
            Choice::Number(number) if number <= most => Some(number),
            _ => None,
        })
    }
}
