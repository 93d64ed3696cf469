//! Folds the records of a run into the rows of a [`Trace`].

mod calls;
mod rows;
mod stuck;

use super::{Detail, Record, Remark, Row, Trace, describe_access, time};
use crate::properties::{Access, Event, Instance, InterruptCause, Runner};
use crate::scenario::{Fate, Hook, PoolKind, Scenario, Step, StepResult};
use crate::sim::{Digest, Execution, ObjectId, Op, Permit, ThreadId, UNSEEN};
use calls::{Call, Sources};
use juc::RunState;
use juc::future::State;
use juc::pool::Ctl;
use juc::runtime::Word;
use juc::sync::WaitError;
use rustc_hash::FxHashMap;
use std::time::Duration;

/// A longer queue is shown by its length.
const LISTED_TASKS: usize = 3;

pub(crate) struct Narrator<'a> {
    scenario: &'a Scenario,
    detail: Detail,
    most_rows: usize,
    trace: Trace,
    voices: Vec<Voice>,
    /// The instance behind each ticket's hash, and those that are queued.
    tickets: FxHashMap<u128, Instance>,
    queue: Vec<Instance>,
    futures: FxHashMap<ObjectId, Instance>,
    /// The last row, if it only announces a step, so that the step's effect can join it.
    headline: Option<usize>,
    speaker: usize,
    sources: Sources,
    /// The name of the thread that a program is about to start.
    starting: Option<String>,
    workers: usize,
}

/// What the narrator knows of one thread.
#[derive(Default)]
struct Voice {
    frames: Vec<&'static str>,
    /// The steps that it is in. `None` is an `execute`.
    steps: Vec<Option<Step>>,
    /// Its innermost step has had no row: that waits until the step does something.
    unannounced: bool,
    /// The verb with which it is about to hand a task in. An invocation has none.
    verb: Option<&'static str>,
    has_parked: bool,
    /// It has queued a task, and its next look at ctl is the recheck.
    has_offered: bool,
    running: Vec<Instance>,
    calls: Vec<Call>,
    is_worker: bool,
}

impl<'a> Narrator<'a> {
    pub(crate) fn new(scenario: &'a Scenario, detail: Detail, most_rows: usize) -> Self {
        let threads: Vec<_> = scenario.threads.iter().map(|thread| thread.name.clone()).collect();
        Self {
            scenario,
            detail,
            most_rows,
            voices: threads.iter().map(|_| Voice::default()).collect(),
            trace: Trace { threads, ..Trace::default() },
            tickets: FxHashMap::default(),
            queue: Vec::new(),
            futures: FxHashMap::default(),
            headline: None,
            speaker: 0,
            sources: Sources::default(),
            starting: None,
            workers: 0,
        }
    }

    pub(crate) fn is_full(&self) -> bool {
        self.trace.truncated
    }

    pub(crate) fn ticked(&mut self, now: Duration) {
        self.push(Row { thread: None, action: String::new(), pool: format!("time {}", time(now)) });
    }

    pub(crate) fn cycle_begins(&mut self) {
        self.trace.cycle_start = Some(self.trace.rows.len());
        self.headline = None;
    }

    /// `thread` has just taken the step that `records` tell of.
    pub(crate) fn stepped(
        &mut self,
        thread: ThreadId,
        records: &[Record],
        execution: &mut Execution,
    ) {
        self.speaker = thread.0;
        for record in records {
            self.take(record, execution);
        }
        let me = execution.world().thread(thread);
        match me.op {
            Op::Ended if self.voice().is_worker => self.say("exits", ""),
            Op::Park(_) if !self.voice().has_parked => {
                self.voice().has_parked = true;
                if me.watcher.is_idle_worker() {
                    self.say("waits for a task", "");
                }
            }
            _ => {}
        }
    }

    fn take(&mut self, record: &Record, execution: &mut Execution) {
        match *record {
            Record::Enter(name) => {
                self.voice().frames.push(name);
                if name == "get_task" {
                    self.voice().has_parked = false;
                } else if self.scenario.code.is_some() {
                    self.entered_scope(name);
                }
            }
            Record::Leave => {
                if let Some(name) =
                    self.voice().frames.pop().filter(|_| self.scenario.code.is_some())
                {
                    self.left_scope(name);
                }
            }
            Record::NextRound if self.voice().frames.last() == Some(&"execute") => {
                self.say("tries again", "");
            }
            Record::NextRound => {}
            Record::Access { label, access, .. } => self.accessed(label, access, execution),
            Record::Spawned(_) => {
                let is_worker = self.starting.is_none();
                self.workers += usize::from(is_worker);
                let name =
                    self.starting.take().unwrap_or_else(|| format!("worker-{}", self.workers));
                self.voices.push(Voice { is_worker, ..Voice::default() });
                self.say(&format!("starts {name}"), "");
                self.trace.threads.push(name);
            }
            Record::SpawnFailed => self.say("a thread fails to start", ""),
            Record::Event(ref event) => self.happened(event, execution),
            Record::Remark(ref remark) => self.remarked(remark),
        }
    }

