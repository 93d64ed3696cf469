//! A state as 128 bits.

use crate::engines::hosted::Run;
use crate::sim::{CLOCK, Digest, Mentions};

/// Past this, the next turn might make an object that no [`Mentions`] can name.
pub(super) const MOST_OBJECTS: usize = Mentions::BITS as usize - 32;

/// Covers what each live thread remembers, each object that one can still reach, and the history.
/// Sums make it the same in whatever order the threads were started.
pub(super) fn fingerprint(run: &Run, keeps_time: bool) -> u128 {
    let world = run.world();
    let mut sum = Digest::of(&run.referee.history).hash;
    let mut reachable: Mentions = 0;
    for thread in run.referee.alive().iter().map(|&thread| world.thread(thread)) {
        reachable |= thread.memory.mentions;
        let local = (thread.object, thread.op, thread.memory.hash, &thread.held, &thread.watcher);
        sum = sum.wrapping_add(Digest::of(&local).hash);
    }
    let roots = world.roots.unwrap_or_default();
    let is_live = |place: usize, reachable: Mentions| {
        place.checked_sub(roots).is_none_or(|bit| reachable >> bit & 1 == 1)
    };
    let live = |reachable| {
        world.objects.iter().enumerate().filter(move |&(place, _)| is_live(place, reachable))
    };
    loop {
        let further = live(reachable).fold(reachable, |all, (_, of)| all | of.content.mentions);
        if std::mem::replace(&mut reachable, further) == further {
            break;
        }
    }
    live(reachable)
        .filter(|&(place, _)| keeps_time || place != CLOCK.index())
        .map(|(place, object)| Digest::of(&(place, object.word, object.content.hash)).hash)
        .fold(sum, u128::wrapping_add)
}
