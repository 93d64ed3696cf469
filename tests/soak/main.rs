//! Pool after pool under seeded panics, cancels, resizes, failed thread starts and shutdowns.
//!
//! The full form has 10 million tasks. `JUC_SOAK_SEED` picks other choices; the schedule is the
//! operating system's.
//!
//! ```text
//! cargo test --release -p juc --test soak -- --ignored --nocapture
//! ```
#![allow(clippy::disallowed_types, clippy::disallowed_methods, reason = "this is a user's code")]

#[path = "../common/mod.rs"]
mod common;
mod timers;

use common::{OnDrop, PATIENCE, fail, flaky_factory, sized};
use fastrand::Rng;
use juc::queue::{ArrayBlockingQueue, DelayQueue, PriorityBlockingQueue, SynchronousQueue};
use juc::{
    Admission, Builder, ExecutorService, Failure, PoolHandle, RejectionPolicy, Task, TaskError,
    TaskHandle, Ticket,
};
use std::alloc::{GlobalAlloc, Layout, System};
use std::collections::{BTreeMap, HashSet};
use std::sync::atomic::{AtomicBool, AtomicU8, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

const PRODUCERS: usize = 2;
const TASKS_PER_PRODUCER: usize = 1000;
const TASKS_PER_POOL: usize = PRODUCERS * TASKS_PER_PRODUCER;
/// Room for the test harness's own allocations.
const HEAP_SLACK_BYTES: usize = 4096;
/// Room for the allocator's caches. Resident memory is watched for what is not heap, such as stacks.
const RESIDENT_SLACK_KIB: usize = 8192;

/// Memory is measured for the whole process.
static ALONE: Mutex<()> = Mutex::new(());

/// Counts the bytes that are allocated and not yet freed.
struct Heap(AtomicUsize);

#[global_allocator]
static HEAP: Heap = Heap(AtomicUsize::new(0));

#[allow(unsafe_code, reason = "an allocator cannot be written without it")]
// SAFETY: every call is passed on to `System` unchanged.
unsafe impl GlobalAlloc for Heap {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        self.0.fetch_add(layout.size(), SeqCst);
        // SAFETY: the caller keeps the same contract.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        self.0.fetch_sub(layout.size(), SeqCst);
        // SAFETY: `pointer` came from `System`, with this layout.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Fate {
    Returned,
    Panicked,
    Cancelled,
    Rejected,
    /// Accepted, and then discarded, drained or abandoned.
    Dropped,
}

/// What happened to one task's closure.
#[derive(Default)]
struct Record {
    runs: AtomicU8,
    drops: AtomicU8,
}

/// What a task's submitter was told.
enum Receipt {
    Final(Fate),
    /// Taken by `execute`, with its fate if it runs.
    Executed(Ticket, Fate),
    Handle(TaskHandle<()>, Fate),
}

/// What the threads of one round share.
struct Round {
    pool: PoolHandle,
    starts_fail: Arc<AtomicBool>,
    /// The tasks that `shutdown_now` or the failure handler gave back.
    given_back: Arc<Mutex<HashSet<Ticket>>>,
}

fn any_pool(rng: &mut Rng) -> (Builder, RejectionPolicy) {
    use RejectionPolicy::{Abort, CallerRuns, Discard, DiscardOldest};
    let capacity = rng.usize(1..TASKS_PER_POOL);
    let builder = sized(rng.usize(0..=2), rng.usize(2..=4), capacity);
    let builder = match rng.u8(..9) {
        0 => builder.queue(SynchronousQueue::new()),
        1 => builder.queue(SynchronousQueue::fair()),
        2 | 3 => builder.queue(ArrayBlockingQueue::new(capacity)),
        4 | 5 => builder.queue(PriorityBlockingQueue::new(capacity)),
        6 => builder.queue(DelayQueue::new(capacity)),
        _ => builder,
    };
    let policy = rng.choice([Abort, CallerRuns, Discard, DiscardOldest]).unwrap();
    let builder = builder.keep_alive_time(Duration::from_micros(rng.u64(1..500)));
    (builder.allow_core_thread_time_out(rng.bool()).rejection_handler(policy), policy)
}

impl Round {
    fn disturb(&self, rng: &mut Rng) {
        match rng.u16(..8000) {
            0 => self.pool.shutdown(),
            1 => {
                let tasks = self.pool.shutdown_now();
                self.given_back.lock().unwrap().extend(tasks.iter().map(Task::ticket));
            }
            2..20 => self.starts_fail.store(true, SeqCst),
            20..200 => self.starts_fail.store(false, SeqCst),
            200..240 => self.pool.resize(rng.usize(0..=2), rng.usize(2..=4)).unwrap(),
            240..250 => _ = self.pool.queue().set_capacity(rng.usize(1..TASKS_PER_POOL).into()),
            _ => {}
        }
    }

    fn hand_in(&self, rng: &mut Rng, record: Arc<Record>) -> Receipt {
        let fate = if rng.u8(..100) == 0 { Fate::Panicked } else { Fate::Returned };
        let dropped = Arc::clone(&record);
        let witness = OnDrop(move || _ = dropped.drops.fetch_add(1, SeqCst));
        let body = move || {
            let _witness = witness;
            record.runs.fetch_add(1, SeqCst);
            if fate == Fate::Panicked {
                fail();
            }
        };
        let priority = rng.i64(0..4);
        let ranked = move |task: Task| task.with_priority(priority);
        let receipt = if rng.bool() {
            self.pool.submit_with(body, ranked).map(|handle| Receipt::Handle(handle, fate))
        } else {
            let task = ranked(body.into());
            let ticket = task.ticket();
            // Caller-runs lets a plain task's panic through.
            let execute = std::panic::AssertUnwindSafe(|| self.pool.execute(task));
            match std::panic::catch_unwind(execute) {
                Err(_) => Ok(Receipt::Final(Fate::Panicked)),
                Ok(Ok(Admission::Discarded)) => Ok(Receipt::Final(Fate::Dropped)),
                Ok(Ok(Admission::RanOnCaller)) => Ok(Receipt::Final(Fate::Returned)),
                Ok(result) => result.map(|_| Receipt::Executed(ticket, fate)),
            }
        };
        receipt.unwrap_or(Receipt::Final(Fate::Rejected))
    }

    fn produce(&self, mut rng: Rng) -> Vec<(Arc<Record>, Receipt)> {
        let mut tasks = Vec::new();
        for _ in 0..TASKS_PER_PRODUCER {
            self.disturb(&mut rng);
            let record = Arc::<Record>::default();
            tasks.push((Arc::clone(&record), self.hand_in(&mut rng, record)));
            let recent = rng.usize(tasks.len().saturating_sub(16)..tasks.len());
            match (&tasks[recent].1, rng.u8(..20)) {
                (Receipt::Handle(handle, _), 0) => _ = handle.cancel(),
                (Receipt::Handle(handle, _), 1) => _ = handle.cancel_and_interrupt(),
                _ => {}
            }
        }
        tasks
    }
}

/// The task's one fate, once what its submitter heard is seen to agree with its record.
fn judge(record: &Record, receipt: &Receipt) -> Fate {
    let runs = record.runs.load(SeqCst);
    let fate = match receipt {
        Receipt::Final(fate) => *fate,
        Receipt::Executed(..) if runs == 0 => Fate::Dropped,
        Receipt::Executed(_, fate) => *fate,
        Receipt::Handle(handle, planned) => match (handle.get_timeout(Duration::ZERO), planned) {
            (Ok(()), Fate::Returned) | (Err(TaskError::Panicked(_)), Fate::Panicked) => *planned,
            (Err(TaskError::Cancelled), _) => Fate::Cancelled,
            (Err(TaskError::Dropped(reason)), _) if reason != juc::DropReason::Unknown => {
                Fate::Dropped
            }
            other => panic!("a future ended as {other:?}"),
        },
    };
    let allowed = match fate {
        Fate::Returned | Fate::Panicked => 1..=1,
        Fate::Cancelled => 0..=1,
        Fate::Rejected | Fate::Dropped => 0..=0,
    };
    assert!(allowed.contains(&runs), "a task that ended as {fate:?} ran {runs} times");
    assert_eq!(record.drops.load(SeqCst), 1);
    fate
}

/// Takes one pool through its life, and gives the fate of each of its tasks.
fn run_pool(rng: &mut Rng, threads: &Arc<()>) -> Vec<Fate> {
    thread_local!(static ALIVE: std::cell::Cell<Option<Arc<()>>> = const { std::cell::Cell::new(None) });
    let ((builder, policy), (starts_fail, factory)) = (any_pool(rng), flaky_factory());
    let (given_back, uncaught) =
        (Arc::new(Mutex::new(HashSet::new())), Arc::<AtomicUsize>::default());
    let (abandoned, reported) = (Arc::clone(&given_back), Arc::clone(&uncaught));
    let weak = Arc::downgrade(threads);
    let builder = builder.thread_factory(move || {
        let weak = weak.clone();
        Ok(factory()?.on_start(move || ALIVE.set(weak.upgrade())))
    });
    let builder = builder.on_failure(move |failure| match failure {
        Failure::Abandoned(task) => _ = abandoned.lock().unwrap().insert(task.into_task().ticket()),
        _ => _ = reported.fetch_add(1, SeqCst),
    });
    let pool = builder.build().unwrap();
    let round = &Round { pool: pool.handle(), starts_fail, given_back };
    let tasks: Vec<_> = thread::scope(|scope| {
        let forks = [(); PRODUCERS].map(|()| rng.fork());
        let producers = forks.map(|rng| scope.spawn(move || round.produce(rng)));
        producers.into_iter().flat_map(|producer| producer.join().unwrap()).collect()
    });
    pool.shutdown();
    if pool.await_termination_timeout(PATIENCE) != Ok(true) {
        panic!("the pool is stuck: {:?}", pool.detach().stats());
    }
    drop(pool);
    assert_eq!(Arc::strong_count(threads), 1, "a thread outlived its pool");

    let fates: Vec<_> = tasks.iter().map(|(record, receipt)| judge(record, receipt)).collect();
    let (given_back, mut panics) = (round.given_back.lock().unwrap(), 0);
    for ((_, receipt), fate) in tasks.iter().zip(&fates) {
        let Receipt::Executed(ticket, _) = receipt else { continue };
        panics += usize::from(*fate == Fate::Panicked);
        match (fate, given_back.contains(ticket)) {
            // Only this policy may drop an accepted plain task and tell no one.
            (Fate::Dropped, false) => assert_eq!(policy, RejectionPolicy::DiscardOldest),
            (fate, true) => assert_eq!(*fate, Fate::Dropped),
            _ => {}
        }
    }
    assert_eq!(panics, uncaught.load(SeqCst));
    fates
}

/// Only Linux tells.
fn resident_kib() -> Option<usize> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    status.split("VmRSS:").nth(1)?.split_whitespace().next()?.parse().ok()
}