    fn accessed(&mut self, label: &'static str, access: Access, execution: &mut Execution) {
        if matches!(access, Access::Create(_)) || label == UNSEEN {
            return;
        }
        self.announce();
        let frames = &self.voices[self.speaker].frames;
        let function = frames.iter().rev().find(|name| !name.contains('.')).copied().unwrap_or("");
        if self.detail == Detail::Full {
            let function =
                if function == "script" { String::new() } else { format!("{function}: ") };
            self.say(&format!("{function}{}", describe_access(label, access)), "");
        }
        match (label, access, access.change()) {
            ("ctl", _, Some((old, new))) => {
                self.wrote_ctl(function, Ctl::from_bits(old), Ctl::from_bits(new));
            }
            ("ctl", Access::Read(word), _) if std::mem::take(&mut self.voice().has_offered) => {
                let ctl = Ctl::from_bits(word);
                let seen = match ctl.worker_count() {
                    _ if !ctl.is_running() => ctl.run_state().to_string(),
                    1 => "1 worker".to_owned(),
                    count => format!("{count} workers"),
                };
                self.say(&format!("sees {seen}"), "");
            }
            ("core_pool_size", _, Some((_, new))) => {
                self.effect("", "sets core", &format!("core {new}"))
            }
            ("maximum_pool_size", _, Some((_, new))) => {
                self.effect("", "sets max", &format!("max {new}"))
            }
            ("worker_lock", _, Some((0, 1)))
                if self.scenario.code.is_some() && function == "run_worker" =>
            {
                self.say("runs a task", "");
            }
            (_, Access::Arm(word), _)
                if function == "get_task" && self.scenario.pool.kind != PoolKind::Plain =>
            {
                self.voice().has_parked = true;
                let left = time(Duration::from_nanos(Permit(word).left()));
                self.say(&format!("waits with a timer of {left}"), "");
            }
            ("queue", Access::Unlock, _) => self.look_at_queue(execution),
            _ => {}
        }
    }

    fn wrote_ctl(&mut self, function: &str, old: Ctl, new: Ctl) {
        let (from, to) = (old.worker_count(), new.worker_count());
        let pool = new.to_string();
        match new.run_state() {
            _ if function == "add_worker_failed" => self.say("add_worker: backs out", &pool),
            _ if from != to => self.say(&format!("{function}: count {from} -> {to}"), &pool),
            RunState::Tidying => self.say("try_terminate: tidies", &pool),
            RunState::Terminated => self.say("try_terminate: done", &pool),
            _ => self.effect("", "sets the state", &pool),
        }
    }

    fn look_at_queue(&mut self, execution: &mut Execution) {
        let (Some(tickets), _) = execution.peek(|stage| stage.pool.queue().tickets()) else {
            return;
        };
        if tickets.len() == self.queue.len() {
            return;
        }
        let queue: Vec<_> =
            tickets.iter().map(|ticket| self.tickets[&Digest::of(ticket).hash]).collect();
        let before = std::mem::replace(&mut self.queue, queue);
        let pool = match self.queue.len() {
            length if length > LISTED_TASKS => format!("queue of {length}"),
            _ => format!("queue [{}]", self.names(&self.queue)),
        };
        if before.len() < self.queue.len() {
            return self.effect("queued", "queued", &pool);
        }
        let mut kept = self.queue.iter().peekable();
        let gone: Vec<_> =
            before.into_iter().filter(|task| kept.next_if_eq(&task).is_none()).collect();
        let gone = match gone.len() {
            count if count > LISTED_TASKS => format!("{count} tasks"),
            _ => self.names(&gone),
        };
        let verb = match self.voice().frames.last().copied() {
            Some("queue.take") => "takes",
            Some("queue.drain") => "drains",
            _ => "takes out",
        };
        self.say(&format!("{verb} {gone}"), &pool);
    }

