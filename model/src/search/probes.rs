//! The pool's figures as functions of the state, learned as decision trees.
//!
//! A figure is read by running the pool's own getter. What it reads next depends only on what it
//! has read so far, so the objects that it read, with their values, are a path to its result.

use super::state::{State, ValueId};
use crate::properties::Probe;
use crate::sim::ObjectId;

enum Node {
    Unknown,
    Read(ObjectId, Vec<(ValueId, usize)>),
    Reading(Option<u64>),
}

/// The root of each probe's tree is at the probe's index.
pub(super) struct Probes(Vec<Node>);

impl Probes {
    pub(super) fn new() -> Self {
        Self((0..Probe::COUNT).map(|_| Node::Unknown).collect())
    }

    /// `None` if it has not been learned.
    pub(super) fn find(&self, probe: Probe, state: &State) -> Option<Option<u64>> {
        let mut node = probe.index();
        loop {
            match &self.0[node] {
                Node::Unknown => return None,
                Node::Reading(reading) => return Some(*reading),
                Node::Read(object, branches) => node = branch(branches, state.get(*object))?,
            }
        }
    }

    /// Records that in `state`, `probe` read the objects `read` and gave `reading`.
    pub(super) fn insert(
        &mut self,
        probe: Probe,
        state: &State,
        read: &[ObjectId],
        reading: Option<u64>,
    ) {
        let mut node = probe.index();
        for &object in read {
            let fresh = self.0.len();
            if !matches!(self.0[node], Node::Read(..)) {
                self.0[node] = Node::Read(object, Vec::new());
            }
            if let Node::Read(_, branches) = &mut self.0[node] {
                node = branch(branches, state.get(object)).unwrap_or_else(|| {
                    branches.push((state.get(object), fresh));
                    fresh
                });
            }
            if node == fresh {
                self.0.push(Node::Unknown);
            }
        }
        self.0[node] = Node::Reading(reading);
    }
}

fn branch(branches: &[(ValueId, usize)], value: ValueId) -> Option<usize> {
    branches.iter().find(|(known, _)| *known == value).map(|&(_, node)| node)
}
