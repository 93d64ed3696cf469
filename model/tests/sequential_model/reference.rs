//! What a pool looks like once it has come to rest after each call.
//!
//! This follows the Javadoc of `ThreadPoolExecutor` and the repairs in `SPEC.md`. It has no threads,
//! no control word and no locks, and shares no code with the pool.

use juc::Semantics;
use juc_model::scenario::{Fate, Policy, StepResult};
use std::collections::VecDeque;

/// How a task ends once it is let go.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum End {
    Returns,
    Panics,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Phase {
    Open,
    Draining,
    Stopped,
}

#[derive(Clone, Debug)]
pub struct Settings {
    pub core: usize,
    pub max: usize,
    /// 0 is a hand-off queue.
    pub capacity: usize,
    pub core_timeout: bool,
    pub policy: Policy,
    pub semantics: Semantics,
}

pub struct Reference {
    pub settings: Settings,
    /// Every task handed in so far. The other lists hold places in this one.
    pub tasks: Vec<(End, Fate)>,
    pub running: Vec<usize>,
    pub queue: VecDeque<usize>,
    pub largest: usize,
    pub completed: usize,
    idle: usize,
    phase: Phase,
}

impl Reference {
    pub fn new(settings: Settings) -> Self {
        let (tasks, running, queue) = Default::default();
        Self {
            settings,
            tasks,
            running,
            queue,
            largest: 0,
            completed: 0,
            idle: 0,
            phase: Phase::Open,
        }
    }

    pub fn threads(&self) -> usize {
        self.running.len() + self.idle
    }

    pub fn state(&self) -> &'static str {
        match self.phase {
            Phase::Open => "running",
            _ if self.threads() == 0 => "terminated",
            Phase::Draining => "shutdown",
            Phase::Stopped => "stop",
        }
    }

    /// Whether `execute` would retry without end, as Java's does with nothing older to discard.
    pub fn execute_would_recurse(&self) -> bool {
        let Settings { semantics, policy, capacity, .. } = self.settings;
        (semantics, policy, capacity) == (Semantics::Jdk, Policy::DiscardOldest, 0)
            && self.phase == Phase::Open
            && self.running.len() >= self.settings.max
    }

    /// Below core a new thread is preferred; then the queue; then a new thread up to the maximum.
    pub fn execute(&mut self, end: End) -> StepResult {
        let task = self.tasks.len();
        self.tasks.push((end, Fate::Pending));
        if self.phase != Phase::Open {
            return self.reject(task);
        }
        if self.threads() < self.settings.core {
            self.start(task);
        } else if self.idle > 0 {
            self.idle -= 1;
            self.start(task);
        } else if self.threads() > 0 && self.queue.len() < self.settings.capacity {
            self.queue.push_back(task);
        } else if self.threads() < self.settings.max {
            self.start(task);
        } else {
            return self.reject(task);
        }
        StepResult::Ok
    }

    /// The running task at `place` ends. Its thread, or one that replaces it, is free again.
    pub fn finish(&mut self, place: usize) {
        let task = self.running.remove(place);
        let (end, fate) = &mut self.tasks[task];
        *fate = if *end == End::Returns { Fate::Ran } else { Fate::Failed };
        self.completed += 1;
        if self.threads() >= self.settings.max {
            return;
        }
        match self.queue.pop_front() {
            Some(next) => self.start(next),
            None if self.phase == Phase::Open => self.idle += 1,
            None => {}
        }
    }

    pub fn remove(&mut self, task: usize) -> StepResult {
        let Some(place) = self.queue.iter().position(|&queued| queued == task) else {
            return StepResult::Failed;
        };
        self.queue.remove(place);
        self.tasks[task].1 = Fate::Removed;
        StepResult::Ok
    }

    pub fn shutdown(&mut self) {
        if self.phase == Phase::Open {
            self.phase = Phase::Draining;
        }
        self.idle = 0;
    }

    pub fn shutdown_now(&mut self) {
        (self.phase, self.idle) = (Phase::Stopped, 0);
        self.completed += self.running.len();
        self.running.drain(..).for_each(|task| self.tasks[task].1 = Fate::Interrupted);
        self.queue.drain(..).for_each(|task| self.tasks[task].1 = Fate::Returned);
    }

    pub fn prestart(&mut self) {
        if self.phase == Phase::Open && self.threads() < self.settings.core {
            self.idle += 1;
            self.largest = self.largest.max(self.threads());
        }
    }

    /// Threads above a lower core size stay until the keep-alive time has passed.
    pub fn set_sizes(&mut self, core: usize, max: usize) -> StepResult {
        if max == 0 || core > max {
            return StepResult::Refused;
        }
        (self.settings.core, self.settings.max) = (core, max);
        self.dismiss_idle_above(max);
        while self.threads() < core
            && let Some(task) = self.queue.pop_front()
        {
            self.start(task);
        }
        StepResult::Ok
    }

    pub fn resize(&mut self, core: usize, max: usize) -> StepResult {
        if self.settings.semantics == Semantics::Jdk
            && self.set_sizes(core, self.settings.max) == StepResult::Refused
        {
            return StepResult::Refused;
        }
        self.set_sizes(core, max)
    }

    pub fn outlast_keep_alive(&mut self) {
        self.dismiss_idle_above(if self.settings.core_timeout { 0 } else { self.settings.core });
    }

    fn dismiss_idle_above(&mut self, size: usize) {
        self.idle = self.idle.min(size.saturating_sub(self.running.len()));
    }

    fn start(&mut self, task: usize) {
        self.tasks[task].1 = Fate::Running;
        self.running.push(task);
        self.largest = self.largest.max(self.threads());
    }

    fn reject(&mut self, task: usize) -> StepResult {
        let (fate, result) = match (self.settings.policy, self.phase) {
            (Policy::Abort, _) => (Fate::Rejected, StepResult::Rejected),
            (Policy::Discard, _) => (Fate::Discarded, StepResult::Ok),
            (Policy::CallerRuns, Phase::Open) => match self.tasks[task].0 {
                End::Returns => (Fate::RanOnCaller, StepResult::Ok),
                End::Panics => (Fate::Failed, StepResult::Failed),
            },
            (Policy::DiscardOldest, Phase::Open) if !self.queue.is_empty() => {
                self.queue.push_back(task);
                let oldest = self.queue.pop_front().unwrap();
                self.tasks[oldest].1 = Fate::Discarded;
                return StepResult::Ok;
            }
            _ => match self.settings.semantics {
                Semantics::Jdk => (Fate::Discarded, StepResult::Ok),
                Semantics::Juc => (Fate::Rejected, StepResult::Rejected),
            },
        };
        self.tasks[task].1 = fate;
        result
    }
}
