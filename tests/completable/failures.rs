//! Users' errors, futures that nothing can complete, and failures that no one reads.

use crate::prelude::*;
use std::error::Error;
use std::io;

#[test]
fn an_error_of_your_own_comes_back_as_it_was() {
    let read = Future::<u8>::try_supply_async_on(Caller, || Err(io::Error::other("no disk"))?);
    let error = read.then_apply(|n| n + 1).try_handle(|result| Ok(result?)).join().unwrap_err();
    assert_eq!(error.downcast_ref::<io::Error>().unwrap().to_string(), "no disk");
    assert!(error.downcast_ref::<std::fmt::Error>().is_none());
    assert_eq!(Box::<dyn Error + Send + Sync>::from(error).to_string(), "no disk");
}

#[test]
fn a_panic_keeps_its_payload() {
    let stage = Future::completed(()).then_run(|| std::panic::resume_unwind(Box::new(42)));
    let Err(CompletionError::Panicked(panic)) = stage.join() else { panic!("it did not fail") };
    assert_eq!(Arc::into_inner(panic).unwrap().into_payload().downcast_ref(), Some(&42));
}

#[test]
fn a_join_ends_when_the_thread_with_the_completer_dies() {
    let future = Future::<u8>::new();
    let completer = future.completer();
    thread::spawn(move || {
        let _held = completer;
        fail();
    });
    assert_matches!(future.join(), Err(CompletionError::Abandoned));
}

#[test]
fn a_future_is_abandoned_only_with_its_last_handle() {
    let source = Future::<u8>::new();
    let (completer, stage) = (source.completer(), source.clone().then_apply(|n| n));
    let spare = completer.clone();
    drop((source, completer));
    assert_eq!(stage.state(), State::Running);
    drop(spare);
    assert_matches!(stage.get(), Err(GetError::Failed(CompletionError::Abandoned)));
}

#[test]
fn an_abandoned_input_loses_to_any_other() {
    let slow = Future::new();
    let first = Future::any_of([Future::new(), slow.clone(), Future::new()]);
    slow.complete(1);
    assert_eq!(first.join().unwrap(), 1);
    for inputs in [vec![], vec![Future::<u8>::new(), Future::new()]] {
        assert_matches!(Future::any_of(inputs).join(), Err(CompletionError::Abandoned));
    }
}

/// What is reported of the futures that `test` starts with the function that it is given.
fn reported(semantics: Semantics, test: impl FnOnce(&dyn Fn(&str) -> Future<()>)) -> Vec<String> {
    let (builder, failures) = reporting(sized(1, 1, 8).semantics(semantics));
    let pool = builder.build().unwrap();
    test(&|error| {
        let error = error.to_owned();
        let future = Future::try_supply_async_on(&pool, || Err(error.into()));
        future.wait(PATIENCE).unwrap();
        future
    });
    finish(&pool);
    let message = |failure| match failure {
        Failure::Unread(panic) => panic.to_string(),
        Failure::UnreadError(error) => error.to_string(),
        other => panic!("{other}"),
    };
    failures.try_iter().map(message).collect()
}

#[test]
fn a_failure_that_no_one_reads_is_reported_once() {
    let test = |failing: &dyn Fn(&str) -> Future<()>| {
        let source = failing("lost");
        source.clone().then_run(|| ()).copy();
        source.then_run(|| ());
    };
    assert_eq!(reported(Semantics::Juc, test), ["lost"]);
    assert_eq!(reported(Semantics::Jdk, test), [""; 0]);
}

#[test]
fn a_failure_that_anyone_reads_is_not() {
    let reports = reported(Semantics::Juc, |failing| {
        failing("joined").join().unwrap_err();
        failing("handled").exceptionally(drop);
        failing("watched").when_complete(|_| ()).then_run(|| ());
        let shared = failing("read through one of its dependents");
        shared.clone().then_run(|| ());
        assert!(!shared.complete_exceptionally("too late, as the caller is told"));
        shared.then_run(|| ()).get().unwrap_err();
    });
    assert_eq!(reports, [""; 0]);
}

#[test]
fn failures_that_another_outcome_hides_are_reported() {
    let reports = reported(Semantics::Juc, |failing| {
        let all = Future::all_of([failing("first"), failing("second")]);
        assert_eq!(all.join().unwrap_err().to_string(), "first");
        Future::any_of([Future::completed(()), failing("loser")]).join().unwrap();
        failing("handled").exceptionally(|_| fail());
    });
    assert_eq!(reports, ["second", "loser", "planned"]);
}

#[test]
fn a_failure_after_a_cancel_is_reported_and_the_cancel_is_not() {
    let (builder, failures) = reporting(sized(1, 1, 8));
    let (pool, gate, (sender, started)) = (builder.build().unwrap(), Gate::new(), mpsc::channel());
    let (announce, block) = (sends(&sender, ()), gate.blocker());
    let future = Future::run_async_on(&pool, || {
        announce();
        block();
        assert!(!juc::thread::is_interrupted());
        fail();
    });
    next(&started);
    assert!(future.cancel());
    drop((future, gate));
    finish(&pool);
    let reports: Vec<_> = failures.try_iter().map(|failure| failure.to_string()).collect();
    assert!(matches!(&reports[..], [only] if only.ends_with("planned")), "{reports:?}");
}
