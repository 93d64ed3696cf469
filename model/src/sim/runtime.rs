//! The simulator as a [`Runtime`].

use super::fiber::Fiber;
use super::guest::{self, Author, Visit, take_turn};
use super::objects::{Handle, SimAtomic, SimCounter, SimLease, SimLock, SimMutex, SimParker};
use super::world::{self, Abandoned, Forgetting, SimThread, World, stop_before};
use super::{CLOCK, Coverage, Digest, Op, ThreadId};
use crate::harness::{Instrumented, Note, Placement, Question, ScriptedPanic, UNOBTAINABLE_STACK};
use crate::properties::{Access, Event, Watcher};
use crate::trace::{Record, Remark};
use juc::runtime::{Commons, Locals, Runtime, Word, is_own_code};
use juc::thread::{Thread, ThreadSpec};
use std::fmt::Debug;
use std::hash::{Hash, Hasher};
use std::io;
use std::ops::ControlFlow;
use std::panic::{self, AssertUnwindSafe, Location};
use std::rc::Rc;
use std::time::Duration;

/// The simulator as a [`Runtime`]: `Builder::<Sim>::new()` describes a pool on it. Its objects can
/// be made and used only inside a [`Program`](crate::Program).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sim {}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Identity(Digest);

impl Hash for Identity {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.mention(state);
    }
}

// SAFETY: one simulated thread runs at a time, each has locals of its own, and a thread that is
// unwound takes its borrowers with it.
#[allow(unsafe_code)]
unsafe impl Runtime for Sim {
    type Atomic<T: Word> = SimAtomic<T>;
    type Counter = SimCounter;
    type Mutex<T: Hash + Send + 'static> = SimMutex<T>;
    type Lock = SimLock;
    type Parker = SimParker;
    type Cell<T: Hash> = SimMutex<T>;
    type Lease = SimLease;
    type Identity = Identity;
    type Stamp = Identity;

    const COUNTS_STEPS: bool = true;

    fn stamp() -> Identity {
        Self::identity()
    }

    /// A thread's memory differs from every other live thread's, and never recurs once it has made
    /// an identity: see `repeat`.
    fn identity() -> Identity {
        world::with(|world| {
            world.observe(Digest::word(0));
            let (tracked, thread) = (world.tracking.is_some(), world.current as u128);
            let me = world.me();
            me.identities_made += 1;
            let counted = thread << u64::BITS | u128::from(me.identities_made);
            Identity(if tracked { me.memory } else { Digest::plain(counted) })
        })
    }

