//! Sets of states as multi-valued decision diagrams. A level is a thread, and an edge is one of its
//! [parts](super::parts). Equal sets are mostly the same node, and nothing relies on it.

use super::cache::Cache;
use super::parts::{PartId, VACANT};
use rustc_hash::{FxHashMap, FxHashSet, FxHasher};
use std::hash::Hasher;
use std::ops::Range;

/// Where a node begins among the edges.
pub(super) type Set = u32;

pub(super) const EMPTY: Set = 0;

/// Every level from here down is vacant. Its one edge leads to itself.
pub(super) const VACANCY: Set = 1;

const VACANT_EDGE: Edge = Edge { part: VACANT, rest: VACANCY };

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Edge {
    pub(super) part: PartId,
    pub(super) rest: Set,
}

pub(super) struct Nodes {
    /// A node is a header, whose `part` is how many edges follow, and those in the order of their parts.
    pub(super) edges: Vec<Edge>,
    /// The edges of the nodes that are being made, as a stack.
    pub(super) drafts: Vec<Edge>,
    /// Each with a part of its hash.
    recent: Cache<(u32, Set)>,
}

impl Nodes {
    pub(super) fn new() -> Self {
        let header = |edges| Edge { part: edges, rest: EMPTY };
        Self {
            edges: vec![header(0), header(1), VACANT_EDGE],
            drafts: Vec::new(),
            recent: Cache::new(),
        }
    }

    /// Keeps only [`EMPTY`] and [`VACANCY`], and its memory.
    pub(super) fn clear(&mut self) {
        self.edges.truncate(self.edges_of(VACANCY).end);
        self.recent.clear();
    }

    #[inline]
    pub(super) fn edges_of(&self, set: Set) -> Range<usize> {
        let first = set as usize + 1;
        first..first + self.edges[set as usize].part as usize
    }

    /// What follows `part` in the states of `set` that begin with it.
    #[inline]
    pub(super) fn below(&self, set: Set, part: PartId) -> Set {
        let edges = &self.edges[self.edges_of(set)];
        edges.binary_search_by_key(&part, |edge| edge.part).map_or(EMPTY, |at| edges[at].rest)
    }

    /// Whether the drafts from `first` on are the edges of `set`.
    #[inline]
    pub(super) fn drafts_are(&self, first: usize, set: Set) -> bool {
        self.drafts[first..] == self.edges[self.edges_of(set)]
    }

    /// Takes the drafts from `first` on, and returns a node that has them as its edges.
    pub(super) fn make(&mut self, first: usize) -> Set {
        let set = match self.drafts[first..] {
            [] => EMPTY,
            [VACANT_EDGE] => VACANCY,
            _ => self.find_or_add(first),
        };
        self.drafts.truncate(first);
        set
    }

    pub(super) fn only(&mut self, parts: &[PartId]) -> Set {
        parts.iter().rfold(VACANCY, |rest, &part| {
            self.drafts.push(Edge { part, rest });
            self.make(self.drafts.len() - 1)
        })
    }

    /// A copy of a set of `other`. `copied` is what has been copied from there so far.
    pub(super) fn copy(&mut self, other: &Self, set: Set, copied: &mut FxHashMap<Set, Set>) -> Set {
        if let Some(&copy) = Some(&set).filter(|_| set <= VACANCY).or_else(|| copied.get(&set)) {
            return copy;
        }
        let first = self.drafts.len();
        for &edge in &other.edges[other.edges_of(set)] {
            let rest = self.copy(other, edge.rest, copied);
            self.drafts.push(Edge { rest, ..edge });
        }
        *copied.entry(set).or_insert(self.make(first))
    }

    pub(super) fn contains(&self, set: Set, parts: &[PartId]) -> bool {
        let rest = parts.iter().fold(set, |set, &part| self.below(set, part));
        let mut vacant = std::iter::successors(Some(rest), |&set| Some(self.below(set, VACANT)));
        vacant.find(|&set| set <= VACANCY) == Some(VACANCY)
    }

    pub(super) fn count(&self, set: Set, known: &mut FxHashMap<Set, u64>) -> u64 {
        if set <= VACANCY {
            return set.into();
        }
        if let Some(&count) = known.get(&set) {
            return count;
        }
        let rests = self.edges[self.edges_of(set)].iter().map(|edge| self.count(edge.rest, known));
        let count = rests.fold(0, u64::saturating_add);
        *known.entry(set).or_insert(count)
    }

    /// The parts of each state.
    pub(super) fn members(&self, set: Set) -> Vec<Vec<PartId>> {
        if set == VACANCY {
            return vec![Vec::new()];
        }
        let through = |edge: &Edge| {
            let (part, rests) = (edge.part, self.members(edge.rest));
            rests.into_iter().map(move |rest| prefixed(part, rest))
        };
        self.edges[self.edges_of(set)].iter().flat_map(through).collect()
    }

    /// Some state whose first `levels` parts all fit, as do any others that are not vacant.
    pub(super) fn find(
        &self,
        set: Set,
        levels: usize,
        mut fits: impl FnMut(usize, PartId) -> bool,
    ) -> Option<Vec<PartId>> {
        self.find_within(0..levels, set, &mut fits, &mut FxHashSet::default())
    }

    fn find_within(
        &self,
        mut levels: Range<usize>,
        set: Set,
        fits: &mut impl FnMut(usize, PartId) -> bool,
        tried: &mut FxHashSet<Set>,
    ) -> Option<Vec<PartId>> {
        if set == VACANCY {
            return levels.all(|level| fits(level, VACANT)).then(Vec::new);
        }
        let edges = tried.insert(set).then(|| &self.edges[self.edges_of(set)])?;
        edges.iter().find_map(|edge| {
            let deeper = fits(levels.start, edge.part).then_some(levels.start + 1..levels.end)?;
            Some(prefixed(edge.part, self.find_within(deeper, edge.rest, fits, tried)?))
        })
    }

    #[inline]
    fn find_or_add(&mut self, first: usize) -> Set {
        let (drafts, mut hasher) = (&self.drafts[first..], FxHasher::default());
        drafts.iter().for_each(|edge| hasher.write_u64(pair(edge.part, edge.rest)));
        let hash = hasher.finish();
        let (check, (theirs, known)) = ((hash >> u32::BITS) as u32, self.recent.get(hash));
        if theirs == check && self.drafts_are(first, known) {
            return known;
        }
        let set =
            Set::try_from(self.edges.len()).expect("a search gives up before they are so many");
        self.edges.push(Edge { part: drafts.len() as u32, rest: EMPTY });
        self.edges.extend(drafts.iter().copied());
        self.recent.put(hash, (check, set));
        set
    }
}

/// Two numbers as one, which sorts as they do.
#[inline]
pub(super) fn pair(high: u32, low: u32) -> u64 {
    u64::from(high) << u32::BITS | u64::from(low)
}

/// A list of parts never ends with a vacant one.
fn prefixed(part: PartId, mut rest: Vec<PartId>) -> Vec<PartId> {
    if part != VACANT || !rest.is_empty() {
        rest.insert(0, part);
    }
    rest
}
