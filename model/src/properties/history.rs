use super::sequential_queue::SequentialQueue;
use super::{Event, Fault, Instance, InterruptCause, Runner, Start};
use crate::scenario::{Fate, Hook, Scenario, TaskId};
use crate::sim::ObjectId;
use juc::future::State;
use juc::{Limit, RunState};
use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

/// What the properties remember of a run. It is part of each state of a search, so two runs that
/// the properties cannot tell apart must leave it equal.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct History {
    state: RunState,
    closure: Closure,
    lives: Vec<Vec<Life>>,
    /// For each task, how many instances have each fate.
    tallies: Vec<[usize; Fate::ALL.len()]>,
    /// Sorted.
    on_workers: Vec<OnWorker>,
    flags_set: BTreeSet<ObjectId>,
    /// The task of each future that has yet to come to rest.
    futures: BTreeMap<ObjectId, Instance>,
    queue: SequentialQueue,
    reported: u64,
    ranked_starts: u32,
    setters_in_flight: u32,
    setters_returned: u32,
    core: u32,
    maximum: u32,
    refused: u64,
    hook_calls: [u64; Hook::ALL.len()],
    has_panicked: bool,
}

/// The strongest shutdown call that has returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Closure {
    None,
    Shutdown,
    ShutdownNow,
}

/// One instance of a task.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Life {
    pub(super) fate: Fate,
    pub(super) runs: u32,
    pub(super) started_at: Option<Duration>,
    pub(super) rank: Option<u32>,
    call: Call,
    /// When it is due, until it starts.
    due: Duration,
    /// It was cancelled while pending. That cannot stop a run whose last look at the future is over.
    may_yet_start: bool,
    /// Someone may be holding its future, and that is not done.
    awaited: bool,
}

/// How far the call of `execute` has got, while that matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Call {
    Irrelevant,
    BeganWhenClosed,
    Accepted,
    Threw,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct OnWorker {
    instance: Instance,
    flag: ObjectId,
    interrupted: bool,
}

const UNSUBMITTED: Life = Life {
    fate: Fate::Unsubmitted,
    runs: 0,
    started_at: None,
    rank: None,
    call: Call::Irrelevant,
    due: Duration::ZERO,
    may_yet_start: false,
    awaited: false,
};

impl History {
    /// The history before any step of `scenario`.
    pub fn new(scenario: &Scenario) -> Self {
        let maximum = match scenario.pool.max {
            Limit::AtMost(maximum) => maximum as u32,
            Limit::Unbounded => u32::MAX,
        };
        let mut history = Self {
            state: RunState::Running,
            closure: Closure::None,
            lives: vec![Vec::new(); scenario.tasks.len()],
            tallies: vec![[0; Fate::ALL.len()]; scenario.tasks.len()],
            on_workers: Vec::new(),
            flags_set: BTreeSet::new(),
            futures: BTreeMap::new(),
            queue: SequentialQueue::new(scenario.pool.queue),
            reported: 0,
            ranked_starts: 0,
            setters_in_flight: 0,
            setters_returned: 0,
            core: scenario.pool.core as u32,
            maximum,
            refused: 0,
            hook_calls: [0; Hook::ALL.len()],
            has_panicked: false,
        };
        for (task, script) in scenario.tasks.iter().enumerate() {
            history.life(Instance { task: TaskId(task), number: script.planned.max(1) - 1 });
        }
        history
    }

    /// Takes in `event`, and returns the fault that it shows, if any.
    pub fn apply(&mut self, event: &Event) -> Option<Fault> {
        match *event {
            Event::Submitting(instance) => {
                self.set_fate(instance, Fate::Pending);
                if self.closure != Closure::None {
                    self.life(instance).call = Call::BeganWhenClosed;
                }
            }
            Event::Accepted(instance) => return self.call_ended(instance, Call::Accepted),
            Event::Disowned(instance) => return self.call_ended(instance, Call::Threw),
            Event::Started(start, runner) => return self.started(start, runner),
            Event::Settled(instance, fate) => self.settled(instance, fate),
            Event::Paused(instance) => self.paused(instance),
            Event::Due(instance, due) => self.life(instance).due = due,
            Event::FutureMade(future, instance) => {
                self.futures.insert(future, instance);
                self.life(instance).awaited = true;
            }
            Event::FutureMoved(future, state) => self.future_moved(future, state),
            Event::NoHandleGiven(instance) => self.life(instance).awaited = false,
            Event::Reported => self.reported += 1,
            Event::QueueCalled(thread, call, before) => self.queue.called(thread, call, before),
            Event::QueueReplied(thread, ref reply, after) => {
                return self
                    .queue
                    .is_refuted_by(thread, reply, after)
                    .then_some(Fault::QueueNotSequential);
            }
            Event::StateChanged(from, to) => return self.state_changed(from, to),
            Event::ShutdownReturned => self.closure = self.closure.max(Closure::Shutdown),
            Event::ShutdownNowReturned => {
                self.closure = Closure::ShutdownNow;
                let spared = self.on_workers.iter().find(|run| !run.interrupted);
                return spared.map(|run| Fault::NotInterruptedByStop(run.instance));
            }
            Event::SetterCalled => self.setters_in_flight += 1,
            Event::SetterReturned => {
                self.setters_in_flight -= 1;
                self.setters_returned += 1;
                return (self.setters_in_flight == 0 && self.core > self.maximum)
                    .then_some(Fault::SizesCrossed(self.core, self.maximum));
            }
            Event::CoreSet(core) => self.core = core,
            Event::MaximumSet(maximum) => self.maximum = maximum,
            Event::Refused => self.refused += 1,
            Event::HookCalled(hook) => {
                self.hook_calls[hook as usize] += 1;
                let in_turn = self.state == RunState::Tidying && self.calls(hook) == 1;
                return (hook == Hook::Terminated && !in_turn).then_some(Fault::HookOutOfTurn);
            }
            Event::Interrupted(flag, cause) => {
                self.flags_set.insert(flag);
                let run = self.on_workers.iter_mut().find(|run| run.flag == flag)?;
                run.interrupted = true;
                return match cause {
                    InterruptCause::WakeIdle => Some(Fault::InterruptedAsIdle(run.instance)),
                    InterruptCause::Cancel(future)
                        if self.futures.get(&future) != Some(&run.instance) =>
                    {
                        Some(Fault::HitByCancel(run.instance))
                    }
                    _ => None,
                };
            }
            Event::FlagCleared(flag) => drop(self.flags_set.remove(&flag)),
            Event::Unexpected(_) | Event::CalledOut => {}
            Event::Panicked(_) => self.has_panicked = true,
            Event::Fault(fault) => return Some(fault),
        }
        None
    }

