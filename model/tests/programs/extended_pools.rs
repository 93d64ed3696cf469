//! Four faults that users of extended pools have reported: each is found, and a fix verified.

use crate::violation;
use juc::pool::{Decision, Reason};
use juc::queue::{BlockingQueue, LinkedBlockingQueue, SynchronousQueue};
use juc::sync::WaitError;
use juc::{Builder, Limit, PoolHandle, Task, Ticket};
use juc_model::sync::{Arc, AtomicUsize, CountDownLatch, Ordering::SeqCst, Semaphore, Timeout};
use juc_model::{Clock, Program, Sim, thread};
use std::sync::OnceLock;
use std::time::Duration;

#[derive(Clone, Copy, PartialEq)]
enum Version {
    Reported,
    Fixed,
}

#[track_caller]
fn find_and_fix(program: impl Fn(Version) -> Program, sign: &str) {
    let text = violation(&program(Version::Reported));
    assert!(text.contains(sign), "{text}");
    let report = program(Version::Fixed).verify();
    println!("fixed: {} states, {} runs", report.states, report.executions);
}

type Taken = Result<Task<Sim>, WaitError>;

/// An unbounded queue with a rule for `offer`, and a `take` of its own.
struct Custom<Admit, Take> {
    tasks: LinkedBlockingQueue<Sim>,
    admits: Admit,
    take: Take,
}

fn custom(
    admits: impl Fn() -> bool + Send + Sync + 'static,
    take: impl Fn(&LinkedBlockingQueue<Sim>, Timeout) -> Taken + Send + Sync + 'static,
) -> impl BlockingQueue<Sim> {
    Custom { tasks: LinkedBlockingQueue::new(Limit::Unbounded), admits, take }
}

impl<Admit, Take> BlockingQueue<Sim> for Custom<Admit, Take>
where
    Admit: Fn() -> bool + Send + Sync + 'static,
    Take: Fn(&LinkedBlockingQueue<Sim>, Timeout) -> Taken + Send + Sync + 'static,
{
    fn offer(&self, task: Task<Sim>) -> Result<Ticket<Sim>, Task<Sim>> {
        if (self.admits)() { self.tasks.offer(task) } else { Err(task) }
    }
    fn put(
        &self,
        task: Task<Sim>,
        timeout: Timeout,
    ) -> Result<Ticket<Sim>, (Task<Sim>, WaitError)> {
        self.tasks.put(task, timeout)
    }
    fn poll(&self) -> Option<Task<Sim>> {
        self.tasks.poll()
    }
    fn take(&self, timeout: Timeout) -> Taken {
        (self.take)(&self.tasks, timeout)
    }
    fn remove(&self, ticket: Ticket<Sim>) -> Option<Task<Sim>> {
        self.tasks.remove(ticket)
    }
    fn remove_cancelled(&self) -> Vec<Task<Sim>> {
        self.tasks.remove_cancelled()
    }
    fn drain(&self) -> Vec<Task<Sim>> {
        self.tasks.drain()
    }
    fn tickets(&self) -> Vec<Ticket<Sim>> {
        self.tasks.tickets()
    }
    fn len(&self) -> usize {
        self.tasks.len()
    }
    fn capacity(&self) -> Limit {
        Limit::AtMost(0)
    }
}

/// A task, and a wait that ends once it has run.
fn errand() -> (impl FnOnce() + Send, impl FnOnce() + Send) {
    let done = Arc::new(CountDownLatch::new(1));
    let theirs = Arc::clone(&done);
    (move || theirs.count_down(), move || done.wait(Timeout::Never).unwrap())
}

/// Elasticsearch 124667. The last worker retires between the refusal and the forced add.
#[test]
fn a_scale_first_queue_strands_a_task() {
    let program = |version| {
        Program::new("scale first", move || {
            let waiting = Arc::new(AtomicUsize::new(0));
            let takers = Arc::clone(&waiting);
            let hands_off = custom(
                move || waiting.load(SeqCst) > 0,
                move |tasks, timeout| {
                    takers.fetch_add(1, SeqCst);
                    (tasks.take(timeout), takers.fetch_sub(1, SeqCst)).0
                },
            );
            let force = move |task, _: &Reason, pool: &PoolHandle<Sim>| {
                pool.queue().put(task, Timeout::Never).unwrap();
                if version == Version::Fixed && pool.ctl().worker_count() == 0 {
                    // Raising the core size starts a worker for what is queued.
                    [1, 0].into_iter().try_for_each(|core| pool.set_core_pool_size(core)).unwrap();
                }
                Decision::Handled
            };
            let builder = Builder::<Sim>::new().core_pool_size(0).maximum_pool_size(1);
            let pool = builder.queue(hands_off).on_rejection(force).build().unwrap().detach();
            let (task, wait) = errand();
            pool.execute(|| {}).unwrap();
            pool.execute(task).unwrap();
            wait();
        })
        .sharing(juc_model::Sharing::OnlyChecked)
    };
    find_and_fix(program, "main waits at");
}

