//! The properties of futures and queues can fail.

mod common;

use common::scenario;
use juc::Limit;
use juc::future::State;
use juc::runtime::Word;
use juc::sync::Timeout;
use juc_model::properties::{
    Access, Event, Fault, History, Instance, InterruptCause, Item, QueueCall, QueueReply, Role,
    Runner, Start, Watcher,
};
use juc_model::scenario::TaskId;
use juc_model::sim::ObjectId;
use std::time::Duration;

const FLAG: ObjectId = ObjectId(7);
const ONE: Item = item(1, 5, 0);
const TWO: Item = item(2, 1, 0);
const YES: QueueReply = QueueReply::Answer(true);
const NO: QueueReply = QueueReply::Answer(false);
const TAKE: QueueCall = QueueCall::Take(Timeout::Never);

const fn item(key: u128, priority: i64, due: u64) -> Item {
    Item { key, priority, due: Duration::from_secs(due) }
}

fn took(items: &[Item]) -> QueueReply {
    QueueReply::Took(items.to_vec())
}

fn faults(queue: &str, events: impl IntoIterator<Item = Event>) -> Vec<Fault> {
    let text = format!("pool = {{ core = 1, {queue} }}\nthreads.client = ['submit A', 'submit B']");
    let mut history = History::new(&scenario(&text));
    events.into_iter().filter_map(|event| history.apply(&event)).collect()
}

fn call(thread: u32, call: QueueCall) -> Event {
    Event::QueueCalled(ObjectId(thread), call, Duration::from_secs(10))
}

fn reply(thread: u32, reply: QueueReply) -> Event {
    Event::QueueReplied(ObjectId(thread), reply, Duration::from_secs(10))
}

/// Whether a queue could give these replies to one thread, at 10 s.
fn is_sound(queue: &str, calls: &[(QueueCall, QueueReply)]) -> bool {
    let events = calls.iter().flat_map(|(made, got)| [call(0, *made), reply(0, got.clone())]);
    faults(queue, events).is_empty()
}

#[test]
fn a_queue_must_keep_its_order() {
    let first_out = |queue, out| {
        let offers = [ONE, TWO].map(|item| (QueueCall::Offer(item), YES));
        is_sound(queue, &[&offers[..], &[(QueueCall::Poll, took(&[out]))]].concat())
    };
    let (fifo, priority) = ("capacity = 2", "queue = 'priority', capacity = 2");
    assert!(first_out(fifo, ONE) && !first_out(fifo, TWO));
    assert!(first_out(priority, TWO) && !first_out(priority, ONE));
}

#[test]
fn a_queue_must_not_lose_or_repeat_a_task_or_miscount_its_room() {
    let after_one = |calls: &[(QueueCall, QueueReply)]| {
        is_sound("capacity = 1", &[&[(QueueCall::Offer(ONE), YES)], calls].concat())
    };
    let grow = (QueueCall::SetCapacity(Limit::AtMost(2)), YES);
    assert!(after_one(&[(QueueCall::Offer(TWO), NO), (QueueCall::Drain, took(&[ONE]))]));
    assert!(after_one(&[grow.clone(), (QueueCall::Offer(TWO), YES), (QueueCall::Remove(2), YES)]));
    for wrong in [
        vec![(QueueCall::Poll, took(&[]))],
        vec![(QueueCall::Drain, took(&[]))],
        vec![(QueueCall::IsEmpty, YES)],
        vec![(QueueCall::Remove(1), NO)],
        vec![(QueueCall::RemoveSome, QueueReply::Removed(vec![2]))],
        vec![(TAKE, took(&[ONE])), (TAKE, took(&[ONE]))],
        vec![(QueueCall::Offer(TWO), YES)],
        vec![(QueueCall::Put(TWO, Timeout::Never), NO)],
        vec![grow, (QueueCall::Offer(TWO), NO)],
    ] {
        assert!(!after_one(&wrong), "{wrong:?}");
    }
}

#[test]
fn a_delay_queue_is_neither_early_nor_late() {
    let polled = |due, out: fn(Item) -> QueueReply| {
        let calls =
            [(QueueCall::Offer(item(1, 0, due)), YES), (QueueCall::Poll, out(item(1, 0, due)))];
        is_sound("queue = 'delay', capacity = 1", &calls)
    };
    assert!(polled(10, |item| took(&[item])) && polled(11, |_| took(&[])));
    assert!(!polled(11, |item| took(&[item])) && !polled(10, |_| took(&[])));
}

#[test]
fn only_calls_that_overlap_may_swap_or_meet() {
    let (offer, offered) = (call(0, QueueCall::Offer(ONE)), reply(0, YES));
    let overlapping = [call(1, TAKE), offer.clone(), reply(1, took(&[ONE])), offered.clone()];
    let one_after_another = [offer, offered, call(1, TAKE), reply(1, took(&[ONE]))];
    assert_eq!(faults("queue = 'handoff'", overlapping), []);
    assert_eq!(faults("queue = 'handoff'", one_after_another), [Fault::QueueNotSequential]);
}

#[test]
fn a_future_moves_only_along_the_jdks_edges() {
    use State::{Cancelled, Completing, Exceptional, Interrupted, Interrupting, New, Normal};
    let states = [New, Completing, Normal, Exceptional, Cancelled, Interrupting, Interrupted];
    let is_allowed = |&(from, to): &(State, State)| {
        let (access, mut events) =
            (Access::Set { old: from.to_bits(), new: to.to_bits() }, Vec::new());
        Watcher::new(FLAG).accessed(Role::FutureState, ObjectId(1), access, &mut events);
        faults("capacity = 1", events).is_empty()
    };
    let edges = states.into_iter().flat_map(|from| states.map(|to| (from, to)));
    assert_eq!(
        edges.filter(is_allowed).collect::<Vec<_>>(),
        [
            (New, Completing),
            (New, Cancelled),
            (New, Interrupting),
            (Completing, Normal),
            (Completing, Exceptional),
            (Interrupting, Interrupted)
        ]
    );
}

#[test]
fn a_cancels_interrupt_may_hit_only_its_own_task() {
    let [a, b] = [0, 1].map(|task| Instance { task: TaskId(task), number: 0 });
    let future = ObjectId(1);
    let while_running = |instance| {
        let events = [
            Event::FutureMade(future, a),
            Event::Submitting(instance),
            Event::Started(Start { instance, at: None, ranked: false }, Runner::Worker(FLAG)),
            Event::FutureMoved(future, State::Interrupting),
            Event::Interrupted(FLAG, InterruptCause::Cancel(future)),
        ];
        faults("capacity = 1", events)
    };
    assert_eq!((while_running(a), while_running(b)), (vec![], vec![Fault::HitByCancel(b)]));
}
