//! One hosted run: its steps, what each one touches, and where the host may switch threads.

use super::footprint::{self, Ledger, Place, Touch};
use super::sharing::{Sharing, Use};
use crate::budget::Cutoff;
use crate::engines::CtlRace;
use crate::engines::campaign::{Campaign, Judged};
use crate::harness::Placement;
use crate::properties::Role;
use crate::scenario::Clock;
use crate::search::Extent;
use crate::sim::{
    CLOCK, Choice, Counters, Execution, Forgetting, Move, ObjectId, Op, Permit, Resumption,
    ThreadId, Tracking, World,
};
use crate::simulation::Referee;
use std::sync::Arc;

/// How many steps a run that is over takes before it unwinds what is left, which costs far more.
const WIND_DOWN_STEPS: u32 = 1000;

/// What a host asks of its runs.
#[derive(Clone, Copy)]
pub(in crate::engines) struct Terms {
    pub(in crate::engines) clock: Clock,
    /// To see every state, a host must tell states apart, so each thread's memory is kept.
    pub(in crate::engines) judged: Judged,
    pub(in crate::engines) most_steps: u64,
}

/// Whether other threads may move before an operation.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::engines) enum Pace {
    /// No other thread can tell when it happens, so the host need not know of it.
    Private,
    /// What its thread has just done may as well have come at the same instant.
    Joined,
    /// They may.
    Scheduled,
}

/// Why a run is over.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::engines) enum End {
    /// Nothing can move.
    Finished,
    /// It has nothing more to show.
    Stopped,
    /// It broke an assumption, so it does not count.
    Surprised,
    CutShort(Cutoff),
}

/// What the running thread has done since the host last had a say.
#[derive(Clone, Copy, PartialEq)]
enum Stride {
    /// It has only announced an event that belongs with its next operation.
    Announced,
    /// It has only taken this lock. No thread can tell that from taking it later.
    Locked(ObjectId),
    Complete,
}

pub(in crate::engines) struct Run {
    pub(in crate::engines) referee: Referee<'static>,
    pub(in crate::engines) end: Option<End>,
    /// What the last step touched, beside reading its operation's object.
    pub(in crate::engines) touches: Vec<Touch>,
    pub(super) has_missed_counter: bool,
    most_steps: u64,
    tasks: usize,
    /// Some condition reads figures between steps, so what is done under a lock can be seen.
    sees_under_locks: bool,
    /// Some condition can tell when exactly an event happens.
    sees_events: bool,
    /// Each object's word and data before the last step.
    before: Vec<(u64, u128)>,
    /// The step being taken, the lock that it is under, and the function that it is in.
    step: (Op, Option<ObjectId>, &'static str),
    stride: Stride,
    last_ctl_writer: &'static str,
    wind_down_steps: u32,
}

impl Run {
    pub(super) fn new(
        campaign: &Campaign,
        terms: Terms,
        counters: Counters,
        stop: fn() -> Resumption,
    ) -> Self {
        let plan = &campaign.plan;
        let every_state = terms.judged == Judged::EveryState;
        let tracking = every_state.then_some(Tracking { forgetting: Forgetting::On, counters });
        let execution = Execution::hosted(plan, tracking, counters, stop);
        let mut referee = Referee::new(execution, Arc::clone(&campaign.judge), terms.clock);
        referee.schedule = Some(Vec::with_capacity(256));
        let sees_between_steps = every_state || plan.has_global_steps;
        let mut run = Self {
            before: states_of(referee.execution.world()).collect(),
            referee,
            end: None,
            touches: Vec::new(),
            has_missed_counter: false,
            most_steps: terms.most_steps,
            tasks: plan.scenario.tasks.len(),
            sees_under_locks: sees_between_steps && !plan.probes_between_steps.is_empty(),
            sees_events: (sees_between_steps && plan.reads_event_order) || plan.has_cancels,
            step: (Op::Start, None, ""),
            stride: Stride::Complete,
            last_ctl_writer: "",
            wind_down_steps: 0,
        };
        run.survey(campaign.extent);
        run
    }

