//! Starting a worker: reserve a slot in ctl, make a thread, join the worker set, start.

use super::worker::Worker;
use super::{Ctl, PoolHandle, Reason, RunState, SpawnError};
use crate::failure::{catch_own, dismiss};
use crate::runtime::{Atomic, Counter, Lock, Mutex, Runtime};
use crate::thread::{Thread, ThreadSpec};
use crate::{Semantics, Task};
use std::hash::Hash;
use std::io;
use std::ops::ControlFlow::{Break, Continue};

/// The size that a new worker must stay within: Java's `core` argument.
#[derive(Clone, Copy, Hash)]
pub(super) enum Bound {
    Core,
    Maximum,
}

/// What a worker is started for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Errand {
    /// A task that comes with it.
    FirstTask,
    /// Whatever is queued.
    Queue,
}

/// Java's `firstTask` argument: a task, or `()` for null. A refusal gives back the same type.
pub(super) trait FirstTask<R: Runtime>: Hash + Send + 'static {
    const ERRAND: Errand;
    fn into_task(self) -> Option<Task<R>>;
    /// From a worker that has not started.
    fn take_back(worker: &Worker<R>) -> Self;
}

impl<R: Runtime> FirstTask<R> for Task<R> {
    const ERRAND: Errand = Errand::FirstTask;
    fn into_task(self) -> Option<Task<R>> {
        Some(self)
    }
    fn take_back(worker: &Worker<R>) -> Self {
        worker.take_first_task().expect("only the worker's thread would have taken it")
    }
}

impl<R: Runtime> FirstTask<R> for () {
    const ERRAND: Errand = Errand::Queue;
    fn into_task(self) -> Option<Task<R>> {
        None
    }
    fn take_back(_: &Worker<R>) {}
}

/// No worker was started, and the slot, if one was reserved, has been given back.
#[derive(Hash)]
pub(super) struct NotAdded<T> {
    pub(super) first_task: T,
    pub(super) reason: Reason,
}

/// Where the loops at the top of `addWorker` are.
#[derive(Hash)]
enum Retry {
    Start,
    Outer(Ctl),
    Inner(Ctl),
}

impl<R: Runtime> PoolHandle<R> {
    /// Starts one core worker ahead of any task. Returns whether one was missing.
    ///
    /// # Errors
    /// No thread could be started.
    #[track_caller]
    pub fn prestart_core_thread(&self) -> Result<bool, SpawnError> {
        R::scope("prestart_core_thread", (), |()| {
            if self.shared.ctl.get().worker_count() >= self.shared.core_pool_size.get() {
                return Ok(false);
            }
            self.add_idle_core_worker()
        })
    }

    /// Starts every missing core worker, and returns how many that was.
    ///
    /// # Errors
    /// A thread could not be started. Those before it keep running.
    #[track_caller]
    pub fn prestart_all_core_threads(&self) -> Result<usize, SpawnError> {
        R::repeat("prestart_all_core_threads", 0, |started| match self.add_idle_core_worker() {
            Ok(true) => Continue(started + 1),
            Ok(false) => Break(Ok(started)),
            Err(error) => Break(Err(error)),
        })
    }

    /// `addWorker(null, true)`, for a caller that has no task of its own at stake.
    pub(super) fn add_idle_core_worker(&self) -> Result<bool, SpawnError> {
        let Err(not_added) = self.add_worker((), Bound::Core) else { return Ok(true) };
        let Reason::NoThread(error) = not_added.reason else { return Ok(false) };
        self.rescue_queue();
        Err(error)
    }

    /// A caller that passes no task and gets [`Reason::NoThread`] owes the queue a rescue.
    pub(super) fn add_worker<T: FirstTask<R>>(
        &self,
        first_task: T,
        bound: Bound,
    ) -> Result<(), NotAdded<T>> {
        let added = R::scope("add_worker", first_task, |first_task| {
            if let Err(reason) = self.reserve_slot(T::ERRAND, bound) {
                return Err((NotAdded { first_task, reason }, Slot::NeverHeld));
            }

            let worker = Worker::new(Thread::new(), first_task.into_task());
            let reason = match self.new_thread() {
                Err(error) => Reason::NoThread(error),
                Ok(_) if !self.register(&worker, T::ERRAND) => Reason::ShutDown,
                Ok(spec) => match self.start(spec, &worker) {
                    Ok(()) => return Ok(()),
                    Err(error) => Reason::NoThread(error.into()),
                },
            };
            let first_task = T::take_back(&worker);
            self.add_worker_failed(&worker);
            Err((NotAdded { first_task, reason }, Slot::GivenBack))
        });
        added.map_err(|(not_added, slot)| {
            // A worker for the queue backs out only at STOP, when the queue no longer needs one.
            if slot == Slot::GivenBack && T::ERRAND == Errand::FirstTask {
                self.rescue_queue();
            }
            not_added
        })
    }

