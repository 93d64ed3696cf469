//! The scheduler that shuttle sees. It leaves to a [`Picker`] only what is a real decision.

use super::threads::{TURN, Turn, task_of};
use crate::engines::hosted::{self, End, Halt, Run, with_run};
use crate::sim::{Move, Op};
use shuttle::scheduler::{Schedule, Scheduler, Task, TaskId};
use std::cell::RefCell;
use std::rc::Rc;

/// Decides the schedules of an exploration.
pub(super) trait Picker {
    /// Tells whether there is another run to make.
    fn begin_run(&mut self) -> bool;

    /// Picks one of the moves that `run` offers, for which `tasks` are shuttle's, or ends the run.
    fn pick(&mut self, run: &Run, tasks: &[&Task], current: Option<TaskId>) -> Result<Turn, End>;
}

/// A picker, and why it was stopped early, if it was.
pub(super) struct Gated<P> {
    pub(super) picker: P,
    pub(super) halt: Option<Halt>,
}

/// A thread whose operation has to wait is never offered to the picker, so no parker needs
/// shuttle's `park`, with its spurious wake-ups, and no spin needs a fair scheduler.
pub(super) struct Gate<P>(pub(super) Rc<RefCell<Gated<P>>>);

impl<P: Picker> Scheduler for Gate<P> {
    fn new_execution(&mut self) -> Option<Schedule> {
        let gated = &mut *self.0.borrow_mut();
        gated.halt = hosted::conclude_run().err();
        TURN.set(Some(Turn { mover: Move::Tick, number: 0 }));
        (gated.halt.is_none() && gated.picker.begin_run()).then(|| Schedule::new(0))
    }

    fn next_task(
        &mut self,
        runnable: &[&Task],
        current: Option<TaskId>,
        _: bool,
    ) -> Option<TaskId> {
        // Until the first switch there is only set-up.
        let Some(current) = current else { return Some(task_of(Move::Tick)) };
        with_run(|run| {
            if TURN.get().is_none() && !run.is_over() {
                match self.next_turn(run, runnable, current) {
                    Ok(turn) => TURN.set(Some(turn)),
                    Err(end) => run.finish(end),
                }
            }
            match TURN.get() {
                Some(turn) if !run.is_over() => Some(task_of(turn.mover)),
                // Each thread in turn winds down to its end.
                _ if runnable.iter().any(|task| task.id() == current) => Some(current),
                _ => runnable.first().map(|task| task.id()),
            }
        })
    }

    fn next_u64(&mut self) -> u64 {
        unreachable!("a choice is made together with its move")
    }
}

impl<P: Picker> Gate<P> {
    fn next_turn(&self, run: &Run, runnable: &[&Task], current: TaskId) -> Result<Turn, End> {
        let offered = run.referee.offered();
        // What a thread does before its first operation is its own affair.
        let is_new = |mover: &&Move| match **mover {
            Move::Thread(thread) => run.world().thread(thread).op == Op::Start,
            Move::Tick => false,
        };
        if let Some(&mover) = offered.iter().find(is_new) {
            return Ok(Turn { mover, number: 0 });
        }
        let task = |&mover: &Move| {
            let found = runnable.iter().find(|task| task.id() == task_of(mover));
            *found.expect("shuttle blocks only a thread that has to wait")
        };
        let tasks: Vec<_> = offered.iter().map(task).collect();
        self.0.borrow_mut().picker.pick(run, &tasks, Some(current))
    }
}
