//! State that the checker cannot see, and code that does not repeat, must not earn a "verified".

use crate::violation;
use juc::pool::Decision;
use juc::queue::SynchronousQueue;
use juc::{Builder, ScheduledExecutorService, Semantics};
use juc_model::engines::{Check, Engine};
use juc_model::search::Coverage;
use juc_model::sync::{Arc, AtomicUsize, Ordering::SeqCst};
use juc_model::{Cutoff, Program, Sharing, Sim, Verdict, thread};
use std::sync::{Mutex, atomic};
use std::time::Duration;

type Log = Arc<Mutex<Vec<u8>>>;

fn writer(log: &Log, mark: u8) -> impl Fn() + Send + Sync + use<> {
    let log = Arc::clone(log);
    move || log.lock().unwrap().push(mark)
}

/// Both orders of the two marks leave the same checked state, and each must be found.
#[track_caller]
fn assert_both_orders_are_seen(race: fn(&Log)) {
    for unwanted in [[1, 2], [2, 1]] {
        let program = Program::new("a std mutex", move || {
            let log = Log::default();
            race(&log);
            let marks = log.lock().unwrap().clone();
            assert_ne!(marks, unwanted);
        });
        assert!(violation(&program).contains("no-panic"));
        for engine in [Engine::Loom(None), Engine::Shuttle] {
            let report = Check::new(program.scenario(), Semantics::Juc, engine).run().unwrap();
            assert_eq!(report.verdict(), Verdict::Violated, "{engine:?}");
        }
    }
}

fn two_threads(log: &Log) {
    [1, 2].map(|mark| thread::spawn(writer(log, mark))).into_iter().for_each(|it| it.join());
}

#[test]
fn threads_that_share_a_std_mutex() {
    assert_both_orders_are_seen(two_threads);
}

#[test]
fn tasks_that_share_one() {
    assert_both_orders_are_seen(|log| {
        let pool = Builder::<Sim>::new().core_pool_size(2).build().unwrap();
        pool.execute(writer(log, 1)).unwrap();
        pool.execute(writer(log, 2)).unwrap();
    });
}

#[test]
fn a_hook_and_a_handler_that_share_one() {
    assert_both_orders_are_seen(|log| {
        let (before, rejected) = (writer(log, 1), writer(log, 2));
        let builder = Builder::<Sim>::new().core_pool_size(1).queue(SynchronousQueue::new());
        let builder = builder.before_execute(move |_, _| before()).on_rejection(move |_, _, _| {
            rejected();
            Decision::Discarded
        });
        let pool = builder.build().unwrap();
        pool.execute(|| {}).unwrap();
        pool.execute(|| {}).unwrap();
    });
}

/// This shows that the tests above can fail.
#[test]
fn a_broken_promise_is_what_it_takes_to_miss_an_order() {
    let misses = |unwanted: [u8; 2]| {
        let program = Program::new("a std mutex", move || {
            let log = Log::default();
            two_threads(&log);
            assert_ne!(log.lock().unwrap().clone(), unwanted);
        });
        program.sharing(Sharing::OnlyChecked).search().verdict() != Verdict::Violated
    };
    assert!(misses([1, 2]) || misses([2, 1]));
}

#[test]
fn state_that_outlives_a_run_is_caught_even_with_one_thread() {
    for sharing in [Sharing::Anything, Sharing::OnlyChecked] {
        let runs = atomic::AtomicUsize::new(0);
        let stores = move || AtomicUsize::new(0).store(runs.fetch_add(1, SeqCst), SeqCst);
        let runs = atomic::AtomicUsize::new(0);
        let fails_later = move || assert_eq!(runs.fetch_add(1, SeqCst), 0);
        for program in [Program::new("stores", stores), Program::new("fails later", fails_later)] {
            let report = program.sharing(sharing).search();
            assert_eq!(report.coverage, Coverage::CutShort(Cutoff::Nondeterminism));
        }
    }
}

#[test]
fn a_failure_that_does_not_repeat_says_so() {
    let runs = atomic::AtomicUsize::new(0);
    let program = Program::new("fails once", move || assert_ne!(runs.fetch_add(1, SeqCst), 0));
    assert!(program.explain(&program.search().findings[0]).contains("not deterministic"));
}

#[test]
fn what_a_periodic_task_keeps_between_runs_is_part_of_the_state() {
    for unwanted in [0, 1] {
        let program = Program::new("a closure's own state", move || {
            let (pool, flag) = (
                Builder::<Sim>::scheduled().build().unwrap().detach(),
                Arc::new(AtomicUsize::new(0)),
            );
            let (theirs, mut first) = (Arc::clone(&flag), None);
            let remember = move || match first {
                None => first = Some(theirs.load(SeqCst)),
                Some(first) => assert_ne!(first, unwanted),
            };
            pool.schedule_at_fixed_rate(Duration::ZERO, Duration::from_secs(1), remember).unwrap();
            flag.store(1, SeqCst);
        });
        violation(&program.until(Duration::from_secs(1)).sharing(Sharing::OnlyChecked));
    }
}