    /// The state in ctl.
    pub fn state(&self) -> RunState {
        self.state
    }

    /// Whether [`renamed`](Self::renamed) has anything to rename.
    pub(crate) fn names_a_flag(&self) -> bool {
        !self.on_workers.is_empty() || !self.flags_set.is_empty()
    }

    /// The same, if the interrupt flags had other ids. Calls to the queue are left as they are.
    pub(crate) fn renamed(&self, rename: impl Fn(ObjectId) -> ObjectId) -> Self {
        let on_workers =
            self.on_workers.iter().map(|run| OnWorker { flag: rename(run.flag), ..*run });
        let flags_set = self.flags_set.iter().map(|&flag| rename(flag)).collect();
        Self { on_workers: on_workers.collect(), flags_set, ..self.clone() }
    }

    /// A figure that rises as a run goes on. It only tells a search what to take first.
    pub(crate) fn progress(&self) -> u32 {
        let of_life = |(_, life): (_, &Life)| match life.fate {
            Fate::Unsubmitted => 0,
            Fate::Pending => 1 + u32::from(matches!(life.call, Call::Accepted | Call::Threw)),
            Fate::Running => 3,
            _ => 4,
        };
        let state = RunState::ALL.iter().filter(|&&state| state < self.state).count() as u32;
        let calls = self.hook_calls.iter().sum::<u64>() as u32;
        let setters = self.setters_in_flight + 2 * self.setters_returned;
        state + self.closure as u32 + calls + setters + self.instances().map(of_life).sum::<u32>()
    }

    /// Whether a program has panicked, after which nothing moves.
    pub fn has_panicked(&self) -> bool {
        self.has_panicked
    }

    pub(super) fn lives(&self, task: TaskId) -> &[Life] {
        &self.lives[task.0]
    }

    pub(super) fn instances(&self) -> impl Iterator<Item = (Instance, &Life)> {
        self.lives.iter().enumerate().flat_map(|(task, lives)| {
            let instance = move |number| Instance { task: TaskId(task), number };
            lives.iter().enumerate().map(move |(number, life)| (instance(number), life))
        })
    }

    pub(super) fn tally(&self, task: TaskId, fate: Fate) -> usize {
        self.tallies[task.0][fate as usize]
    }

    pub(super) fn total(&self, fate: Fate) -> usize {
        self.tallies.iter().map(|tally| tally[fate as usize]).sum()
    }

    pub(super) fn refused(&self) -> u64 {
        self.refused
    }

    pub(super) fn reported(&self) -> u64 {
        self.reported
    }

    pub(super) fn calls(&self, hook: Hook) -> u64 {
        self.hook_calls[hook as usize]
    }

    /// A task that some worker is running.
    pub(super) fn running_on_worker(&self) -> Option<Instance> {
        self.on_workers.first().map(|run| run.instance)
    }

    /// A task that the pool has taken and not started.
    pub(super) fn owed(&self) -> Option<Instance> {
        let is_owed = |life: &Life| matches!(life.call, Call::Accepted | Call::Threw);
        self.instances().find(|(_, life)| is_owed(life)).map(|(instance, _)| instance)
    }

    /// A task whose future is not done.
    pub(super) fn awaited(&self) -> Option<(Instance, Fate)> {
        self.instances()
            .find(|(_, life)| life.awaited)
            .map(|(instance, life)| (instance, life.fate))
    }

