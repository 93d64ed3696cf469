//! Queues that are deep enough for their chunks, indexes and compaction to come into play.

use crate::prelude::*;
use juc::Ticket;

const DEPTH: usize = 3000;

/// The order of a task in its queue, which is the same for all in a first-in, first-out one.
type Rank = fn(&Task) -> (i64, Duration);

fn kinds() -> [(Box<dyn BlockingQueue>, Rank); 4] {
    [
        (Box::new(LinkedBlockingQueue::new(DEPTH)), |_| Default::default()),
        (Box::new(ArrayBlockingQueue::new(DEPTH)), |_| Default::default()),
        (Box::new(PriorityBlockingQueue::new(DEPTH)), |task| (task.priority(), Duration::ZERO)),
        (Box::new(DelayQueue::new(DEPTH)), |task| (0, task.due())),
    ]
}

/// Tasks that have left are offered again, so that their tickets recur and their order is mixed.
#[test]
fn random_calls_agree_with_a_sorted_list() {
    for (seed, (queue, rank)) in (0..).zip(kinds()) {
        let mut random = fastrand::Rng::with_seed(seed);
        let new_task =
            |_| Task::new(|| {}).with_priority(random.i64(0..9)).with_delay(Duration::ZERO);
        let mut outside: Vec<_> = (0..DEPTH + 9).map(new_task).collect();
        let mut expected: Vec<(_, Ticket)> = Vec::new();
        // Of ten calls, how many offer, and how many of the others remove.
        for (offers, removals) in [(9, 0), (5, 3), (1, 8), (9, 1), (5, 0), (2, 1), (5, 4)] {
            for _ in 0..2 * DEPTH {
                let call = random.usize(0..10);
                if call < offers {
                    let task = outside.swap_remove(random.usize(0..outside.len()));
                    let (entry, is_full) = ((rank(&task), task.ticket()), expected.len() == DEPTH);
                    let refused = queue.offer(task).err();
                    assert_eq!(refused.is_some(), is_full);
                    outside.extend(refused);
                    if !is_full {
                        expected.insert(expected.partition_point(|it| it.0 <= entry.0), entry);
                    }
                } else if !expected.is_empty() {
                    let is_removal = call < offers + removals;
                    let place = if is_removal { random.usize(0..expected.len()) } else { 0 };
                    let (_, ticket) = expected.remove(place);
                    let task = if is_removal {
                        queue.remove(ticket)
                    } else {
                        queue.take(PATIENCE.into()).ok()
                    };
                    assert_eq!(task.as_ref().map(Task::ticket), Some(ticket));
                    assert!(!is_removal || queue.remove(ticket).is_none());
                    outside.extend(task);
                }
            }
            assert_eq!(queue.len(), expected.len());
            assert!(queue.tickets().iter().eq(expected.iter().map(|(_, ticket)| ticket)));
        }
    }
}

#[test]
fn a_lone_worker_keeps_the_order_of_each_submitter() {
    let pool = new_single_thread_executor();
    let turns = [(); 3].map(|()| Arc::new(AtomicUsize::new(0)));
    thread::scope(|scope| {
        for turn in &turns {
            scope.spawn(|| {
                for mine in 0..10 * DEPTH {
                    let turn = Arc::clone(turn);
                    let take_turn =
                        move || _ = turn.compare_exchange(mine, mine + 1, SeqCst, SeqCst);
                    pool.execute(take_turn).unwrap();
                }
            });
        }
    });
    finish(&pool);
    assert_eq!(turns.map(|turn| turn.load(SeqCst)), [10 * DEPTH; 3]);
}
