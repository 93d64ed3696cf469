//! Claims about the stages of a `CompletableFuture` that have one input.

use super::{BROKEN, Closure, Count, Future, Outcome, case, each_of, finishing, outcome};
use super::{pool, start};
use crate::claims::{claim, sometimes};
use crate::thread;
use juc::{RejectionPolicy, Semantics};

pub(super) const CASES: &[Closure] = &[
    case(
        "cf-chain/racing",
        "A chain is built as other threads complete its source and its inner future",
        map_flatten_consume,
    ),
    case(
        "cf-stage-thread/plain-stage",
        "A plain stage that is added as its input completes runs off the caller's thread",
        plain_stage,
    ),
    case(
        "cf-stage-thread/caller-runs",
        "An async stage runs off the caller's thread on a full pool with the caller-runs policy",
        stage_on_full_pool,
    ),
    case(
        "cf-stage-thread/if-handed-off",
        "An async stage that blocks, added as its input completes, does not hold up the caller",
        stage_on_pool,
    ),
    case("cf-then-run/failure", "The action follows a stage that fails", |_| then_run(None)),
    case("cf-then-run/if-success", "The action, added as its stage succeeds, runs once", |_| {
        then_run(Some(1))
    }),
    case(
        "cf-exceptionally/racing",
        "Both stages are added as their input succeeds or fails",
        recover,
    ),
    case("cf-when-complete/action-fails", "A value passes through an action that fails", |_| {
        observe(Some(1), || thread::fail(BROKEN))
    }),
    case(
        "cf-when-complete/if-action-returns",
        "A value or a failure passes through an action that is added as it arrives",
        |_| observe(each_of(&[Some(1), None]), || ()),
    ),
];

/// A future that another thread is finishing, with a guard that stages meet it before and after.
#[track_caller]
fn racing_input(input: Outcome) -> Future {
    let source = finishing("completer", input);
    let is_done = source.is_done();
    sometimes(is_done, "the input is done first");
    sometimes(!is_done, "the input is still pending");
    source
}

fn map_flatten_consume(_: Semantics) {
    let (inner, consumed) = (finishing("inner", Some(30)), Count::default());
    let consumer = consumed.clone();
    let end: Future<()> = racing_input(Some(1))
        .then_apply(|n| n + 1)
        .then_compose(|n| {
            claim(n == 2, "thenApply maps");
            inner
        })
        .then_accept(move |n| {
            claim(n == 30, "thenCompose gives the inner future's value");
            consumer.raise();
        });
    claim(end.join().is_ok() && consumed.get() == 1, "thenAccept consumes the value once");
}

/// A stage that must not run on the thread that calls this.
fn in_background() -> impl FnOnce(u32) -> u32 + Send + 'static {
    let caller = thread::current();
    move |n| {
        claim(thread::current() != caller, "the stage runs in the background");
        n
    }
}

fn plain_stage(_: Semantics) {
    racing_input(Some(1)).then_apply(in_background()).join().unwrap();
}

fn stage_on_full_pool(semantics: Semantics) {
    let pool = start(pool(semantics, 1, 1, 1).rejection_handler(RejectionPolicy::CallerRuns));
    let gate = Count::default();
    (0..2).for_each(|_| _ = pool.execute(gate.blocker()).unwrap());
    let stage = Future::from(Ok(1)).on(pool).then_apply(in_background());
    gate.raise();
    stage.join().unwrap();
}

fn stage_on_pool(semantics: Semantics) {
    let (pool, gate) = (start(pool(semantics, 1, 1, 1)), Count::default());
    let (stage, blocker) = (in_background(), gate.blocker());
    let stage = racing_input(Some(1)).on(pool).then_apply(move |n| {
        let n = stage(n);
        blocker.run();
        n
    });
    gate.raise();
    stage.join().unwrap();
}

fn then_run(input: Outcome) {
    let runs = Count::default();
    let action = runs.raiser();
    _ = racing_input(input).then_run(|| action.run()).join();
    claim(runs.get() == 1, "the action runs once the stage has ended");
}

fn recover(_: Semantics) {
    let (input, calls) = (each_of(&[Some(1), None]), Count::default());
    let (source, call) = (racing_input(input), calls.raiser());
    let recovered = source.clone().exceptionally(|_| {
        call.run();
        7
    });
    let handled = source.handle(|result| outcome(result).map_or(20, |n| n + 10));
    let results = (outcome(recovered.join()), calls.get(), outcome(handled.join()));
    match input {
        Some(_) => claim(results == (Some(1), 0, Some(11)), "only handle sees a value"),
        None => claim(results == (Some(7), 1, Some(20)), "both replace a failure"),
    }
}

fn observe(input: Outcome, action: fn()) {
    let stage = racing_input(input).when_complete(move |seen| {
        claim(seen.ok().copied() == input, "the action observes the outcome");
        action();
    });
    claim(outcome(stage.join()) == input, "the outcome is unchanged");
}
