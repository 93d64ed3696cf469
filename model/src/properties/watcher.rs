use super::{Access, Event, Fault, Instance, InterruptCause, Role, Runner};
use crate::harness::Note;
use crate::scenario::Fate;
use crate::sim::ObjectId;
use juc::RunState;
use juc::future::State;
use juc::pool::Ctl;
use juc::runtime::Word;

/// A task that runs on its caller and hands in another adds three.
const MOST_FRAMES: usize = 150;

/// Watches one thread, and turns what it does into [`Event`]s.
///
/// It is part of the thread's local state, so it forgets whatever it no longer needs.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Watcher {
    flag: ObjectId,
    frames: Vec<&'static str>,
    slot: Slots,
    /// Within a reservation: the count last read, and then the bound last read.
    count_read: Option<u32>,
    bound_read: Option<u32>,
    /// For each `execute` in progress, what it has seen that would justify a rejection.
    causes: Vec<Cause>,
    /// The task whose future the thread is about to make.
    making: Option<Instance>,
    /// The future for which the thread is about to send an interrupt.
    cancelling: Option<ObjectId>,
}

/// The slots in ctl's count that a thread answers for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
struct Slots {
    /// For a worker that it has yet to start.
    reserved: u8,
    /// As a worker.
    own: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Cause {
    None,
    QueueRefused,
    Sufficient,
}

impl Watcher {
    /// A watcher for the thread whose interrupt flag is `flag`.
    pub fn new(flag: ObjectId) -> Self {
        let (frames, slot) = (Vec::with_capacity(8), Slots::default());
        Self {
            flag,
            frames,
            slot,
            count_read: None,
            bound_read: None,
            causes: Vec::new(),
            making: None,
            cancelling: None,
        }
    }

    /// The thread's interrupt flag.
    pub fn flag(&self) -> ObjectId {
        self.flag
    }

    /// The same, if the interrupt flags had other ids.
    pub(crate) fn renamed(&self, rename: impl Fn(ObjectId) -> ObjectId) -> Self {
        Self { flag: rename(self.flag), ..self.clone() }
    }

    /// The named scopes that the thread is in, outermost first.
    pub fn frames(&self) -> &[&'static str] {
        &self.frames
    }

    /// Whether the thread has recursed so deeply that its run must be cut short.
    pub fn is_too_deep(&self) -> bool {
        self.frames.len() > MOST_FRAMES
    }

    /// Whether the thread is a worker that is looking for a task.
    pub fn is_idle_worker(&self) -> bool {
        self.frames.iter().any(|&frame| frame == "get_task" || frame == "await_work")
    }

    /// The thread enters the scope called `name`.
    pub fn entered(&mut self, name: &'static str) {
        match name {
            "run_worker" => self.slot.own += std::mem::take(&mut self.slot.reserved),
            "execute" => self.causes.push(Cause::None),
            _ => {}
        }
        self.frames.push(name);
    }

    /// The innermost named loop begins another round.
    pub fn next_round(&mut self) {
        if self.is_in("execute") {
            self.change_cause(|_| Cause::None);
        }
    }

    /// The thread leaves its innermost named scope.
    pub fn left(&mut self, events: &mut Vec<Event>) {
        match self.frames.pop() {
            Some("execute") => drop(self.causes.pop()),
            Some("add_worker") => {
                (self.count_read, self.bound_read) = (None, None);
                if std::mem::take(&mut self.slot.reserved) > 0 {
                    events.push(Event::Fault(Fault::SlotLeaked));
                }
            }
            Some("carry_on") => (self.count_read, self.bound_read) = (None, None),
            _ => {}
        }
    }

    /// The thread has started the one that `child` watches.
    pub fn spawned(&mut self, child: &mut Self) {
        if self.is_in("add_worker") {
            child.slot.reserved = std::mem::take(&mut self.slot.reserved);
        }
    }

    /// The thread asked for another, and got none.
    pub fn saw_no_thread(&mut self) {
        self.justify();
    }

    /// The thread has ended.
    pub fn ended(&mut self, events: &mut Vec<Event>) {
        if self.slot != Slots::default() {
            events.push(Event::Fault(Fault::SlotLeaked));
        }
        events.push(Event::FlagCleared(self.flag));
    }