    pub(in crate::engines) fn world(&self) -> &World {
        self.referee.execution.world()
    }

    pub(in crate::engines) fn is_over(&self) -> bool {
        self.end.is_some()
    }

    /// Ends the run, unless it is over already.
    pub(in crate::engines) fn finish(&mut self, end: End) {
        self.end.get_or_insert(end);
        self.referee.execution.world_mut().stop_recording();
    }

    pub(in crate::engines) fn offers(&self, step: Move) -> bool {
        self.referee.offered().contains(&step)
    }

    /// The operation with which the last step began.
    pub(in crate::engines) fn last_op(&self) -> Op {
        self.step.0
    }

    /// Lets time pass, as a step of its own.
    pub(in crate::engines) fn tick(&mut self, extent: Extent) {
        self.referee.decided(Choice::Move(Move::Tick));
        self.referee.tick();
        self.step.0 = Op::Read(CLOCK);
        self.touches.clear();
        for object in 0..self.before.len() {
            self.note_change(ObjectId(object as u32));
        }
        self.survey(extent);
    }

    /// How the pending operation of `thread`, which took the last step, is to be taken.
    pub(super) fn pace(&mut self, thread: ThreadId, sharing: &Sharing) -> Pace {
        let world = self.referee.execution.world();
        let (op, held) = (world.thread(thread).op, &world.thread(thread).held);
        let is_open = match self.stride {
            Stride::Announced => !self.sees_events,
            Stride::Locked(lock) => !self.sees_under_locks && held.contains(&lock),
            Stride::Complete => false,
        };
        let is_private = op.object().is_some_and(|object| sharing.of(world, object).is_none());
        let (pace, stride) = match op {
            Op::Create(_) => (Pace::Private, self.stride),
            _ if is_private && self.offers(Move::Thread(thread)) => (Pace::Private, self.stride),
            Op::Pause(Placement::WithPrevious) if !self.sees_events => {
                (Pace::Private, Stride::Complete)
            }
            Op::Read(_) | Op::Write(_) if is_open => (Pace::Joined, Stride::Complete),
            _ => (Pace::Scheduled, Stride::Complete),
        };
        self.stride = stride;
        pace
    }

    /// Lends `thread` the world for its pending operation. `number` is its choice, if it makes one.
    pub(super) fn begin_step(&mut self, thread: ThreadId, number: u64) -> Resumption {
        let resumption = match self.end {
            None => Resumption::Answer(self.answer(thread, number)),
            Some(_) => self.wind_down(thread),
        };
        self.referee.execution.lend(thread);
        resumption
    }

    /// Takes the world back, and judges the step. Returns the thread that took it.
    pub(super) fn end_step(&mut self, sharing: &mut Sharing, campaign: &mut Campaign) -> ThreadId {
        let thread = self.referee.execution.take_back();
        if self.is_over() {
            return thread;
        }
        let (op, guard, function) = self.step;
        // The plain simulator leaves out no counter, so there each of these is a step.
        for _ in 0..self.world().skipped_ops {
            self.referee.decided(Choice::Move(Move::Thread(thread)));
        }
        self.referee.stepped(thread, op);
        self.list_touches(thread);

        let world = self.referee.execution.world();
        let wrote = |object| self.touches.contains(&Touch::Write(Place::Object(object)));
        let changed_word = op.object().is_some_and(wrote);
        if matches!(op, Op::Write(object) if world.objects[object.index()].role == Role::Ctl) {
            if changed_word {
                self.last_ctl_writer = function;
            } else {
                campaign
                    .ctl_races
                    .insert(CtlRace { winner: self.last_ctl_writer, loser: function });
            }
        }
        let is_only_lock = world.events.is_empty() && world.thread(thread).op != Op::Ended;
        match op {
            Op::Pause(Placement::WithNext) => self.stride = Stride::Announced,
            Op::Lock(lock) if is_only_lock && sharing.of(world, lock).is_some() => {
                self.stride = Stride::Locked(lock);
            }
            _ if !is_only_lock => self.stride = Stride::Complete,
            _ => {}
        }
        // A thread may have to wait for a word that none has yet been seen to change.
        let next = Some(world.thread(thread).op).filter(|op| matches!(op, Op::SpinWhile(..)));
        let waits = next.map(|op| Use { op, guard: None, changed_word: false });
        let mut uses = [Use { op, guard, changed_word }].into_iter().chain(waits);
        if uses.any(|used| sharing.learn(world, &used).is_err()) {
            self.finish(End::Surprised);
        } else if world.thread(thread).watcher.is_too_deep() {
            self.finish(End::CutShort(Cutoff::TooDeep));
        } else {
            self.survey(campaign.extent);
        }
        thread
    }

