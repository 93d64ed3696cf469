//! The pool, its handles, and handing a task in.

use super::crew::{Crew, Sizes, Summary};
use super::submissions::Submissions;
use super::{Builder, LocalOrder};
use crate::executor::{Executor, Origin, Supervisor};
use crate::failure::contain;
use crate::pool::{Reason, ThreadFactory};
use crate::runtime::{Atomic, Container, Mutex, Os, Padded, Runtime};
use crate::{Admission, Failure, Rejected, Semantics, Task, Ticket};
use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::sync::Arc;
use std::time::Duration;

/// A pool whose workers steal each other's forks. Its methods are those of [`ForkJoinHandle`].
///
/// Dropping the pool shuts it down, waits for the work that it has accepted, and joins its
/// threads. On one of those threads it only shuts down.
///
/// ```
/// use juc::ExecutorService;
/// use juc::fork_join::{ForkJoinPool, fork};
///
/// let pool = ForkJoinPool::builder().parallelism(2).build()?;
/// let answer = pool.submit(|| {
///     let six = fork(|| 2 * 3);
///     (3 + 4) * six.join()
/// })?;
/// assert_eq!(answer.get()?, 42);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct ForkJoinPool<R: Runtime = Os>(pub(super) ForkJoinHandle<R>);

/// A reference to a [`ForkJoinPool`] that can be cloned, sent to other threads and captured by
/// tasks. It is an [`ExecutorService`](crate::ExecutorService).
///
/// It does not keep the pool open: once the pool is dropped, tasks are rejected.
#[derive(Clone)]
pub struct ForkJoinHandle<R: Runtime = Os> {
    pub(super) shared: Arc<Shared<R>>,
}

pub(super) struct Shared<R: Runtime> {
    pub(super) submissions: Submissions<R>,
    /// Locked before the submissions, and never around a call-out.
    pub(super) crew: Padded<R::Mutex<Crew<R>>>,
    /// Written under `crew`.
    pub(super) summary: R::Atomic<Summary>,
    /// How many workers are looking for a task, or have been told to.
    pub(super) searching: Padded<R::Atomic<u32>>,
    pub(super) steals: Padded<R::Counter>,
    pub(super) sizes: Sizes,
    pub(super) order: LocalOrder,
    pub(super) shared_forks: usize,
    pub(super) keep_alive: Duration,
    pub(super) factory: Box<dyn ThreadFactory>,
    pub(super) on_failure: Box<dyn Fn(Failure<R>) + Send + Sync>,
    pub(super) container: Container,
    pub(super) kind: Kind<R>,
}

#[derive(PartialEq, Hash)]
pub(super) enum Kind<R: Runtime> {
    Common,
    /// The identity stands for the pool's settings in a model, so it is made last.
    Owned(R::Identity),
}

/// The pool that serves the whole process: [`ForkJoinPool::common`] on real threads.
pub fn common_pool() -> ForkJoinHandle {
    ForkJoinPool::common()
}

impl ForkJoinPool {
    /// Starts to describe a pool on real threads. [`Builder`] lists the defaults.
    pub fn builder() -> Builder {
        Builder::new()
    }
}

impl<R: Runtime> ForkJoinPool<R> {
    /// The pool that runs what is forked outside any other. Its parallelism is the number of
    /// processors, and at least 2. It ignores shutdown, and does not keep the process alive.
    pub fn common() -> ForkJoinHandle<R> {
        R::with_commons(|commons| commons.fork_join.0.clone())
    }

    /// A handle for another thread or a task.
    pub fn handle(&self) -> ForkJoinHandle<R> {
        self.0.clone()
    }
}

impl<R: Runtime> ForkJoinHandle<R> {
    /// Queues a task behind those that were handed in before it. If it panics, the failure handler
    /// hears of that and the worker goes on.
    ///
    /// # Errors
    /// The pool is shut down, or has no worker and could start none. The task will not run, and is
    /// in the error.
    #[track_caller]
    pub fn execute(&self, task: impl Into<Task<R>>) -> Result<Admission<R>, Rejected<R>> {
        R::scope("fork_join.execute", task.into().in_current_span(), |task| {
            let ticket = task.ticket();
            let submissions = &self.shared.submissions;
            submissions.offer(task).map_err(|task| Rejected::new(task, Reason::ShutDown))?;
            if let Err(error) = self.signal_work() {
                let withdrawn = self.has_no_worker().then(|| submissions.remove(ticket)).flatten();
                self.rescue_submissions();
                if let Some(task) = withdrawn {
                    return Err(Rejected::new(task, Reason::NoThread(error)));
                }
            }
            Ok(Admission::Queued(ticket))
        })
    }

    pub(super) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.shared, &other.shared)
    }

    /// Reads one thing from the summary.
    #[inline]
    pub(super) fn glance<O: Hash>(&self, look: impl Fn(Summary) -> O + Sync) -> O {
        R::scope("", (), |()| look(self.shared.summary.get()))
    }

    pub(super) fn read_crew<O: Hash>(&self, look: impl Fn(&Crew<R>) -> O + Sync) -> O {
        R::scope("", (), |()| look(&self.shared.crew.lock()))
    }

    /// Every change to the crew is made here, which keeps the summary true.
    pub(super) fn change_crew<O: Hash>(&self, change: impl Fn(&mut Crew<R>) -> O + Sync) -> O {
        let pool = &*self.shared;
        R::scope("", (), |()| {
            let mut crew = pool.crew.lock();
            let before = crew.summary(pool.sizes);
            let result = change(&mut crew);
            let after = crew.summary(pool.sizes);
            if after != before {
                pool.summary.set(after);
            }
            result
        })
    }
}

impl<R: Runtime> Executor<R> for ForkJoinHandle<R> {
    #[track_caller]
    fn execute_task(&self, task: Task<R>) -> Result<Admission<R>, Rejected<R>> {
        self.execute(task)
    }

    fn origin(&self) -> Origin<R> {
        Origin::of(Arc::clone(&self.shared) as _)
    }
}

impl<R: Runtime> Supervisor<R> for Shared<R> {
    fn semantics(&self) -> Semantics {
        Semantics::Juc
    }

    fn withdraw(self: Arc<Self>, ticket: Ticket<R>) -> Option<Task<R>> {
        // The signal that came with the task still brings a worker, which sees to termination.
        self.submissions.remove(ticket)
    }

    fn report(&self, failure: Failure<R>) {
        contain::<R>(|| (self.on_failure)(failure));
    }
}

impl<R: Runtime> Deref for ForkJoinPool<R> {
    type Target = ForkJoinHandle<R>;

    fn deref(&self) -> &ForkJoinHandle<R> {
        &self.0
    }
}

impl<R: Runtime> Drop for ForkJoinPool<R> {
    fn drop(&mut self) {
        if R::is_running() {
            self.0.close();
        }
    }
}

impl<R: Runtime> Hash for ForkJoinHandle<R> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.shared.kind.hash(state);
    }
}
