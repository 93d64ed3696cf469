//! Where stages run, and what becomes of those that an executor does not run.

use crate::prelude::*;
use juc::RejectionPolicy;
use juc::fork_join::{ForkJoinPool, common_pool};

#[track_caller]
fn assert_dropped(future: Future<()>, reason: DropReason) {
    match future.get_now() {
        Some(Err(CompletionError::Dropped(given))) => assert_eq!(given, reason),
        other => panic!("{other:?}"),
    }
}

#[test]
fn a_direct_stage_runs_on_whichever_thread_comes_second() {
    let source = Future::new();
    let runner = || source.clone().then_apply(|()| thread::current().id());
    let (early, completer) = (runner(), source.completer());
    let completing = thread::spawn(move || completer.complete(()));
    assert_eq!(early.join().unwrap(), completing.thread().id());
    assert_eq!(runner().join().unwrap(), thread::current().id());
}

#[test]
fn on_moves_only_the_next_stage() {
    let pool = sized(1, 1, 8).build().unwrap();
    let worker = Future::supply_async_on(&pool, || thread::current().id()).join().unwrap();
    let placed = Future::completed(()).on(pool.handle()).then_apply(|()| thread::current().id());
    assert_eq!(placed.get().unwrap(), worker);
    assert_eq!(
        placed.then_apply(|_| thread::current().id()).join().unwrap(),
        thread::current().id()
    );
}

#[test]
fn a_rejected_stage_fails_its_future_and_the_others_go_on() {
    let (pool, gate) = occupied(sized(1, 1, 2));
    let futures = [(); 3].map(|()| Future::run_async_on(&pool, || ()));
    let stage = Future::completed(()).on(pool.handle()).then_run(|| ());
    drop(gate);
    let [first, second, third] = futures;
    assert_dropped(third, DropReason::Rejected);
    assert_dropped(stage, DropReason::Rejected);
    Future::all_of([first, second]).join().unwrap();
}

#[test]
fn a_rejection_that_no_one_reads_is_reported() {
    let (builder, failures) = reporting(sized(1, 1, 1));
    let pool = builder.build().unwrap();
    pool.shutdown();
    Future::run_async_on(&pool, || ());
    assert!(failures.try_recv().unwrap().to_string().ends_with("it was rejected"));
}

#[test]
fn a_discarded_stage_fails_its_future() {
    for (policy, loser) in [(RejectionPolicy::Discard, 1), (RejectionPolicy::DiscardOldest, 0)] {
        let (pool, _gate) = occupied(sized(1, 1, 1).rejection_handler(policy));
        let futures = [(); 2].map(|()| Future::run_async_on(&pool, || ()).then_run(|| ()));
        assert_dropped(futures[loser].clone(), DropReason::Discarded);
        assert!(!futures[1 - loser].is_done());
    }
}

#[test]
fn a_drained_stage_can_still_be_run_and_fails_if_it_is_dropped() {
    let (pool, _gate) = occupied(sized(1, 1, 2));
    let [run, dropped] = [(); 2].map(|()| Future::run_async_on(&pool, || ()));
    pool.shutdown_now().remove(0).run();
    assert_eq!(run.state(), State::Success);
    assert_dropped(dropped, DropReason::ShutDown);
}

#[test]
fn under_jdk_semantics_only_a_rejection_fails_the_future() {
    let (pool, _gate) = occupied(sized(1, 1, 1).semantics(Semantics::Jdk));
    let [drained, rejected] = [(); 2].map(|()| Future::run_async_on(&pool, || ()));
    drop(pool.shutdown_now());
    assert_eq!(drained.state(), State::Running);
    assert_dropped(rejected, DropReason::Rejected);
}

#[test]
fn an_executor_that_panics_fails_the_stage() {
    struct Broken;

    impl Executor for Broken {
        fn execute_task(&self, _: Task) -> Result<Admission, Rejected> {
            fail();
            unreachable!()
        }
    }

    let source = Future::new();
    let (stage, other) = (source.clone().on(Broken).then_run(|| ()), source.copy());
    assert!(source.complete(()));
    assert_dropped(stage, DropReason::Unknown);
    assert_eq!(other.state(), State::Success);
}

#[test]
fn a_cancelled_stage_gives_up_its_place_in_the_queue() {
    for (semantics, queued) in [(Semantics::Juc, 0), (Semantics::Jdk, 1)] {
        let (pool, gate) = occupied(sized(1, 1, 1).semantics(semantics));
        let (sender, ran) = mpsc::channel();
        assert!(Future::run_async_on(&pool, sends(&sender, ())).cancel());
        assert_eq!(pool.stats().queued, queued);
        drop(gate);
        finish(&pool);
        assert!(ran.try_recv().is_err());
    }
}

#[test]
fn cancelling_a_later_stage_leaves_the_queued_one_to_run() {
    let ((pool, gate), (sender, ran)) = (occupied(sized(1, 1, 1)), mpsc::channel());
    let first = Future::run_async_on(&pool, sends(&sender, "first"));
    assert!(first.then_run(sends(&sender, "second")).cancel());
    drop(gate);
    finish(&pool);
    assert_eq!(ran.try_iter().collect::<Vec<_>>(), ["first"]);
}

#[test]
fn stages_that_are_added_while_a_chain_runs_keep_their_order() {
    let pool = sized(2, 2, 8).build().unwrap();
    for _ in 0..20 {
        let start = Future::supply_async_on(&pool, Vec::new);
        let tail = (0..2000).fold(start, |tail, n| {
            let push = move |mut seen: Vec<u32>| {
                seen.push(n);
                seen
            };
            if n % 7 == 0 { tail.on(pool.handle()).then_apply(push) } else { tail.then_apply(push) }
        });
        assert!(tail.join().unwrap().into_iter().eq(0..2000));
    }
}

#[test]
fn a_join_on_a_fork_join_worker_keeps_its_pool_live() {
    let pool = ForkJoinPool::builder().parallelism(1).build().unwrap();
    let handle = pool.handle();
    let outer = Future::supply_async_on(&pool, || Future::supply_async_on(handle, || 7).join());
    assert_eq!(outer.get_timeout(PATIENCE).unwrap().unwrap(), 7);
}

#[test]
fn the_common_pool_is_the_default() {
    let here = thread::current().id();
    let runner = || thread::current().id();
    let stage = Future::completed(()).on(common_pool()).then_apply(move |()| runner());
    let fallible = Future::try_supply_async(move || Ok(runner()));
    let runners = Future::all_of([Future::supply_async(runner), stage, fallible]);
    assert!(!runners.join().unwrap().contains(&here));
    Future::run_async(move || assert_ne!(runner(), here)).join().unwrap();
}

#[test]
fn a_completion_service_yields_a_task_that_is_rejected_after_its_delay() {
    let pool = sized(1, 1, 8).on_failure(drop).build().unwrap();
    pool.shutdown();
    let delayed = juc::completable::DelayedExecutor::new(Duration::from_millis(1), pool);
    let service = juc::ExecutorCompletionService::new(delayed);
    service.submit(|| ()).unwrap();
    let outcome = service.poll_timeout(PATIENCE).unwrap().get();
    assert!(matches!(outcome, Err(juc::TaskError::Dropped(juc::DropReason::Rejected))));
}
