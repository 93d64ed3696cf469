//! Operations on [sets](super::nodes). Each takes a node once, however many states pass through it.

use super::cache::Cache;
use super::nodes::{EMPTY, Edge, Nodes, Set, VACANCY, pair};
use super::parts::{PartId, VACANT};
use rustc_hash::FxBuildHasher;
use std::convert::Infallible;
use std::hash::BuildHasher;

/// What [`Algebra::fan_out`] sorts its results by.
pub(super) type Label = u32;

const UNION: u32 = 0;
const DIFFERENCE: u32 = 1;
pub(super) const FIRST_FREE_KEY: u32 = 2;

/// What stands for a rule in the cache. Rules with the same key must do the same.
#[derive(Clone, Copy)]
pub(super) struct Scope {
    pub(super) key: u32,
    pub(super) span: Span,
}

/// The parts that a rule is asked about.
#[derive(Clone, Copy)]
pub(super) enum Span {
    Level(usize),
    AllButVacant,
}

/// A key, a set, and another set or a level.
type Question = (u32, Set, Set);

pub(super) struct Algebra {
    pub(super) nodes: Nodes,
    memos: Cache<(Question, u32)>,
    /// The results of `fan_out`, each after its length.
    fans: Vec<(Label, Set)>,
    labelled_drafts: Vec<(Label, Edge)>,
}

impl Span {
    #[inline]
    fn covers(self, level: usize, part: PartId) -> bool {
        match self {
            Self::Level(only) => level == only,
            Self::AllButVacant => part != VACANT,
        }
    }

    #[inline]
    fn ends_above(self, level: usize, set: Set) -> bool {
        match self {
            Self::Level(only) => level > only || set == EMPTY,
            Self::AllButVacant => set <= VACANCY,
        }
    }
}

impl Algebra {
    pub(super) fn new() -> Self {
        let (memos, fans) = (Cache::new(), vec![(0, EMPTY)]);
        Self { nodes: Nodes::new(), memos, fans, labelled_drafts: Vec::new() }
    }

    /// How much it holds, in units of eight bytes.
    pub(super) fn size(&self) -> usize {
        self.nodes.edges.len() + self.fans.len()
    }

    /// Goes on with other nodes, and returns the old ones.
    pub(super) fn exchange(&mut self, nodes: Nodes) -> Nodes {
        self.memos.clear();
        self.fans.truncate(1);
        std::mem::replace(&mut self.nodes, nodes)
    }

    #[inline]
    pub(super) fn union(&mut self, one: Set, other: Set) -> Set {
        let (one, other) = (one.min(other), one.max(other));
        if one == EMPTY || one == other {
            return other;
        }
        self.recall((UNION, one, other)).unwrap_or_else(|| self.merge(one, other))
    }

    pub(super) fn difference(&mut self, set: Set, unwanted: Set) -> Set {
        if set == EMPTY || set == unwanted || unwanted == EMPTY {
            return if set == unwanted { EMPTY } else { set };
        }
        if let Some(known) = self.recall((DIFFERENCE, set, unwanted)) {
            return known;
        }
        let first = self.nodes.drafts.len();
        for place in self.nodes.edges_of(set) {
            let edge = self.nodes.edges[place];
            let rest = self.difference(edge.rest, self.nodes.below(unwanted, edge.part));
            self.nodes.drafts.extend((rest != EMPTY).then_some(Edge { rest, ..edge }));
        }
        let difference = self.make_like(first, [set]);
        self.note((DIFFERENCE, set, unwanted), difference)
    }