    /// Whether a task that the pool owes is due at `now`.
    pub(super) fn owes_by(&self, now: Duration) -> bool {
        self.instances().any(|(_, life)| life.call == Call::Accepted && life.due <= now)
    }

    fn future_moved(&mut self, future: ObjectId, state: State) {
        let Some(&instance) = self.futures.get(&future) else { return };
        let life = self.life(instance);
        life.awaited &= state == State::Completing;
        if state >= State::Cancelled && life.fate <= Fate::Running {
            (life.call, life.may_yet_start) = (Call::Irrelevant, life.fate == Fate::Pending);
            self.set_fate(instance, Fate::Cancelled);
        }
        if !matches!(state, State::Completing | State::Interrupting) {
            self.futures.remove(&future);
        }
    }

    fn life(&mut self, instance: Instance) -> &mut Life {
        let lives = &mut self.lives[instance.task.0];
        if let Some(missing) = (instance.number + 1).checked_sub(lives.len()) {
            lives.resize(instance.number + 1, UNSUBMITTED);
            self.tallies[instance.task.0][Fate::Unsubmitted as usize] += missing;
        }
        &mut lives[instance.number]
    }

    fn set_fate(&mut self, instance: Instance, fate: Fate) {
        let old = std::mem::replace(&mut self.life(instance).fate, fate);
        let tally = &mut self.tallies[instance.task.0];
        tally[old as usize] -= 1;
        tally[fate as usize] += 1;
    }

    fn call_ended(&mut self, instance: Instance, call: Call) -> Option<Fault> {
        let life = self.life(instance);
        let began = life.call;
        life.call = if life.fate == Fate::Pending { call } else { Call::Irrelevant };
        if began == Call::BeganWhenClosed {
            return Some(Fault::AcceptedWhenClosed(instance));
        }
        (call == Call::Threw && life.runs > 0).then_some(Fault::RanThoughDisowned(instance))
    }

    fn started(&mut self, start: Start, runner: Runner) -> Option<Fault> {
        let Start { instance, at, ranked } = start;
        let rank = ranked.then_some(self.ranked_starts);
        self.ranked_starts += u32::from(ranked);
        let life = self.life(instance);
        life.runs = life.runs.saturating_add(1);
        let cancelled = std::mem::take(&mut life.may_yet_start);
        if life.fate != Fate::Pending && !cancelled {
            return Some(Fault::RanAgain(instance));
        }
        let call = std::mem::replace(&mut life.call, Call::Irrelevant);
        (life.started_at, life.rank, life.due) = (at, rank, Duration::ZERO);
        if !cancelled {
            self.set_fate(instance, Fate::Running);
        }
        let Runner::Worker(flag) = runner else { return None };
        let interrupted = self.flags_set.contains(&flag);
        let run = OnWorker { instance, flag, interrupted };
        self.on_workers.insert(self.on_workers.partition_point(|other| *other < run), run);
        match call {
            Call::Threw => Some(Fault::RanThoughDisowned(instance)),
            Call::BeganWhenClosed => Some(Fault::AcceptedWhenClosed(instance)),
            _ if self.state >= RunState::Tidying => Some(Fault::TidiedWhileRunning(instance)),
            _ if interrupted && !cancelled && self.state < RunState::Stop => {
                Some(Fault::StartedInterrupted(instance))
            }
            _ if !interrupted && self.closure == Closure::ShutdownNow => {
                Some(Fault::NotInterruptedByStop(instance))
            }
            _ => None,
        }
    }

    /// Returns whether it was on one.
    fn leave_worker(&mut self, instance: Instance) -> bool {
        let place = self.on_workers.binary_search_by_key(&instance, |run| run.instance);
        place.map(|place| self.on_workers.remove(place)).is_ok()
    }

    fn paused(&mut self, instance: Instance) {
        self.leave_worker(instance);
        let life = self.life(instance);
        if life.fate == Fate::Running {
            life.call = Call::Accepted;
            self.set_fate(instance, Fate::Pending);
        }
    }

    fn settled(&mut self, instance: Instance, fate: Fate) {
        let on_worker = self.leave_worker(instance);
        let life = self.life(instance);
        if matches!(life.fate, Fate::Pending | Fate::Running) {
            // A task that was queued too late can be drained before its call returns.
            if life.call != Call::BeganWhenClosed || !matches!(fate, Fate::Returned | Fate::Removed)
            {
                life.call = Call::Irrelevant;
            }
            let off_worker = fate == Fate::Ran && !on_worker;
            self.set_fate(instance, if off_worker { Fate::RanOnCaller } else { fate });
        }
    }

    fn state_changed(&mut self, from: RunState, to: RunState) -> Option<Fault> {
        use RunState::{Running, Shutdown, Stop, Terminated, Tidying};
        self.state = to;
        match (from, to) {
            (Running, Shutdown | Stop) | (Shutdown, Stop) => None,
            (Shutdown | Stop, Tidying) => self.running_on_worker().map(Fault::TidiedWhileRunning),
            (Tidying, Terminated) => {
                (self.calls(Hook::Terminated) != 1).then_some(Fault::HookOutOfTurn)
            }
            _ => Some(Fault::WrongEdge(from, to)),
        }
    }
}
