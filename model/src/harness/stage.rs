use super::futures::Handles;
use super::queue::Reporting;
use super::steps::{Actor, scripted_panic, unless_panicked};
use super::submit::dispose;
use super::{Instrumented, Note, Placement, Plan, UNOBTAINABLE_STACK};
use crate::properties::{Event, Probe};
use crate::scenario::{Fate, Gauge, Hook, Policy, PoolKind, QueueKind};
use crate::trace::Remark;
use juc::pool::{Ctl, RejectionHandler, SpawnError};
use juc::queue::{
    ArrayBlockingQueue, BlockingQueue, DelayQueue, LinkedBlockingQueue, PriorityBlockingQueue,
    SynchronousQueue,
};
use juc::runtime::{Atomic, Mutex};
use juc::scheduled::ScheduledPoolHandle;
use juc::sync::CountDownLatch;
use juc::thread::{Thread, ThreadSpec};
use juc::{Builder, Limit, PoolHandle, RejectionPolicy, Task, Ticket};
use std::sync::{Arc, Weak};

/// The tickets of a task's instances, by number.
type Tickets<R> = Vec<(usize, Ticket<R>)>;

/// Everything that a scenario's threads share. Whoever runs it keeps the only lasting `Arc`.
pub(crate) struct Stage<R: Instrumented> {
    pub(super) me: Weak<Self>,
    pub(super) plan: Arc<Plan>,
    pub(crate) pool: PoolHandle<R>,
    /// The same pool, if it is a scheduled one.
    pub(super) scheduled: Option<ScheduledPoolHandle<R>>,
    pub(super) gates: Vec<CountDownLatch<R>>,
    pub(super) threads: Vec<Thread<R>>,
    /// For each task that needs it, the number of its next instance.
    pub(super) numbering: Vec<Option<R::Atomic<usize>>>,
    /// For each task that a `remove` step names.
    pub(super) tickets: Vec<Option<R::Mutex<Tickets<R>>>>,
    /// For each task whose handle a step uses.
    pub(super) handles: Vec<Option<R::Mutex<Handles<R>>>>,
    /// What is to become of the next threads that the pool asks for, in order.
    pub(super) spawn_faults: Option<R::Mutex<Vec<SpawnFault>>>,
}

#[derive(Clone, Copy, Hash)]
pub(super) enum SpawnFault {
    Fail,
    Decline,
}

impl<R: Instrumented> Stage<R> {
    /// Builds the pool and starts the scenario's threads.
    pub(crate) fn set_up(plan: Arc<Plan>) -> Arc<Self> {
        let scenario = &plan.scenario;
        let tasks = || scenario.tasks.iter().zip(&plan.tasks);
        let stage = Arc::new_cyclic(|me| {
            let (pool, scheduled) = Self::build_pool(&plan, me);
            Self {
                me: Weak::clone(me),
                plan: Arc::clone(&plan),
                pool,
                scheduled,
                gates: scenario.gates.iter().map(|_| CountDownLatch::new(1)).collect(),
                threads: scenario.threads.iter().map(|_| Thread::new()).collect(),
                numbering: tasks()
                    .map(|(task, needs)| {
                        needs.numbering.then(|| Atomic::new("instances", task.planned))
                    })
                    .collect(),
                tickets: tasks()
                    .map(|(_, needs)| needs.tickets.then(|| Mutex::new("tickets", Vec::new())))
                    .collect(),
                handles: tasks()
                    .map(|(_, needs)| {
                        needs.handles.then(|| Mutex::new("handles", Handles::default()))
                    })
                    .collect(),
                spawn_faults: plan.has_spawn_faults.then(|| Mutex::new("spawn_faults", Vec::new())),
            }
        });
        for (place, script) in scenario.threads.iter().enumerate() {
            let shared = Arc::clone(&stage);
            let body = Task::<R>::from(move || {
                let _ =
                    shared.take_steps(Actor::Thread, &shared.plan.scenario.threads[place].steps);
            });
            let thread = stage.threads[place].clone();
            let started = R::spawn(ThreadSpec::named(&script.name), thread, body, Task::run);
            assert!(started.is_ok(), "a model's own threads always start");
        }
        stage
    }

    /// Reads the time, or a figure through the pool's public interface.
    pub(crate) fn read(&self, probe: Probe) -> u64 {
        let pool = &self.pool;
        let Probe::Gauge(gauge) = probe else { return R::now().as_nanos() as u64 };
        match gauge {
            Gauge::Workers => pool.ctl().worker_count().into(),
            Gauge::StateBits => (pool.ctl().bits() as u32 >> Ctl::COUNT_BITS).into(),
            Gauge::PoolSize => pool.pool_size() as u64,
            Gauge::Largest => pool.largest_pool_size() as u64,
            Gauge::Active => pool.active_count() as u64,
            Gauge::Queued => pool.queue().len() as u64,
            Gauge::Completed => pool.completed_task_count(),
            Gauge::TaskCount => pool.task_count(),
            Gauge::Core => pool.core_pool_size() as u64,
            Gauge::Max => match pool.maximum_pool_size() {
                Limit::AtMost(maximum) => maximum as u64,
                Limit::Unbounded => i32::MAX as u64,
            },
        }
    }

