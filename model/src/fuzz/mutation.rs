use super::ByteDice;
use super::pool::SCENARIO_BYTES;
use crate::generate::Dice;

const TURN: usize = 2;

/// A new case has this many turns, though many name a thread that cannot move.
const FRESH_TURNS: usize = 24;

/// Makes one change to the bytes of a [`PoolCase`](super::PoolCase).
///
/// A fuzzer's own mutations insert and erase bytes anywhere, which shifts every later part and turn
/// and so changes them all. These keep to the boundaries.
///
/// ```
/// use juc_model::{fuzz, sim::Seeded};
///
/// let mut bytes = Vec::new();
/// fuzz::mutate_pool_case(&mut bytes, &mut Seeded::new(1));
/// assert!(bytes.len() > 80);
/// ```
pub fn mutate_pool_case(bytes: &mut Vec<u8>, dice: &mut impl Dice) {
    if bytes.len() < SCENARIO_BYTES + TURN || dice.one_in(16) {
        bytes.resize(SCENARIO_BYTES + FRESH_TURNS * TURN, 0);
        return reroll(bytes, dice);
    }
    let part = dice.roll(SCENARIO_BYTES / ByteDice::PART - 1) * ByteDice::PART;
    // A run often ends before its turns do, so early ones matter most.
    let latest = dice.roll((bytes.len() - SCENARIO_BYTES) / TURN - 1);
    let turn = SCENARIO_BYTES + dice.roll(latest) * TURN;
    match dice.roll(9) {
        0 | 1 => reroll(&mut bytes[dice.roll(SCENARIO_BYTES - 1)..][..1], dice),
        2 => reroll(&mut bytes[part..][..ByteDice::PART], dice),
        3 => reroll(&mut bytes[turn..], dice),
        4 | 5 => reroll(&mut bytes[turn + 1..][..1], dice),
        6 => bytes[turn + 1] = bytes[turn + 1].saturating_add_signed(*dice.pick(&[-8, -2, 2, 8])),
        7 => drop(bytes.drain(turn..turn + TURN)),
        _ => {
            bytes.splice(turn..turn, [0; TURN]);
            reroll(&mut bytes[turn..][..TURN], dice);
        }
    }
}

fn reroll(bytes: &mut [u8], dice: &mut impl Dice) {
    bytes.fill_with(|| dice.roll(u8::MAX.into()) as u8);
}
