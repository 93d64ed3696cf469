//! shuttle's own schedulers, as pickers.

use super::gate::Picker;
use super::threads::{Turn, task_of};
use crate::engines::hosted::{End, Run};
use crate::sim::{Move, Op};
use shuttle::scheduler::{Scheduler, Task, TaskId};

/// Once in this many decisions the running thread is said to yield, so that under PCT a retry loop
/// starves no one.
const SLICE: u64 = 1000;

pub(super) struct Sampler {
    scheduler: Box<dyn Scheduler>,
    decisions: u64,
    /// Whether some decision has been between two threads. `None` before the first run.
    is_contested: Option<bool>,
    demands: Demands,
}

/// What a scheduler needs of a scenario.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Demands {
    Nothing,
    /// PCT panics at its second run if the first had only one thread to pick at each step.
    Contest,
}

impl Sampler {
    pub(super) fn new(scheduler: impl Scheduler + 'static, demands: Demands) -> Self {
        Self { scheduler: Box::new(scheduler), decisions: 0, is_contested: None, demands }
    }

    /// Uses up the runs that are left. shuttle's random scheduler takes any other end for a
    /// failure, and prints its seed.
    pub(super) fn use_up(mut self) {
        while self.demands == Demands::Nothing && self.scheduler.new_execution().is_some() {}
    }
}

impl Picker for Sampler {
    fn begin_run(&mut self) -> bool {
        let is_pointless = self.demands == Demands::Contest && self.is_contested == Some(false);
        self.is_contested.get_or_insert(false);
        self.decisions = 0;
        !is_pointless && self.scheduler.new_execution().is_some()
    }

    fn pick(&mut self, run: &Run, tasks: &[&Task], current: Option<TaskId>) -> Result<Turn, End> {
        self.is_contested = self.is_contested.max(Some(tasks.len() > 1));
        self.decisions += 1;
        let yields = self.decisions.is_multiple_of(SLICE);
        let task = self.scheduler.next_task(tasks, current, yields).ok_or(End::Stopped)?;
        let mut offered = run.referee.offered().iter().copied();
        let mover = offered.find(|&mover| task_of(mover) == task).expect("it picks one of `tasks`");
        let number = match mover {
            Move::Thread(thread)
                if let Op::Choose(most, coverage) = run.world().thread(thread).op =>
            {
                let answers: Vec<_> = coverage.answers(most).collect();
                answers[(self.scheduler.next_u64() % answers.len() as u64) as usize]
            }
            _ => 0,
        };
        Ok(Turn { mover, number })
    }
}
