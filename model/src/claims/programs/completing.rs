//! Claims about completing and reading a `CompletableFuture`.

use super::{Closure, Count, Future, SECOND, case, each_of, finish, finish_elsewhere, finishing};
use super::{outcome, pool, start};
use crate::claims::{claim, sometimes};
use crate::{thread, time};
use juc::Semantics;
use juc::completable::CompletionError;

pub(super) const CASES: &[Closure] = &[
    case(
        "cf-join-get/interrupted",
        "On an interrupted thread, join and get both give a value or both give none",
        join_and_get,
    ),
    case("cf-complete/running", "complete ends a task that is running", complete_running).patient(),
    case(
        "cf-complete/if-queued",
        "Two threads race to complete the future of a queued task, which then never runs",
        complete_queued,
    ),
    case("cf-timeout/late", "Each kind of timeout ends a future that no one completes", |_| {
        let (future, timeout) = with_timeout();
        claim(timeout.gave(future.join()), "the timeout ends the future");
        claim(time::now() == SECOND, "it does so on time");
    })
    .patient(),
    case(
        "cf-timeout/racing",
        "Each kind of timeout races a value, and whichever is first stands",
        timeout_against_value,
    ),
    case(
        "cf-copy/racing",
        "A copy is completed, failed or cancelled as the original's owner completes it",
        tamper_with_copy,
    ),
];

fn join_and_get(_: Semantics) {
    let future = finishing("completer", Some(1));
    thread::current().interrupt();
    let got = future.get().ok();
    thread::current().interrupt();
    claim(outcome(future.join()) == got, "join ends as get does");
}

fn complete_running(semantics: Semantics) {
    let (pool, running) = (start(pool(semantics, 1, 1, 1)), Count::default());
    let theirs = running.clone();
    let future = Future::supply_async_on(&pool, move || {
        theirs.raise();
        _ = thread::sleep(SECOND);
        theirs.lower();
        1
    });
    running.wait();
    assert!(future.complete(2));
    time::run_until_idle();
    claim(running.get() == 0, "the sleeping task ends early");
}

fn complete_queued(semantics: Semantics) {
    let (pool, gate, runs) = (start(pool(semantics, 1, 1, 1)), Count::default(), Count::default());
    pool.execute(gate.blocker()).unwrap();
    let body = runs.raiser();
    let future = Future::supply_async_on(&pool, || {
        body.run();
        1
    });
    let rival = finish_elsewhere("rival", &future, Some(3));
    let has_won = future.complete(2);
    gate.raise();
    claim(rival.join() != has_won, "one call of complete wins");
    time::run_until_idle();
    claim(outcome(future.join()) == Some(if has_won { 2 } else { 3 }), "its result stands");
    claim(runs.get() == 0, "the task never runs");
    sometimes(has_won, "the first thread wins");
    sometimes(!has_won, "its rival wins");
}

#[derive(Clone, Copy)]
enum Timeout {
    Fails,
    Gives(u32),
}

impl Timeout {
    fn gave(self, result: Result<u32, CompletionError>) -> bool {
        match self {
            Self::Fails => matches!(result, Err(CompletionError::TimedOut)),
            Self::Gives(default) => result.is_ok_and(|value| value == default),
        }
    }
}

fn with_timeout() -> (Future, Timeout) {
    let timeout = each_of(&[Timeout::Fails, Timeout::Gives(7)]);
    let future = match timeout {
        Timeout::Fails => Future::default().or_timeout(SECOND),
        Timeout::Gives(default) => Future::default().complete_on_timeout(default, SECOND),
    };
    (future, timeout)
}

fn timeout_against_value(_: Semantics) {
    let (future, timeout) = with_timeout();
    let is_in_time = future.complete(1);
    if is_in_time {
        claim(outcome(future.join()) == Some(1), "a future that is in time keeps its value");
    } else {
        claim(timeout.gave(future.join()), "the timeout ends a late future");
        claim(time::now() >= SECOND, "it does not do so early");
    }
    sometimes(is_in_time, "the value is in time");
    sometimes(!is_in_time, "the value is late");
}

fn tamper_with_copy(_: Semantics) {
    let original = Future::default();
    let copy = original.copy();
    let tamper = each_of::<fn(&Future) -> bool>(&[
        |copy| finish(copy, Some(2)),
        |copy| finish(copy, None),
        Future::cancel,
    ]);
    let outsider = thread::spawn_named("outsider", move || (tamper(&copy), copy.join()));
    claim(original.complete(1), "the original is still its owner's to complete");
    let (has_tampered, _) = outsider.join();
    claim(outcome(original.join()) == Some(1), "the original keeps its value");
    sometimes(has_tampered, "the outsider gets to the copy first");
}
