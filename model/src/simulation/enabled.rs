//! The threads that can move, kept up to date at a cost that hardly grows with those that cannot.

use crate::sim::{Execution, Move, ObjectId, Op, ThreadId};

/// Most runs have no more threads than this, and so never allocate twice.
const FEW_THREADS: usize = 8;

pub(super) struct Enabled {
    /// Sorted. Threads at an `Ask` or a `Settle` are not among them.
    pub(super) moves: Vec<Move>,
    /// The threads that have not ended, sorted.
    pub(super) alive: Vec<ThreadId>,
    /// The threads at an `Ask` or a `Settle`, for which the whole state decides.
    pub(super) special: Vec<ThreadId>,
    /// The threads whose operation may have to wait, sorted by what for.
    waiting: Vec<(ObjectId, ThreadId)>,
    known_threads: usize,
}

impl Enabled {
    pub(super) fn new() -> Self {
        Self {
            moves: Vec::with_capacity(FEW_THREADS),
            alive: Vec::with_capacity(FEW_THREADS),
            special: Vec::new(),
            waiting: Vec::with_capacity(FEW_THREADS),
            known_threads: 0,
        }
    }

    pub(super) fn has_waiters(&self) -> bool {
        !self.waiting.is_empty()
    }

    /// Call when `thread` has taken `op`, before [`update`](Self::update).
    #[inline]
    pub(super) fn withdraw(&mut self, thread: ThreadId, op: Op) {
        if let Some(object) = op.awaited() {
            self.waiting.remove(self.waiting.partition_point(|&other| other < (object, thread)));
        } else if matches!(op, Op::Ask(_) | Op::Settle) {
            self.special.retain(|&other| other != thread);
            set(&mut self.moves, thread, true);
        }
    }

    /// Call after each step, with the thread that took it, and once at the start.
    #[inline]
    pub(super) fn update(&mut self, execution: &Execution, stepped: Option<ThreadId>) {
        let world = execution.world();
        // A new thread is the youngest, and can take its first step.
        for thread in (self.known_threads..world.threads.len()).map(ThreadId) {
            self.alive.push(thread);
            self.moves.push(Move::Thread(thread));
        }
        self.known_threads = world.threads.len();
        if let Some(thread) = stepped
            && !self.enrol(execution, thread)
        {
            set(&mut self.moves, thread, false);
        }
        for &object in &world.touched {
            let first = self.waiting.partition_point(|&(awaited, _)| awaited < object);
            for &(_, thread) in self.waiting[first..].iter().take_while(|wait| wait.0 == object) {
                set(&mut self.moves, thread, !execution.is_blocked(thread));
            }
        }
    }

    /// Files `thread` under its pending operation, and tells whether it stays among the moves.
    #[inline]
    fn enrol(&mut self, execution: &Execution, thread: ThreadId) -> bool {
        match execution.world().thread(thread).op {
            Op::Ended => self.alive.retain(|&other| other != thread),
            Op::Ask(_) | Op::Settle => self.special.push(thread),
            op => {
                let Some(object) = op.awaited() else { return true };
                let place = self.waiting.partition_point(|&other| other < (object, thread));
                self.waiting.insert(place, (object, thread));
                return !execution.is_blocked(thread);
            }
        }
        false
    }
}

fn set(moves: &mut Vec<Move>, thread: ThreadId, can_move: bool) {
    match (moves.binary_search(&Move::Thread(thread)), can_move) {
        (Err(place), true) => moves.insert(place, Move::Thread(thread)),
        (Ok(place), false) => drop(moves.remove(place)),
        _ => {}
    }
}
