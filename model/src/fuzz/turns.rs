use crate::sim::{Move, Scheduler};

/// A turn names a seat. Threads take the seats in rotation, and the clock has the one after them.
const THREAD_SEATS: u8 = 7;
const SEATS: u8 = THREAD_SEATS + 1;

/// A turn's point in any range is this many parts of it, at most.
const FRACTIONS: u8 = u8::MAX / SEATS;

/// Longer than any call into the pool, but finite, so that a thread which spins gives way.
const LONG_TURN: u32 = 1000;

/// A scheduler that reads a fuzzer's bytes as turns of two bytes each.
///
/// | bits | meaning |
/// | --- | --- |
/// | first byte, low 3 | Who moves: a thread's number modulo 7, or 7 for one tick of the clock. |
/// | first byte, high 5 | How far into a range each number that it draws is. |
/// | second byte | 1 to 128: 1 to 16 steps. 129 to 192: 17 to 48 steps. Else until it blocks. |
///
/// Most races need only a few switches, which this spells in a few bytes. A turn names its thread,
/// and is skipped if that cannot move, so changing one turn does not change what the others mean.
/// After the last, the threads have long turns in rotation and time passes only when none can move,
/// so every run is fair and goes on to its end.
///
/// ```
/// use juc_model::fuzz::Turns;
/// use juc_model::sim::{Move, Scheduler, ThreadId};
///
/// let enabled = [Move::Thread(ThreadId(0)), Move::Thread(ThreadId(1)), Move::Tick];
/// let mut turns = Turns::new(&[1, 16, 5, 0, 7, 0]);
/// let moves = [(); 5].map(|()| turns.next_move(&enabled).unwrap());
/// assert_eq!(moves, [1, 1, 2, 0, 0].map(|place| enabled[place]));
/// ```
#[derive(Clone, Debug)]
pub struct Turns<'a> {
    coming: std::slice::Iter<'a, [u8; 2]>,
    current: Turn,
}

#[derive(Clone, Copy, Debug)]
struct Turn {
    mover: Move,
    steps_left: u32,
    fraction: u8,
}

impl<'a> Turns<'a> {
    /// The scheduler for `bytes`. An odd byte at the end is left out.
    pub fn new(bytes: &'a [u8]) -> Self {
        let current = Turn { mover: Move::Tick, steps_left: 0, fraction: 0 };
        Self { coming: bytes.as_chunks().0.iter(), current }
    }
}

impl Turn {
    fn read([who, length]: [u8; 2], enabled: &[Move]) -> Option<Self> {
        let mover = *enabled.iter().find(|&&mover| seat(mover) == who % SEATS)?;
        let steps_left = match (mover, length) {
            (Move::Tick, _) => 1,
            (_, 1..=128) => length.div_ceil(8).into(),
            (_, 129..=192) => 16 + u32::from(length - 128).div_ceil(2),
            _ => LONG_TURN,
        };
        Some(Self { mover, steps_left, fraction: who / SEATS })
    }

    fn next_in_rotation(self, enabled: &[Move]) -> Self {
        let later = enabled.iter().find(|&&mover| mover > self.mover && mover != Move::Tick);
        let mover = *later.unwrap_or(&enabled[0]);
        Self { mover, steps_left: if mover == Move::Tick { 1 } else { LONG_TURN }, fraction: 0 }
    }
}

fn seat(mover: Move) -> u8 {
    match mover {
        Move::Thread(thread) => (thread.0 % usize::from(THREAD_SEATS)) as u8,
        Move::Tick => THREAD_SEATS,
    }
}

impl Scheduler for Turns<'_> {
    fn next_move(&mut self, enabled: &[Move]) -> Option<Move> {
        if self.current.steps_left == 0 || !enabled.contains(&self.current.mover) {
            let spelled = self.coming.find_map(|&bytes| Turn::read(bytes, enabled));
            self.current = spelled.unwrap_or_else(|| self.current.next_in_rotation(enabled));
        }
        self.current.steps_left -= 1;
        Some(self.current.mover)
    }

    fn choose(&mut self, most: u64) -> Option<u64> {
        let parts = u128::from(most) * u128::from(self.current.fraction);
        Some((parts / u128::from(FRACTIONS)) as u64)
    }
}
