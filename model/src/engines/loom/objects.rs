//! loom's atomics and mutexes, standing for one run's shared objects.

use crate::engines::hosted::{Ledger, Place, Shared};
use crate::sim::{ObjectId, ThreadId};
use loom::sync::atomic::AtomicU64;
use loom::sync::atomic::Ordering::SeqCst;
use loom::sync::{Mutex, MutexGuard};
use std::cell::RefCell;
use std::rc::Rc;

/// A word, as one loom atomic for each thread: a read uses the reader's, and a write all of them.
///
/// loom remembers one last access to an atomic, so a thread's `load` hides another's from the
/// `compare_exchange` that follows, and that race is never reversed. Reading with `fetch_add(0)`
/// mends this, and leaves loom no stale value to offer, as SeqCst demands. With a single atomic it
/// would also make loom try every order of the reads.
pub(super) struct Word(Box<[AtomicU64]>);

impl Word {
    fn new(value: u64, threads: usize) -> Self {
        Self((0..threads).map(|_| AtomicU64::new(value)).collect())
    }

    pub(super) fn read(&self, reader: ThreadId) -> u64 {
        self.0[reader.0].fetch_add(0, SeqCst)
    }

    /// loom must not be exploring, so that no thread sees some copies changed and others not.
    pub(super) fn write(&self, value: u64) {
        for copy in &self.0 {
            copy.swap(value, SeqCst);
        }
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

enum Object {
    Private,
    Word(Rc<Word>),
    Lock(Rc<Mutex<()>>),
}

/// No borrow is held over a call to loom that may switch threads.
pub(super) struct Objects {
    threads: usize,
    objects: RefCell<Vec<Object>>,
    /// Each [`Ledger`], then each task.
    ledgers: Vec<Rc<Word>>,
    held: RefCell<Vec<(ThreadId, ObjectId, Held)>>,
}

impl Objects {
    pub(super) fn new(threads: usize, tasks: usize) -> Self {
        let ledgers = (0..Ledger::COUNT + tasks).map(|_| Rc::new(Word::new(0, threads))).collect();
        Self { threads, objects: RefCell::default(), ledgers, held: RefCell::default() }
    }

    pub(super) fn len(&self) -> usize {
        self.objects.borrow().len()
    }

    pub(super) fn add(&self, shared: Option<Shared>, word: u64) {
        self.objects.borrow_mut().push(match shared {
            None => Object::Private,
            Some(Shared::Word) => Object::Word(Rc::new(Word::new(word, self.threads))),
            Some(Shared::Lock) => Object::Lock(Rc::new(Mutex::new(()))),
        });
    }

    pub(super) fn word(&self, place: Place) -> Option<Rc<Word>> {
        match place {
            Place::Ledger(ledger) => Some(Rc::clone(&self.ledgers[ledger as usize])),
            Place::Task(task) => Some(Rc::clone(&self.ledgers[Ledger::COUNT + task.0])),
            Place::Object(object) => match &self.objects.borrow()[object.index()] {
                Object::Word(word) => Some(Rc::clone(word)),
                Object::Private | Object::Lock(_) => None,
            },
        }
    }

    pub(super) fn lock(&self, thread: ThreadId, lock: ObjectId) {
        let mutex = match &self.objects.borrow()[lock.index()] {
            Object::Lock(mutex) => Rc::clone(mutex),
            _ => unreachable!("a private lock is taken only under another, so it is free"),
        };
        let held = Held::new(mutex, |mutex| mutex.lock().expect("no guard is dropped by a panic"));
        self.held.borrow_mut().push((thread, lock, held));
    }

    /// Unlocks all that `thread` holds, except `kept`.
    pub(super) fn unlock(&self, thread: ThreadId, kept: &[ObjectId]) {
        self.held.borrow_mut().retain(|(holder, lock, _)| *holder != thread || kept.contains(lock));
    }
}
