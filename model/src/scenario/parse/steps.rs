//! The second pass over a step: its arguments, with every name looked up.

use super::conditions::{Conditions, Site};
use super::cursor::Cursor;
use super::mistake::Parsed;
use super::names::{self, Named};
use super::outline::{List, Outline, Verb};
use super::roster::{Owner, Roster};
use super::submission::Request;
use super::word::Word;
use super::{scalars, vocabulary};
use crate::scenario::{GateId, Step, Submission, Target};
use indexmap::IndexSet;
use juc::Limit;
use rustc_hash::FxHashMap;
use std::time::Duration;

/// What steps refer to, and what reading them collects.
pub struct StepReader<'a> {
    pub roster: Roster<'a>,
    pub threads: IndexSet<&'a str>,
    pub gates: IndexSet<&'a str>,
    pub conditions: Conditions,
}

impl<'a> StepReader<'a> {
    /// Lists must be read in the order of the file, which is the order of instances.
    pub fn steps(&mut self, owner: Owner, list: &List<'a>) -> Parsed<Vec<Step>> {
        let steps = list.steps.iter().map(|outline| self.step(owner, outline));
        let mut steps = steps.collect::<Parsed<Vec<_>>>()?;
        mark_later_instances(&mut steps);
        Ok(steps)
    }

    fn step(&mut self, owner: Owner, outline: &Outline<'a>) -> Parsed<Step> {
        let guard = outline
            .guard()
            .map(|mut guard| self.conditions.read(&mut guard, Site::Step, &self.roster))
            .transpose()?;
        let action = outline.arguments(|cursor| self.action(owner, outline.verb, cursor))?;
        Ok(match guard {
            Some(guard) => Step::If(guard, Box::new(action)),
            None => action,
        })
    }

    fn action(&mut self, owner: Owner, verb: Verb, cursor: &mut Cursor<'_, 'a>) -> Parsed<Step> {
        Ok(match verb {
            Verb::Execute
            | Verb::Submit
            | Verb::Schedule(_)
            | Verb::Offer
            | Verb::Put
            | Verb::InvokeAll
            | Verb::InvokeAny => self.handing_in(owner, verb, cursor)?,
            Verb::Get => Step::Get(self.roster.future(cursor.expect("a task")?)?, timeout(cursor)?),
            Verb::Cancel => {
                let tasks = self.roster.future(cursor.expect("a task")?)?;
                if cursor.accept("interrupt") {
                    Step::CancelAndInterrupt(tasks)
                } else {
                    Step::Cancel(tasks)
                }
            }
            Verb::Forget => Step::Forget(self.roster.future(cursor.expect("a task")?)?),
            Verb::SetPolicy(policy) => Step::SetPolicy(policy, switch(cursor)?),
            Verb::Purge => Step::Purge,
            Verb::Poll => Step::Poll,
            Verb::Take => Step::Take(timeout(cursor)?),
            Verb::Drain => Step::Drain,
            Verb::SetCapacity => Step::SetCapacity(scalars::limit(cursor.expect("a capacity")?)?),
            Verb::ShutdownGracefully => {
                Step::ShutdownGracefully(cursor.duration()?, cursor.duration()?)
            }
            Verb::Remove => Step::Remove(self.roster.reference(cursor.expect("a task")?)?),
            Verb::Shutdown => Step::Shutdown,
            Verb::ShutdownNow => Step::ShutdownNow,
            Verb::AwaitTermination => Step::AwaitTermination(timeout(cursor)?),
            Verb::Prestart if cursor.accept("all") => Step::PrestartAll,
            Verb::Prestart => Step::Prestart,
            Verb::SetCore => Step::SetCore(core_size(cursor)?),
            Verb::SetMax => Step::SetMax(maximum_size(cursor)?),
            Verb::Resize => Step::Resize(core_size(cursor)?, maximum_size(cursor)?),
            Verb::SetKeepAlive => Step::SetKeepAlive(cursor.duration()?),
            Verb::SetCoreTimeout => Step::SetCoreTimeout(switch(cursor)?),
            Verb::Sleep => cursor.duration_range().map(|(least, most)| Step::Sleep(least, most))?,
            Verb::Work => cursor.duration_range().map(|(least, most)| Step::Work(least, most))?,
            Verb::Wait => Step::Wait(self.gate(cursor)?),
            Verb::Open => Step::Open(self.gate(cursor)?),
            Verb::Settle => Step::Settle,
            Verb::Panic => Step::Panic,
            Verb::Interrupt => Step::Interrupt(self.target(cursor.expect("a thread")?)?),
            Verb::FailNextSpawn => Step::FailNextSpawn,
            Verb::DeclineNextSpawn => Step::DeclineNextSpawn,
            Verb::Expect => Step::Expect(self.conditions.read(cursor, Site::Step, &self.roster)?),
        })
    }

