//! Threads, queue length and rejections over time.

/// The count in ctl, the length of the queue, and the rejections so far.
type Levels = [u64; 3];

/// Each change of the levels, with its time in nanoseconds.
#[derive(Default)]
pub(crate) struct Series {
    changes: Vec<(u64, Levels)>,
    /// When something last happened to a task. Later, workers only time out.
    pub(crate) end: u64,
}

impl Series {
    pub(super) fn note(&mut self, now: u64, levels: Levels) {
        if self.changes.last().is_none_or(|&(_, last)| last != levels) {
            self.changes.push((now, levels));
        }
    }

    /// Cuts the time up to `end` into `count` equal slices, after one for the instant 0. Gives
    /// the time at which each ends and the highest levels in it, so that no brief peak is lost.
    pub(crate) fn slices(&self, count: u64) -> Vec<(u64, Levels)> {
        let mut changes = self.changes.iter().peekable();
        let mut current = Levels::default();
        let slice = |number: u64| {
            let until = (u128::from(self.end) * u128::from(number) / u128::from(count)) as u64;
            let mut highest = current;
            while let Some(&(_, levels)) = changes.next_if(|&&(time, _)| time <= until) {
                current = levels;
                highest = std::array::from_fn(|place| highest[place].max(levels[place]));
            }
            (until, highest)
        };
        (0..=count).map(slice).collect()
    }
}
