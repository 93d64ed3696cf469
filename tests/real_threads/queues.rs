//! One battery for every kind of queue, and then what sets each kind apart.

use crate::prelude::*;
use juc::sync::WaitError::{Interrupted, TimedOut};

type Queues = Vec<Box<dyn BlockingQueue>>;

fn buffered(capacity: usize) -> Queues {
    vec![
        Box::new(LinkedBlockingQueue::new(capacity)),
        Box::new(ArrayBlockingQueue::new(capacity)),
        Box::new(PriorityBlockingQueue::new(capacity)),
        Box::new(DelayQueue::new(capacity)),
    ]
}

fn every_kind(capacity: usize) -> Queues {
    let hand_offs: Queues =
        vec![Box::new(SynchronousQueue::new()), Box::new(SynchronousQueue::fair())];
    buffered(capacity).into_iter().chain(hand_offs).collect()
}

fn task() -> Task {
    Task::new(|| {})
}

#[test]
fn order_and_capacity_are_kept() {
    for queue in buffered(5) {
        let tickets = [(); 5].map(|()| queue.offer(task()).unwrap());
        assert!(queue.offer(task()).is_err());
        assert_eq!((queue.len(), queue.capacity()), (5, 5.into()));
        assert_eq!(queue.remove(tickets[2]).unwrap().ticket(), tickets[2]);
        assert!(queue.remove(tickets[2]).is_none());
        assert_eq!(queue.tickets(), [0, 1, 3, 4].map(|place| tickets[place]));
        juc::thread::current().interrupt();
        assert_eq!(queue.take(Timeout::Never).unwrap_err(), Interrupted);
        assert_eq!(queue.take(Timeout::Never).unwrap().ticket(), tickets[0]);
        assert_eq!(queue.poll().unwrap().ticket(), tickets[1]);
        assert_eq!(queue.drain().iter().map(Task::ticket).collect::<Vec<_>>(), tickets[3..]);
    }
}

#[test]
fn a_wait_ends_with_its_time_or_an_interrupt_and_gives_the_task_back() {
    fn interrupted<T>(wait: impl FnOnce() -> T) -> T {
        let me = juc::thread::current();
        thread::spawn(move || me.interrupt());
        wait()
    }
    for queue in every_kind(1) {
        assert!(queue.poll().is_none());
        assert_eq!(queue.take(MOMENT.into()).unwrap_err(), TimedOut);
        assert_eq!(interrupted(|| queue.take(PATIENCE.into())).unwrap_err(), Interrupted);
        while queue.offer(task()).is_ok() {}
        let (late, error) = queue.put(task(), MOMENT.into()).unwrap_err();
        let ticket = late.ticket();
        let (back, second) = interrupted(|| queue.put(late, PATIENCE.into())).unwrap_err();
        assert_eq!((error, second, back.ticket()), (TimedOut, Interrupted, ticket));
        assert!(queue.drain().iter().all(|task| task.ticket() != ticket));
    }
}

#[test]
fn capacity_changes_live_also_to_below_the_length() {
    for queue in buffered(3) {
        while queue.offer(task()).is_ok() {}
        queue.set_capacity(2.into()).unwrap();
        assert_eq!(queue.len(), 3);
        assert!(queue.poll().is_some() && queue.offer(task()).is_err());
        thread::scope(|scope| {
            for _ in 0..3 {
                scope.spawn(|| queue.put(task(), PATIENCE.into()).unwrap());
            }
            queue.set_capacity(Limit::Unbounded).unwrap();
        });
        assert_eq!(
            (queue.len(), queue.set_capacity(0.into())),
            (5, Err(ConfigError::ZeroCapacity))
        );
    }
    assert_eq!(<SynchronousQueue>::new().set_capacity(1.into()), Err(ConfigError::FixedCapacity));
}

