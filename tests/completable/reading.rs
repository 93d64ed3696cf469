//! `get`, `join` and `.await`.

use crate::prelude::*;
use std::pin::pin;
use std::task::{Context, Poll, Wake, Waker};

#[derive(Default)]
struct Wakes(AtomicUsize);

impl Wake for Wakes {
    fn wake(self: Arc<Self>) {
        self.0.fetch_add(1, SeqCst);
    }
}

#[test]
fn get_can_be_called_again_after_any_result() {
    let future = Future::new();
    assert!(future.get_now().is_none());
    assert_matches!(future.get_timeout(MOMENT), Err(GetError::TimedOut));
    juc::thread::current().interrupt();
    assert_matches!(future.get_timeout(Duration::ZERO), Err(GetError::Interrupted));
    assert!(!juc::thread::is_interrupted());
    future.complete(1);
    assert_eq!([future.get().unwrap(), future.get().unwrap(), future.join().unwrap()], [1; 3]);
}

#[test]
fn get_leaves_an_interrupt_alone_if_the_future_is_done() {
    juc::thread::current().interrupt();
    assert_eq!(Future::completed(1).get().unwrap(), 1);
    assert!(juc::thread::interrupted());
}

#[test]
fn a_slow_stage_does_not_hold_up_those_who_wait_for_its_input() {
    let (source, gate) = (Future::new(), Gate::new());
    let (slow, completer) = (source.clone().then_run(gate.blocker()), source.completer());
    thread::spawn(move || completer.complete(1));
    assert_eq!(source.get_timeout(PATIENCE).unwrap(), 1);
    assert!(!slow.is_done());
}

#[test]
fn each_await_wakes_its_latest_waker_once() {
    let (future, wakes) = (Future::new(), [(); 3].map(|()| Arc::new(Wakes::default())));
    let wakers = wakes.clone().map(Waker::from);
    let (mut moved, mut other) =
        (pin!(future.clone().into_future()), pin!(future.copy().into_future()));
    assert!(moved.as_mut().poll(&mut Context::from_waker(&wakers[0])).is_pending());
    assert!(moved.as_mut().poll(&mut Context::from_waker(&wakers[1])).is_pending());
    assert!(other.as_mut().poll(&mut Context::from_waker(&wakers[2])).is_pending());
    future.complete(5);
    assert_eq!(wakes.each_ref().map(|wakes| wakes.0.load(SeqCst)), [0, 1, 1]);
    assert_matches!(moved.poll(&mut Context::from_waker(Waker::noop())), Poll::Ready(Ok(5)));
}

#[test]
fn several_async_tasks_can_await_one_future() {
    let (runtime, future) = (tokio::runtime::Builder::new_current_thread().build(), Future::new());
    runtime.unwrap().block_on(async {
        let tasks = [(); 3].map(|()| tokio::spawn(future.clone().into_future()));
        tokio::task::yield_now().await;
        thread::spawn(move || future.complete("ready".to_owned()));
        for task in tasks {
            assert_eq!(task.await.unwrap().unwrap(), "ready");
        }
    });
}

#[test]
fn debug_shows_the_state() {
    let future = Future::<u8>::new();
    assert_eq!(format!("{future:?}"), "CompletableFuture(Running)");
    future.cancel();
    assert_eq!(format!("{:?}", future.completer()), "Completer(Cancelled)");
    assert!(future.is_completed_exceptionally());
}
