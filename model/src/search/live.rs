//! Learning what the table lacks, by running the real code to the state that needs it.

use super::branches::{Branch, Position};
use super::footprint::{IDS, TIME, place_of, place_of_slot};
use super::reduction::Reduction;
use super::space::{Halt, Space, Stride, Tracked, tracking};
use super::state::{HISTORY_SLOT, State, ValueId};
use super::table::Transition;
use crate::budget::Cutoff;
use crate::properties::{Probe, Role};
use crate::sim::{
    CLOCK, Choice, Counters, Execution, Move, ObjectId, Op, SimThread, ThreadId, World,
};
use std::collections::BTreeSet;
use std::sync::PoisonError;

/// A real step costs about as much as this many states.
const WORK_PER_STEP: u32 = 4;

/// A real execution, the path that it has taken, and the state that it is in.
pub(super) struct Live {
    runner: Runner,
    state: State,
    path: Vec<Stride>,
}

/// A real execution, and the decisions with which a plain simulation would do the same.
pub(super) struct Runner {
    execution: Execution,
    schedule: Vec<Choice>,
}

impl Live {
    pub(super) fn new(execution: Execution, initial: &State) -> Self {
        let runner = Runner { execution, schedule: Vec::new() };
        Self { runner, state: initial.with(&[]), path: Vec::new() }
    }
}

impl Runner {
    pub(super) fn tick(&mut self, nanos: u64) {
        let threads = self.execution.world().threads.len();
        self.execution.tick((0..threads).map(ThreadId), nanos);
        self.schedule.push(Choice::Move(Move::Tick));
    }

    fn step_noting(&mut self, thread: ThreadId, answer: u64, taken: &mut BTreeSet<Branch>) {
        let world = self.execution.world_mut();
        world.log = Some(Vec::new());
        let position = Position::of(world.thread(thread), world);
        self.step(thread, answer);
        let world = self.execution.world_mut();
        let records = world.log.take().unwrap_or_default();
        position.follow(&records, world.thread(thread), world, taken);
    }

    fn step(&mut self, thread: ThreadId, answer: u64) {
        let op = self.execution.world().thread(thread).op;
        self.execution.step(thread, answer);
        let step = Choice::Move(Move::Thread(thread));
        match op {
            Op::Create(_) => {}
            Op::Choose(..) => self.schedule.extend([step, Choice::Number(answer)]),
            _ => self.schedule.push(step),
        }
        self.schedule.extend(std::iter::repeat_n(step, self.execution.world().skipped_ops));
    }
}

/// The thread that has `object` now. Threads that had it before have ended.
fn thread_with(world: &World, object: ObjectId) -> Option<(ThreadId, &SimThread)> {
    let place = world.threads.iter().rposition(|thread| thread.object == object)?;
    Some((ThreadId(place), &world.threads[place]))
}