    fn happened(&mut self, event: &Event, execution: &mut Execution) {
        let name = |task: Instance| task.name(self.scenario);
        match *event {
            Event::Submitting(task) => {
                let verb = self.voice().verb.take().unwrap_or("submit");
                self.head(&format!("{verb} {}", name(task)));
                self.voice().steps.push(None);
            }
            Event::Disowned(task) => self.say(&format!("throws, with {} queued", name(task)), ""),
            Event::Started(start, runner) => {
                let here = if runner == Runner::Caller { " on the caller" } else { "" };
                self.head(&format!("{} starts{here}", name(start.instance)));
                self.voice().running.push(start.instance);
            }
            Event::Settled(task, fate) => self.settled(task, fate),
            Event::Paused(task) => self.settled(task, Fate::Ran),
            Event::FutureMade(future, task) => drop(self.futures.insert(future, task)),
            Event::FutureMoved(future, State::Cancelled | State::Interrupting) => {
                let task = self.futures.get(&future).map_or(String::new(), |&task| name(task));
                self.effect("cancelled", &format!("{task} cancelled"), "");
            }
            Event::Panicked(ref explanation) => self.panicked(explanation),
            Event::Reported => self.say("reports a failure", ""),
            Event::Interrupted(flag, cause) => {
                let idle = if cause == InterruptCause::WakeIdle { "idle " } else { "" };
                let target = self.owner_of(flag, execution);
                self.say(&format!("interrupts {idle}{target}"), "");
            }
            Event::Unexpected(condition) => {
                let condition = &self.scenario.conditions[condition.0];
                let readings = condition.readings(&execution.figures(condition.probes()));
                self.head(&format!("expect {}: false{readings}", condition.text));
            }
            _ => {}
        }
    }

    fn settled(&mut self, task: Instance, fate: Fate) {
        let name = task.name(self.scenario);
        let started_here = self.voice().running.pop_if(|running| *running == task).is_some();
        let rows = &mut self.trace.rows;
        match self.headline.filter(|&row| rows[row].thread == Some(self.speaker)) {
            Some(row) if started_here && rows[row].action.contains(&format!("{name} starts")) => {
                rows[row].action = rows[row].action.replacen(
                    &format!("{name} starts"),
                    &format!("{name} {fate}"),
                    1,
                );
                self.headline = None;
            }
            _ if fate == Fate::Rejected => self.effect("rejected", &format!("{name} rejected"), ""),
            _ => self.say(&format!("{name} {fate}"), ""),
        }
    }

    fn remarked(&mut self, remark: &Remark) {
        match *remark {
            Remark::Step(ref step) => {
                let voice = self.voice();
                voice.steps.push(Some(step.clone()));
                (voice.unannounced, voice.has_parked) = (true, false);
                if *step == Step::Panic {
                    self.announce();
                    self.voice().steps.pop();
                }
            }
            Remark::StepEnded(result) => {
                self.announce();
                let waited = self.voice().has_parked;
                let step = self.voice().steps.pop().flatten();
                let awaited = waited
                    && matches!(
                        step,
                        Some(
                            Step::AwaitTermination(_)
                                | Step::Wait(_)
                                | Step::Get(..)
                                | Step::InvokeAll(..)
                                | Step::InvokeAny(..)
                        )
                    );
                if let Some(step) = step.filter(|_| awaited || result != StepResult::Ok) {
                    let text = format!("{}: {result}", step.text(self.scenario));
                    self.effect(result.name(), &text, "");
                }
            }
            Remark::Called(name, location) => self.called(name, location),
            Remark::Returned(ref result) => self.returned(result),
            Remark::Starting(ref name) => {
                let number = self.voices.len() - self.workers;
                self.starting = name.clone().or_else(|| Some(format!("thread-{number}")));
            }
            Remark::HandingIn(verb) => self.voice().verb = Some(verb),
            Remark::Ticket(task, ticket) => drop(self.tickets.insert(ticket, task)),
            Remark::Submitted => drop(self.voice().steps.pop()),
            Remark::Hook(hook) if !self.scenario.hooks[hook as usize].is_empty() => {
                self.say(&format!("{} hook", Hook::name(hook)), "");
            }
            Remark::NewThread { declined: true } => self.say("the factory makes no thread", ""),
            Remark::OfferTaken => {
                self.voice().has_offered = self.voice().frames.last() == Some(&"execute");
                if self.scenario.pool.queue.is_handoff() {
                    self.effect("handed over", "handed to a worker", "");
                }
            }
            Remark::OfferRefused => self.effect("queue refuses", "the queue refuses", ""),
            Remark::Taking(_) => self.voice().has_parked = false,
            Remark::Took(Err(WaitError::TimedOut)) => self.say("times out", ""),
            _ => {}
        }
    }

    fn voice(&mut self) -> &mut Voice {
        &mut self.voices[self.speaker]
    }

    fn names(&self, tasks: &[Instance]) -> String {
        tasks.iter().map(|task| task.name(self.scenario)).collect::<Vec<_>>().join(" ")
    }

    fn owner_of(&self, flag: ObjectId, execution: &Execution) -> String {
        let threads = &execution.world().threads;
        match threads.iter().rposition(|thread| thread.watcher.flag() == flag) {
            Some(thread) if thread == self.speaker => "itself".to_owned(),
            Some(thread) => self.trace.threads[thread].clone(),
            None => "a worker that has no thread yet".to_owned(),
        }
    }
}
