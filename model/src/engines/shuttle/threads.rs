//! One run on shuttle's threads, atomics and mutexes. Its main thread is the clock.

use crate::engines::hosted::{self, Host, Pace, Place, Shared, Terms, Touch, with_run};
use crate::sim::{Move, ObjectId, Op, ThreadId};
use shuttle::scheduler::TaskId;
use shuttle::sync::atomic::AtomicU64;
use shuttle::sync::atomic::Ordering::SeqCst;
use shuttle::sync::{Mutex, MutexGuard};
use std::cell::{Cell, RefCell};
use std::rc::Rc;

thread_local! {
    static THREADS: RefCell<Option<Rc<Threads>>> = const { RefCell::new(None) };
    /// Whose turn it is. shuttle asks its scheduler at each operation, and one turn has several.
    pub(super) static TURN: Cell<Option<Turn>> = const { Cell::new(None) };
}

/// A move, with the number that it chooses if it is a choice.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Turn {
    pub(super) mover: Move,
    pub(super) number: u64,
}

/// shuttle numbers its tasks in the order in which they are started, as the simulator does.
pub(super) fn task_of(mover: Move) -> TaskId {
    match mover {
        Move::Tick => 0.into(),
        Move::Thread(thread) => (thread.0 + 1).into(),
    }
}

type Guard<'a> = MutexGuard<'a, ()>;

self_cell::self_cell! {
    /// A mutex that stays locked from one step to a later one.
    struct Held {
        owner: Rc<Mutex<()>>,
        #[not_covariant]
        dependent: Guard,
    }
}

#[derive(Clone)]
enum Object {
    Private,
    Word(Rc<AtomicU64>),
    Lock(Rc<Mutex<()>>),
}

/// No borrow is held over a call to shuttle, as any of them may switch threads.
#[derive(Default)]
pub(super) struct Threads {
    objects: RefCell<Vec<Object>>,
    held: RefCell<Vec<(ThreadId, ObjectId, Held)>>,
    started: Cell<usize>,
}

/// The body of shuttle's main thread. Neither of its timed waits ever times out, so here the
/// passing of time is a move like any other.
pub(super) fn run(terms: Terms) {
    hosted::begin_run::<Threads>(terms);
    let threads = Rc::new(Threads::default());
    THREADS.set(Some(Rc::clone(&threads)));
    loop {
        threads.catch_up();
        TURN.set(None);
        shuttle::thread::yield_now();
        if with_run(|run| run.is_over()) {
            return;
        }
        hosted::with(|hosting| {
            let (run, _, campaign) = hosting.parts();
            run.tick(campaign.extent);
        });
    }
}

fn current() -> Rc<Threads> {
    THREADS.with_borrow(Clone::clone).expect("a run has begun")
}

impl Host for Threads {
    fn await_turn(thread: ThreadId, pace: Pace) -> u64 {
        let (threads, op) = (current(), with_run(|run| run.world().thread(thread).op));
        if pace == Pace::Scheduled {
            TURN.set(None);
        }
        match op.object().map(|object| (object, threads.object(object))) {
            Some((object, Object::Word(word))) => {
                let value = word.load(SeqCst);
                let is_same = with_run(|run| run.is_over() || value == run.world().word(object));
                assert!(is_same, "shuttle's atomic and the watchers' copy of it differ");
            }
            Some((lock, Object::Lock(mutex))) => {
                let held = Held::new(mutex, |mutex| mutex.lock().expect("no holder panics"));
                threads.held.borrow_mut().push((thread, lock, held));
            }
            _ => shuttle::thread::yield_now(),
        }
        TURN.get().map_or(0, |turn| turn.number)
    }

    fn publish(thread: ThreadId) {
        let threads = current();
        threads.catch_up();
        threads
            .unlock(thread, |lock| with_run(|run| run.world().thread(thread).held.contains(&lock)));
        if with_run(|run| run.world().thread(thread).op == Op::Ended) {
            TURN.set(None);
        }
    }

    fn retire(thread: ThreadId) {
        current().unlock(thread, |_| false);
    }
}

impl Threads {
    fn object(&self, object: ObjectId) -> Object {
        self.objects.borrow()[object.index()].clone()
    }

    /// Makes the objects, the writes and the threads of the last step.
    fn catch_up(&self) {
        let (touches, threads) = hosted::with(|hosting| {
            let (run, sharing, _) = hosting.parts();
            let (world, mut objects) = (run.world(), self.objects.borrow_mut());
            let new = world.objects_from(objects.len());
            objects.extend(new.map(|object| match sharing.of(world, object) {
                None => Object::Private,
                Some(Shared::Word) => Object::Word(Rc::new(AtomicU64::new(world.word(object)))),
                Some(Shared::Lock) => Object::Lock(Rc::new(Mutex::new(()))),
            }));
            super::exhaustive::witness(run);
            (run.touches.len(), run.world().threads.len())
        });
        for place in 0..touches {
            if let Touch::Write(Place::Object(object)) = with_run(|run| run.touches[place])
                && let Object::Word(word) = self.object(object)
            {
                word.store(with_run(|run| run.world().word(object)), SeqCst);
            }
        }
        for thread in (self.started.replace(threads)..threads).map(ThreadId) {
            shuttle::thread::spawn(move || hosted::live::<Self>(thread));
        }
    }

    fn unlock(&self, thread: ThreadId, is_kept: impl Fn(ObjectId) -> bool) {
        let is_released = |held: &mut (_, _, _)| held.0 == thread && !is_kept(held.1);
        loop {
            let Some(held) = self.held.borrow_mut().extract_if(.., is_released).next() else {
                return;
            };
            drop(held);
        }
    }
}
