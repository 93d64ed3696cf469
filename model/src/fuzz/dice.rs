use crate::generate::Dice;

/// Dice that read a fuzzer's bytes: one for each roll, and [`PART`](Self::PART) for each part.
///
/// ```
/// use juc_model::{fuzz::ByteDice, generate::Dice};
///
/// let mut dice = ByteDice::new(&[7, 0, 0, 0, 0, 0, 0, 0, 2]);
/// assert_eq!(dice.roll(4), 2);
/// dice.begin_part(1);
/// assert_eq!([dice.roll(9), dice.roll(9)], [2, 0]);
/// ```
#[derive(Clone, Debug)]
pub struct ByteDice<'a> {
    bytes: &'a [u8],
    next: usize,
}

impl<'a> ByteDice<'a> {
    /// The bytes of each part. One that rolls more often reads on into the next.
    pub const PART: usize = 8;

    /// Dice at the start of the first part of `bytes`.
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, next: 0 }
    }
}

impl Dice for ByteDice<'_> {
    fn roll(&mut self, most: usize) -> usize {
        let byte = self.bytes.get(self.next).copied().unwrap_or_default();
        self.next += 1;
        usize::from(byte) % most.saturating_add(1)
    }

    fn begin_part(&mut self, part: usize) {
        self.next = part * Self::PART;
    }
}