#[test]
fn many_producers_and_consumers_pass_each_task_once_and_the_rest_are_dropped() {
    const EACH: usize = 100;
    for queue in every_kind(2) {
        let (sender, ran) = mpsc::channel();
        thread::scope(|scope| {
            for producer in 0..3 {
                let (queue, sender) = (&queue, &sender);
                let put = move |n| queue.put(sends(sender, n).into(), PATIENCE.into()).unwrap();
                scope.spawn(move || (0..EACH).for_each(|n| _ = put(producer * EACH + n)));
                scope.spawn(|| (0..EACH).for_each(|_| queue.take(PATIENCE.into()).unwrap().run()));
            }
        });
        drop(queue.offer(sends(&sender, usize::MAX).into()));
        drop((queue, sender));
        let mut numbers: Vec<_> = ran.try_iter().collect();
        numbers.sort_unstable();
        assert_eq!(numbers, Vec::from_iter(0..3 * EACH));
        assert_eq!(ran.try_recv(), Err(mpsc::TryRecvError::Disconnected));
    }
}

#[test]
fn priority_works_with_submit_and_equals_keep_their_order() {
    let reversed = PriorityBlockingQueue::with_comparator(9, |a, b| b.cmp(a));
    for (queue, order) in [(PriorityBlockingQueue::new(9), "bdace"), (reversed, "eacbd")] {
        let ((pool, gate), (sender, ran)) =
            (occupied(sized(1, 1, 1).queue(queue)), mpsc::channel());
        for (name, priority) in "abcde".chars().zip([5, 1, 5, 1, 9]) {
            pool.submit_with(sends(&sender, name), |task| task.with_priority(priority)).unwrap();
        }
        drop((gate, pool));
        assert_eq!(ran.try_iter().collect::<String>(), order);
    }
}

#[test]
fn a_delayed_task_is_never_early_and_overtakes_a_later_one() {
    let pool = sized(2, 2, 1).queue(DelayQueue::new(9)).build().unwrap();
    pool.prestart_all_core_threads().unwrap();
    let after = |delay| pool.submit_with(Instant::now, |task| task.with_delay(delay)).unwrap();
    let (distant, start) = (after(Duration::MAX), Instant::now());
    let handles = [9, 3, 6].map(|moments| (MOMENT * moments, after(MOMENT * moments)));
    let waits = handles.map(|(delay, handle)| (delay, handle.get_timeout(PATIENCE)));
    assert_eq!(Vec::from_iter(pool.shutdown_now().iter().map(Task::ticket)), [distant.ticket()]);
    assert!(waits.into_iter().all(|(delay, ran)| ran.unwrap() >= start + delay));
}

#[test]
fn a_hand_off_takes_an_offer_only_for_a_waiting_thread() {
    for queue in [SynchronousQueue::new(), SynchronousQueue::fair()] {
        assert!(queue.offer(task()).is_err());
        thread::scope(|scope| {
            let taker = scope.spawn(|| queue.take(PATIENCE.into()).unwrap().ticket());
            let mut given = None;
            eventually(|| {
                given = queue.offer(task()).ok();
                given.is_some()
            });
            assert!(queue.is_empty() && queue.poll().is_none());
            assert!(queue.remove(given.unwrap()).is_none());
            assert_eq!(taker.join().ok(), given);
        });
    }
}

/// A queue does not tell who waits in it, so this asks the kernel whether a putter sleeps.
#[test]
#[cfg(target_os = "linux")]
fn a_fair_hand_off_serves_the_oldest_and_an_unfair_one_the_newest() {
    use std::{fs, path::Path};
    for (queue, order) in
        [(SynchronousQueue::fair(), [0, 1, 2]), (SynchronousQueue::new(), [2, 1, 0])]
    {
        let (sender, threads) = mpsc::channel();
        thread::scope(|scope| {
            for number in 0..3 {
                let (queue, sender) = (&queue, &sender);
                scope.spawn(move || {
                    let (task, _) =
                        queue.put(task().with_priority(number), MOMENT.into()).unwrap_err();
                    sender.send(fs::read_link("/proc/thread-self").unwrap()).unwrap();
                    queue.put(task, PATIENCE.into()).unwrap();
                });
                let stat = Path::new("/proc").join(next(&threads)).join("stat");
                eventually(|| fs::read_to_string(&stat).unwrap().contains(") S "));
            }
            assert_eq!(Vec::from_iter(queue.drain().iter().map(Task::priority)), order);
        });
    }
}
