use super::hooks::Hooks;
use super::settings::{stored_sizes, stored_time};
use super::telemetry::Telemetry;
use super::{
    ConfigError, Ctl, Decision, NamedThreads, OnDrop, PoolHandle, Reason, RejectionHandler,
    RejectionPolicy, RunState, Shared, ThreadFactory, ThreadPoolExecutor, Timers,
};
use crate::queue::{BlockingQueue, Guest, LinkedBlockingQueue};
use crate::runtime::{
    Atomic, Container, Counter, Lock, Mutex, Os, Padded, Runtime, calling, is_own_code,
};
use crate::sync::Condition;
use crate::{Failure, Limit, PanicPayload, Semantics, Task, Ticket};
use std::sync::Arc;
use std::time::Duration;

const DEFAULT_CAPACITY: usize = 1024;

/// Describes a [`ThreadPoolExecutor`], or a [scheduled](crate::scheduled::Scheduled) one.
///
/// | setting | default |
/// | --- | --- |
/// | core size | the number of processors, or the maximum size if that is lower |
/// | maximum size | the core size, and at least 1 |
/// | queue | first in, first out, for 1,024 tasks |
/// | keep-alive time | 60 s, and core workers do not time out |
/// | rejection | [`RejectionPolicy::Abort`] |
/// | thread names | `pool-N-thread-M` |
/// | name in metrics and traces | `pool` |
/// | semantics | [`Semantics::Juc`] |
///
/// Hooks may call back into the pool.
#[must_use]
pub struct Builder<R: Runtime = Os, Kind = Plain<R>> {
    pub(crate) kind: Kind,
    name: String,
    core: Option<usize>,
    keep_alive: Duration,
    core_times_out: bool,
    factory: Option<Box<dyn ThreadFactory>>,
    handler: Box<dyn RejectionHandler<R>>,
    hooks: Hooks<R>,
    pub(crate) semantics: Semantics,
}

/// The kind of [`Builder`] that describes a [`ThreadPoolExecutor`].
pub struct Plain<R: Runtime = Os> {
    maximum: Option<Limit>,
    queue: Option<Arc<dyn BlockingQueue<R>>>,
}

impl<R: Runtime> Default for Builder<R> {
    fn default() -> Self {
        Self::new()
    }
}

impl<R: Runtime> Builder<R> {
    /// The defaults, on any runtime. For real threads, [`ThreadPoolExecutor::builder`] is shorter.
    pub fn new() -> Self {
        Self::of_kind(Plain { maximum: None, queue: None })
    }

    /// How many workers there may be. Those above the core size start only when the queue is full.
    pub fn maximum_pool_size(mut self, size: impl Into<Limit>) -> Self {
        self.kind.maximum = Some(size.into());
        self
    }

    /// Where tasks wait for a worker.
    pub fn queue<Q: BlockingQueue<R>>(mut self, queue: Q) -> Self {
        let queue =
            if is_own_code::<Q>() { Arc::new(queue) as _ } else { Arc::new(Guest(queue)) as _ };
        self.kind.queue = Some(queue);
        self
    }

    /// Makes the pool. It has no threads until it gets a task.
    ///
    /// # Errors
    /// The settings contradict each other, or a size is out of range.
    pub fn build(mut self) -> Result<ThreadPoolExecutor<R>, ConfigError> {
        let (maximum, queue) = (self.kind.maximum, self.kind.queue.take());
        let default_queue = || Arc::new(LinkedBlockingQueue::new(DEFAULT_CAPACITY)) as _;
        self.assemble(maximum, queue.unwrap_or_else(default_queue), None)
    }
}

impl<R: Runtime, Kind> Builder<R, Kind> {
    pub(crate) fn of_kind(kind: Kind) -> Self {
        Self {
            kind,
            name: "pool".to_owned(),
            core: None,
            keep_alive: Duration::from_secs(60),
            core_times_out: false,
            factory: None,
            handler: Box::new(RejectionPolicy::Abort),
            hooks: Hooks::default(),
            semantics: Semantics::default(),
        }
    }

    /// The `pool` label of its metrics and tracing events. The
    /// [thread factory](Self::thread_factory) names its threads.
    pub fn name(self, name: impl Into<String>) -> Self {
        Self { name: name.into(), ..self }
    }

    /// How many workers to start before any task is queued, and to keep when idle.
    pub fn core_pool_size(self, size: usize) -> Self {
        Self { core: Some(size), ..self }
    }

    /// How long a worker waits for a task before it leaves, while the pool is above core size.
    pub fn keep_alive_time(self, time: Duration) -> Self {
        Self { keep_alive: time, ..self }
    }

    /// Whether workers within the core size time out too.
    pub fn allow_core_thread_time_out(self, allow: bool) -> Self {
        Self { core_times_out: allow, ..self }
    }