/// Tomcat 65454. The queue counts on a worker that has just timed out.
#[test]
fn a_grow_first_queue_leaves_a_task_behind_a_busy_one() {
    let program = |version| {
        Program::new("grow first", move || {
            let in_flight = Arc::new(AtomicUsize::new(0));
            let (counted, finished) = (Arc::clone(&in_flight), Arc::clone(&in_flight));
            let parent = Arc::new(OnceLock::<PoolHandle<Sim>>::new());
            let builder = Builder::<Sim>::new().core_pool_size(1).maximum_pool_size(3);
            let builder = match version {
                Version::Reported => {
                    let parent = Arc::clone(&parent);
                    let has_idle_worker =
                        move || counted.load(SeqCst) <= parent.get().unwrap().pool_size();
                    builder.queue(custom(has_idle_worker, |tasks, timeout| tasks.take(timeout)))
                }
                // An offer claims an idle worker, and one that has been claimed may not leave.
                Version::Fixed => {
                    let idle = Arc::new(Semaphore::new(0));
                    let claimed = Arc::clone(&idle);
                    builder.queue(custom(
                        move || claimed.try_acquire(),
                        move |tasks, timeout| {
                            idle.release();
                            tasks.take(timeout).or_else(|error| {
                                if idle.try_acquire() {
                                    Err(error)
                                } else {
                                    tasks.take(Timeout::Never)
                                }
                            })
                        },
                    ))
                }
            };
            let builder = builder.after_execute(move |_, _, _| _ = finished.fetch_sub(1, SeqCst));
            let pool = parent.get_or_init(|| builder.build().unwrap().detach());
            let (release, busy) = errand();
            for task in [Task::from(busy), Task::from(|| {}), Task::from(release)] {
                in_flight.fetch_add(1, SeqCst);
                pool.execute(task).unwrap();
            }
        })
        // The pool's handle is set once, before there is a second thread.
        .sharing(juc_model::Sharing::OnlyChecked)
    };
    find_and_fix(program, "worker-1 waits at");
}

/// Druid 17146. The worker leaves at shutdown, so no one comes for the handler's task.
#[test]
fn a_blocking_handler_blocks_for_good() {
    let program = |version| {
        Program::new("blocking handler", move || {
            let block = move |task, reason: &Reason, pool: &PoolHandle<Sim>| {
                let timeout = match version {
                    _ if pool.is_shutdown() => return Decision::Refuse(task, reason.clone()),
                    Version::Reported => Timeout::Never,
                    Version::Fixed => Duration::from_secs(1).into(),
                };
                match pool.queue().put(task, timeout) {
                    Ok(_) => Decision::Handled,
                    Err((task, _)) => Decision::Retry(task),
                }
            };
            let builder = Builder::<Sim>::new().core_pool_size(1).queue(SynchronousQueue::new());
            let pool = builder.on_rejection(block).build().unwrap().detach();
            pool.execute(|| {}).unwrap();
            let closer = pool.clone();
            thread::spawn(move || closer.shutdown());
            drop(pool.execute(|| {}));
        })
        .clock(Clock::Patient)
    };
    find_and_fix(program, "pool.queue().put(task, timeout)");
}

/// A task gives its permit back before its worker is back at the queue.
#[test]
fn a_semaphore_in_front_does_not_rule_rejection_out() {
    let program = |version| {
        Program::new("semaphore in front", move || {
            let builder = Builder::<Sim>::new().core_pool_size(1);
            let builder = match version {
                Version::Reported => builder.queue(SynchronousQueue::new()),
                Version::Fixed => builder.queue(LinkedBlockingQueue::new(1)),
            };
            let (pool, permits) = (builder.build().unwrap(), Arc::new(Semaphore::new(1)));
            for _ in 0..3 {
                permits.acquire(Timeout::Never).unwrap();
                let permits = Arc::clone(&permits);
                pool.execute(move || permits.release()).expect("rejected despite a permit");
            }
        })
    };
    find_and_fix(program, "rejected despite a permit");
}
