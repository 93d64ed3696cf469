use crate::runtime::Word;
use std::fmt;

/// Where a pool is in its life. A pool only ever moves to a greater state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(i32)]
pub enum RunState {
    /// Accepts tasks and runs queued ones.
    Running = -1 << Ctl::COUNT_BITS,
    /// Accepts nothing, but runs what is queued.
    Shutdown = 0,
    /// Accepts nothing, takes nothing from the queue, and interrupts running tasks.
    Stop = 1 << Ctl::COUNT_BITS,
    /// Has no workers left, and is running the terminated hook.
    Tidying = 2 << Ctl::COUNT_BITS,
    /// The terminated hook has returned.
    Terminated = 3 << Ctl::COUNT_BITS,
}

impl RunState {
    /// The five states, in order.
    pub const ALL: [Self; 5] =
        [Self::Running, Self::Shutdown, Self::Stop, Self::Tidying, Self::Terminated];

    /// The JDK's name for it, such as `RUNNING`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Running => "RUNNING",
            Self::Shutdown => "SHUTDOWN",
            Self::Stop => "STOP",
            Self::Tidying => "TIDYING",
            Self::Terminated => "TERMINATED",
        }
    }
}

impl fmt::Display for RunState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// A pool's control word: its [`RunState`] in the top 3 bits and its worker count in the other 29.
///
/// No update changes both. They share a word so that an update of one succeeds only while the
/// other is as it was read: a worker is counted only while the pool still wants one, and the pool
/// tidies only while no worker is counted.
///
/// The count is of reserved slots, not of live threads. It rises before a thread exists and falls
/// before that thread has left the worker set.
///
/// ```
/// use juc::pool::{Ctl, RunState};
///
/// let ctl = Ctl::new(RunState::Running, 2);
/// assert_eq!(ctl.bits(), (-1 << 29) | 2);
/// assert_eq!(ctl.to_string(), "RUNNING/2");
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Ctl(i32);

impl Ctl {
    /// How many bits hold the worker count.
    pub const COUNT_BITS: u32 = i32::BITS - 3;

    /// The greatest worker count, and the mask for its bits.
    pub const COUNT_MASK: u32 = (1 << Self::COUNT_BITS) - 1;

    /// Packs a state and a count.
    ///
    /// # Panics
    /// If `worker_count` is above [`COUNT_MASK`](Self::COUNT_MASK).
    #[inline]
    pub const fn new(state: RunState, worker_count: u32) -> Self {
        assert!(worker_count <= Self::COUNT_MASK, "the worker count needs more than 29 bits");
        Self(state as i32 | worker_count as i32)
    }

    /// The word as the JDK holds it.
    pub const fn bits(self) -> i32 {
        self.0
    }

    /// The state.
    #[inline]
    pub const fn run_state(self) -> RunState {
        match self.0 >> Self::COUNT_BITS {
            ..0 => RunState::Running,
            0 => RunState::Shutdown,
            1 => RunState::Stop,
            2 => RunState::Tidying,
            3.. => RunState::Terminated,
        }
    }

    /// The number of reserved worker slots.
    #[inline]
    pub const fn worker_count(self) -> u32 {
        self.0 as u32 & Self::COUNT_MASK
    }

    /// Whether the state is `RUNNING`, the only negative one.
    #[inline]
    pub const fn is_running(self) -> bool {
        self.0 < RunState::Shutdown as i32
    }

    /// Whether the state is `state` or a later one, whatever the count.
    #[inline]
    pub const fn is_at_least(self, state: RunState) -> bool {
        self.0 >= state as i32
    }

    /// The word with one more worker. The count must be below [`COUNT_MASK`](Self::COUNT_MASK).
    #[must_use]
    pub const fn incremented(self) -> Self {
        Self(self.0.wrapping_add(1))
    }

    /// The word with one worker fewer. The count must be above 0.
    #[must_use]
    pub const fn decremented(self) -> Self {
        Self(self.0.wrapping_sub(1))
    }
}

impl Word for Ctl {
    #[inline]
    fn to_bits(self) -> u64 {
        self.0.to_bits()
    }

    #[inline]
    fn from_bits(bits: u64) -> Self {
        Self(i32::from_bits(bits))
    }
}

impl fmt::Display for Ctl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.run_state(), self.worker_count())
    }
}

impl fmt::Debug for Ctl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
