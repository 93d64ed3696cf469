//! The cases that a scenario file cannot spell.
//!
//! Their threads share only checked objects, as [`Sharing::OnlyChecked`] demands.

mod combining;
mod completing;
mod fork_join;
mod futures;
mod handlers;
mod pools;
mod stages;

use crate::sync::{Arc, AtomicUsize, Ordering::SeqCst};
use crate::{Clock, Program, Scenario, Sharing, Sim, thread};
use juc::completable::{CompletableFuture, CompletionError};
use juc::queue::LinkedBlockingQueue;
use juc::runtime::Runtime;
use juc::{Builder, PoolHandle, Semantics, Task};
use std::time::Duration;

const SECOND: Duration = Duration::from_secs(1);

/// The message of each failure that is made on purpose.
const BROKEN: &str = "broken";

/// A program for each semantics that it applies to.
struct Closure {
    /// The claim's id, a slash, and a name like that of a scenario file.
    name: &'static str,
    about: &'static str,
    main: fn(Semantics),
    semantics: &'static [Semantics],
    clock: Clock,
}

const fn case(name: &'static str, about: &'static str, main: fn(Semantics)) -> Closure {
    Closure { name, about, main, semantics: &Semantics::ALL, clock: Clock::Racing }
}

impl Closure {
    const fn patient(self) -> Self {
        Self { clock: Clock::Patient, ..self }
    }

    const fn only(self, semantics: &'static [Semantics]) -> Self {
        Self { semantics, ..self }
    }

    fn built_for(&self, semantics: Semantics) -> Scenario {
        let main = self.main;
        let program = Program::new(self.name, move || main(semantics));
        let program = program.sharing(Sharing::OnlyChecked).clock(self.clock);
        let (about, semantics) = (self.about.to_owned(), vec![semantics]);
        Scenario { about, semantics, ..program.scenario().clone() }
    }
}

pub(super) fn all() -> impl Iterator<Item = Scenario> {
    let lists = [
        pools::CASES,
        handlers::CASES,
        futures::CASES,
        stages::CASES,
        combining::CASES,
        completing::CASES,
        fork_join::CASES,
    ];
    let closures = lists.into_iter().flatten();
    closures.flat_map(|closure| closure.semantics.iter().map(|&it| closure.built_for(it)))
}

/// A pool with a FIFO queue.
fn pool(semantics: Semantics, core: usize, maximum: usize, capacity: usize) -> Builder<Sim> {
    let builder = Builder::new().semantics(semantics).queue(LinkedBlockingQueue::new(capacity));
    builder.core_pool_size(core).maximum_pool_size(maximum)
}

/// The pool is never shut down, which keeps a search to the race that it is about.
fn start(builder: Builder<Sim>) -> PoolHandle<Sim> {
    builder.build().expect("these settings are sound").detach()
}

/// Each of the values in turn, as a search tries every choice.
fn each_of<T: Copy>(values: &[T]) -> T {
    values[Sim::choose(values.len())]
}

/// A number that threads raise and wait for: a count of calls, or a gate.
#[derive(Clone, Default)]
struct Count(Arc<AtomicUsize>);

impl Count {
    /// Returns what it was before.
    #[track_caller]
    fn raise(&self) -> usize {
        self.0.fetch_add(1, SeqCst)
    }

    #[track_caller]
    fn lower(&self) {
        self.0.fetch_sub(1, SeqCst);
    }

    #[track_caller]
    fn get(&self) -> usize {
        self.0.load(SeqCst)
    }

    /// Waits until it has been raised.
    #[track_caller]
    fn wait(&self) {
        self.0.wait_while(0);
    }

    /// A task that waits until it has been raised.
    fn blocker(&self) -> Task<Sim> {
        let gate = self.clone();
        Task::from(move || gate.wait())
    }

    /// A task that raises it.
    fn raiser(&self) -> Task<Sim> {
        let count = self.clone();
        Task::from(move || _ = count.raise())
    }
}

type Future<T = u32> = CompletableFuture<T, Sim>;

/// A value, or `None` for a failure.
type Outcome = Option<u32>;

#[track_caller]
fn finish(future: &Future, outcome: Outcome) -> bool {
    match outcome {
        Some(value) => future.complete(value),
        None => future.complete_exceptionally(BROKEN),
    }
}

/// Has another thread finish `future`, and tell whether it was the first to.
#[track_caller]
fn finish_elsewhere(name: &str, future: &Future, outcome: Outcome) -> thread::JoinHandle<bool> {
    let future = future.clone();
    thread::spawn_named(name, move || finish(&future, outcome))
}

/// A future that another thread is about to finish.
#[track_caller]
fn finishing(name: &str, outcome: Outcome) -> Future {
    let future = Future::default();
    finish_elsewhere(name, &future, outcome);
    future
}

/// What a result comes to. A failure that was not made on purpose is no evidence either way.
fn outcome(result: Result<u32, CompletionError>) -> Outcome {
    result.inspect_err(|error| assert!(error.to_string().ends_with(BROKEN), "{error}")).ok()
}