    fn answer(&mut self, thread: ThreadId, number: u64) -> u64 {
        assert!(self.offers(Move::Thread(thread)), "the host moved a thread that has to wait");
        let world = self.world();
        let (me, next_object) = (world.thread(thread), world.objects.len() as u64);
        let lasts = |lock: &ObjectId| world.roots.is_some_and(|roots| lock.index() < roots);
        let guard = me.held.first().copied().filter(|lock| lasts(lock) && !self.sees_under_locks);
        let op = me.op;
        self.step = (op, guard, me.watcher.frames().last().copied().unwrap_or_default());
        if let Op::Create(_) = op {
            // The plain simulator does not stop here.
            return next_object;
        }
        self.referee.decided(Choice::Move(Move::Thread(thread)));
        if let Op::Choose(..) = op {
            self.referee.decided(Choice::Number(number));
            return number;
        }
        self.referee.reply(thread).unwrap_or_default().into()
    }

    fn wind_down(&mut self, thread: ThreadId) -> Resumption {
        self.wind_down_steps += 1;
        if self.wind_down_steps > WIND_DOWN_STEPS || self.referee.execution.is_blocked(thread) {
            return Resumption::Abandon;
        }
        Resumption::Answer(0)
    }

    fn survey(&mut self, extent: Extent) {
        self.referee.survey();
        if self.world().missed_counter {
            self.has_missed_counter = true;
            self.finish(End::Surprised);
        } else if self.referee.offered().is_empty() {
            self.finish(End::Finished);
        } else if extent == Extent::FirstViolation && !self.referee.violations.is_empty() {
            self.finish(End::Stopped);
        } else if self.referee.decisions as u64 > self.most_steps {
            self.finish(End::CutShort(Cutoff::Steps(self.most_steps)));
        }
    }

    fn list_touches(&mut self, thread: ThreadId) {
        self.touches.clear();
        let world = self.referee.execution.world();
        self.before.extend(states_of(world).skip(self.before.len()));
        match self.step.0 {
            Op::Ask(_) | Op::Settle => self.touches.push(write(Ledger::Everything)),
            Op::Choose(..) => self.touches.push(write(Ledger::Choices)),
            Op::Write(parker) | Op::Park(parker)
                if world.objects[parker.index()].role == Role::Parker =>
            {
                // Setting a timer, or ending one, changes how far the next tick goes.
                let left = [self.before[parker.index()].0, world.word(parker)].map(Permit);
                if left[0].left() != left[1].left() {
                    self.touches.push(Touch::Read(Place::Object(CLOCK)));
                }
            }
            _ => {}
        }
        let flag = world.thread(thread).watcher.flag();
        for event in &world.events {
            footprint::of_event(event, flag, self.tasks, &mut self.touches);
        }
        for place in 0..world.touched.len() {
            self.note_change(self.world().touched[place]);
        }
    }

    /// An operation that leaves its object as it was, like a failed compare-and-set, is a read.
    fn note_change(&mut self, object: ObjectId) {
        let now = &self.world().objects[object.index()];
        let now = (now.word, now.content.hash);
        if std::mem::replace(&mut self.before[object.index()], now) != now {
            self.touches.push(Touch::Write(Place::Object(object)));
        }
    }
}

fn states_of(world: &World) -> impl Iterator<Item = (u64, u128)> {
    world.objects.iter().map(|object| (object.word, object.content.hash))
}

fn write(ledger: Ledger) -> Touch {
    Touch::Write(Place::Ledger(ledger))
}
