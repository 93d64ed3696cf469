//! Linearisability: each call to the queue must seem to happen at one instant while it lasts, on a
//! plain list that shares no code with the real queues.

use crate::scenario::QueueKind;
use crate::sim::ObjectId;
use juc::Limit;
use juc::sync::Timeout;
use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

/// A task in a queue.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Item {
    /// The hash of its ticket.
    pub key: u128,
    /// Its priority.
    pub priority: i64,
    /// When it is due.
    pub due: Duration,
}

/// A call to a queue.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "each is the method of that name")]
pub enum QueueCall {
    Offer(Item),
    Put(Item, Timeout),
    Poll,
    Take(Timeout),
    Remove(u128),
    /// `remove_cancelled`, which for all that a queue knows may take out any tasks.
    RemoveSome,
    Drain,
    IsEmpty,
    SetCapacity(Limit),
}

/// What a queue answers.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum QueueReply {
    /// Yes or no. A `put` that times out is a no.
    Answer(bool),
    /// These tasks, from the head. A `take` that times out has none.
    Took(Vec<Item>),
    /// The tasks with these keys, from anywhere.
    Removed(Vec<u128>),
    /// The wait was cut short.
    Interrupted,
}

/// Every way in which the calls so far can be explained. Threads are known by their interrupt flags.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct SequentialQueue {
    kind: QueueKind,
    /// The calls in progress, each with the time before it.
    calls: BTreeMap<ObjectId, (QueueCall, Duration)>,
    explanations: BTreeSet<Explanation>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Explanation {
    items: Vec<Item>,
    capacity: Limit,
    /// The calls in progress that have already happened.
    replies: BTreeMap<ObjectId, QueueReply>,
}

impl SequentialQueue {
    pub(super) fn new(kind: QueueKind) -> Self {
        let empty =
            Explanation { items: Vec::new(), capacity: kind.capacity(), replies: BTreeMap::new() };
        Self { kind, calls: BTreeMap::new(), explanations: BTreeSet::from([empty]) }
    }

    pub(super) fn called(&mut self, thread: ObjectId, call: QueueCall, before: Duration) {
        self.calls.insert(thread, (call, before));
    }

    /// Returns whether this reply is the first that cannot be explained.
    pub(super) fn is_refuted_by(
        &mut self,
        thread: ObjectId,
        reply: &QueueReply,
        after: Duration,
    ) -> bool {
        let mut seen = std::mem::take(&mut self.explanations);
        let was_sound = !seen.is_empty();
        let mut unexplored: Vec<_> = seen.iter().cloned().collect();
        let early =
            matches!(reply, QueueReply::Took(items) if items.iter().any(|item| item.due > after));
        while let Some(mut explanation) = unexplored.pop() {
            match explanation.replies.remove(&thread) {
                Some(given) if given == *reply && !early => {
                    self.explanations.insert(explanation);
                }
                Some(_) => {}
                None => {
                    let waiting = self.waiting(&explanation).map(|(caller, _)| caller);
                    let next = waiting.flat_map(|caller| self.effects(&explanation, caller));
                    unexplored.extend(next.filter(|next| seen.insert(next.clone())));
                }
            }
        }
        self.calls.remove(&thread);
        was_sound && self.explanations.is_empty()
    }

    /// The calls in progress that have not happened yet.
    fn waiting(&self, now: &Explanation) -> impl Iterator<Item = (ObjectId, QueueCall)> {
        let calls = self.calls.iter().filter(|(caller, _)| !now.replies.contains_key(caller));
        calls.map(|(&caller, &(call, _))| (caller, call))
    }

    /// Each way in which the call of `caller` can happen next.
    fn effects(&self, now: &Explanation, caller: ObjectId) -> Vec<Explanation> {
        use QueueReply::{Answer, Interrupted, Removed, Took};
        let (call, before) = self.calls[&caller];
        let mut effects = Vec::new();
        let mut may = |change: &dyn Fn(&mut Explanation) -> QueueReply| {
            let mut next = now.clone();
            let reply = change(&mut next);
            next.replies.insert(caller, reply);
            effects.push(next);
        };
        let gives_up =
            !matches!(call, QueueCall::Put(_, Timeout::Never) | QueueCall::Take(Timeout::Never));
        // A hand-off queue's items are those that a `drain` in progress has gathered.
        let held = if self.kind.is_handoff() { &[][..] } else { &now.items };
        let surely_due = held.iter().take_while(|item| item.due <= before).count();
        if matches!(call, QueueCall::Put(..) | QueueCall::Take(_)) {
            may(&|_| Interrupted);
        }
        match call {
            QueueCall::Offer(item) | QueueCall::Put(item, _) => {
                if Limit::AtMost(held.len()) < now.capacity {
                    may(&|next| self.add(next, item));
                } else if gives_up {
                    may(&|_| Answer(false));
                }
                let waits = matches!(call, QueueCall::Put(..));
                for (other, their_call) in self.waiting(now).filter(|_| self.kind.is_handoff()) {
                    match their_call {
                        QueueCall::Drain if waits => may(&|next| self.add(next, item)),
                        QueueCall::Poll if !waits => {}
                        QueueCall::Poll | QueueCall::Take(_) => may(&|next| {
                            next.replies.insert(other, Took(vec![item]));
                            Answer(true)
                        }),
                        _ => {}
                    }
                }
            }
            QueueCall::Poll | QueueCall::Take(_) => {
                if !held.is_empty() {
                    may(&|next| Took(vec![next.items.remove(0)]));
                }
                if surely_due == 0 && gives_up {
                    may(&|_| Took(Vec::new()));
                }
            }
            QueueCall::Drain => {
                let least = if self.kind.is_handoff() { now.items.len() } else { surely_due };
                (least..=now.items.len())
                    .for_each(|count| may(&|next| Took(next.items.drain(..count).collect())));
            }
            QueueCall::Remove(key) => may(&|next| {
                let place = held.iter().position(|item| item.key == key);
                Answer(place.map(|place| next.items.remove(place)).is_some())
            }),
            QueueCall::RemoveSome => {
                for keys in subsets(held) {
                    may(&|next| {
                        next.items.retain(|item| !keys.contains(&item.key));
                        Removed(keys.clone())
                    });
                }
            }
            QueueCall::IsEmpty => may(&|_| Answer(held.is_empty())),
            QueueCall::SetCapacity(capacity)
                if self.kind.is_handoff() || capacity == Limit::AtMost(0) =>
            {
                may(&|_| Answer(false));
            }
            QueueCall::SetCapacity(capacity) => may(&|next| {
                next.capacity = capacity;
                Answer(true)
            }),
        }
        effects
    }

    fn add(&self, queue: &mut Explanation, item: Item) -> QueueReply {
        queue.items.push(item);
        match self.kind {
            QueueKind::Priority(_) => queue.items.sort_by_key(|item| item.priority),
            QueueKind::Delay(_) => queue.items.sort_by_key(|item| item.due),
            _ => {}
        }
        QueueReply::Answer(true)
    }
}

fn subsets(items: &[Item]) -> Vec<Vec<u128>> {
    items.iter().fold(vec![Vec::new()], |without, item| {
        let with = without.iter().map(|keys| [&keys[..], &[item.key]].concat());
        with.chain(without.iter().cloned()).collect()
    })
}
