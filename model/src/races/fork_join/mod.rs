//! The races of `ForkJoinPool`. A wait in them is unmanaged unless it says otherwise, so a lost
//! wake-up is a deadlock.

mod lifecycle;
mod stealing;
mod waking;

use crate::sync::{Arc, AtomicBool, Ordering::SeqCst};
use crate::{Program, Sharing, Sim, time};
use juc::fork_join::{Builder, ForkJoinPool};

type Forks = juc::fork_join::Forks<Sim>;

/// The races of this part of the framework.
pub fn all() -> Vec<Program> {
    let programs = [stealing::all(), waking::all(), lifecycle::all()].concat();
    programs.into_iter().map(|program| program.sharing(Sharing::OnlyChecked)).collect()
}

fn builder(parallelism: usize) -> Builder<Sim> {
    Builder::new().parallelism(parallelism)
}

fn pool(parallelism: usize) -> ForkJoinPool<Sim> {
    builder(parallelism).build().expect("the size is sound")
}

/// With no spare, which a joiner that sleeps would otherwise get.
fn two_workers() -> Builder<Sim> {
    builder(2).maximum_pool_size(2)
}

/// Runs `task` in a new pool, which is shut down only once it is at rest.
fn on_a_worker(builder: Builder<Sim>, task: impl FnOnce() + Send + 'static) {
    let pool = builder.build().expect("the sizes are sound");
    pool.execute(task).expect("the pool is running");
    time::run_until_idle();
}

/// The second submission comes as the worker of the first goes to sleep.
fn submit_in_turn(pool: &ForkJoinPool<Sim>) {
    for _ in 0..2 {
        let (ran, run) = Event::pair();
        pool.execute(move || run.happen()).unwrap();
        ran.wait();
    }
}

/// Something that is to happen at most once.
#[derive(Clone, Default)]
struct Event(Arc<AtomicBool>);

impl Event {
    /// Two handles to a new one.
    fn pair() -> (Self, Self) {
        let event = Self::default();
        (event.clone(), event)
    }

    #[track_caller]
    fn happen(&self) {
        assert!(!self.0.swap(true, SeqCst), "it has happened twice");
    }

    #[track_caller]
    fn has_happened(&self) -> bool {
        self.0.load(SeqCst)
    }

    #[track_caller]
    fn wait(&self) {
        self.0.wait_while(false);
    }
}
