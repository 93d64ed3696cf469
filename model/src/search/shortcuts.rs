//! Whole strides as decision trees, so that most are taken with two or three look-ups.
//!
//! What a stride reads next depends only on what it has read so far. So the slots that it read,
//! with their values, are a path to all that it does.

use super::footprint::Footprint;
use super::monitor::BatchId;
use super::state::{Change, State, ValueId};
use super::symmetry::Images;
use crate::sim::Mentions;
use rustc_hash::FxHashMap;

/// What a stride does, but for what depends on the whole state: the history and the collection.
pub(super) struct Shortcut {
    pub(super) changes: Box<[Change]>,
    /// What they do to the fingerprint, and to its images.
    pub(super) difference: u64,
    pub(super) images: Images,
    pub(super) footprint: Footprint,
    pub(super) events: Option<BatchId>,
    pub(super) released: Mentions,
}

#[derive(Clone, Copy, Default)]
enum Node {
    #[default]
    Unknown,
    /// The slot to read, and this node's number.
    Read(u32, u32),
    Leaf(u32),
}

#[derive(Default)]
pub(super) struct Shortcuts {
    /// By local state.
    roots: Vec<Node>,
    /// By node and value.
    branches: FxHashMap<u64, Node>,
    nodes: u32,
    leaves: Vec<Shortcut>,
}

impl Shortcuts {
    /// The stride of the thread whose state is `local`, if it has been taken from such a state.
    #[inline]
    pub(super) fn find(&self, local: ValueId, state: &State) -> Option<&Shortcut> {
        let mut node = *self.roots.get(local as usize)?;
        loop {
            match node {
                Node::Unknown => return None,
                Node::Read(slot, number) => {
                    node = *self.branches.get(&key(number, state.at(slot)))?
                }
                Node::Leaf(leaf) => return Some(&self.leaves[leaf as usize]),
            }
        }
    }

    /// Records that from `local`, a stride read the slots `read` of `state`, in that order.
    pub(super) fn insert(
        &mut self,
        local: ValueId,
        state: &State,
        read: &[u32],
        shortcut: Shortcut,
    ) {
        if self.roots.len() <= local as usize {
            self.roots.resize(local as usize + 1, Node::Unknown);
        }
        let mut branch = None;
        for &slot in read {
            let fresh = self.nodes;
            let node = self.node(local, branch);
            if let Node::Unknown = node {
                *node = Node::Read(slot, fresh);
            }
            let Node::Read(known, number) = *node else {
                unreachable!("the same reads end no sooner")
            };
            assert_eq!(known, slot, "the same reads lead to the same next one");
            self.nodes += u32::from(number == fresh);
            branch = Some(key(number, state.at(slot)));
        }
        let leaf = Node::Leaf(self.leaves.len() as u32);
        self.leaves.push(shortcut);
        *self.node(local, branch) = leaf;
    }

    fn node(&mut self, local: ValueId, branch: Option<u64>) -> &mut Node {
        match branch {
            None => &mut self.roots[local as usize],
            Some(branch) => self.branches.entry(branch).or_default(),
        }
    }
}

#[inline]
fn key(node: u32, value: ValueId) -> u64 {
    u64::from(node) << 32 | u64::from(value)
}
