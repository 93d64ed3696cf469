//! The threads that can move, kept up to date at a cost that does not grow with those that cannot.

use crate::sim::{Execution, Move, ObjectId, Op, ThreadId};
use rustc_hash::FxHashMap;

#[derive(Default)]
pub(super) struct Enabled {
    /// Sorted. Threads at an `Ask` or a `Settle` are not among them.
    pub(super) moves: Vec<Move>,
    /// The threads that have not ended, sorted.
    pub(super) alive: Vec<ThreadId>,
    /// The threads at an `Ask` or a `Settle`, for which the whole state decides.
    pub(super) special: Vec<ThreadId>,
    /// The threads whose operation may have to wait for each object.
    waiting: FxHashMap<ObjectId, Vec<ThreadId>>,
    known_threads: usize,
}

impl Enabled {
    /// Call before `thread` takes a step.
    pub(super) fn withdraw(&mut self, thread: ThreadId, op: Op) {
        if let Some(threads) = op.awaited().and_then(|object| self.waiting.get_mut(&object)) {
            threads.retain(|&other| other != thread);
        }
        self.special.retain(|&other| other != thread);
    }

    /// Call after each step, with the thread that took it, and once at the start.
    pub(super) fn update(&mut self, execution: &Execution, stepped: Option<ThreadId>) {
        let world = execution.world();
        let new = (self.known_threads..world.threads.len()).map(ThreadId);
        self.known_threads = world.threads.len();
        self.alive.extend(new.clone());
        for thread in stepped.into_iter().chain(new) {
            let op = world.thread(thread).op;
            match op {
                Op::Ended => self.alive.retain(|&other| other != thread),
                Op::Ask(_) | Op::Settle => self.special.push(thread),
                _ => {}
            }
            if let Some(object) = op.awaited() {
                self.waiting.entry(object).or_default().push(thread);
            }
            let ordinary = !matches!(op, Op::Ended | Op::Ask(_) | Op::Settle);
            set(&mut self.moves, thread, ordinary && !execution.is_blocked(thread));
        }
        for &thread in world.touched.iter().filter_map(|object| self.waiting.get(object)).flatten()
        {
            set(&mut self.moves, thread, !execution.is_blocked(thread));
        }
    }
}

fn set(moves: &mut Vec<Move>, thread: ThreadId, can_move: bool) {
    match (moves.binary_search(&Move::Thread(thread)), can_move) {
        (Err(place), true) => moves.insert(place, Move::Thread(thread)),
        (Ok(place), false) => drop(moves.remove(place)),
        _ => {}
    }
}