    fn build_pool(plan: &Plan, me: &Weak<Self>) -> (PoolHandle<R>, Option<ScheduledPoolHandle<R>>) {
        const SOUND: &str = "the settings were checked when the scenario was read";
        let settings = &plan.scenario.pool;
        if let PoolKind::Scheduled([delayed, periodic, remove]) = settings.kind {
            let builder = Self::describe(Builder::scheduled(), plan, me);
            let builder = delayed
                .into_iter()
                .fold(builder, Builder::execute_existing_delayed_tasks_after_shutdown);
            let builder = periodic
                .into_iter()
                .fold(builder, Builder::continue_existing_periodic_tasks_after_shutdown);
            let pool = remove
                .into_iter()
                .fold(builder, Builder::remove_on_cancel)
                .build()
                .expect(SOUND)
                .detach();
            return (PoolHandle::clone(&pool), Some(pool));
        }
        let queue: Box<dyn BlockingQueue<R>> = match settings.queue {
            QueueKind::Linked(most) if settings.inbox => {
                Box::new(LinkedBlockingQueue::new(most).with_inbox())
            }
            QueueKind::Array(most) if settings.inbox => {
                Box::new(ArrayBlockingQueue::new(most).with_inbox())
            }
            QueueKind::Linked(most) => Box::new(LinkedBlockingQueue::new(most)),
            QueueKind::Array(most) => Box::new(ArrayBlockingQueue::new(most)),
            QueueKind::Handoff => Box::new(SynchronousQueue::new()),
            QueueKind::FairHandoff => Box::new(SynchronousQueue::fair()),
            QueueKind::Priority(most) => Box::new(PriorityBlockingQueue::new(most)),
            QueueKind::Delay(most) => Box::new(DelayQueue::new(most)),
        };
        let builder = Self::describe(Builder::new(), plan, me).maximum_pool_size(settings.max);
        let builder = builder.queue(Reporting { queue, calls: plan.queue_calls });
        (builder.build().expect(SOUND).detach(), None)
    }

    /// Adds what every kind of pool has.
    fn describe<Kind>(builder: Builder<R, Kind>, plan: &Plan, me: &Weak<Self>) -> Builder<R, Kind> {
        let settings = &plan.scenario.pool;
        let hook = |hook| {
            let me = Weak::clone(me);
            move || Self::of(&me).call_hook(hook)
        };
        let [before, after, terminated, rejected] = Hook::ALL.map(hook);
        let policy = match settings.reject {
            Policy::Abort => RejectionPolicy::Abort,
            Policy::CallerRuns => RejectionPolicy::CallerRuns,
            Policy::Discard => RejectionPolicy::Discard,
            Policy::DiscardOldest => RejectionPolicy::DiscardOldest,
        };
        let (factory, counts_reports) = (Weak::clone(me), plan.counts_reports);
        builder
            .semantics(plan.semantics)
            .core_pool_size(settings.core)
            .keep_alive_time(settings.keep_alive)
            .allow_core_thread_time_out(settings.core_timeout)
            .thread_factory(move || Self::of(&factory).new_thread())
            .before_execute(move |_, _| before())
            .after_execute(move |_, _, _| after())
            .terminated(move |_| terminated())
            .on_failure(move |failure| {
                drop(failure);
                if counts_reports {
                    R::report(Placement::WithPrevious, Event::Reported);
                }
            })
            .on_rejection(move |task, reason, pool| {
                R::note(Placement::Immediate, Note::Rejecting);
                if unless_panicked(&rejected).is_none() {
                    // Dropped here and not by the unwind, during which a model cannot take steps.
                    dispose::<R>(task, Fate::Failed);
                    scripted_panic();
                }
                policy.rejected_execution(task, reason, pool)
            })
    }

    pub(super) fn of(stage: &Weak<Self>) -> Arc<Self> {
        stage.upgrade().expect("the stage outlives its threads")
    }

    fn call_hook(&self, hook: Hook) {
        R::remark(|| Remark::Hook(hook));
        if self.plan.counts_calls[hook as usize] {
            R::report(Placement::WithPrevious, Event::HookCalled(hook));
        }
        let steps = &self.plan.scenario.hooks[hook as usize];
        if !steps.is_empty() && self.take_steps(Actor::Hook, steps).is_break() {
            // The interrupt was meant for whatever runs this hook, so pass it on.
            Thread::<R>::current().interrupt();
        }
    }

    fn new_thread(&self) -> Result<ThreadSpec, SpawnError> {
        let fault = R::scope("", (), |()| {
            let mut faults = self.spawn_faults.as_ref()?.lock();
            (!faults.is_empty()).then(|| faults.remove(0))
        });
        R::remark(|| Remark::NewThread { declined: matches!(fault, Some(SpawnFault::Decline)) });
        match fault {
            None => Ok(ThreadSpec::default()),
            Some(SpawnFault::Fail) => Ok(ThreadSpec::default().stack_size(UNOBTAINABLE_STACK)),
            Some(SpawnFault::Decline) => {
                R::note(Placement::Immediate, Note::NoThread);
                Err(SpawnError::Declined)
            }
        }
    }
}