    fn handing_in(&mut self, owner: Owner, verb: Verb, cursor: &mut Cursor) -> Parsed<Step> {
        let (requests, timeout) = Request::read_all(verb, cursor)?;
        let repetition = requests[0].repetition;
        let submissions = requests.into_iter().map(|request| self.submission(owner, request));
        let submissions = submissions.collect::<Parsed<Vec<_>>>()?;
        Ok(match verb {
            Verb::InvokeAll => Step::InvokeAll(submissions, timeout),
            Verb::InvokeAny => Step::InvokeAny(submissions, timeout),
            Verb::Submit => Step::Submit(submissions[0]),
            Verb::Schedule(_) => Step::Schedule(submissions[0], repetition),
            Verb::Offer => Step::Offer(submissions[0]),
            Verb::Put => Step::Put(submissions[0], timeout),
            _ => Step::Execute(submissions[0]),
        })
    }

    fn submission(&mut self, owner: Owner, request: Request) -> Parsed<Submission> {
        let Request { task, copies, every, priority, delay, .. } = request;
        let task = self.roster.id(task)?;
        let first_instance =
            (owner == Owner::Thread).then(|| self.roster.number_instances(task, copies));
        Ok(Submission { task, copies, every, priority, delay, first_instance })
    }

    fn gate(&mut self, cursor: &mut Cursor<'_, 'a>) -> Parsed<GateId> {
        let name = names::name(cursor.expect("a gate")?, Named::Gate)?;
        Ok(GateId(self.gates.insert_full(name).0))
    }

    fn target(&self, name: Word) -> Parsed<Target> {
        if name.is("self") {
            return Ok(Target::Current);
        }
        self.threads.get_index_of(name.text()).map(Target::Thread).ok_or_else(|| {
            let mistake = name.mistake(format!("unknown thread {name}"));
            vocabulary::suggest(mistake, name, self.threads.iter().copied().chain(["self"]))
                .or_help("name a key of [threads], or `self`")
        })
    }
}

/// Fills in each `not_yet`. One list's instances of a task are numbered without a gap.
fn mark_later_instances(steps: &mut [Step]) {
    let mut later = FxHashMap::default();
    for step in steps.iter_mut().rev() {
        let step = match step {
            Step::If(_, inner) => &mut **inner,
            plain => plain,
        };
        if let Step::Get(named, _)
        | Step::Cancel(named)
        | Step::CancelAndInterrupt(named)
        | Step::Forget(named) = step
            && named.tasks.instance.is_none()
        {
            named.not_yet = later.get(&named.tasks.task).copied().unwrap_or_default();
        }
        for submission in step.submissions().iter().rev() {
            if let Some(first) = submission.first_instance {
                later.entry(submission.task).or_insert((first, first + submission.copies)).0 =
                    first;
            }
        }
    }
}

fn timeout(cursor: &mut Cursor) -> Parsed<Option<Duration>> {
    (!cursor.rest().is_empty()).then(|| cursor.duration()).transpose()
}

fn switch(cursor: &mut Cursor) -> Parsed<bool> {
    scalars::switch(cursor.expect("`on` or `off`")?)
}

fn core_size(cursor: &mut Cursor) -> Parsed<usize> {
    scalars::number(cursor.expect("a core size")?)
}

fn maximum_size(cursor: &mut Cursor) -> Parsed<Limit> {
    scalars::limit(cursor.expect("a maximum size")?)
}
