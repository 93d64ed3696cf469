//! Who gets a value, and when it is dropped.

use crate::prelude::*;
use std::cell::Cell;

/// Neither `Clone` nor `Sync`.
#[derive(Debug, PartialEq)]
struct Unique(Cell<u32>);

fn unique(n: u32) -> Future<Unique> {
    Future::completed(Unique(Cell::new(n)))
}

struct CountsClones(Arc<AtomicUsize>);

impl Clone for CountsClones {
    fn clone(&self) -> Self {
        self.0.fetch_add(1, SeqCst);
        Self(Arc::clone(&self.0))
    }
}

#[test]
fn a_value_with_one_consumer_need_not_be_clone() {
    let first = Future::<Unique>::new();
    let completer = first.completer();
    let sum = first
        .when_complete(|seen| assert_eq!(seen.unwrap(), &Unique(Cell::new(1))))
        .then_combine(unique(2), |x, y| x.0.get() + y.0.get())
        .then_compose(unique)
        .exceptionally(|_| Unique(Cell::new(0)));
    let all = Future::all_of([sum, Future::any_of([unique(4), unique(5)])]);
    thread::spawn(move || completer.complete(Unique(Cell::new(1))));
    assert_eq!(all.join().unwrap(), [3, 4].map(|n| Unique(Cell::new(n))));
}

#[test]
fn values_of_any_size_and_alignment_pass_through() {
    #[repr(align(64))]
    struct Aligned(u8);

    let head = Future::new();
    let tail = (head.clone().then_apply(|()| [7u64; 40]))
        .then_apply(|large| Aligned(large[39] as u8))
        .then_apply(|aligned| u128::from(aligned.0))
        .then_apply(|wide| wide.to_string());
    head.complete(());
    assert_eq!(tail.join().unwrap(), "7");
}

#[test]
fn the_last_consumer_gets_the_value_itself() {
    let (source, clones) = (Future::new(), Arc::new(AtomicUsize::new(0)));
    let completer = source.completer();
    let stages = [source.clone(), source.clone(), source].map(|source| source.then_accept(drop));
    completer.complete(CountsClones(Arc::clone(&clones)));
    assert!(stages.iter().all(|stage| stage.state() == State::Success));
    assert_eq!(clones.load(SeqCst), 2);
}

#[test]
fn a_clone_that_is_gone_does_not_mix_up_the_types_of_later_stages() {
    let head = Future::new();
    let number = head.clone().then_apply(|n: u8| n);
    drop(number.clone());
    let text = number.then_apply(|n| n.to_string());
    let other = text.clone();
    head.complete(3);
    assert_eq!([text.join().unwrap(), other.join().unwrap()], ["3", "3"]);
}

#[test]
fn a_completer_keeps_no_value() {
    let (future, value) = (Future::new(), Arc::new(()));
    let completer = future.completer();
    assert!(completer.complete(Arc::clone(&value)));
    assert!(!completer.complete(Arc::clone(&value)));
    assert_eq!(Arc::strong_count(&value), 2);
    drop(future);
    assert_eq!(Arc::strong_count(&value), 1);
    assert!(completer.is_done());
}

#[test]
fn values_that_lose_or_meet_a_failure_are_dropped() {
    let value = Arc::new(());
    let done = || Future::completed(Arc::clone(&value));
    let cancelled = Future::from(Err(CompletionError::Cancelled));
    let all = Future::all_of([done(), cancelled, done()]);
    let any = Future::any_of([done(), done()]).then_accept(drop);
    assert_eq!((all.state(), any.state()), (State::Failed, State::Success));
    assert_eq!(Arc::strong_count(&value), 1);
}

#[test]
fn a_panic_in_clone_fails_only_that_consumer() {
    #[derive(Debug)]
    struct Fragile;

    impl Clone for Fragile {
        fn clone(&self) -> Self {
            fail();
            Self
        }
    }

    let source = Future::new();
    let stage = source.clone().then_accept(drop);
    assert!(source.complete(Fragile));
    assert_matches!(stage.join(), Err(CompletionError::Panicked(_)));
    assert_matches!(source.join(), Ok(Fragile));
}

#[test]
fn a_panic_in_drop_strands_no_stage() {
    let source = Future::<()>::new();
    let skipped = source.clone().then_run(holding(OnDrop(fail)));
    let recovered = skipped.handle(|result| result.is_err());
    source.cancel();
    assert!(recovered.join().unwrap());
}

#[test]
fn a_stage_can_use_its_own_input_and_its_own_future() {
    let (source, (sender, own)) = (Future::new(), mpsc::channel::<Future<u32>>());
    let input = source.clone();
    let stage = source.clone().then_apply(move |n: u32| {
        assert!(!input.complete(0));
        assert!(next(&own).complete(n + input.then_apply(|n| n).join().unwrap()));
        0
    });
    sender.send(stage.clone()).unwrap();
    source.complete(2);
    assert_eq!(stage.join().unwrap(), 4);
}

#[test]
fn a_future_that_waits_for_itself_can_still_be_cancelled() {
    let (source, (sender, own)) = (Future::new(), mpsc::channel());
    let stage = source.clone().then_compose(move |()| next(&own));
    sender.send(stage.clone()).unwrap();
    source.complete(());
    (0..100).for_each(|_| drop(stage.copy()));
    assert!(stage.cancel());
    assert_matches!(stage.join(), Err::<(), _>(CompletionError::Cancelled));
}

#[test]
fn all_of_nothing_is_done_at_once() {
    assert_eq!(Future::<u8>::all_of([]).get_now().unwrap().unwrap(), []);
}

#[test]
fn a_long_all_of_waits_for_each_input_and_gives_the_leftmost_failure() {
    for pending_at in [0, 4095, 4096, 6000, 8191] {
        let pending = Future::new();
        let all = Future::all_of((0..8192).map(|position| match position {
            _ if position == pending_at => pending.clone(),
            5000 => Future::from(Err(CompletionError::Cancelled)),
            _ => Future::completed(position),
        }));
        assert!(!all.is_done());
        pending.complete_exceptionally("late");
        assert!(pending.join().is_err());
        let is_late = matches!(all.join(), Err(CompletionError::Failed(_)));
        assert_eq!(is_late, pending_at < 5000);
    }
}

#[test]
fn stages_from_a_loop_pass_on_a_large_value_and_a_failure() {
    for (fails_at, expected) in [(3, None), (9, None), (10, Some("0123456789"))] {
        let head = Future::new();
        let tail = (0..10).fold(head.clone(), |tail, n| {
            tail.then_try_apply(move |text: String| match n == fails_at {
                true => Err("no more".into()),
                false => Ok(format!("{text}{n}")),
            })
        });
        head.complete(String::new());
        assert_eq!(tail.join().ok().as_deref(), expected);
    }
}
