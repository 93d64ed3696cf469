//! Claims about a pool's workers, queues and presets.

use super::{Closure, Count, case, pool, start};
use crate::claims::{claim, sometimes};
use crate::sync::{Arc, Mutex};
use crate::{Sim, thread, time};
use juc::executor::{new_cached_thread_pool, new_fixed_thread_pool};
use juc::queue::{LinkedBlockingQueue, PriorityBlockingQueue, SynchronousQueue};
use juc::thread::Thread;
use juc::{Builder, ExecutorService, Limit, Semantics, Task};

pub(super) const CASES: &[Closure] = &[
    case(
        "worker-lock-reason/another-thread",
        "Shutdown on another thread takes the reentrant lock of a worker that runs a task",
        shutdown_from_outside,
    ),
    case(
        "worker-lock-reason/instead-spared",
        "Wherever it falls, shutdown on another thread never interrupts the task",
        shutdown_races_task,
    ),
    case(
        "worker-lock-reason/if-own-task",
        "A task that shuts down its own pool takes its worker's reentrant lock, and is interrupted",
        shutdown_from_inside,
    ),
    case(
        "factory-presets/fixed",
        "The fixed preset has no queue limit, and a pool set up like it queues racing tasks",
        fixed_preset,
    ),
    case(
        "factory-presets/cached",
        "The cached preset has no thread limit, and a pool set up like it starts a thread a task",
        cached_preset,
    )
    .patient(),
    case(
        "queue-priority/wrapped-by-submit",
        "Ranked tasks run by rank when submit hides each in a wrapper that has none",
        ranks_behind_wrappers,
    )
    .only(&[Semantics::Jdk]),
    case(
        "mon-queue-usage/alert",
        "As a queue of ten fills, size over remaining capacity passes 0.8 only above eight tasks",
        usage_alert,
    ),
];

/// The worker that `runWorker` and `interruptIdleWorkers` would share if its lock were reentrant.
struct ReentrantWorker {
    thread: Thread<Sim>,
    /// The lock's owner, once for each hold.
    holds: Mutex<Vec<Thread<Sim>>>,
}

impl ReentrantWorker {
    fn of_this_thread() -> Arc<Self> {
        Arc::new(Self { thread: thread::current(), holds: Mutex::default() })
    }

    fn try_lock(&self) -> bool {
        let (me, mut holds) = (thread::current(), self.holds.lock());
        let is_free = holds.iter().all(|owner| *owner == me);
        holds.extend(is_free.then_some(me));
        is_free
    }

    fn unlock(&self) {
        self.holds.lock().pop();
    }

    /// Tells whether the task was interrupted as it ran.
    fn run(&self, task: impl FnOnce()) -> bool {
        while !self.try_lock() {
            time::run_until_idle();
        }
        Thread::<Sim>::interrupted();
        task();
        let was_interrupted = self.thread.is_interrupted();
        self.unlock();
        was_interrupted
    }

    /// Tells whether it got the lock.
    fn interrupt_if_idle(&self) -> bool {
        let is_idle = !self.thread.is_interrupted() && self.try_lock();
        if is_idle {
            self.thread.interrupt();
            self.unlock();
        }
        is_idle
    }

    fn shut_down_elsewhere(self: &Arc<Self>) -> thread::JoinHandle<bool> {
        let worker = Arc::clone(self);
        thread::spawn_named("closer", move || worker.interrupt_if_idle())
    }
}

fn shutdown_from_outside(_: Semantics) {
    let worker = ReentrantWorker::of_this_thread();
    let was_interrupted = worker.run(|| _ = worker.shut_down_elsewhere().join());
    claim(was_interrupted, "shutdown interrupts the running task");
}

fn shutdown_races_task(_: Semantics) {
    let worker = ReentrantWorker::of_this_thread();
    let closer = worker.shut_down_elsewhere();
    claim(!worker.run(|| ()), "the running task is spared");
    let got_lock = closer.join();
    sometimes(got_lock, "shutdown finds the worker idle");
    sometimes(!got_lock, "shutdown finds the task running");
}

fn shutdown_from_inside(_: Semantics) {
    let worker = ReentrantWorker::of_this_thread();
    let was_interrupted = worker.run(|| _ = worker.interrupt_if_idle());
    claim(was_interrupted, "shutdown interrupts the running task");
}

/// The presets are on real threads, so only their settings are taken. They start none.
fn fixed_preset(semantics: Semantics) {
    let preset = new_fixed_thread_pool(1).unwrap().detach();
    let capacity = preset.queue().capacity();
    claim(capacity == Limit::Unbounded, "the queue has no limit");
    let builder = Builder::new().queue(LinkedBlockingQueue::new(capacity));
    let builder = builder.core_pool_size(preset.core_pool_size());
    let builder = builder.maximum_pool_size(preset.maximum_pool_size());
    let sizes = block_three_tasks(builder.semantics(semantics));
    claim(sizes == (1, 2), "tasks beyond the one thread are queued");
}

fn cached_preset(semantics: Semantics) {
    let preset = new_cached_thread_pool().detach();
    claim(preset.maximum_pool_size() == Limit::Unbounded, "the threads have no limit");
    assert_eq!(preset.queue().capacity(), Limit::AtMost(0));
    let builder = Builder::new().queue(SynchronousQueue::new());
    let builder = builder.core_pool_size(preset.core_pool_size());
    let builder = builder.maximum_pool_size(preset.maximum_pool_size());
    let sizes = block_three_tasks(builder.semantics(semantics));
    claim(sizes == (3, 0), "each task gets a thread");
}

/// Returns how many workers and queued tasks there are once two threads have handed them in.
fn block_three_tasks(builder: Builder<Sim>) -> (usize, usize) {
    let (pool, gate) = (start(builder), Count::default());
    let (theirs, task) = (pool.clone(), gate.blocker());
    let other = thread::spawn_named("other", move || theirs.execute(task).is_ok());
    let are_accepted = (0..2).all(|_| pool.execute(gate.blocker()).is_ok());
    claim(are_accepted && other.join(), "every task is accepted");
    time::run_until_idle();
    let sizes = (pool.pool_size(), pool.queue().len());
    gate.raise();
    sizes
}

/// Java's `submit` has no say in the wrapper, as `submit_with` has here.
fn ranks_behind_wrappers(semantics: Semantics) {
    let queue = PriorityBlockingQueue::new(Limit::Unbounded);
    let pool = start(pool(semantics, 1, 1, 1).queue(queue));
    let (gate, started) = (Count::default(), Count::default());
    pool.execute(gate.blocker()).unwrap();
    let [_, urgent] = [9, 1].map(|rank| {
        let started = started.clone();
        let ranked = Task::<Sim>::from(move || {
            claim(started.raise() > 0 || rank == 1, "the most urgent task runs first");
        });
        let ranked = ranked.with_priority(rank);
        pool.submit(move || ranked.run()).unwrap()
    });
    gate.raise();
    urgent.get().unwrap();
}

fn usage_alert(semantics: Semantics) {
    const CAPACITY: usize = 10;
    let (pool, gate) = (start(pool(semantics, 1, 1, CAPACITY)), Count::default());
    pool.execute(gate.blocker()).unwrap();
    while pool.execute(gate.blocker()).is_ok() {
        let size = pool.queue().len();
        let alerts = size as f64 / (CAPACITY - size) as f64 > 0.8;
        let statement = format!("the alert at {size} of {CAPACITY} tasks means over 80% full");
        claim(!alerts || size as f64 / CAPACITY as f64 > 0.8, &statement);
    }
    gate.raise();
}