fn assert_flat(what: &str, samples: &[usize], slack: usize) {
    println!("{what} after each tenth: {samples:?}");
    // Caches fill during the first half.
    let (early, late) = samples.split_at(samples.len() / 2);
    let ceiling = early.iter().max().map(|peak| peak + slack);
    assert!(late.iter().max().copied() <= ceiling, "{what} grew");
}

fn soak(tasks: usize) {
    let _alone = ALONE.lock();
    let seed =
        env::var("JUC_SOAK_SEED").map_or(1, |seed| seed.parse().expect("a seed is a number"));
    println!("seed {seed}");
    let (mut rng, threads, start) = (Rng::with_seed(seed), Arc::new(()), Instant::now());
    let (mut tally, mut heap) = (BTreeMap::<Fate, usize>::new(), [0; 10]);
    let mut resident = Vec::with_capacity(heap.len());
    for live_bytes in &mut heap {
        for _ in 0..tasks / 10 / TASKS_PER_POOL {
            for fate in run_pool(&mut rng, &threads) {
                *tally.entry(fate).or_default() += 1;
            }
        }
        *live_bytes = HEAP.0.load(SeqCst);
        resident.extend(resident_kib());
    }
    println!("{tasks} tasks in {:.1?}: {tally:?}", start.elapsed());
    assert_eq!((tally.values().sum::<usize>(), tally.len()), (tasks, 5), "each fate must occur");
    assert_flat("live heap in bytes", &heap, HEAP_SLACK_BYTES);
    assert_flat("resident memory in KiB", &resident, RESIDENT_SLACK_KIB);
}

#[test]
fn two_hundred_thousand_tasks() {
    soak(200_000);
}

#[test]
#[ignore = "long; the command is at the top of this file"]
fn ten_million_tasks() {
    soak(10_000_000);
}
