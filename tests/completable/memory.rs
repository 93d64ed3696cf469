//! What a long-lived future, or a long loop, keeps.
#![allow(unsafe_code, reason = "an allocator cannot be written without it")]

use crate::prelude::*;
use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::pin::pin;
use std::task::{Context, Waker};

thread_local! {
    /// The bytes that this thread has allocated, less those that it has freed.
    static HELD: Cell<isize> = const { Cell::new(0) };
}

struct Counting;

// SAFETY: every call goes to the system's allocator as it is.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        HELD.set(HELD.get() + layout.size() as isize);
        // SAFETY: the caller keeps the same contract.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        HELD.set(HELD.get() - layout.size() as isize);
        // SAFETY: the caller keeps the same contract.
        unsafe { System.dealloc(block, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

const ROUNDS: usize = 50_000;

/// Less than a byte for each round.
const LITTLE: isize = 20_000;

#[track_caller]
fn keeps_little(round: impl Fn(&Future<u32>)) {
    let (long_lived, before) = (Future::new(), HELD.get());
    let patient = long_lived.clone().then_apply(|n| n + 1);
    (0..ROUNDS).for_each(|_| round(&long_lived));
    assert!(HELD.get() - before < LITTLE, "{} bytes are kept", HELD.get() - before);
    long_lived.complete(1);
    assert_eq!(patient.join().unwrap(), 2);
}

#[test]
fn either_stages_that_the_other_input_decided() {
    keeps_little(|long_lived| {
        let quick = Future::new();
        let either = long_lived.clone().apply_to_either(quick.clone(), |n| n);
        quick.complete(7);
        assert_eq!(either.join().unwrap(), 7);
    });
    keeps_little(|long_lived| {
        let any = Future::any_of([long_lived.copy().copy(), Future::completed(7)]);
        assert_eq!(any.join().unwrap(), 7);
    });
}

#[test]
fn waits_that_ran_out() {
    keeps_little(|long_lived| {
        assert_matches!(long_lived.get_timeout(Duration::ZERO), Err(GetError::TimedOut));
    });
    keeps_little(|long_lived| assert!(long_lived.copy().wait(Duration::ZERO).is_err()));
}

#[test]
fn awaits_that_were_given_up() {
    keeps_little(|long_lived| {
        let mut join = pin!(long_lived.clone().into_future());
        assert!(join.as_mut().poll(&mut Context::from_waker(Waker::noop())).is_pending());
    });
}

#[test]
fn stages_that_were_cancelled() {
    keeps_little(|long_lived| assert!(long_lived.clone().then_apply(|n| n).cancel()));
    keeps_little(|long_lived| assert!(Future::all_of([long_lived.clone()]).cancel()));
    keeps_little(|long_lived| {
        let inner = long_lived.clone();
        assert!(Future::completed(()).then_compose(|()| inner).cancel());
    });
}

#[test]
fn a_stage_before_a_cancelled_one_is_not_swept_away() {
    let (source, ran) = (Future::new(), Arc::new(AtomicUsize::new(0)));
    for _ in 0..100 {
        let counts = || {
            let ran = Arc::clone(&ran);
            source.clone().then_run(move || _ = ran.fetch_add(1, SeqCst))
        };
        drop(counts());
        counts().then_run(|| unreachable!("it is cancelled")).cancel();
        counts().copy().cancel();
    }
    source.complete(());
    assert_eq!(ran.load(SeqCst), 300);
}

#[test]
fn a_copy_that_a_live_stage_waits_for_is_not_swept_away() {
    let source = Future::new();
    let waits = (0..100).map(|_| Future::any_of([source.copy().copy(), Future::new()]));
    let all = Future::all_of(waits);
    source.complete(7);
    assert_eq!(all.join().unwrap(), [7; 100]);
}

#[test]
fn a_compose_loop_in_tail_position() {
    fn poll(left: usize) -> Future<isize> {
        Future::completed(()).then_compose(move |()| match left {
            0 => Future::completed(HELD.get()),
            _ => poll(left - 1),
        })
    }
    let before = HELD.get();
    assert!(poll(ROUNDS).join().unwrap() - before < LITTLE);
}

#[test]
fn a_compose_loop_whose_rounds_start_before_they_are_returned() {
    fn poll(ticks: mpsc::Sender<Future<bool>>) -> Future<()> {
        Future::completed(()).then_compose(|()| {
            let tick = Future::new();
            ticks.send(tick.clone()).unwrap();
            tick.then_compose(|again| if again { poll(ticks) } else { Future::completed(()) })
        })
    }
    let ((sender, ticks), before) = (mpsc::channel(), HELD.get());
    let polling = poll(sender);
    (0..ROUNDS).for_each(|_| assert!(next(&ticks).complete(true)));
    assert!(HELD.get() - before < LITTLE, "{} bytes are kept", HELD.get() - before);
    next(&ticks).complete(false);
    assert_eq!(polling.state(), State::Success);
}

#[test]
fn a_stage_that_a_loop_adds_takes_only_what_it_captures() {
    let (head, before) = (Future::new(), HELD.get());
    let tail = (0..1 << 16).fold(head.clone(), |tail, n: u64| tail.then_apply(move |sum| sum + n));
    assert!((HELD.get() - before) >> 16 <= size_of::<u64>() as isize);
    head.complete(0);
    assert_eq!(tail.join().unwrap(), (0..1 << 16).sum::<u64>());
}
