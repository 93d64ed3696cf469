//! A first-in, first-out queue has an inbox on real threads and none in a scenario. Here both forms
//! race through the same calls, and must have the same outcomes.

use Call::{Len, Offer, Poll, Put, Resize, Take, Withdraw};
use juc::queue::{BlockingQueue, LinkedBlockingQueue};
use juc::sync::Timeout;
use juc::{Builder, Limit, Semantics, Task};
use juc_model::engines::{Check, Engine};
use juc_model::sync::{self, AtomicUsize, Ordering::SeqCst};
use juc_model::{Program, Sharing, Sim, Verdict, thread};
use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

type Queue = LinkedBlockingQueue<Sim>;

/// What the calls of each thread returned, and then the tasks that were left.
type Outcome = Vec<Vec<Option<i64>>>;

/// A task is known by its priority, which this kind of queue ignores.
#[derive(Clone, Copy)]
enum Call {
    Offer(i64),
    Put(i64),
    /// Offers a task and removes it, as `execute` does after a shutdown.
    Withdraw(i64),
    Take,
    Poll,
    Len,
    Resize(usize),
}

struct Race {
    name: &'static str,
    capacity: usize,
    threads: &'static [&'static [Call]],
}

const RACES: [Race; 5] = [
    Race {
        name: "no taker is left waiting",
        capacity: 3,
        threads: &[&[Offer(1), Offer(2), Offer(3)], &[Take, Take], &[Take]],
    },
    Race {
        name: "no putter is left waiting",
        capacity: 1,
        threads: &[&[Put(1), Put(2)], &[Take, Take], &[Offer(3), Len]],
    },
    Race {
        name: "an offer fails only if the queue is full",
        capacity: 2,
        threads: &[&[Offer(1), Offer(2), Offer(3)], &[Take, Len], &[Offer(4)]],
    },
    Race {
        name: "a task can be removed wherever it is",
        capacity: 3,
        threads: &[&[Offer(1), Withdraw(2)], &[Take, Poll], &[Offer(3)]],
    },
    Race {
        name: "a new capacity holds at once",
        capacity: 3,
        threads: &[&[Offer(1), Offer(2), Offer(3)], &[Resize(1), Len, Resize(2)], &[Take]],
    },
];

impl Call {
    fn make(self, queue: &Queue) -> Option<i64> {
        let task = |name| Task::from(|| {}).with_priority(name);
        let name = |task: Task<Sim>| task.priority();
        match self {
            Offer(it) => queue.offer(task(it)).ok().map(|_| it),
            Put(it) => queue.put(task(it), Timeout::Never).ok().map(|_| it),
            Withdraw(it) => queue.remove(queue.offer(task(it)).ok()?).map(name),
            Take => queue.take(Timeout::Never).ok().map(name),
            Poll => queue.poll().map(name),
            Len => Some(queue.len() as i64),
            Resize(capacity) => queue.set_capacity(capacity.into()).ok().map(|()| 0),
        }
    }
}

impl Race {
    /// Nothing in a run reads the outcomes, so they are not state that the threads share.
    fn program(&self, form: fn(Queue) -> Queue) -> (Program, Arc<Mutex<BTreeSet<Outcome>>>) {
        let (&Self { name, capacity, threads }, seen) =
            (self, Arc::<Mutex<BTreeSet<_>>>::default());
        let outcomes = Arc::clone(&seen);
        let program = Program::new(name, move || {
            let queue = Arc::new(form(Queue::new(capacity)));
            let start = |calls: &'static [Call]| {
                let queue = Arc::clone(&queue);
                thread::spawn(move || calls.iter().map(|call| call.make(&queue)).collect())
            };
            let threads: Vec<_> = threads.iter().copied().map(start).collect();
            let mut outcome: Outcome = threads.into_iter().map(|thread| thread.join()).collect();
            outcome.push(queue.drain().iter().map(|task| Some(task.priority())).collect());
            seen.lock().unwrap().insert(outcome);
        });
        (program.sharing(Sharing::OnlyChecked), outcomes)
    }

    fn outcomes(&self, form: fn(Queue) -> Queue) -> BTreeSet<Outcome> {
        let (program, outcomes) = self.program(form);
        program.verify();
        outcomes.lock().unwrap().clone()
    }
}

#[test]
fn the_search_finds_the_same_outcomes_with_it_and_without() {
    for race in RACES {
        let without = race.outcomes(|queue| queue);
        assert!(without.len() > 1, "{}", race.name);
        assert_eq!(race.outcomes(Queue::with_inbox), without, "{}", race.name);
    }
}

#[test]
fn loom_finds_no_other_outcome() {
    for race in RACES {
        let (program, outcomes) = race.program(Queue::with_inbox);
        let report = Check::new(program.scenario(), Semantics::Juc, Engine::Loom(Some(2))).run();
        assert_eq!(report.unwrap().verdict(), Verdict::Bounded, "{}", race.name);
        assert!(outcomes.lock().unwrap().is_subset(&race.outcomes(|queue| queue)), "{}", race.name);
    }
}

#[test]
fn a_pool_runs_each_task_that_it_accepts_while_it_is_shut_down() {
    let program = Program::new("two tasks and a shutdown", || {
        let queue = Queue::new(Limit::Unbounded).with_inbox();
        let pool = Builder::<Sim>::new().core_pool_size(1).queue(queue).build().unwrap();
        pool.prestart_core_thread().unwrap();
        let (runs, handle) = (sync::Arc::new(AtomicUsize::new(0)), pool.handle());
        let tasks = [runs.clone(), runs.clone()].map(|runs| move || _ = runs.fetch_add(1, SeqCst));
        let submitter =
            thread::spawn(move || tasks.into_iter().flat_map(|task| handle.execute(task)).count());
        drop(pool);
        assert_eq!(submitter.join(), runs.load(SeqCst));
    });
    program.sharing(Sharing::OnlyChecked).verify();
}
