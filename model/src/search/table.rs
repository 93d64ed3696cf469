//! What the search has learned by running the real code: values, and transitions between them.

use super::footprint::Places;
use super::monitor::BatchId;
use super::registry::Registry;
use super::sharing::Mover;
use super::state::ValueId;
use super::symmetry::Images;
use crate::properties::Watcher;
use crate::sim::{Digest, Mentions, ObjectId, Op, Seats, SimThread};
use rustc_hash::FxHashMap;

/// The value of an object, or the local state of a thread.
pub(super) struct Value {
    pub(super) word: u64,
    pub(super) digest: Digest,
    /// A thread's next operation. An object has [`Op::Ended`].
    pub(super) op: Op,
    pub(super) mover: Mover,
    pub(super) idle_worker: bool,
    pub(super) held: Box<[ObjectId]>,
    pub(super) images: Images,
    /// For each input that `op` has had: the object's value, or the answer.
    transitions: Vec<(u64, u32)>,
}

/// What one step of a thread does, given its local state and its operation's input.
#[derive(PartialEq)]
pub(super) struct Transition {
    /// The thread's own slot is among them.
    pub(super) writes: Box<[(ObjectId, ValueId)]>,
    pub(super) events: Option<BatchId>,
    /// Objects that the step lets go of, which may now be unreachable.
    pub(super) released: Mentions,
    /// All that it uses. Which of that it changes depends on the rest of its stride.
    pub(super) uses: Places,
    /// Other threads can tell that it has happened: it unlocks or spawns.
    pub(super) shows: bool,
    /// It ends with a lock that it took.
    pub(super) keeps_lock: bool,
}

#[derive(PartialEq, Eq, Hash)]
struct Local {
    memory: Digest,
    op: Op,
    held: Vec<ObjectId>,
    watcher: Watcher,
}

pub(super) struct Table {
    seats: Seats,
    seatings: usize,
    registry: Registry,
    /// With gaps for those that only other threads have come upon.
    values: Vec<Value>,
    objects: FxHashMap<(u64, Digest), ValueId>,
    locals: FxHashMap<Local, ValueId>,
    transitions: Vec<Transition>,
}

impl Table {
    pub(super) fn new(registry: Registry, seats: Seats, seatings: usize) -> Self {
        Self {
            seats,
            seatings,
            registry,
            values: vec![Value::object(0, Digest::default())],
            objects: FxHashMap::default(),
            locals: FxHashMap::default(),
            transitions: Vec::new(),
        }
    }

    #[inline]
    pub(super) fn value(&self, id: ValueId) -> &Value {
        &self.values[id as usize]
    }

    pub(super) fn values_mut(&mut self) -> &mut [Value] {
        &mut self.values
    }

    pub(super) fn object(&mut self, word: u64, content: Digest) -> ValueId {
        *self.objects.entry((word, content)).or_insert_with(|| {
            place(
                &mut self.values,
                self.registry.value_id(&(word, content)),
                Value {
                    images: Images::of(
                        if content.mentions == 0 { 1 } else { self.seatings },
                        |seating| (word, content.reseated(seating)),
                    ),
                    ..Value::object(word, content)
                },
            )
        })
    }

    /// `classify` is called if the thread's state is new.
    pub(super) fn local(
        &mut self,
        thread: &SimThread,
        classify: impl FnOnce() -> Mover,
    ) -> ValueId {
        if thread.op == Op::Ended {
            return self.object(1, Digest::default());
        }
        let SimThread { memory, op, held, watcher, .. } = thread;
        let local =
            Local { memory: *memory, op: *op, held: held.clone(), watcher: watcher.clone() };
        *self.locals.entry(local).or_insert_with_key(|local| {
            let is_seated = |object| self.seats.of(object).is_some();
            let names_a_seat = memory.mentions != 0
                || op.object().is_some_and(is_seated)
                || is_seated(watcher.flag());
            let images = Images::of(if names_a_seat { self.seatings } else { 1 }, |seating| {
                let moved = |object| self.seats.moved(object, seating);
                (memory.reseated(seating), op.renamed(moved), held, watcher.renamed(moved))
            });
            let mover = classify();
            place(
                &mut self.values,
                self.registry.value_id(local),
                Value {
                    op: *op,
                    mover,
                    images,
                    idle_worker: watcher.is_idle_worker(),
                    held: held.as_slice().into(),
                    ..Value::object(0, *memory)
                },
            )
        })
    }

    #[inline]
    pub(super) fn find(&self, local: ValueId, input: u64) -> Option<u32> {
        let known = &self.value(local).transitions;
        known.iter().find(|(known, _)| *known == input).map(|&(_, transition)| transition)
    }

    #[inline]
    pub(super) fn transition(&self, id: u32) -> &Transition {
        &self.transitions[id as usize]
    }

    pub(super) fn insert(&mut self, local: ValueId, input: u64, transition: Transition) -> u32 {
        let id = self.transitions.len() as u32;
        self.transitions.push(transition);
        self.values[local as usize].transitions.push((input, id));
        id
    }
}

fn place(values: &mut Vec<Value>, id: ValueId, value: Value) -> ValueId {
    if values.len() <= id as usize {
        values.resize_with(id as usize + 1, || Value::object(0, Digest::default()));
    }
    values[id as usize] = value;
    id
}

impl Value {
    fn object(word: u64, digest: Digest) -> Self {
        Self {
            word,
            digest,
            op: Op::Ended,
            mover: Mover::Leads,
            idle_worker: false,
            held: Box::default(),
            images: Images::default(),
            transitions: Vec::new(),
        }
    }
}
