//! A million of everything, on a small stack. Quadratic time would outlast any patience.

use crate::prelude::*;

const MILLION: u64 = 1_000_000;

fn on_small_stack(test: impl FnOnce() + Send + 'static) {
    let (sender, ended) = mpsc::channel();
    let body = move || {
        test();
        sender.send(()).unwrap();
    };
    thread::Builder::new().stack_size(256 << 10).spawn(body).unwrap();
    ended.recv_timeout(6 * PATIENCE).unwrap();
}

/// The ways to add one, each of which takes its own path.
const LINKS: [fn(Future<u64>) -> Future<u64>; 7] = [
    |tail| tail.then_apply(|n| n + 1),
    |tail| tail.then_apply(|n| n + 2).then_apply(|n| n - 1),
    |tail| tail.clone().then_apply(|n| n + 1),
    |tail| tail.on(Caller).then_apply(|n| n + 1),
    |tail| tail.then_compose(|n| Future::completed(n + 1)),
    |tail| tail.then_combine(Future::completed(1), |n, one| n + one),
    |tail| tail.apply_to_either(Future::new(), |n| n + 1),
];

fn chain(head: &Future<u64>, link: fn(Future<u64>) -> Future<u64>) -> Future<u64> {
    (0..MILLION).fold(head.clone(), |tail, _| link(tail))
}

#[test]
fn a_chain_completes() {
    for link in LINKS {
        on_small_stack(move || {
            let head = Future::new();
            let tail = chain(&head, link);
            assert!(!tail.is_done());
            head.complete(0);
            assert_eq!(tail.get_now().unwrap().unwrap(), MILLION);
        });
    }
}

#[test]
fn a_chain_drops_unfinished() {
    for link in LINKS {
        on_small_stack(move || {
            let (head, captured) = (Future::new(), Arc::new(()));
            drop(chain(&head, link).then_run(holding(Arc::clone(&captured))));
            assert_eq!(Arc::strong_count(&captured), 2);
            drop(head);
            assert_eq!(Arc::strong_count(&captured), 1);
        });
    }
}

#[test]
fn stages_that_complete_or_drop_the_next_future_by_hand() {
    let relay = |head: &Future<u64>| {
        (0..MILLION).fold(head.clone(), |tail, _| {
            let next = Future::new();
            let completer = next.completer();
            tail.then_accept(move |n| _ = completer.complete(n + 1));
            next
        })
    };
    on_small_stack(move || {
        let head = Future::new();
        let tail = relay(&head);
        head.complete(0);
        assert_eq!(tail.get_now().unwrap().unwrap(), MILLION);
        let tail = relay(&Future::new());
        assert_matches!(tail.join(), Err(CompletionError::Abandoned));
    });
}

/// Counts to `left` with a compose for each round, on top of the future that `start` gives.
fn count(left: u64, start: impl Fn() -> Future<()> + Send + 'static) -> Future<u64> {
    start().then_compose(move |()| match left {
        0 => Future::completed(0),
        _ => count(left - 1, start).then_combine(Future::completed(1), |n, one| n + one),
    })
}

#[test]
fn a_compose_loop_over_futures_that_are_done() {
    on_small_stack(|| {
        let total = count(MILLION, || Future::completed(()));
        assert_eq!(total.get_now().unwrap().unwrap(), MILLION);
    });
}

#[test]
fn a_compose_loop_over_a_pool() {
    on_small_stack(|| {
        let pool = sized(1, 1, 8).build().unwrap();
        let handle = pool.handle();
        let total = count(MILLION, move || Future::run_async_on(&handle, || ()));
        assert_eq!(total.join().unwrap(), MILLION);
    });
}

#[test]
fn a_stage_can_read_what_it_made_at_any_depth() {
    fn nest(left: u32) -> Future<u32> {
        Future::completed(left).then_compose(|left| {
            let double = || Future::completed(left).then_apply(|n| 2 * n);
            assert_eq!(double().join().unwrap(), 2 * left);
            assert_eq!(double().get_now().unwrap().unwrap(), 2 * left);
            assert!(!double().complete(0));
            if left == 0 { Future::completed(0) } else { nest(left - 1) }
        })
    }
    on_small_stack(|| assert_eq!(nest(1000).join().unwrap(), 0));
}

#[test]
fn all_of_and_any_of() {
    on_small_stack(|| {
        let inputs: Vec<_> = (0..MILLION).map(|_| Future::new()).collect();
        let (all, any) = (Future::all_of(inputs.clone()), Future::any_of(inputs.clone()));
        for (n, input) in inputs.iter().enumerate().rev() {
            assert!(!all.is_done());
            input.complete(n as u64);
        }
        assert!(all.join().unwrap().into_iter().eq(0..MILLION));
        assert_eq!(any.join().unwrap(), MILLION - 1);
    });
}

#[test]
fn dependents_of_one_future_run_in_the_order_that_they_were_added() {
    on_small_stack(|| {
        let (source, ran) = (Future::new(), Arc::new(AtomicUsize::new(0)));
        let turns = (0..MILLION).map(|_| {
            let ran = Arc::clone(&ran);
            source.clone().then_apply(move |()| ran.fetch_add(1, SeqCst) as u64)
        });
        let turns = Future::all_of(turns);
        source.complete(());
        assert!(turns.join().unwrap().into_iter().eq(0..MILLION));
    });
}
