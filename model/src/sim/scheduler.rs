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

    /// Whether it never ends a run. If so, a thread that alone can move may take several steps
    /// before [`next_move`](Self::next_move) is called for them, which is quicker.
    fn never_stops(&self) -> bool {
        false
    }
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
    #[inline]
    fn next_move(&mut self, enabled: &[Move]) -> Option<Move> {
        Some(enabled[self.up_to(enabled.len() as u64 - 1) as usize])
    }

    fn choose(&mut self, most: u64) -> Option<u64> {
        Some(self.up_to(most))
    }

    fn never_stops(&self) -> bool {
        true
    }
}

/// Probabilistic concurrency testing: moves the thread with the highest priority, and at a few
/// random steps gives the mover the lowest.
///
/// A fault that needs `depth` orderings among `n` threads in a run of `k` steps is found with a
/// chance of at least 1 in `n * k^(depth - 1)`. The clock counts as a thread.
#[derive(Clone, Debug)]
pub struct Pct {
    dice: Seeded,
    /// The clock's, then each thread's. Those that were lowered are negative.
    priorities: Vec<i64>,
    /// The steps at which the mover is lowered, latest first.
    changes: Vec<u64>,
    steps: u64,
}

impl Pct {
    /// The mover is also lowered once in this many steps, so that a retry loop starves no one.
    const SLICE: u64 = 1000;

    /// The scheduler for `seed`, for a run of about `length` steps.
    pub fn new(seed: u64, depth: usize, length: u64) -> Self {
        let mut dice = Seeded::new(seed);
        let mut changes: Vec<_> = (1..depth).map(|_| 1 + dice.up_to(length)).collect();
        changes.sort_unstable_by(|one, other| other.cmp(one));
        changes.dedup();
        Self { dice, priorities: Vec::with_capacity(8), changes, steps: 0 }
    }

    fn priority(&mut self, mover: Move) -> &mut i64 {
        let place = match mover {
            Move::Tick => 0,
            Move::Thread(thread) => thread.0 + 1,
        };
        while self.priorities.len() <= place {
            self.priorities.push(self.dice.up_to(u32::MAX.into()) as i64);
        }
        &mut self.priorities[place]
    }
}

impl Scheduler for Pct {
    fn next_move(&mut self, enabled: &[Move]) -> Option<Move> {
        let chosen = enabled.iter().copied().max_by_key(|&mover| *self.priority(mover))?;
        self.steps += 1;
        let steps = self.steps;
        if self.changes.pop_if(|at| *at == steps).is_some() || steps.is_multiple_of(Self::SLICE) {
            *self.priority(chosen) = -(steps as i64);
        }
        Some(chosen)
    }

    fn choose(&mut self, most: u64) -> Option<u64> {
        self.dice.choose(most)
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
