//! Claims about `ForkJoinPool`.

use super::{Closure, Count, case, pool, start};
use crate::claims::{claim, sometimes};
use crate::sync::{Arc, Mutex};
use crate::{Sim, thread, time};
use juc::fork_join::{Builder, ForkJoinPool, ForkJoinTask, Forks, LocalOrder, managed_block};
use juc::thread::Thread;
use juc::{ExecutorService, Limit, Semantics, Task};

pub(super) const CASES: &[Closure] = &[
    case(
        "fj-same-contract/shutdown",
        "Code that submits after shutdown ends alike on a plain pool and on the common one",
        submit_after_shutdown,
    ),
    case(
        "fj-steal-oldest/blocked-owner",
        "A thief races an owner that forks three tasks and then blocks",
        steal_from_blocked_owner,
    )
    .patient(),
    case(
        "fj-steal-oldest/working-owner",
        "A thief races an owner that forks two tasks and then takes them itself",
        steal_from_working_owner,
    )
    .patient(),
    case(
        "fj-owner-lifo/async-mode",
        "A worker in async mode runs three forks newest first",
        |it| {
            run_own_forks(builder(it, 1).local_order(LocalOrder::Fifo));
        },
    ),
    case("fj-owner-lifo/if-default", "A worker runs three forks newest first by default", |it| {
        run_own_forks(builder(it, 1));
    }),
    case(
        "fj-stack/chain",
        "A chain of three forks and joins does not pile up on one worker's stack",
        |semantics| run_in(builder(semantics, 1), || descend(3, Vec::new())),
    ),
    case(
        "fj-join-order/parent-works",
        "The work is serial when the parent computes between each fork and its join",
        |semantics| fork_and_join_each(semantics, Between::Work),
    )
    .patient(),
    case(
        "fj-join-order/if-joined-at-once",
        "The work is serial when each of two forks is joined at once, stolen or not",
        |semantics| fork_and_join_each(semantics, Between::Nothing),
    )
    .patient(),
    case("fj-blocking/managed", "A task that blocks, and says so, stalls a pool of one", |it| {
        block_every_worker(it, 1, |gate| managed_block::<Sim, _>(|| gate.wait()));
    })
    .patient(),
    case(
        "fj-blocking/if-unmanaged",
        "Two tasks that block unannounced stall a pool of two",
        |it| {
            block_every_worker(it, 2, Count::wait);
        },
    )
    .patient(),
    case(
        "fj-parallel-stream/inside-a-pool",
        "Work that is split inside another pool goes to the common one",
        |semantics| run_in(builder(semantics, 1), split),
    )
    .patient(),
    case(
        "fj-parallel-stream/if-outside",
        "Work that is split outside any pool goes to the common one",
        |_| split(),
    )
    .patient(),
];

/// In Java every fork is within a thief's reach.
fn builder(semantics: Semantics, workers: usize) -> Builder<Sim> {
    let builder = Builder::new().parallelism(workers);
    match semantics {
        Semantics::Jdk => builder.shared_forks(Limit::Unbounded),
        Semantics::Juc => builder,
    }
}

/// Runs `root` in a new pool, and then all that it has forked.
fn run_in(builder: Builder<Sim>, root: impl Into<Task<Sim>>) {
    let pool = builder.build().unwrap();
    pool.execute(root).unwrap();
    time::run_until_idle();
}

/// A fork's number, and the thread that ran it.
type Start = (u32, Thread<Sim>);

/// The forks that have started, in order.
#[derive(Clone, Default)]
struct Starts(Arc<Mutex<Vec<Start>>>);

impl Starts {
    /// Forks tasks that are numbered from 1.
    fn fork(&self, count: u32) {
        for number in 1..=count {
            let starts = self.clone();
            fork(Task::from(move || starts.0.lock().push((number, thread::current()))));
        }
    }

    fn on(&self, is_thread: impl Fn(&Thread<Sim>) -> bool) -> Vec<u32> {
        self.0.lock().iter().filter(|(_, thread)| is_thread(thread)).map(|start| start.0).collect()
    }
}

