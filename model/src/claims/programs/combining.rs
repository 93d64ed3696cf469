//! Claims about several `CompletableFuture`s at once.

use super::{Closure, Count, Future, Outcome, case, each_of, finish, finish_elsewhere};
use super::{finishing, outcome, pool, start};
use crate::claims::{claim, sometimes};
use crate::{Sim, time};
use juc::{PoolHandle, Semantics};

pub(super) const CASES: &[Closure] = &[
    case(
        "cf-combine-fails-fast/one-pending",
        "The stage has failed once one input has, with the other still pending",
        |_| claim(is_done_after_one_failure(), "the stage fails straight away"),
    ),
    case(
        "cf-combine-fails-fast/instead-waits",
        "Whichever side fails, and whenever, the stage waits for the other",
        |_| claim(!is_done_after_one_failure(), "the stage waits for both inputs"),
    ),
    case(
        "cf-all-of/racing",
        "Two threads race to finish the inputs of allOf, each with a value or a failure",
        all_of,
    ),
    case("cf-any-of/quick-failure", "A failure comes first, and then a result", |_| in_turn(None)),
    case("cf-any-of/both-done", "Both inputs are done beforehand, in either order", both_done),
    case(
        "cf-any-of/overtaken",
        "The second input finishes when the first is done, but its complete has yet to return",
        overtaken,
    ),
    case(
        "cf-any-of/if-in-turn",
        "Either input succeeds as the stage is added, and the other finishes after that",
        |_| in_turn(Some(1)),
    ),
    case(
        "cf-bulk-fanout/too-many",
        "Four slow items fit a pool with two threads and one place in its queue",
        |semantics| fan_out(&start(pool(semantics, 1, 2, 1)), 4),
    )
    .patient(),
    case(
        "cf-bulk-fanout/idle-worker",
        "Two items fit a pool with one idle thread and one place in its queue",
        |semantics| fan_out(&with_idle_worker(semantics, 1), 2),
    ),
    case(
        "cf-bulk-fanout/if-new-pool",
        "Three items fit a new pool with two threads and one place in its queue",
        |semantics| fan_out(&start(pool(semantics, 1, 2, 1)), 3),
    )
    .patient(),
    case(
        "cf-bulk-fanout/if-queue-holds-all",
        "Two items fit a pool with one idle thread and two places in its queue",
        |semantics| fan_out(&with_idle_worker(semantics, 2), 2),
    ),
];

/// Two pending inputs, and the same two with either one on the left.
fn two_inputs() -> ([Future; 2], [Future; 2]) {
    let inputs = [Future::default(), Future::default()];
    let sides = each_of(&[[0, 1], [1, 0]]).map(|place| inputs[place].clone());
    (inputs, sides)
}

fn is_done_after_one_failure() -> bool {
    let ([failing, pending], [left, right]) = two_inputs();
    let failer = finish_elsewhere("failer", &failing, None);
    let stage = left.then_combine(right, |left, right| left + right);
    failer.join();
    let is_done = stage.is_done();
    pending.complete(1);
    assert_eq!(outcome(stage.join()), None);
    is_done
}

fn all_of(_: Semantics) {
    let (theirs, ours) = (each_of(&[Some(1), None]), each_of(&[Some(2), None]));
    let inputs = [finishing("completer", theirs), Future::default()];
    let all = Future::all_of(inputs.clone());
    claim(!all.is_done(), "it waits for an input that is pending");
    finish(&inputs[1], ours);
    sometimes(!all.is_done(), "the other thread's input is the last");
    let has_failed = all.join().is_err();
    claim(inputs.iter().all(|input| input.get_now().is_some()), "it waits for every input");
    claim(has_failed == (theirs.is_none() || ours.is_none()), "it fails if any input did");
}

/// `anyOf`, or an "either" stage.
fn fastest_of([left, right]: [Future; 2]) -> Future {
    let combine = each_of::<fn(Future, Future) -> Future>(&[
        |left, right| Future::any_of([left, right]),
        |left, right| left.apply_to_either(right, |n| n),
    ]);
    combine(left, right)
}

fn in_turn(first: Outcome) {
    let ([quick, slow], sides) = two_inputs();
    let finisher = finish_elsewhere("quick", &quick, first);
    let fastest = fastest_of(sides);
    sometimes(fastest.is_done(), "the first input is done early");
    finisher.join();
    finish(&slow, Some(2));
    claim(outcome(fastest.join()) == first.or(Some(2)), "it gives the fastest result");
}

fn both_done(_: Semantics) {
    let ([quick, slow], sides) = two_inputs();
    quick.complete(1);
    slow.complete(2);
    claim(outcome(fastest_of(sides).join()) == Some(1), "it gives the fastest result");
}

fn overtaken(_: Semantics) {
    let ([quick, slow], sides) = two_inputs();
    let fastest = fastest_of(sides);
    finish_elsewhere("quick", &quick, Some(1));
    quick.get().unwrap();
    slow.complete(2);
    claim(outcome(fastest.join()) == Some(1), "it gives the fastest result");
}

fn with_idle_worker(semantics: Semantics, capacity: usize) -> PoolHandle<Sim> {
    let pool = start(pool(semantics, 1, 1, capacity));
    pool.prestart_core_thread().unwrap();
    time::run_until_idle();
    pool
}

/// No item ends before all have been handed in.
fn fan_out(pool: &PoolHandle<Sim>, items: usize) {
    let gate = Count::default();
    let handle_item = |_| {
        let item = gate.blocker();
        Future::run_async_on(pool, || item.run())
    };
    let futures: Vec<_> = (0..items).map(handle_item).collect();
    gate.raise();
    let handled = futures.into_iter().filter_map(|future| future.join().ok()).count();
    claim(handled == items, "every item is handled");
}
