use super::crew::{Crew, Sizes};
use super::pool::{Kind, Shared};
use super::submissions::Submissions;
use super::{ForkJoinHandle, ForkJoinPool};
use crate::pool::{NamedThreads, ThreadFactory};
use crate::runtime::{Atomic, Container, Counter, Mutex, Os, Padded, Runtime, Serial};
use crate::{Failure, Limit};
use std::error::Error;
use std::fmt;
use std::sync::Arc;
use std::time::Duration;

/// The most workers that a pool can have, as in the JDK.
const MOST_WORKERS: usize = 0x7fff;

/// Describes a [`ForkJoinPool`].
///
/// | setting | default |
/// | --- | --- |
/// | parallelism | the number of processors, or the maximum size if that is lower |
/// | maximum size | 32,767, which is also the most |
/// | local order | [`LocalOrder::Lifo`] |
/// | shared forks | 3 |
/// | keep-alive time of a spare | 60 s |
/// | thread names | `fork-join-N-worker-M` |
#[must_use]
pub struct Builder<R: Runtime = Os> {
    parallelism: Option<usize>,
    maximum: usize,
    order: LocalOrder,
    shared_forks: usize,
    keep_alive: Duration,
    factory: Option<Box<dyn ThreadFactory>>,
    on_failure: Box<dyn Fn(Failure<R>) + Send + Sync>,
}

/// The order in which a worker runs its own forks that no one has joined.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum LocalOrder {
    /// The newest first, which suits recursion.
    Lifo,
    /// The oldest first, which suits events: Java's async mode.
    Fifo,
}

/// A [`Builder`] was given sizes that make no sense: Java's `IllegalArgumentException`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SizeError {
    /// The parallelism or the maximum size is 0, or above 32,767.
    OutOfRange(usize),
    /// The parallelism is above the maximum size.
    ParallelismAboveMaximum {
        /// The parallelism.
        parallelism: usize,
        /// The maximum size.
        maximum: usize,
    },
}

impl<R: Runtime> Default for Builder<R> {
    fn default() -> Self {
        Self::new()
    }
}

impl<R: Runtime> Builder<R> {
    /// The defaults, on any runtime. For real threads, [`ForkJoinPool::builder`] is shorter.
    pub fn new() -> Self {
        Self {
            parallelism: None,
            maximum: MOST_WORKERS,
            order: LocalOrder::Lifo,
            shared_forks: 3,
            keep_alive: Duration::from_secs(60),
            factory: None,
            on_failure: Box::new(Failure::print),
        }
    }

    /// How many workers are to be running tasks at once.
    pub fn parallelism(self, workers: usize) -> Self {
        Self { parallelism: Some(workers), ..self }
    }

    /// How many workers there may be, with the spares that stand in for those that are
    /// [blocked](super::managed_block) or asleep in a join. Past it, a worker waits with no spare.
    pub fn maximum_pool_size(self, workers: usize) -> Self {
        Self { maximum: workers, ..self }
    }

    /// The order in which a worker runs its own forks. A thief always takes the oldest.
    pub fn local_order(self, order: LocalOrder) -> Self {
        Self { order, ..self }
    }

    /// How many forks a worker keeps within reach of thieves while no thief is about. `join` keeps
    /// further ones to itself, which is what makes it cheap. With [`Limit::Unbounded`] it shares
    /// all. A worker always shares at least one.
    pub fn shared_forks(self, forks: impl Into<Limit>) -> Self {
        let shared_forks = match forks.into() {
            Limit::AtMost(forks) => forks,
            Limit::Unbounded => usize::MAX,
        };
        Self { shared_forks, ..self }
    }

    /// How long a worker waits for a task before it leaves, while there are more workers than the
    /// parallelism.
    pub fn keep_alive_time(self, time: Duration) -> Self {
        Self { keep_alive: time, ..self }
    }

    /// What describes the workers' threads. [`NamedThreads`] has the usual settings.
    pub fn thread_factory(self, factory: impl ThreadFactory) -> Self {
        Self { factory: Some(Box::new(factory)), ..self }
    }

    /// Receives each [`Failure`] that no caller hears of, on whichever thread finds it. By default
    /// it is printed.
    pub fn on_failure(self, handler: impl Fn(Failure<R>) + Send + Sync + 'static) -> Self {
        Self { on_failure: Box::new(handler), ..self }
    }

    /// Makes the pool. It has no threads until it gets a task.
    ///
    /// # Errors
    /// The sizes contradict each other, or one is out of range.
    pub fn build(self) -> Result<ForkJoinPool<R>, SizeError> {
        self.assemble(|| Kind::Owned(R::identity())).map(ForkJoinPool)
    }

    pub(super) fn assemble(self, kind: fn() -> Kind<R>) -> Result<ForkJoinHandle<R>, SizeError> {
        static POOLS: Serial = Serial::new();
        let sizes = self.sizes()?;
        let crew = Crew::new();
        let named = || Box::new(NamedThreads::new(format!("fork-join-{}-worker", POOLS.next())));
        let shared = Shared {
            submissions: Submissions::new(),
            summary: Atomic::new("summary", crew.summary(sizes)),
            crew: Padded(Mutex::new("crew", crew)),
            searching: Padded(Atomic::new("searching", 0)),
            steals: Padded(Counter::new("steals")),
            sizes,
            order: self.order,
            shared_forks: self.shared_forks,
            keep_alive: self.keep_alive,
            factory: self.factory.unwrap_or_else(|| named()),
            on_failure: self.on_failure,
            container: Container::default(),
            kind: kind(),
        };
        Ok(ForkJoinHandle { shared: Arc::new(shared) })
    }

    fn sizes(&self) -> Result<Sizes, SizeError> {
        let maximum = self.maximum;
        let parallelism = self.parallelism.unwrap_or_else(|| R::processors().min(maximum));
        for size in [parallelism, maximum] {
            if !(1..=MOST_WORKERS).contains(&size) {
                return Err(SizeError::OutOfRange(size));
            }
        }
        if parallelism > maximum {
            return Err(SizeError::ParallelismAboveMaximum { parallelism, maximum });
        }
        Ok(Sizes { parallelism, maximum })
    }
}

impl fmt::Display for SizeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::OutOfRange(size) => {
                write!(f, "a fork/join pool can have from 1 to {MOST_WORKERS} workers, not {size}")
            }
            Self::ParallelismAboveMaximum { parallelism, maximum } => write!(
                f,
                "the parallelism, {parallelism}, is above the maximum pool size, {maximum}"
            ),
        }
    }
}

impl Error for SizeError {}
