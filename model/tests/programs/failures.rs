//! What a failing program tells its author.

use crate::violation;
use juc::{Builder, ExecutorService, Semantics, TaskError};
use juc_model::engines::{Check, Engine, Sampling, Shard};
use juc_model::sync::{Arc, AtomicUsize, Mutex, Ordering::SeqCst};
use juc_model::{Limits, Program, Sharing, Sim, Verdict, thread};
use std::panic::{self, AssertUnwindSafe};
use std::time::Duration;

fn lost_update() -> Program {
    Program::new("lost update", || {
        let count = Arc::new(AtomicUsize::new(0));
        let pool = Builder::<Sim>::new().core_pool_size(2).build().unwrap();
        for count in [count.clone(), count.clone()] {
            let increment = move || {
                let seen = count.load(SeqCst);
                count.store(seen + 1, SeqCst);
            };
            pool.execute(increment).unwrap();
        }
        drop(pool);
        assert_eq!(count.load(SeqCst), 2);
    })
}

fn message_of<T>(failing: impl FnOnce() -> T) -> String {
    let payload = panic::catch_unwind(AssertUnwindSafe(failing)).err().expect("it fails");
    *payload.downcast().unwrap()
}

#[test]
fn a_failed_assertion_prints_the_source_lines_and_how_to_replay_them() {
    let message = message_of(|| lost_update().verify());
    insta::assert_snapshot!(message);
    let schedule = message.split('"').nth_back(1).unwrap();
    assert_eq!(message_of(|| lost_update().replay(schedule)), message);
    let idle = Program::new("idle", || {});
    assert!(message_of(|| idle.replay(schedule)).contains("the program has changed"));
}

#[test]
fn a_seeded_run_gives_the_same_trace_each_time() {
    let program = lost_update();
    let seed = (0..100).find(|&seed| program.run(seed).violations.is_empty()).unwrap();
    assert_eq!(program.simulate(seed), program.simulate(seed));
    insta::assert_snapshot!(program.simulate(seed));
}

#[test]
fn every_engine_finds_it() {
    let (program, random) = (lost_update(), Engine::Random(Sampling::default(), Shard::WHOLE));
    for engine in [Engine::Loom(None), Engine::Shuttle, random] {
        let report = Check::new(program.scenario(), Semantics::Juc, engine).run().unwrap();
        let text = program.explain(&report.findings[0]);
        assert!(text.contains("left: 1") && text.contains(".replay("), "{engine:?}: {text}");
    }
}

#[test]
fn a_panic_that_a_pool_catches_is_a_violation_and_a_planned_failure_is_not() {
    let submitting = |task: fn()| {
        Program::new("a task fails", move || {
            let pool = Builder::<Sim>::new().core_pool_size(1).build().unwrap();
            assert!(matches!(pool.submit(task).unwrap().get(), Err(TaskError::Panicked(_))));
        })
    };
    assert!(violation(&submitting(|| panic!("by mistake"))).contains("by mistake"));
    submitting(|| thread::fail("on purpose")).verify();
    assert!(violation(&Program::new("uncaught", || thread::fail("unheard"))).contains("unheard"));
}

#[test]
fn a_deadlock_says_where_each_thread_waits() {
    let text = violation(&Program::new("two locks", || {
        let locks = Arc::new([Mutex::new(()), Mutex::new(())]);
        let theirs = Arc::clone(&locks);
        thread::spawn_named("other", move || drop((theirs[1].lock(), theirs[0].lock())));
        drop((locks[0].lock(), locks[1].lock()));
    }));
    assert!(text.contains("no-deadlock") && text.contains("stuck   other waits at"), "{text}");
}

#[test]
fn a_program_finds_the_back_out_race_and_verifies_its_repair() {
    let race = |semantics| {
        Program::new("back-out", move || {
            let pool =
                Builder::<Sim>::new().semantics(semantics).core_pool_size(1).build().unwrap();
            for pool in [pool.handle(), pool.handle()] {
                thread::spawn(move || drop(pool.execute(|| {})));
            }
        })
        .sharing(Sharing::OnlyChecked)
    };
    assert!(violation(&race(Semantics::Jdk)).contains("add_worker: backs out"));
    race(Semantics::Juc).verify();
}

#[test]
fn a_search_with_no_end_is_incomplete_and_says_what_to_try() {
    let polling = Program::new("polling", || {
        let flag = Arc::new(AtomicUsize::new(0));
        let theirs = Arc::clone(&flag);
        thread::spawn(move || theirs.store(1, SeqCst));
        while flag.load(SeqCst) == 0 {}
    })
    .limits(Limits { time: Some(Duration::from_millis(50)), memory: None });
    assert_eq!(polling.search().verdict(), Verdict::Incomplete);
    assert!(message_of(|| polling.verify()).contains("polling loop"));
}