    fn spawn<I: Hash + Send + 'static>(
        spec: ThreadSpec,
        thread: Thread<Self>,
        input: I,
        body: fn(I),
    ) -> Result<(), (io::Error, I)> {
        if spec.stack_size.is_some_and(|bytes| bytes >= UNOBTAINABLE_STACK) {
            world::with(|world| {
                world.record(|| Record::SpawnFailed);
                world.watch(|watcher, _| watcher.saw_no_thread());
            });
            return Err((io::ErrorKind::OutOfMemory.into(), input));
        }
        let object = Handle::create("thread", 0, Digest::default);
        let mut memory = Digest::default();
        if world::with(|world| world.remembers()) {
            memory = Digest::of(&(object, &thread, &input, body as usize));
        }
        let child = SimThread::new(object, thread, memory).running(move || body(input));
        world::with(|world| {
            let id = ThreadId(world.threads.len());
            world.record(|| Record::Spawned(id));
            world.threads.push(child);
            world.has_spawned = true;
            let [parent, child] = world
                .threads
                .get_disjoint_mut([world.current, id.0])
                .expect("the child is a new thread");
            parent.watcher.spawned(&mut child.watcher);
        });
        Ok(())
    }

    fn with_current<T>(f: impl FnOnce(&Thread<Self>) -> T) -> T {
        f(&world::with(|world| world.me().handle.clone()).expect("a running thread has a handle"))
    }

    fn with_locals<T>(f: impl FnOnce(&Locals<Self>) -> T) -> T {
        let locals = world::with(|world| world.me().locals.clone()).unwrap_or_else(|| {
            let locals = Rc::default();
            world::with(|world| world.me().locals = Some(Rc::clone(&locals)));
            locals
        });
        f(&locals)
    }

    fn with_commons<T>(f: impl FnOnce(&Commons<Self>) -> T) -> T {
        f(&world::with(|world| world.commons.clone()).expect("only a program has common executors"))
    }

    fn processors() -> usize {
        2
    }

    fn now() -> Duration {
        stop_before(Op::Read(CLOCK));
        let (now, turn_is_due) = world::with(|world| {
            let now = world.now();
            world.access(CLOCK, Access::Read(now), now);
            (now, world.owe_turn())
        });
        if turn_is_due {
            take_turn();
        }
        Duration::from_nanos(now)
    }

    fn call_out<T>(body: impl FnOnce() -> T) -> T {
        let visit = world::with(|world| {
            let visit = Visit::begin(world, Author::Guest);
            if visit.caller() == Some(Author::Library) && world.tracking.is_none() {
                world.events.push(Event::CalledOut);
            }
            visit
        });
        if visit.caller().is_some() {
            take_turn();
        }
        body()
    }

    fn is_running() -> bool {
        let mut running = false;
        world::if_installed(|world| running = !world.abandoned);
        running && !std::thread::panicking()
    }

    fn choose(count: usize) -> usize {
        choice(count as u64 - 1, Coverage::Every) as usize
    }

    fn scope<I: Send + 'static, O: Hash>(
        name: &'static str,
        input: I,
        body: impl Fn(I) -> O + Sync,
    ) -> O {
        let frame = Frame::enter(name, author_of(&body));
        frame.let_guest_go_on();
        let result = body(input);
        frame.conclude(&result);
        result
    }

    fn repeat<S: Hash, O: Hash>(
        name: &'static str,
        mut state: S,
        body: impl Fn(S) -> ControlFlow<O, S> + Sync,
    ) -> O {
        let frame = Frame::enter(name, author_of(&body));
        // Only rounds that made an identity are counted: their like must not make the same again.
        let mut generation = 0;
        loop {
            let made = frame.outer.map(|_| world::with(|world| world.me().identities_made));
            frame.keep_only(Kept::Round(generation), &state);
            frame.let_guest_go_on();
            match body(state) {
                ControlFlow::Continue(next) => state = next,
                ControlFlow::Break(result) => {
                    frame.conclude(&result);
                    return result;
                }
            }
            world::with(|world| {
                generation += u64::from(made.is_some_and(|made| made < world.me().identities_made));
                if !name.is_empty() {
                    world.record(|| Record::NextRound);
                    world.watch(|watcher, _| watcher.next_round());
                }
            });
        }
    }
}

impl Instrumented for Sim {
    fn note(placement: Placement, note: Note) {
        if placement != Placement::Immediate {
            stop_before(Op::Pause(placement));
        }
        world::with(|world| {
            world.observe(Digest::word(0));
            world.watch(|watcher, events| watcher.noted(note, events));
        });
    }

    fn remark(remark: impl FnOnce() -> Remark) {
        if world::with(|world| world.log.is_some()) {
            let remark = remark();
            world::with(|world| world.record(|| Record::Remark(remark)));
        }
    }

    fn settle() {
        answer(Op::Settle);
    }

    fn ask(question: Question) -> bool {
        answer(Op::Ask(question)) == 1
    }

    fn draw(most: u64) -> u64 {
        choice(most, Coverage::BothEnds)
    }
}

fn choice(most: u64, coverage: Coverage) -> u64 {
    if most == 0 { 0 } else { answer(Op::Choose(most, coverage)) }
}

fn answer(op: Op) -> u64 {
    let answer = stop_before(op);
    let turn_is_due = world::with(|world| {
        world.observe(Digest::word(answer));
        world.owe_turn()
    });
    if turn_is_due {
        take_turn();
    }
    answer
}

#[inline]
fn author_of<Code>(_: &Code) -> Author {
    if is_own_code::<Code>() { Author::Library } else { Author::Guest }
}