    /// The thread makes `access` to `object`.
    pub fn accessed(
        &mut self,
        role: Role,
        object: ObjectId,
        access: Access,
        events: &mut Vec<Event>,
    ) {
        let reserving = self.is_in("add_worker") || self.is_in("carry_on");
        match (role, access, access.change()) {
            (Role::Ctl, Access::Read(word), _) => {
                let ctl = Ctl::from_bits(word);
                if !ctl.is_running() {
                    self.justify();
                }
                if reserving && self.slot.reserved == 0 {
                    (self.count_read, self.bound_read) = (Some(ctl.worker_count()), None);
                }
            }
            (Role::Ctl, Access::NotSwapped { .. }, _) => self.bound_read = None,
            (Role::Ctl, _, Some((old, new))) => {
                self.wrote_ctl(Ctl::from_bits(old), Ctl::from_bits(new), events);
            }
            (Role::CoreSize | Role::MaximumSize, Access::Read(word), _) if reserving => {
                let bound = word as u32 & Ctl::COUNT_MASK;
                let at_bound = self.count_read.take().is_some_and(|count| count >= bound);
                let refused = self.causes.last() == Some(&Cause::QueueRefused);
                if at_bound && refused && role == Role::MaximumSize {
                    self.justify();
                }
                self.bound_read = Some(bound);
            }
            (Role::CoreSize, _, Some((_, new))) => events.push(Event::CoreSet(new as u32)),
            (Role::MaximumSize, _, Some((_, new))) => events.push(Event::MaximumSet(new as u32)),
            (Role::InterruptFlag, Access::Create(_), _)
            | (Role::InterruptFlag, _, Some((_, 0))) => {
                events.push(Event::FlagCleared(object));
            }
            (Role::InterruptFlag, _, Some(_)) => {
                let cause = match self.cancelling {
                    Some(future) => InterruptCause::Cancel(future),
                    None if self.frames.contains(&"interrupt_idle_workers") => {
                        InterruptCause::WakeIdle
                    }
                    None => InterruptCause::Intended,
                };
                events.push(Event::Interrupted(object, cause));
            }
            (Role::FutureState, Access::Create(_), _) => {
                events.extend(self.making.take().map(|task| Event::FutureMade(object, task)));
            }
            (Role::FutureState, _, Some((old, new))) => {
                self.moved_future(object, State::from_bits(old), State::from_bits(new), events);
            }
            _ => {}
        }
    }

    /// The scenario's own code on this thread reports `note`.
    pub fn noted(&mut self, note: Note, events: &mut Vec<Event>) {
        match note {
            Note::Event(event) => events.push(event),
            Note::Started(start) => {
                let host =
                    self.frames.iter().rfind(|&&frame| frame == "reject" || frame == "run_worker");
                let runner = if host == Some(&"reject") {
                    Runner::Caller
                } else {
                    Runner::Worker(self.flag)
                };
                events.push(Event::Started(start, runner));
            }
            Note::Dropped(instance) => {
                // Anywhere else no one is told, so the task stays pending, and counts as lost.
                let fate = self.frames.last().and_then(|&frame| match frame {
                    "reject" => Some(Fate::Discarded),
                    "cancel_timer" => Some(Fate::Cancelled),
                    "run_worker" | "abandon" => Some(Fate::Failed),
                    _ => Fate::named(frame),
                });
                events.extend(fate.map(|fate| Event::Settled(instance, fate)));
            }
            Note::QueueRefused => self.change_cause(|cause| cause.max(Cause::QueueRefused)),
            Note::MakingFuture(task) => self.making = task,
            Note::QueueCalled(call, before) => {
                events.push(Event::QueueCalled(self.flag, call, before))
            }
            Note::QueueReplied(reply, after) => {
                events.push(Event::QueueReplied(self.flag, reply, after))
            }
            Note::NoThread => self.saw_no_thread(),
            Note::Rejecting => {
                if self.causes.last() != Some(&Cause::Sufficient) {
                    events.push(Event::Fault(Fault::CauselessRejection));
                }
                self.change_cause(|_| Cause::None);
            }
        }
    }

    fn is_in(&self, frame: &str) -> bool {
        self.frames.last() == Some(&frame)
    }

    /// Only what `execute` itself or its `add_worker` sees can be the cause of a rejection.
    fn justify(&mut self) {
        if matches!(self.frames[..], [.., "execute"] | [.., "execute", "add_worker"]) {
            self.change_cause(|_| Cause::Sufficient);
        }
    }

    fn change_cause(&mut self, change: impl FnOnce(Cause) -> Cause) {
        if let Some(cause) = self.causes.last_mut() {
            *cause = change(*cause);
        }
    }

    fn moved_future(&mut self, future: ObjectId, from: State, to: State, events: &mut Vec<Event>) {
        use State::{Cancelled, Completing, Exceptional, Interrupted, Interrupting, New, Normal};
        self.cancelling = (to == Interrupting).then_some(future);
        events.push(match (from, to) {
            (New, Completing | Cancelled | Interrupting)
            | (Completing, Normal | Exceptional)
            | (Interrupting, Interrupted) => Event::FutureMoved(future, to),
            _ => Event::Fault(Fault::FutureChanged(from, to)),
        });
    }

    fn wrote_ctl(&mut self, old: Ctl, new: Ctl, events: &mut Vec<Event>) {
        let (from, to) = (old.run_state(), new.run_state());
        let growth = i64::from(new.worker_count()) - i64::from(old.worker_count());
        let bound = self.bound_read.take();
        if from != to {
            events.push(Event::StateChanged(from, to));
        }
        let fault = match growth {
            _ if to == RunState::Tidying && from != to && old.worker_count() > 0 => {
                Some(Fault::TidiedWithWorkers(old.worker_count()))
            }
            0 => None,
            1 if from == to => {
                self.slot.reserved += 1;
                let count = new.worker_count();
                bound.is_none_or(|bound| count > bound).then_some(Fault::PastBound(count, bound))
            }
            -1 if from == to => {
                let Slots { reserved, own } = &mut self.slot;
                let held = if *reserved > 0 { reserved } else { own };
                let fault = (*held == 0).then_some(Fault::SlotNotHeld);
                *held = held.saturating_sub(1);
                fault
            }
            _ => Some(Fault::CtlJumped(old, new)),
        };
        events.extend(fault.map(Event::Fault));
    }
}
