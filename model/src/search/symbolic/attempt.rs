//! Trying a thread's strides in a state of which only a part is known.

use super::moves::{Effect, Gap, Standpoint, View};
use super::parts::{PartId, Parts};
use crate::properties::{Event, InterruptCause, Runner};
use crate::search::space::{Halt, Space, Stride};
use crate::search::state::{HISTORY_SLOT, State, slot_of};
use crate::sim::{ObjectId, Op};

pub(super) struct Move {
    /// `None` if the thread stays where it is.
    pub(super) stride: Option<Stride>,
    pub(super) effect: Effect,
    pub(super) part: PartId,
}

/// In `state`, all that the thread cannot see is free.
pub(super) fn list_moves(
    state: &mut State,
    view: &View,
    at: Standpoint,
    space: &mut Space<'_>,
    parts: &mut Parts,
) -> Result<Vec<Move>, Gap> {
    let Standpoint { level, part, .. } = at;
    let Some(actor) = parts.summary(part).actor else { return Ok(Vec::new()) };
    let is_unseen = |space: &Space<'_>, parts: &Parts, slot| {
        parts.level_of(space, slot).is_some_and(|theirs| theirs != level)
            && view.glimpsed().iter().all(|seen| seen.0 != slot)
    };
    let standing = |effect| Move { stride: None, effect, part };
    let (op, mut moves) = (space.table.value(state.get(actor)).op, Vec::new());
    if let Some(slot) = op.awaited().map(slot_of).filter(|&slot| is_unseen(space, parts, slot)) {
        return match op {
            Op::Park(_) => Err(Gap::Unfit),
            _ => Ok(vec![standing(Effect::Asks(level, slot))]),
        };
    }
    let deadline = parts.deadline_of(space, part).filter(|_| view.glimpse.is_none());
    moves.extend(deadline.map(|left| standing(Effect::Awaits(left))));
    let answers = match op {
        Op::Ask(_) | Op::Settle => return Err(Gap::Unfit),
        // Whether a thread can move must follow from its own part and the scene.
        _ if space.is_blocked(state, op) => {
            return if view.glimpse.is_none() { Ok(moves) } else { Err(Gap::Unfit) };
        }
        Op::Choose(most, coverage) => coverage.answers(most).collect(),
        _ => vec![0],
    };
    let (waits, mut changes) = (moves.len(), Vec::new());
    for stride in answers.into_iter().map(|answer| Stride { actor, answer }) {
        let mark = state.mark();
        let fired = space.fire(state, stride, None);
        changes.clear();
        state.take_back(mark, &mut changes);
        changes.retain(|change| change.0 != HISTORY_SLOT);
        let mut used = space.passage.read.iter().chain(changes.iter().map(|change| &change.0));
        if let Some(&slot) = used.find(|&&slot| is_unseen(space, parts, slot)) {
            moves.truncate(waits);
            moves.push(standing(Effect::Asks(level, slot)));
            break;
        }
        fired.map_err(|halt| match halt {
            Halt::Miss => Gap::Unlearned(level, part, vec![stride]),
            halt => Gap::Halt(halt),
        })?;
        let events = space.monitor.events_of(&space.passage.events);
        let events =
            leaving_no_flags(events, |flag| match is_unseen(space, parts, slot_of(flag)) {
                true => Err(Gap::Unfit),
                false => Ok(space.table.value(state.get(flag)).word != 0),
            })?;
        let events = space.monitor.batch(&events);
        let (mut own, mut shared, mut elsewhere) = (Vec::new(), Vec::new(), Vec::new());
        for &change in &changes {
            match parts.level_of(space, change.0) {
                None => shared.push(change),
                Some(theirs) if theirs == level => own.push(change),
                Some(_) => elsewhere.push(change),
            }
        }
        elsewhere.sort_by_key(|&(slot, _)| (parts.level_of(space, slot), slot));
        let scene = parts.with(space, view.scene, shared);
        let effect = Effect::Stride { scene, events, elsewhere: elsewhere.into() };
        moves.push(Move { stride: Some(stride), effect, part: parts.with(space, part, own) });
    }
    Ok(moves)
}

/// `events`, for a history that is not to remember whose interrupt flag is set, as that would split
/// the backdrops. Only the start of a task asks, of its own worker's. `was_set` tells how that was.
fn leaving_no_flags(
    mut events: Vec<Event>,
    was_set: impl Fn(ObjectId) -> Result<bool, Gap>,
) -> Result<Vec<Event>, Gap> {
    let starter = events.iter().find_map(|event| match *event {
        Event::Started(_, Runner::Worker(flag)) => Some(flag),
        _ => None,
    });
    match starter {
        None => events.retain(|event| !matches!(event, Event::FlagCleared(_))),
        Some(flag) if was_set(flag)? => {
            events.insert(0, Event::Interrupted(flag, InterruptCause::Intended))
        }
        Some(_) => {}
    }
    for place in 0..events.len() {
        if let Event::Interrupted(flag, _) = events[place] {
            events.push(Event::FlagCleared(flag));
        }
    }
    Ok(events)
}
