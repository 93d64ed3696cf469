//! The state of one execution, which the running thread reaches through a thread-local.

use super::fiber::{self, Fiber, Resumption};
use super::guest::Author;
use super::{CLOCK, Digest, ObjectId, Op, Seats, Sim, ThreadId};
use crate::properties::{Access, Event, Role, Watcher};
use crate::trace::Record;
use juc::runtime::{Commons, Locals};
use juc::thread::Thread;
use std::cell::RefCell;
use std::panic;
use std::rc::Rc;

thread_local! {
    static WORLD: RefCell<Option<Box<World>>> = const { RefCell::new(None) };
}

/// What a run keeps for the search.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Tracking {
    pub(crate) forgetting: Forgetting,
    pub(crate) counters: Counters,
}

/// Whether `scope` and `repeat` take effect.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Forgetting {
    On,
    Off,
}

/// Whether operations on counters are steps.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Counters {
    #[default]
    Tracked,
    /// Sound only while nothing reads one.
    LeftOut,
}

#[derive(Default)]
pub(crate) struct World {
    pub(crate) objects: Vec<Object>,
    pub(crate) threads: Vec<SimThread>,
    /// The objects that the last step changed or made.
    pub(crate) touched: Vec<ObjectId>,
    /// The events of the last step.
    pub(crate) events: Vec<Event>,
    /// The records of the last step, if a trace is wanted.
    pub(crate) log: Option<Vec<Record>>,
    /// How many operations the last step made on counters that are left out.
    pub(crate) skipped_ops: usize,
    /// How many more steps the running thread may take without a stop, as no other can move.
    pub(crate) lone_steps: u32,
    /// Whether the last step started a thread.
    pub(super) has_spawned: bool,
    /// A counter that is left out has been read.
    pub(crate) missed_counter: bool,
    pub(super) tracking: Option<Tracking>,
    pub(super) counters: Counters,
    /// What a thread calls to stop, if it is another engine's thread and not a fiber.
    pub(super) host: Option<fn() -> Resumption>,
    /// How many objects set-up made, once it is over. They live for the whole run.
    pub(crate) roots: Option<usize>,
    pub(super) current: usize,
    /// The objects read so far, while the state is being looked at from outside.
    pub(super) peek: Option<Vec<ObjectId>>,
    /// The execution is over, and its threads are being unwound.
    pub(super) abandoned: bool,
    /// Only a program has them.
    pub(super) commons: Option<Rc<Commons<Sim>>>,
    /// What stands for all that a program may share unseen, unless it has promised not to.
    pub(super) unseen: Option<ObjectId>,
    /// A program has panicked, which ends its run.
    pub(super) has_crashed: bool,
}

#[derive(Clone, Default)]
pub(crate) struct Object {
    pub(crate) label: &'static str,
    pub(crate) role: Role,
    pub(crate) word: u64,
    /// The data of an unlocked mutex, in a tracked run.
    pub(crate) content: Digest,
}

pub(crate) struct SimThread {
    pub(crate) object: ObjectId,
    pub(crate) op: Op,
    pub(crate) memory: Digest,
    pub(crate) held: Vec<ObjectId>,
    pub(crate) watcher: Watcher,
    pub(super) handle: Option<Thread<Sim>>,
    pub(super) fiber: Option<Fiber>,
    /// Its code, until a host takes it.
    pub(super) body: Option<Box<dyn FnOnce()>>,
    pub(super) identities_made: u64,
    /// Made when they are first used.
    pub(super) locals: Option<Rc<Locals<Sim>>>,
    pub(super) author: Author,
    /// Others may have run since it last used the unseen state.
    pub(super) owes_turn: bool,
}

/// The payload with which a thread of a finished execution is unwound.
pub(super) struct Abandoned;

/// The payload that ends a look at data which a thread has locked.
pub(super) struct PeekBlocked;

/// Through `try_with`, as std does not inline `with`, and each step comes here many times.
#[inline(always)]
fn with_place<T>(f: impl FnOnce(&mut Option<Box<World>>) -> T) -> T {
    WORLD.try_with(|place| f(&mut place.borrow_mut())).expect("the thread is not exiting")
}

/// Lends the world that is installed. `f` must not call back into simulated objects.
#[inline]
pub(super) fn with<T>(f: impl FnOnce(&mut World) -> T) -> T {
    with_place(|world| {
        f(world
            .as_mut()
            .expect("a simulated object was used outside a simulation: make it inside the program"))
    })
}

/// Like [`with`], for destructors, which may also run once the execution is over.
#[inline]
pub(super) fn if_installed(f: impl FnOnce(&mut World)) {
    with_place(|world| world.as_deref_mut().map(f));
}

/// Like [`with`], for a panic hook, which may run at any time.
pub(super) fn if_free<T>(f: impl FnOnce(&mut World) -> Option<T>) -> Option<T> {
    WORLD.try_with(|world| f(world.try_borrow_mut().ok()?.as_mut()?)).ok()?
}

/// Installs `world`, and leaves in its place the one that was installed.
#[inline]
pub(super) fn exchange(world: &mut Option<Box<World>>) {
    with_place(|installed| std::mem::swap(installed, world));
}

/// Installs `world` for the time of `f`.
#[inline]
pub(super) fn enter<T>(world: &mut Option<Box<World>>, f: impl FnOnce() -> T) -> T {
    struct SwapBack<'a>(&'a mut Option<Box<World>>);
    impl Drop for SwapBack<'_> {
        fn drop(&mut self) {
            exchange(self.0);
        }
    }
    exchange(world);
    let _swap_back = SwapBack(world);
    f()
}