impl Space<'_> {
    /// Learns `stride` from the state at the end of `path`.
    pub(super) fn learn(&mut self, path: &[Stride], stride: Stride) -> Result<(), Halt> {
        let mut live = self.run_to(path)?;
        self.advance(&mut live, stride)?;
        self.has_revised = self.is_outdated();
        self.live = Some(live);
        Ok(())
    }

    /// Runs a program along `path` once more, so that each of its steps has been seen to repeat.
    pub(super) fn confirm(&mut self, path: &[Stride]) -> Result<(), Halt> {
        if self.runs_program() {
            self.live = None;
            self.run_to(path)?;
        }
        Ok(())
    }

    /// Learns what `probe` reads at the end of `path`.
    pub(super) fn learn_probe(
        &mut self,
        path: &[Stride],
        probe: Probe,
    ) -> Result<Option<u64>, Halt> {
        let mut live = self.run_to(path)?;
        let execution = &mut live.runner.execution;
        let (reading, read) = execution.peek(|stage| stage.read(probe));
        self.check_tracked(execution.world(), &read)?;
        // A figure that is read only at rest races with nothing.
        if self.plan.probes_between_steps.contains(&probe) {
            let sharing = &mut self.registry.lock().sharing;
            read.iter().for_each(|&object| sharing.saw_probe(execution.world(), object));
        }
        if self.probes.find(probe, &live.state).is_some_and(|known| known != reading) {
            return Err(Cutoff::Nondeterminism.into());
        }
        self.probes.insert(probe, &live.state, &read, reading);
        self.has_revised = self.is_outdated();
        self.live = Some(live);
        Ok(reading)
    }

    /// The decisions with which a plain simulation takes `path`.
    pub(super) fn schedule_of(&mut self, path: &[Stride]) -> Result<Vec<Choice>, Halt> {
        let live = self.run_to(path)?;
        Ok(self.live.insert(live).runner.schedule.clone())
    }

    /// Takes one real step, and returns its transition. One that is known must agree with it.
    pub(super) fn run_step(
        &mut self,
        runner: &mut Runner,
        state: &State,
        actor: ObjectId,
        input: u64,
        answer: u64,
    ) -> Result<u32, Halt> {
        let local = state.get(actor);
        let world = runner.execution.world();
        let (thread, before) =
            thread_with(world, actor).expect("the real run has the state's threads");
        let threads_before = world.threads.len();
        if before.op != self.table.value(local).op
            || before.memory != self.table.value(local).digest
        {
            return Err(Cutoff::Nondeterminism.into());
        }
        let known = self.table.find(local, input);
        match self.branches.filter(|_| known.is_none()) {
            Some(taken) => runner.step_noting(
                thread,
                answer,
                &mut taken.lock().unwrap_or_else(PoisonError::into_inner),
            ),
            None => runner.step(thread, answer),
        }

        // A program is not trusted to do the same again.
        let is_trusted = self.reductions.has(Reduction::Memoisation) && !self.runs_program();
        if let Some(known) = known.filter(|_| is_trusted) {
            return Ok(known);
        }
        let world = runner.execution.world();
        self.check_tracked(world, world.thread(thread).op.object().as_slice())?;
        if world.thread(thread).watcher.is_too_deep() {
            return Err(Cutoff::TooDeep.into());
        }
        let transition = self.transition_of(world, state, actor, threads_before);
        match known {
            None => Ok(self.table.insert(local, input, transition)),
            Some(known) if *self.table.transition(known) == transition => Ok(known),
            Some(_) => Err(Cutoff::Nondeterminism.into()),
        }
    }

    /// The value that `object` has in `world`.
    pub(super) fn value_of(&mut self, world: &World, object: ObjectId) -> ValueId {
        if let Some((_, thread)) = thread_with(world, object) {
            let registry = &self.registry;
            return self.table.local(thread, || {
                let sharing = &mut registry.lock().sharing;
                sharing.saw(world, thread.op, &thread.held);
                sharing.classify(thread.op)
            });
        }
        let target = &world.objects[object.index()];
        if target.content.mentions != 0 {
            self.slots.saw_holder(object);
        }
        self.table.object(target.word, target.content)
    }

    fn run_to(&mut self, path: &[Stride]) -> Result<Live, Halt> {
        let mut live = match self.live.take() {
            Some(live) if path.starts_with(&live.path) => live,
            _ => {
                self.executions += 1;
                let tracking = tracking(self.reductions, self.tracked);
                Live::new(Execution::new(self.plan, Some(tracking)), &self.initial)
            }
        };
        for &stride in &path[live.path.len()..] {
            self.advance(&mut live, stride)?;
        }
        Ok(live)
    }

    fn advance(&mut self, live: &mut Live, stride: Stride) -> Result<(), Halt> {
        self.budget.spend(WORK_PER_STEP)?;
        self.fire(&mut live.state, stride, Some(&mut live.runner))?;
        live.path.push(stride);
        Ok(())
    }

    /// Fails if the run has read a counter that is left out, or reads the time, which is.
    fn check_tracked(&self, world: &World, read: &[ObjectId]) -> Result<(), Halt> {
        if world.missed_counter {
            return Err(Halt::Track(Tracked { counters: Counters::Tracked, ..self.tracked }));
        }
        if !self.tracked.time && read.contains(&CLOCK) {
            return Err(Halt::Track(Tracked { time: true, ..self.tracked }));
        }
        Ok(())
    }

    /// The step that `actor` has just taken in `world`, from `state`.
    fn transition_of(
        &mut self,
        world: &World,
        state: &State,
        actor: ObjectId,
        threads_before: usize,
    ) -> Transition {
        let mut touched = world.touched.clone();
        touched.push(actor);
        touched.sort();
        touched.dedup();
        let writes: Box<[_]> =
            touched.into_iter().map(|object| (object, self.value_of(world, object))).collect();

        let mentions = |value| self.table.value(value).digest.mentions;
        let had = writes.iter().fold(0, |all, &(object, _)| all | mentions(state.get(object)));
        // A root that now mentions an object keeps it as surely as the thread does.
        let is_anchor = |object: ObjectId| {
            object == actor || world.roots.is_some_and(|roots| object.index() < roots)
        };
        let kept = writes
            .iter()
            .filter(|write| is_anchor(write.0))
            .fold(0, |all, &(_, new)| all | mentions(new));
        let held_before = &self.table.value(state.get(actor)).held;
        let held = thread_with(world, actor).map_or(&[][..], |(_, thread)| &thread.held);
        let released = had & !kept;
        let op = self.table.value(state.get(actor)).op;
        let is_timed = |object: ObjectId| {
            matches!(world.objects[object.index()].role, Role::Clock | Role::Parker)
        };
        let objects = writes.iter().map(|&(object, _)| object).chain(op.object());
        let mut uses = objects.fold(0, |all, object| {
            all | place_of(object) | if is_timed(object) { TIME } else { 0 }
        });
        uses |= if released == 0 { 0 } else { IDS };
        uses |= if world.events.is_empty() { 0 } else { place_of_slot(HISTORY_SLOT) };
        if let Op::Write(object) = op {
            let word = self.table.value(state.get(object)).word;
            if word != world.word(object) {
                self.registry.lock().sharing.saw_change(world, object, word);
            }
        }
        Transition {
            released,
            uses,
            shows: world.threads.len() > threads_before
                || held_before.iter().any(|lock| !held.contains(lock)),
            keeps_lock: held.iter().any(|lock| !held_before.contains(lock)),
            events: self.monitor.batch(&world.events),
            writes,
        }
    }
}