fn fork(task: Task<Sim>) -> ForkJoinTask<(), Sim> {
    Forks::<Sim>::fork(|| task.run())
}

fn submit_after_shutdown(semantics: Semantics) {
    let is_accepted = |service: &dyn ExecutorService<Sim>| {
        service.shutdown();
        service.execute_task(Task::from(|| ())).is_ok()
    };
    let on_plain = is_accepted(&start(pool(semantics, 1, 1, 1)));
    claim(is_accepted(&ForkJoinPool::<Sim>::common()) == on_plain, "both pools act the same");
}

fn steal_from_blocked_owner(semantics: Semantics) {
    let (pool, starts, gate) =
        (builder(semantics, 2).build().unwrap(), Starts::default(), Count::default());
    let (theirs, blocker) = (starts.clone(), gate.blocker());
    let owner = move || {
        theirs.fork(3);
        blocker.run();
    };
    pool.execute(owner).unwrap();
    time::run_until_idle();
    claim(starts.on(|_| true) == [1, 2, 3], "the thief takes the oldest fork each time");
    gate.raise();
    time::run_until_idle();
}

fn steal_from_working_owner(semantics: Semantics) {
    let (pool, starts) = (builder(semantics, 2).build().unwrap(), Starts::default());
    let theirs = starts.clone();
    let owner = pool.submit(move || {
        theirs.fork(2);
        thread::current()
    });
    time::run_until_idle();
    let owner = owner.unwrap().get().unwrap();
    let stolen = starts.on(|thread| *thread != owner);
    claim([1, 2].starts_with(&stolen), "the thief takes the oldest fork each time");
    sometimes(stolen.len() == 1, "the thief and the owner each get a fork");
}

fn run_own_forks(builder: Builder<Sim>) {
    let starts = Starts::default();
    let theirs = starts.clone();
    run_in(builder, move || theirs.fork(3));
    claim(starts.on(|_| true) == [3, 2, 1], "the newest fork runs first");
}

/// Each of the `ancestors` is a thread that is inside a join for this task.
fn descend(levels: usize, mut ancestors: Vec<Thread<Sim>>) {
    let me = thread::current();
    if levels == 0 {
        let is_atop_all = ancestors.iter().all(|ancestor| *ancestor == me);
        return claim(!is_atop_all, "the stack stays shallower than the recursion");
    }
    ancestors.push(me);
    fork(Task::from(move || descend(levels - 1, ancestors))).join();
}

/// What a parent does between a fork and its join.
#[derive(Clone, Copy, PartialEq)]
enum Between {
    Work,
    Nothing,
}

fn fork_and_join_each(semantics: Semantics, between: Between) {
    run_in(builder(semantics, 2), move || {
        let (running, parent) = (Count::default(), thread::current());
        let work = move || {
            claim(running.raise() == 0, "no two pieces of work overlap");
            running.lower();
            sometimes(thread::current() != parent, "a fork is stolen");
        };
        for _ in 0..2 {
            let child = fork(work.clone().into());
            if between == Between::Work {
                work();
            }
            child.join();
        }
    });
}

fn block_every_worker(semantics: Semantics, workers: usize, wait: fn(&Count)) {
    let pool = builder(semantics, workers).build().unwrap();
    let (gate, runs) = (Count::default(), Count::default());
    for gate in vec![gate.clone(); workers] {
        pool.execute(move || wait(&gate)).unwrap();
    }
    time::run_until_idle();
    pool.execute(runs.raiser()).unwrap();
    time::run_until_idle();
    claim(runs.get() == 0, "the pool is stalled");
    gate.raise();
    time::run_until_idle();
    assert_eq!(runs.get(), 1);
}

/// What `AbstractTask.compute` does for a stream: it forks one half, and goes on with the other.
fn split() {
    let common = ForkJoinPool::<Sim>::common();
    let half = move || claim(common.active_thread_count() > 0, "the common pool runs the fork");
    fork(half.into()).join();
}
