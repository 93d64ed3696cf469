//! One run of a scenario on the simulator, a step at a time.

use super::fiber::Resumption;
use super::guest::{self, UNSEEN};
use super::objects::Handle;
use super::world::{self, SimThread, Tracking, World};
use super::{CLOCK, Counters, Digest, ObjectId, Op, Permit, Sim, ThreadId, tick_length};
use crate::harness::{Plan, Stage};
use crate::properties::{Figures, Probe};
use crate::{Code, Sharing};
use juc::Task;
use juc::runtime::Runtime;
use juc::thread::{Thread, ThreadSpec};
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
    /// A program has none.
    stage: Option<Arc<Stage<Sim>>>,
}

impl Execution {
    /// Sets the scenario up: its threads exist, and none has taken a step.
    pub(crate) fn new(plan: &Arc<Plan>, tracking: Option<Tracking>) -> Self {
        Self::set_up(plan, World::new(tracking))
    }

    /// The same, for threads that another engine runs. Each calls `stop` before an operation, and
    /// the engine brackets each step with [`lend`](Self::lend) and [`take_back`](Self::take_back).
    pub(crate) fn hosted(
        plan: &Arc<Plan>,
        tracking: Option<Tracking>,
        counters: Counters,
        stop: fn() -> Resumption,
    ) -> Self {
        Self::set_up(plan, World { counters, host: Some(stop), ..World::new(tracking) })
    }

    fn set_up(plan: &Arc<Plan>, world: World) -> Self {
        let mut execution = Self { world: Some(Box::new(world)), stage: None };
        execution.stage = world::enter(&mut execution.world, || {
            let (handle, object) = (Thread::new(), Handle::create("thread", 0, Digest::default));
            let thread = SimThread::new(object, handle, Digest::default());
            world::with(|world| world.threads.push(thread));
            let Some(code) = &plan.scenario.code else {
                return Some(Stage::set_up(Arc::clone(plan)));
            };
            start_program(code);
            None
        });
        let world = execution.world_mut();
        world.end_thread();
        world.threads.remove(0);
        world.roots = Some(world.objects.len());
        world.begin_step();
        execution
    }

    /// The code of a hosted thread, the first time that it is asked for.
    pub(crate) fn take_body(&mut self, thread: ThreadId) -> Option<Box<dyn FnOnce()>> {
        self.world_mut().threads[thread.0].body.take()
    }

    /// Installs the world for one step of a hosted thread.
    pub(crate) fn lend(&mut self, thread: ThreadId) {
        let world = self.world_mut();
        world.begin_step();
        world.current = thread.0;
        world::exchange(&mut self.world);
    }

    /// Ends the step that [`lend`](Self::lend) began, and returns the thread that took it.
    pub(crate) fn take_back(&mut self) -> ThreadId {
        if self.world.is_none() {
            world::exchange(&mut self.world);
        }
        ThreadId(self.world().current)
    }

    #[inline]
    pub(crate) fn world(&self) -> &World {
        self.world.as_ref().expect("the world is installed only during a call")
    }

    #[inline]
    pub(crate) fn world_mut(&mut self) -> &mut World {
        self.world.as_mut().expect("the world is installed only during a call")
    }

    /// Lets `thread` take its pending operation, which must not be blocked.
    #[inline]
    pub(crate) fn step(&mut self, thread: ThreadId, answer: u64) {
        self.resume(thread, Resumption::Answer(answer));
    }

    #[inline]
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
        let Some(stage) = &self.stage else { return (None, Vec::new()) };
        world::enter(&mut self.world, || world::peek(|| look(stage)))
    }

    /// What `probes` read now.
    pub(crate) fn figures(&mut self, probes: impl Iterator<Item = Probe>) -> Figures {
        let mut figures = Figures::default();
        for probe in probes {
            let reading = match probe {
                Probe::Timers => Some(self.world().idle_timers()),
                _ => self.peek(|stage| stage.read(probe)).0,
            };
            figures.set(probe, reading);
        }
        figures
    }

    #[inline]
    fn resume(&mut self, thread: ThreadId, resumption: Resumption) {
        let world = self.world_mut();
        world.begin_step();
        world.current = thread.0;
        let Some(fiber) = world.me().fiber.take() else { return };
        let fiber = world::enter(&mut self.world, || fiber.resume(resumption));
        let world = self.world_mut();
        match fiber {
            Some(_) => world.me().fiber = fiber,
            None => world.end_thread(),
        }
    }

    fn wind_down(&mut self) {
        let mut steps_left = WIND_DOWN_STEPS;
        let mut moved = true;
        while std::mem::take(&mut moved) {
            for thread in (0..self.world().threads.len()).map(ThreadId) {
                while self.world().thread(thread).fiber.is_some() && !self.is_blocked(thread) {
                    if steps_left == 0 || self.world().thread(thread).watcher.is_too_deep() {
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

fn start_program(code: &Code) {
    guest::watch_panics();
    let commons = Rc::default();
    world::with(|world| world.commons = Some(commons));
    let unseen = Handle::create(UNSEEN, 0, Digest::default).id;
    let main = Arc::clone(&code.main);
    let main = Task::<Sim>::from(move || Sim::call_out(&*main));
    let started = Sim::spawn(ThreadSpec::default(), Thread::new(), main, Task::run);
    assert!(started.is_ok(), "a model's own threads always start");
    world::with(|world| world.unseen = (code.sharing == Sharing::Anything).then_some(unseen));
}

impl Drop for Execution {
    fn drop(&mut self) {
        // A hosted thread that panics still has the world.
        self.take_back();
        self.world_mut().stop_recording();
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
    #[inline]
    pub(crate) fn timer_of(&self, thread: ThreadId) -> Option<ObjectId> {
        let Op::Park(parker) = self.thread(thread).op else { return None };
        (Permit(self.word(parker)).left() > 0).then_some(parker)
    }

    fn idle_timers(&self) -> u64 {
        let is_idle = |&thread: &ThreadId| self.thread(thread).watcher.is_idle_worker();
        (0..self.threads.len())
            .map(ThreadId)
            .filter(is_idle)
            .filter_map(|thread| self.timer_of(thread))
            .count() as u64
    }

    /// The code of the thread that took the last step has returned.
    pub(crate) fn end_thread(&mut self) {
        self.watch(|watcher, events| watcher.ended(events));
        let me = self.me();
        (me.op, me.handle) = (Op::Ended, None);
        let object = me.object;
        self.objects[object.index()].word = 1;
        self.touched.push(object);
    }

    /// The steps that are left only clear the run away.
    pub(crate) fn stop_recording(&mut self) {
        (self.tracking, self.log) = (None, None);
    }

    #[inline]
    fn begin_step(&mut self) {
        self.touched.clear();
        self.events.clear();
        (self.skipped_ops, self.has_spawned) = (0, false);
        if let Some(log) = &mut self.log {
            log.clear();
        }
    }
}
