use crate::Task;
use crate::runtime::{Atomic, Counter, Mutex, Padded, Runtime};
use crate::thread::Thread;
use std::ops::ControlFlow::{Break, Continue};
use std::sync::Arc;

/// No one may interrupt the worker yet: it has not reached `run_worker`.
const UNSTARTED: i32 = -1;
const UNLOCKED: i32 = 0;
const LOCKED: i32 = 1;

/// A worker's thread, and the lock that it holds while it runs a task.
///
/// Whoever can take that lock knows that the worker is idle. It is not reentrant, so that a task
/// which shuts down or resizes its own pool does not take its own worker for idle.
#[derive(Clone, Hash)]
pub(super) struct Worker<R: Runtime>(Arc<Padded<Fields<R>>>);

#[derive(Hash)]
struct Fields<R: Runtime> {
    thread: Thread<R>,
    /// A field, as in Java, and not the thread's input, which a model would never forget.
    first_task: R::Mutex<Option<Task<R>>>,
    state: R::Atomic<i32>,
    completed_tasks: R::Counter,
}

impl<R: Runtime> Worker<R> {
    pub(super) fn new(thread: Thread<R>, first_task: Option<Task<R>>) -> Self {
        let first_task = Mutex::new("first_task", first_task);
        let state = Atomic::new("worker_lock", UNSTARTED);
        Self(Arc::new(Padded(Fields {
            thread,
            first_task,
            state,
            completed_tasks: Counter::new("completed_tasks"),
        })))
    }

    pub(super) fn thread(&self) -> &Thread<R> {
        &self.0.thread
    }

    pub(super) fn take_first_task(&self) -> Option<Task<R>> {
        R::scope("", (), |()| self.0.first_task.lock().take())
    }

    pub(super) fn completed_tasks(&self) -> &R::Counter {
        &self.0.completed_tasks
    }

    pub(super) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// Spinning is enough: anyone else holds the lock only to send one interrupt.
    pub(super) fn lock(&self) {
        R::repeat("", (), |()| {
            if self.try_lock() {
                return Break(());
            }
            self.0.state.spin_while(LOCKED);
            Continue(())
        });
    }

    pub(super) fn try_lock(&self) -> bool {
        self.0.state.compare_and_set(UNLOCKED, LOCKED)
    }

    pub(super) fn unlock(&self) {
        self.0.state.set(UNLOCKED);
    }

    pub(super) fn is_locked(&self) -> bool {
        self.0.state.get() != UNLOCKED
    }

    pub(super) fn interrupt_if_started(&self) {
        R::scope("", (), |()| {
            if self.has_started() && !self.thread().is_interrupted() {
                self.thread().interrupt();
            }
        });
    }

    fn has_started(&self) -> bool {
        R::scope("", (), |()| self.0.state.get() >= UNLOCKED)
    }
}