/// Stops the calling thread before `op`, and returns the scheduler's answer when it may go on.
#[inline]
pub(super) fn stop_before(op: Op) -> u64 {
    let stop = with(|world| match &mut world.peek {
        Some(read) => {
            read.extend(op.object());
            None
        }
        // No other thread runs during set-up.
        None if world.roots.is_none() => None,
        None => (!world.goes_on_alone(op) && !world.skips_stop(op)).then(|| {
            world.me().op = op;
            world.host
        }),
    });
    let Some(host) = stop else { return 0 };
    loop {
        let resumption = match host {
            None => fiber::suspend(),
            Some(stop) => stop(),
        };
        match resumption {
            Resumption::Answer(answer) => return answer,
            // A second panic from a destructor would abort, so such a thread is left suspended.
            Resumption::Abandon if std::thread::panicking() => {}
            Resumption::Abandon => panic::resume_unwind(Box::new(Abandoned)),
        }
    }
}

/// Calls `look` with no step taken, and lists the objects that it read. It gives `None` if it needs
/// data that a thread has locked.
pub(super) fn peek<T>(look: impl FnOnce() -> T) -> (Option<T>, Vec<ObjectId>) {
    with(|world| world.peek = Some(Vec::new()));
    let seen = panic::catch_unwind(panic::AssertUnwindSafe(look));
    let read = with(|world| world.peek.take()).unwrap_or_default();
    match seen {
        Ok(seen) => (Some(seen), read),
        Err(payload) if payload.is::<PeekBlocked>() => (None, read),
        Err(payload) => panic::resume_unwind(payload),
    }
}

impl World {
    /// A step that has only read leaves the same thread alone to move, and nothing new to judge.
    #[inline]
    fn goes_on_alone(&mut self, op: Op) -> bool {
        let goes_on = self.lone_steps > 0
            && matches!(op, Op::Read(_) | Op::Write(_))
            && self.touched.is_empty()
            && self.events.is_empty()
            && !self.has_spawned
            && !std::thread::panicking();
        self.lone_steps -= u32::from(goes_on);
        goes_on
    }

    pub(super) fn new(tracking: Option<Tracking>) -> Self {
        let clock = Object { label: "clock", role: Role::Clock, ..Object::default() };
        let counters = tracking.map(|tracking| tracking.counters).unwrap_or_default();
        // Room for a small scenario, as growing these is a good part of a short run.
        let mut objects = Vec::with_capacity(48);
        objects.push(clock);
        let (threads, touched) = (Vec::with_capacity(6), Vec::with_capacity(32));
        let events = Vec::with_capacity(8);
        Self { objects, threads, touched, events, tracking, counters, ..Self::default() }
    }

    /// The time in nanoseconds.
    pub(crate) fn now(&self) -> u64 {
        self.word(CLOCK)
    }

    #[inline]
    pub(crate) fn word(&self, object: ObjectId) -> u64 {
        self.objects[object.index()].word
    }

    /// The objects that were made after the first `known`.
    pub(crate) fn objects_from(&self, known: usize) -> impl Iterator<Item = ObjectId> + use<> {
        (known as u32..self.objects.len() as u32).map(ObjectId)
    }

    #[inline]
    pub(crate) fn thread(&self, thread: ThreadId) -> &SimThread {
        &self.threads[thread.0]
    }

    #[inline]
    pub(super) fn me(&mut self) -> &mut SimThread {
        &mut self.threads[self.current]
    }

    /// Whether what the running code sees is to be remembered.
    #[inline]
    pub(super) fn remembers(&self) -> bool {
        self.tracking.is_some() && self.peek.is_none()
    }

    #[inline]
    pub(super) fn observe(&mut self, seen: Digest) {
        if self.remembers() {
            let me = self.me();
            me.memory = me.memory.then(seen);
        }
    }

    /// The digest of a handle to `object`.
    pub(super) fn digest_of(&self, object: ObjectId) -> Digest {
        let plain = Digest::plain(object.0.into());
        let Some(roots) =
            self.roots.filter(|&roots| self.tracking.is_some() && object.index() >= roots)
        else {
            return plain;
        };
        let mentions = 1 << (object.index() - roots);
        let seat = Seats { roots: roots as u32 }.of(object);
        seat.map_or(Digest { mentions, ..plain }, |(seat, kind)| {
            Digest::seated(seat, kind, mentions)
        })
    }

    #[inline]
    pub(super) fn record(&mut self, record: impl FnOnce() -> Record) {
        if let (Some(log), None) = (&mut self.log, &self.peek) {
            log.push(record());
        }
    }

    /// Shows the running thread's watcher something, and keeps the events that it makes of it.
    #[inline]
    pub(super) fn watch(&mut self, show: impl FnOnce(&mut Watcher, &mut Vec<Event>)) {
        if self.peek.is_some() {
            return;
        }
        let known = self.events.len();
        show(&mut self.threads[self.current].watcher, &mut self.events);
        if let Some(log) = &mut self.log {
            log.extend(self.events[known..].iter().cloned().map(Record::Event));
        }
    }

    /// Makes `access` to `object` on behalf of the running thread, which learns `seen` from it.
    #[inline]
    pub(super) fn access(&mut self, object: ObjectId, access: Access, seen: u64) {
        let target = &mut self.objects[object.index()];
        let (label, role) = (target.label, target.role);
        if let Some(word) = access.written() {
            target.word = word;
            self.touched.push(object);
        }
        self.observe(Digest::word(seen));
        self.record(|| Record::Access { label, object, access });
        if role.is_watched() {
            self.watch(|watcher, events| watcher.accessed(role, object, access, events));
        }
    }
}
