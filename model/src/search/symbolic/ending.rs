//! A proof that every run ends, from the moves that were seen.
//!
//! A cycle of states is a cycle of scenes, of histories, and of each thread's parts, all at once. So
//! a move that lies on no cycle of one of those can be struck out, which may break further cycles.
//! If no move is left, the states have no cycle.

use super::Flood;
use super::moves::Effect;
use super::parts::{PartId, VACANT};
use super::trail::{Arrow, Side};
use crate::search::monitor::BatchId;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;
use rustc_hash::{FxHashMap, FxHashSet};

/// A kind of move, as far as the proof looks.
struct Step {
    scenes: Arrow,
    /// Of the thread that moves. A tick has none.
    parts: Option<Arrow>,
    /// The move also takes one of the arrows of this.
    side: Option<Side>,
}

/// The strongly connected component of each node of a graph.
struct Components(Vec<usize>, FxHashMap<u32, u32>);

impl Components {
    fn of(arrows: impl Iterator<Item = Arrow>) -> Self {
        let mut nodes = FxHashMap::default();
        let mut number = |node| {
            let next = nodes.len() as u32;
            *nodes.entry(node).or_insert(next)
        };
        let arrows: FxHashSet<_> = arrows.map(|(from, to)| (number(from), number(to))).collect();
        let mut components = vec![0; nodes.len()];
        for (place, members) in
            kosaraju_scc(&DiGraph::<(), ()>::from_edges(arrows)).iter().enumerate()
        {
            members.iter().for_each(|member| components[member.index()] = place);
        }
        Self(components, nodes)
    }

    /// The component within which `arrow`, one of the graph's, lies on a cycle.
    fn around(&self, (from, to): Arrow) -> Option<usize> {
        let of = |node| self.0[self.1[&node] as usize];
        Some(of(from)).filter(|&component| component == of(to))
    }
}

impl Flood<'_, '_> {
    pub(super) fn every_run_ends(&self) -> bool {
        let mut groups = vec![self.steps()];
        while let Some(steps) = groups.pop() {
            let (scenes, count) = (Components::of(steps.iter().map(|it| it.scenes)), steps.len());
            let mut by_component = FxHashMap::<_, Vec<_>>::default();
            for step in steps {
                if let Some(component) = scenes.around(step.scenes) {
                    by_component.entry(component).or_default().push(step);
                }
            }
            for mut steps in by_component.into_values() {
                self.strike_by_parts(&mut steps);
                if steps.len() == count {
                    return false;
                }
                groups.extend((!steps.is_empty()).then_some(steps));
            }
        }
        true
    }

    /// All but those whose events take the history where it never comes back from.
    fn steps(&self) -> Vec<Step> {
        let histories = Components::of(self.trail.all_events().map(|(_, arrow)| arrow));
        let recurs = |(batch, arrow): (BatchId, _)| histories.around(arrow).map(|_| batch);
        let recurring: FxHashSet<_> = self.trail.all_events().filter_map(recurs).collect();
        let mut steps = Vec::new();
        for (&(scene, part), inflows) in &self.moves.inflows {
            for inflow in inflows {
                if let Effect::Stride { events, elsewhere, .. } =
                    &self.moves.effects[inflow.effect as usize]
                    && events.is_none_or(|batch| recurring.contains(&batch))
                {
                    steps.push(Step {
                        scenes: (self.moves.views[inflow.view as usize].scene, scene),
                        parts: Some((inflow.part, part)),
                        side: (!elsewhere.is_empty()).then_some(Side::Write(inflow.effect)),
                    });
                }
            }
        }
        let tick = |(nanos, scenes)| Step { scenes, parts: None, side: Some(Side::Tick(nanos)) };
        steps.extend(self.trail.all_ticks().map(tick));
        steps
    }

    fn strike_by_parts(&self, steps: &mut Vec<Step>) {
        let sides: FxHashSet<_> = steps.iter().filter_map(|step| step.side).collect();
        let arrows_of = |side| self.trail.arrows_of(side);
        let arrows: Vec<Arrow> = steps
            .iter()
            .filter_map(|step| step.parts)
            .chain(sides.iter().flat_map(|&side| arrows_of(side)))
            .collect();
        let has_ended = |part: &PartId| self.parts.summary(*part).actor.is_none();
        let vacatings =
            arrows.iter().map(|arrow| arrow.1).filter(has_ended).map(|part| (part, VACANT));
        let parts = Components::of(arrows.iter().copied().chain(vacatings));
        let recurs = |arrow| parts.around(arrow).is_some();
        let sides: FxHashSet<_> =
            sides.into_iter().filter(|&side| arrows_of(side).any(recurs)).collect();
        steps.retain(|step| {
            step.parts.is_none_or(recurs) && step.side.is_none_or(|side| sides.contains(&side))
        });
    }
}