    /// Replaces every part in scope, all at once, by each that `rule` gives for it.
    pub(super) fn map<E>(
        &mut self,
        set: Set,
        scope: Scope,
        mut rule: impl FnMut(usize, PartId, Images<'_>) -> Result<(), E>,
    ) -> Result<Set, E> {
        self.nodes.drafts.clear();
        self.map_from(0, set, scope, &mut rule)
    }

    /// [`map`](Self::map), for a rule that gives at most one part.
    pub(super) fn filter_map(
        &mut self,
        set: Set,
        scope: Scope,
        mut rule: impl FnMut(usize, PartId) -> Option<PartId>,
    ) -> Set {
        let Ok(kept) = self.map::<Infallible>(set, scope, |level, part, images| {
            images.give(rule(level, part));
            Ok(())
        });
        kept
    }

    /// Replaces one part in scope, whichever, by each that `rule` gives for it. Returns a set for
    /// each label that it gave with them, in order.
    pub(super) fn fan_out<E>(
        &mut self,
        set: Set,
        scope: Scope,
        mut rule: impl FnMut(usize, PartId, LabelledImages<'_>) -> Result<(), E>,
    ) -> Result<Vec<(Label, Set)>, E> {
        self.labelled_drafts.clear();
        let fan = self.fan_out_from(0, set, scope, &mut rule)?;
        Ok(sets_of(&self.fans, fan).to_vec())
    }

    /// For each label, the states in which some part in scope has it.
    pub(super) fn classify(
        &mut self,
        set: Set,
        scope: Scope,
        label_of: impl Fn(usize, PartId) -> Option<Label>,
    ) -> Vec<(Label, Set)> {
        let Ok(classes) = self.fan_out::<Infallible>(set, scope, |level, part, images| {
            images.give(label_of(level, part).map(|label| (label, part)));
            Ok(())
        });
        classes
    }

    fn merge(&mut self, one: Set, other: Set) -> Set {
        let first = self.nodes.drafts.len();
        let (mut ones, mut others) = (self.nodes.edges_of(one), self.nodes.edges_of(other));
        while !ones.is_empty() && !others.is_empty() {
            let (mine, theirs) = (self.nodes.edges[ones.start], self.nodes.edges[others.start]);
            ones.start += usize::from(mine.part <= theirs.part);
            others.start += usize::from(theirs.part <= mine.part);
            let mut edge = if mine.part < theirs.part { mine } else { theirs };
            if mine.part == theirs.part {
                edge.rest = self.union(mine.rest, theirs.rest);
            }
            self.nodes.drafts.push(edge);
        }
        let left = &self.nodes.edges[if ones.is_empty() { others } else { ones }];
        self.nodes.drafts.extend(left.iter().copied());
        let union = self.make_like(first, [one, other]);
        self.note((UNION, one, other), union)
    }

    fn map_from<E>(
        &mut self,
        level: usize,
        set: Set,
        scope: Scope,
        rule: &mut impl FnMut(usize, PartId, Images<'_>) -> Result<(), E>,
    ) -> Result<Set, E> {
        let question = (scope.key, set, level as Set);
        if let Some(known) =
            scope.span.ends_above(level, set).then_some(set).or_else(|| self.recall(question))
        {
            return Ok(known);
        }
        let first = self.nodes.drafts.len();
        for place in self.nodes.edges_of(set) {
            let (edge, given) = (self.nodes.edges[place], self.nodes.drafts.len());
            let is_covered = scope.span.covers(level, edge.part);
            if is_covered {
                rule(level, edge.part, Images(&mut self.nodes.drafts))?;
            }
            self.nodes.drafts.extend((!is_covered).then_some(edge));
            if self.nodes.drafts.len() > given {
                match self.map_from(level + 1, edge.rest, scope, rule)? {
                    EMPTY => self.nodes.drafts.truncate(given),
                    rest => self.nodes.drafts[given..].iter_mut().for_each(|edge| edge.rest = rest),
                }
            }
        }
        self.nodes.drafts[first..].sort_unstable_by_key(|edge| pair(edge.part, edge.rest));
        self.unite_drafts(first);
        let image = self.make_like(first, [set]);
        Ok(self.note(question, image))
    }

    fn fan_out_from<E>(
        &mut self,
        level: usize,
        set: Set,
        scope: Scope,
        rule: &mut impl FnMut(usize, PartId, LabelledImages<'_>) -> Result<(), E>,
    ) -> Result<u32, E> {
        let question = (scope.key, set, level as Set);
        if let Some(known) =
            scope.span.ends_above(level, set).then_some(0).or_else(|| self.recall(question))
        {
            return Ok(known);
        }
        let first = self.labelled_drafts.len();
        for place in self.nodes.edges_of(set) {
            let edge = self.nodes.edges[place];
            if scope.span.covers(level, edge.part) {
                rule(level, edge.part, LabelledImages(&mut self.labelled_drafts, edge.rest))?;
            }
            let fan = self.fan_out_from(level + 1, edge.rest, scope, rule)?;
            let below = sets_of(&self.fans, fan).iter();
            self.labelled_drafts.extend(below.map(|&(label, rest)| (label, Edge { rest, ..edge })));
        }
        self.labelled_drafts[first..].sort_unstable_by_key(|&(label, edge)| pair(label, edge.part));
        let (fan, mut next) = (self.fans.len(), first);
        self.fans.push((0, EMPTY));
        while let Some(&(label, _)) = self.labelled_drafts.get(next) {
            let alike = self.labelled_drafts[next..].iter().take_while(|draft| draft.0 == label);
            let start = self.nodes.drafts.len();
            self.nodes.drafts.extend(alike.map(|draft| draft.1));
            next += self.nodes.drafts.len() - start;
            self.unite_drafts(start);
            let image = self.make_like(start, [set]);
            self.fans.push((label, image));
            self.fans[fan].0 += 1;
        }
        self.labelled_drafts.truncate(first);
        Ok(self.note(question, fan as u32))
    }

    /// Of the drafts from `first` on, which are sorted, makes those that have the same part one.
    #[inline]
    fn unite_drafts(&mut self, first: usize) {
        let mut end = first;
        for place in first..self.nodes.drafts.len() {
            let mut edge = self.nodes.drafts[place];
            if end > first && self.nodes.drafts[end - 1].part == edge.part {
                end -= 1;
                edge.rest = self.union(self.nodes.drafts[end].rest, edge.rest);
            }
            self.nodes.drafts[end] = edge;
            end += 1;
        }
        self.nodes.drafts.truncate(end);
    }

    /// [`Nodes::make`]. A result is often one of its `operands`, which are still in the cache.
    #[inline]
    fn make_like<const N: usize>(&mut self, first: usize, operands: [Set; N]) -> Set {
        let same = operands.into_iter().find(|&set| self.nodes.drafts_are(first, set));
        let set = same.unwrap_or_else(|| self.nodes.make(first));
        self.nodes.drafts.truncate(first);
        set
    }

    #[inline]
    fn recall(&self, question: Question) -> Option<u32> {
        let (asked, answer) = self.memos.get(FxBuildHasher.hash_one(question));
        (asked == question).then_some(answer)
    }

    #[inline]
    fn note(&mut self, question: Question, answer: u32) -> u32 {
        self.memos.put(FxBuildHasher.hash_one(question), (question, answer));
        answer
    }
}

/// Takes what a rule of [`Algebra::map`] gives for one part.
pub(super) struct Images<'a>(&'a mut Vec<Edge>);

/// Takes what a rule of [`Algebra::fan_out`] gives for one part.
pub(super) struct LabelledImages<'a>(&'a mut Vec<(Label, Edge)>, Set);

impl Images<'_> {
    #[inline]
    pub(super) fn give(self, parts: impl IntoIterator<Item = PartId>) {
        self.0.extend(parts.into_iter().map(|part| Edge { part, rest: EMPTY }));
    }
}

impl LabelledImages<'_> {
    #[inline]
    pub(super) fn give(self, parts: impl IntoIterator<Item = (Label, PartId)>) {
        self.0.extend(parts.into_iter().map(|(label, part)| (label, Edge { part, rest: self.1 })));
    }
}

#[inline]
fn sets_of(fans: &[(Label, Set)], fan: u32) -> &[(Label, Set)] {
    &fans[fan as usize + 1..][..fans[fan as usize].0 as usize]
}