    /// What describes the workers' threads. [`NamedThreads`] has the usual settings.
    pub fn thread_factory<F: ThreadFactory>(self, factory: F) -> Self {
        let factory = move || calling::<R, F, _>(|| factory.new_thread());
        Self { factory: Some(Box::new(factory)), ..self }
    }

    /// What becomes of a task that the pool cannot take: a [`RejectionPolicy`], or your own type.
    pub fn rejection_handler<H: RejectionHandler<R>>(self, handler: H) -> Self {
        let handler = move |task, reason: &Reason, pool: &PoolHandle<R>| {
            calling::<R, H, _>(|| handler.rejected_execution(task, reason, pool))
        };
        Self { handler: Box::new(handler), ..self }
    }

    /// [`rejection_handler`](Self::rejection_handler), from a closure.
    ///
    /// ```
    /// use juc::{ThreadPoolExecutor, pool::Decision};
    ///
    /// let pool = ThreadPoolExecutor::builder()
    ///     .on_rejection(|task, reason, pool| {
    ///         eprintln!("{reason}, with {} tasks queued", pool.queue().len());
    ///         Decision::Refuse(task, reason.clone())
    ///     })
    ///     .build()?;
    /// # Ok::<(), juc::ConfigError>(())
    /// ```
    pub fn on_rejection(
        self,
        handler: impl Fn(Task<R>, &Reason, &PoolHandle<R>) -> Decision<R> + Send + Sync + 'static,
    ) -> Self {
        self.rejection_handler(handler)
    }

    /// Runs on a worker before each task. If it panics, the task is dropped and the worker ends.
    pub fn before_execute(
        mut self,
        hook: impl Fn(&PoolHandle<R>, Ticket<R>) + Send + Sync + 'static,
    ) -> Self {
        self.hooks.before_execute = Box::new(move |pool, task| R::call_out(|| hook(pool, task)));
        self
    }

    /// Runs on a worker after each task, with the task's panic if it had one.
    pub fn after_execute(
        mut self,
        hook: impl Fn(&PoolHandle<R>, Ticket<R>, Option<&PanicPayload>) + Send + Sync + 'static,
    ) -> Self {
        self.hooks.after_execute =
            Box::new(move |pool, task, panic| R::call_out(|| hook(pool, task, panic)));
        self
    }

    /// Runs once, in [`RunState::Tidying`], on whichever thread finds the pool finished.
    pub fn terminated(mut self, hook: impl Fn(&PoolHandle<R>) + Send + Sync + 'static) -> Self {
        self.hooks.terminated = Box::new(move |pool| R::call_out(|| hook(pool)));
        self
    }

    /// Receives each [`Failure`] that no caller hears of, on whichever thread finds it. By default
    /// it is printed.
    pub fn on_failure(mut self, handler: impl Fn(Failure<R>) + Send + Sync + 'static) -> Self {
        self.hooks.on_failure = Box::new(handler);
        self
    }

    /// Whether to keep the JDK's defects.
    pub fn semantics(self, semantics: Semantics) -> Self {
        Self { semantics, ..self }
    }

    pub(crate) fn assemble(
        self,
        maximum: Option<Limit>,
        queue: Arc<dyn BlockingQueue<R>>,
        timers: Option<Timers<R>>,
    ) -> Result<ThreadPoolExecutor<R>, ConfigError> {
        let core = self.core.unwrap_or_else(|| match maximum {
            Some(Limit::AtMost(maximum)) => R::processors().min(maximum),
            _ => R::processors(),
        });
        let maximum = maximum.unwrap_or(Limit::AtMost(core.max(1)));
        let (core, maximum) = stored_sizes(core, maximum, self.semantics)?;
        if self.core_times_out && self.keep_alive.is_zero() {
            return Err(ConfigError::ZeroKeepAlive);
        }
        let shared = Shared {
            ctl: Atomic::new("ctl", Ctl::new(RunState::Running, 0)),
            queue,
            timers,
            main_lock: Lock::new("main_lock"),
            workers: Mutex::new("workers", Vec::new()),
            termination: Mutex::new("termination", Condition::default()),
            largest_pool_size: Counter::new("largest_pool_size"),
            completed_task_count: Counter::new("completed_task_count"),
            rejected_count: Padded(Counter::new("rejected_count")),
            core_pool_size: Atomic::new("core_pool_size", core),
            maximum_pool_size: Atomic::new("maximum_pool_size", maximum),
            keep_alive_nanos: Atomic::new("keep_alive_nanos", stored_time(self.keep_alive)),
            allow_core_thread_time_out: Atomic::new("core_times_out", self.core_times_out),
            container: Container::default(),
            factory: self.factory.unwrap_or_else(|| Box::new(NamedThreads::default())),
            handler: self.handler,
            hooks: self.hooks,
            semantics: self.semantics,
            telemetry: Telemetry::new(&self.name),
            identity: R::identity(),
        };
        let handle = PoolHandle { shared: Arc::new(shared) };
        Ok(ThreadPoolExecutor { handle, on_drop: OnDrop::Close })
    }
}