/// One call of a program to a checked object. It forgets nothing, and is a row of the trace.
#[track_caller]
pub(crate) fn checked_call<T: Debug>(name: &'static str, body: impl FnOnce() -> T) -> T {
    let frame = Frame::enter(name, Author::Library);
    let result = body();
    if frame.visit.caller() == Some(Author::Guest) && size_of::<T>() > 0 {
        Sim::remark(|| Remark::Returned(format!("{result:?}")));
    }
    frame.leave();
    result
}

impl Sim {
    /// Whether there is a run. Unlike `is_running`, it is true during an unwind.
    pub(crate) fn is_installed() -> bool {
        world::if_free(|_| Some(())).is_some()
    }
}

impl SimThread {
    pub(super) fn new(object: Handle, handle: Thread<Sim>, memory: Digest) -> Self {
        // The flag is private to the handle, so see which object a look at it reads.
        let (_, read) = world::peek(|| handle.is_interrupted());
        Self {
            object: object.id,
            op: Op::Start,
            memory,
            held: Vec::new(),
            watcher: Watcher::new(read[0]),
            handle: Some(handle),
            fiber: None,
            body: None,
            identities_made: 0,
            locals: None,
            author: Author::Library,
            owes_turn: true,
        }
    }

    fn running(self, body: impl FnOnce() + 'static) -> Self {
        let body = move || match panic::catch_unwind(AssertUnwindSafe(body)) {
            Err(payload) if payload.is::<Abandoned>() || payload.is::<ScriptedPanic>() => {}
            Err(payload) if world::with(|world| world.runs_program()) => guest::uncaught(&*payload),
            Err(payload) => panic::resume_unwind(payload),
            Ok(()) => {}
        };
        match world::with(|world| world.host) {
            Some(_) => Self { body: Some(Box::new(body)), ..self },
            None => Self { fiber: Some(Fiber::new(body)), ..self },
        }
    }
}

/// A `scope` or `repeat` in progress. A panic leaves it without forgetting anything.
struct Frame {
    name: &'static str,
    /// The memory to go back to, if this run forgets.
    outer: Option<Digest>,
    identities_before: u64,
    visit: Visit,
}

#[derive(Hash)]
enum Kept {
    Round(u64),
    /// With whether an identity was made, which the loops around will count.
    Result(bool),
}

impl Frame {
    #[inline]
    #[track_caller]
    fn enter(name: &'static str, author: Author) -> Self {
        let location = Location::caller();
        world::with(|world| {
            let visit = Visit::begin(world, author);
            if !name.is_empty() {
                world.record(|| Record::Enter(name));
                if visit.caller() == Some(Author::Guest) {
                    world.record(|| Record::Remark(Remark::Called(name, location)));
                }
                world.watch(|watcher, _| watcher.entered(name));
            }
            world.observe(Digest::word(0));
            let forgets = world.remembers()
                && world.tracking.is_some_and(|tracking| tracking.forgetting == Forgetting::On);
            let me = world.me();
            Self {
                name,
                outer: forgets.then_some(me.memory),
                identities_before: me.identities_made,
                visit,
            }
        })
    }

    #[inline]
    fn conclude(self, result: &impl Hash) {
        if self.outer.is_some() {
            let made = world::with(|world| world.me().identities_made) > self.identities_before;
            self.keep_only(Kept::Result(made), result);
        }
        self.leave();
    }

    #[inline]
    fn leave(self) {
        let is_in_program = self.visit.caller().is_some();
        drop(self);
        if is_in_program && world::with(World::owe_turn) {
            take_turn();
        }
    }

    /// Whether a turn is owed must not depend on steps that are forgotten, so here one always is.
    #[inline]
    fn let_guest_go_on(&self) {
        if self.visit.caller().is_some() && world::with(World::owe_turn) {
            take_turn();
        }
    }

    #[inline]
    fn keep_only(&self, kept: Kept, value: &impl Hash) {
        if let Some(outer) = self.outer {
            let locals = world::with(|world| world.me().locals.clone());
            let memory = outer.then(Digest::of(&(kept, value, locals)));
            world::with(|world| world.me().memory = memory);
        }
    }
}

impl Drop for Frame {
    #[inline]
    fn drop(&mut self) {
        if !self.name.is_empty() {
            world::if_installed(|world| {
                world.watch(|watcher, events| watcher.left(events));
                world.record(|| Record::Leave);
            });
        }
    }
}
