//! One run of a scenario on the simulator, a step at a time.

use super::fiber::Resumption;
use super::objects::Handle;
use super::world::{self, SimThread, Tracking, World};
use super::{CLOCK, Digest, ObjectId, Op, Permit, Sim, ThreadId, tick_length};
use crate::harness::{Plan, Stage};
use crate::properties::{Figures, Probe};
use juc::thread::Thread;
use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

/// How many steps a dropped execution takes before it unwinds what is left. Running a thread to
/// its end is far cheaper than unwinding it.
const WIND_DOWN_STEPS: usize = 1000;

/// How often a thread that catches panics is unwound before it is left suspended.
const UNWIND_ATTEMPTS: usize = 100;

pub(crate) struct Execution {
    /// `None` only while it is installed.
    world: Option<Box<World>>,
    stage: Option<Arc<Stage<Sim>>>,
}

impl Execution {
    /// Sets the scenario up: its threads exist, and none has taken a step.
    pub(crate) fn new(plan: &Arc<Plan>, tracking: Option<Tracking>) -> Self {
        let mut execution = Self { world: Some(Box::new(World::new(tracking))), stage: None };
        let (plan, made) = (Arc::clone(plan), Rc::new(Cell::new(None)));
        let stage = Rc::clone(&made);
        world::enter(&mut execution.world, || {
            let (handle, object) = (Thread::new(), Handle::create("thread", 0, Digest::default));
            let set_up = move || stage.set(Some(Stage::set_up(plan)));
            let thread = SimThread::new(object, handle, Digest::default(), set_up);
            world::with(|world| world.threads.push(thread));
        });
        while execution.world().threads[0].op != Op::Ended {
            execution.step(ThreadId(0), 0);
        }
        execution.stage = made.take();
        let world = execution.world_mut();
        world.threads.remove(0);
        world.roots = Some(world.objects.len());
        execution
    }

    pub(crate) fn world(&self) -> &World {
        self.world.as_ref().expect("the world is installed only during a call")
    }

    pub(crate) fn world_mut(&mut self) -> &mut World {
        self.world.as_mut().expect("the world is installed only during a call")
    }

    /// Lets `thread` take its pending operation, which must not be blocked.
    pub(crate) fn step(&mut self, thread: ThreadId, answer: u64) {
        self.resume(thread, Resumption::Answer(answer));
    }

    pub(crate) fn is_blocked(&self, thread: ThreadId) -> bool {
        let op = self.world().thread(thread).op;
        op.awaited().is_some_and(|object| op.is_blocked_by(self.world().word(object)))
    }

    /// The nanoseconds to the next deadline within `until`, if any of `threads` has one.
    pub(crate) fn tick_length(&self, threads: &[ThreadId], until: Option<Duration>) -> Option<u64> {
        let world = self.world();
        let permits = threads.iter().filter_map(|&thread| world.timer_of(thread));
        tick_length(permits.map(|parker| Permit(world.word(parker))), world.now(), until)
    }

    /// Lets `nanos` pass for `threads`, which include every one that has a deadline.
    pub(crate) fn tick(&mut self, threads: impl Iterator<Item = ThreadId>, nanos: u64) {
        let world = self.world_mut();
        world.begin_step();
        world.objects[CLOCK.index()].word = world.now().saturating_add(nanos);
        for thread in threads {
            if let Some(parker) = world.timer_of(thread) {
                let permit = Permit(world.word(parker)).after(nanos);
                world.objects[parker.index()].word = permit.0;
                if permit.left() == 0 {
                    world.touched.push(parker);
                }
            }
        }
    }

    /// Looks at the stage from outside. See [`world::peek`].
    pub(crate) fn peek<T>(
        &mut self,
        look: impl FnOnce(&Stage<Sim>) -> T,
    ) -> (Option<T>, Vec<ObjectId>) {
        let stage = self.stage.as_ref().expect("set-up makes the stage");
        world::enter(&mut self.world, || world::peek(|| look(stage)))
    }

    /// What `probes` read now.
    pub(crate) fn figures(&mut self, probes: impl Iterator<Item = Probe>) -> Figures {
        let mut figures = Figures::default();
        for probe in probes {
            figures.set(probe, self.peek(|stage| stage.read(probe)).0);
        }
        figures
    }

    fn resume(&mut self, thread: ThreadId, resumption: Resumption) {
        let world = self.world_mut();
        world.begin_step();
        world.current = thread.0;
        let Some(fiber) = world.me().fiber.take() else { return };
        let fiber = world::enter(&mut self.world, || fiber.resume(resumption));
        let world = self.world_mut();
        if fiber.is_some() {
            world.me().fiber = fiber;
            return;
        }
        world.watch(|watcher, events| watcher.ended(events));
        let me = world.me();
        (me.op, me.handle) = (Op::Ended, None);
        let object = me.object;
        world.objects[object.index()].word = 1;
        world.touched.push(object);
    }

    fn wind_down(&mut self) {
        let mut steps_left = WIND_DOWN_STEPS;
        let mut moved = true;
        while std::mem::take(&mut moved) {
            for thread in (0..self.world().threads.len()).map(ThreadId) {
                while self.world().thread(thread).fiber.is_some() && !self.is_blocked(thread) {
                    if steps_left == 0 {
                        return;
                    }
                    steps_left -= 1;
                    moved = true;
                    self.step(thread, 0);
                }
            }
        }
    }
}

impl Drop for Execution {
    fn drop(&mut self) {
        let world = self.world_mut();
        (world.tracking, world.log) = (None, None);
        if !std::thread::panicking() {
            self.wind_down();
            self.world_mut().abandoned = true;
            for thread in (0..self.world().threads.len()).map(ThreadId) {
                for _ in 0..UNWIND_ATTEMPTS {
                    if self.world().thread(thread).fiber.is_none() {
                        break;
                    }
                    self.resume(thread, Resumption::Abandon);
                }
            }
        }
        for thread in &mut self.world_mut().threads {
            std::mem::forget(thread.fiber.take());
        }
    }
}

impl World {
    /// The parker on which `thread` waits for a deadline that has yet to come.
    pub(crate) fn timer_of(&self, thread: ThreadId) -> Option<ObjectId> {
        let Op::Park(parker) = self.thread(thread).op else { return None };
        (Permit(self.word(parker)).left() > 0).then_some(parker)
    }

    fn begin_step(&mut self) {
        self.touched.clear();
        self.events.clear();
        self.skipped_ops = 0;
        if let Some(log) = &mut self.log {
            log.clear();
        }
    }
}