    /// The two loops at the top of `addWorker`.
    pub(super) fn reserve_slot(&self, errand: Errand, bound: Bound) -> Result<(), Reason> {
        let pool = &*self.shared;
        R::repeat("", Retry::Start, |retry| match retry {
            Retry::Start => Continue(Retry::Outer(pool.ctl.get())),
            Retry::Outer(c) => {
                if c.is_at_least(RunState::Shutdown)
                    && (c.is_at_least(RunState::Stop)
                        || errand == Errand::FirstTask
                        || pool.queue.is_empty())
                {
                    return Break(Err(Reason::ShutDown));
                }
                Continue(Retry::Inner(c))
            }
            Retry::Inner(c) => {
                let size = match bound {
                    Bound::Core => pool.core_pool_size.get(),
                    Bound::Maximum => pool.maximum_pool_size.get(),
                };
                if c.worker_count() >= size & Ctl::COUNT_MASK {
                    return Break(Err(Reason::Saturated));
                }
                if pool.ctl.compare_and_set(c, c.incremented()) {
                    return Break(Ok(()));
                }
                // The JDK rejoins the inner loop if the pool is running; the outer test then
                // passes without a shared read, so this is the same.
                Continue(Retry::Start)
            }
        })
    }

    fn new_thread(&self) -> Result<ThreadSpec, SpawnError> {
        catch_own(|| self.shared.factory.new_thread()).unwrap_or_else(|panic| {
            dismiss(panic);
            Err(io::Error::other("the thread factory panicked").into())
        })
    }

    /// The part of `addWorker` under the main lock. Returns whether the pool still wants `worker`.
    pub(super) fn register(&self, worker: &Worker<R>, errand: Errand) -> bool {
        let pool = &*self.shared;
        R::scope("", (), |()| {
            let _main_lock = pool.main_lock.lock();
            let c = pool.ctl.get();
            if !(c.is_running() || (!c.is_at_least(RunState::Stop) && errand == Errand::Queue)) {
                return false;
            }
            let size = pool.workers.lock().len();
            // Java keeps workers in a hash set, so a claim about Java must hold in every order.
            let place = match pool.semantics {
                Semantics::Jdk => R::choose(size + 1),
                Semantics::Juc => size,
            };
            pool.workers.lock().insert(place, worker.clone());
            pool.largest_pool_size.raise_to(size as u64 + 1);
            true
        })
    }

    fn start(&self, spec: ThreadSpec, worker: &Worker<R>) -> io::Result<()> {
        let spec = ThreadSpec { container: Some(self.shared.container.clone()), ..spec };
        let input = (self.clone(), worker.clone());
        R::spawn(spec, worker.thread().clone(), input, |(pool, worker)| pool.serve(worker))
            .map_err(|(error, _)| error)
    }

    pub(super) fn add_worker_failed(&self, worker: &Worker<R>) {
        R::scope("add_worker_failed", (), |()| {
            let _main_lock = self.shared.main_lock.lock();
            self.remove_worker(worker);
            self.decrement_worker_count();
            self.try_terminate();
        });
    }

    /// The caller holds the main lock.
    pub(super) fn remove_worker(&self, worker: &Worker<R>) {
        R::scope("", (), |()| self.shared.workers.lock().retain(|other| !other.is(worker)));
    }

    pub(super) fn decrement_worker_count(&self) {
        R::scope("", (), |()| {
            self.shared.ctl.get_and_update(Ctl::decremented);
        });
    }
}

/// What became of the slot of a worker that was not added.
#[derive(PartialEq, Hash)]
enum Slot {
    NeverHeld,
    /// Other submitters may have counted on it meanwhile.
    GivenBack,
}
