//! A depth-first picker that visits every state, with state caching and sleep sets.
//!
//! Unlike the search, it learns no transitions: each run is the real code from the start.

use super::fingerprint::{MOST_OBJECTS, fingerprint};
use super::gate::Picker;
use super::threads::Turn;
use crate::budget::Cutoff;
use crate::engines::hosted::{End, Ledger, Place, Run, Touch};
use crate::sim::{CLOCK, Move, Op};
use rustc_hash::FxHashMap;
use shuttle::scheduler::{Task, TaskId};
use std::cell::Cell;
use std::collections::hash_map::Entry;

thread_local! {
    /// What the steps since the last decision have touched.
    static FOOTPRINT: Cell<Footprint> = Cell::default();
}

/// A set of movers. A thread's bit is its object's, which is the same whenever the state is.
type Movers = u128;

/// Sets of [`Place`]s. Two places may share a bit, which only makes more steps conflict.
#[derive(Clone, Copy, Default)]
struct Footprint {
    reads: u128,
    writes: u128,
}

pub(super) struct Exhaustive {
    /// For each state, the movers that were asleep at every visit, and so have not moved from it.
    visited: FxHashMap<u128, Movers>,
    path: Vec<Node>,
    /// How many decisions this run has made.
    depth: usize,
    is_fresh: bool,
    /// The time is part of a state only if something can tell it.
    keeps_time: bool,
}

struct Node {
    fingerprint: u128,
    /// The last is the one being explored.
    turns: Vec<(Turn, Movers)>,
    /// Movers that need not go first from here, as an earlier branch has covered that.
    asleep: Vec<(Movers, Footprint)>,
    /// Of the turn being explored, once it has been taken.
    footprint: Footprint,
}

/// Adds the last step of `run` to the current turn's footprint.
pub(super) fn witness(run: &Run) {
    let mut footprint = FOOTPRINT.get();
    footprint.reads |= bit(Place::Ledger(Ledger::Everything));
    footprint.reads |= run.last_op().object().map_or(0, |object| bit(Place::Object(object)));
    // Objects are numbered in the order in which they are made.
    if let Op::Create(_) = run.last_op() {
        footprint.writes |= bit(Place::Ledger(Ledger::Choices));
    }
    for touch in &run.touches {
        match *touch {
            Touch::Read(place) => footprint.reads |= bit(place),
            Touch::Write(place) => footprint.writes |= bit(place),
        }
    }
    FOOTPRINT.set(footprint);
}

fn bit(place: Place) -> u128 {
    const TASKS: usize = 16;
    const OBJECTS: usize = u128::BITS as usize - Ledger::COUNT - TASKS;
    1 << match place {
        Place::Ledger(ledger) => ledger as usize,
        Place::Task(task) => Ledger::COUNT + task.0 % TASKS,
        Place::Object(object) => Ledger::COUNT + TASKS + object.index() % OBJECTS,
    }
}

impl Footprint {
    fn commutes_with(self, other: Self) -> bool {
        self.writes & (other.reads | other.writes) == 0 && other.writes & self.reads == 0
    }
}

impl Exhaustive {
    pub(super) fn new(keeps_time: bool) -> Self {
        let visited = FxHashMap::default();
        Self { visited, path: Vec::new(), depth: 0, is_fresh: true, keeps_time }
    }

    pub(super) fn states(&self) -> u64 {
        self.visited.len() as u64
    }

    /// The node for a state past the end of the path, unless nothing is left to try from it.
    fn enter(&mut self, run: &Run) -> Option<Node> {
        let mut asleep = Vec::new();
        if let Some(parent) = self.path.last() {
            asleep
                .extend(parent.asleep.iter().filter(|(_, of)| of.commutes_with(parent.footprint)));
        }
        let sleepers = asleep.iter().fold(0, |all, (mover, _)| all | mover);
        let fingerprint = fingerprint(run, self.keeps_time);
        let due = match self.visited.entry(fingerprint) {
            Entry::Vacant(entry) => !*entry.insert(sleepers),
            Entry::Occupied(mut entry) => {
                let before = entry.insert(entry.get() & sleepers);
                asleep.retain(|(mover, _)| before & mover != 0);
                before & !sleepers
            }
        };
        let mut turns = Vec::new();
        for &mover in run.referee.offered().iter().rev() {
            let (object, op) = match mover {
                Move::Tick => (CLOCK, None),
                Move::Thread(id) => {
                    (run.world().thread(id).object, Some(run.world().thread(id).op))
                }
            };
            let turn = |number| Turn { mover, number };
            match (op, 1 << object.index()) {
                (_, bit) if due & bit == 0 => {}
                // A choice never sleeps, as each answer has a footprint of its own.
                (Some(Op::Choose(most, coverage)), _) => {
                    turns.extend(coverage.answers(most).map(|number| (turn(number), 0)));
                }
                (_, bit) => turns.push((turn(0), bit)),
            }
        }
        let footprint = Footprint::default();
        (!turns.is_empty()).then_some(Node { fingerprint, turns, asleep, footprint })
    }

    /// Adds to the last turn what it has touched. That is the same each time that it is repeated.
    fn close_turn(&mut self) {
        let footprint = FOOTPRINT.take();
        if let Some(node) = self.depth.checked_sub(1).map(|last| &mut self.path[last]) {
            node.footprint.reads |= footprint.reads;
            node.footprint.writes |= footprint.writes;
        }
    }
}

impl Picker for Exhaustive {
    fn begin_run(&mut self) -> bool {
        self.close_turn();
        self.depth = 0;
        while let Some(node) = self.path.last_mut() {
            let footprint = std::mem::take(&mut node.footprint);
            node.asleep.extend(node.turns.pop().map(|(_, mover)| (mover, footprint)));
            if !node.turns.is_empty() {
                return true;
            }
            self.path.pop();
        }
        std::mem::take(&mut self.is_fresh)
    }

    fn pick(&mut self, run: &Run, _: &[&Task], _: Option<TaskId>) -> Result<Turn, End> {
        self.close_turn();
        if run.world().objects.len() > MOST_OBJECTS {
            return Err(End::CutShort(Cutoff::TooManyObjects));
        }
        if self.depth == self.path.len() {
            let node = self.enter(run).ok_or(End::Stopped)?;
            self.path.push(node);
        } else if self.depth + 1 == self.path.len()
            && self.path[self.depth].fingerprint != fingerprint(run, self.keeps_time)
        {
            return Err(End::CutShort(Cutoff::Nondeterminism));
        }
        self.depth += 1;
        Ok(self.path[self.depth - 1].turns.last().expect("a node on the path has a turn").0)
    }
}
