//! What a stopped thread is about to do, and when it can.

use crate::harness::{Placement, Question};
use std::time::Duration;

/// A shared object of one execution. A thread has one too, which says whether it has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ObjectId(pub u32);

impl ObjectId {
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

/// A thread of one execution. They are numbered from 0 in the order in which they were started.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ThreadId(pub usize);

/// The object whose word is the time in nanoseconds.
pub(crate) const CLOCK: ObjectId = ObjectId(0);

/// A step is one of these and the thread's own code after it. Releasing a lock is not one: it
/// cannot wait, and no other thread can tell it from a release that comes later.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Op {
    Start,
    Read(ObjectId),
    /// Anything that may change the object.
    Write(ObjectId),
    SpinWhile(ObjectId, u64),
    Lock(ObjectId),
    Park(ObjectId),
    /// Asks the search for the id of a new object with this label. Only a tracked run stops here.
    Create(&'static str),
    /// Asks for a number up to and including this one.
    Choose(u64, Coverage),
    /// Comes before an event.
    Pause(Placement),
    /// Waits until no other thread can move.
    Settle,
    Ask(Question),
    Ended,
}

/// Which answers to a choice a search tries.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Coverage {
    Every,
    BothEnds,
}

impl Coverage {
    /// The answers to try, for a choice up to `most`, which is not 0.
    pub(crate) fn answers(self, most: u64) -> impl Iterator<Item = u64> {
        let between = if self == Self::Every { 1..most } else { 0..0 };
        [0].into_iter().chain(between).chain([most])
    }
}

impl Op {
    /// The object that it touches.
    #[inline]
    pub(crate) fn object(self) -> Option<ObjectId> {
        match self {
            Self::Read(object) | Self::Write(object) => Some(object),
            _ => self.awaited(),
        }
    }

    /// The same, on `rename` of its object.
    pub(crate) fn renamed(mut self, rename: impl Fn(ObjectId) -> ObjectId) -> Self {
        if let Self::Read(object)
        | Self::Write(object)
        | Self::SpinWhile(object, _)
        | Self::Lock(object)
        | Self::Park(object) = &mut self
        {
            *object = rename(*object);
        }
        self
    }

    /// The object that it may have to wait for.
    #[inline]
    pub(crate) fn awaited(self) -> Option<ObjectId> {
        match self {
            Self::SpinWhile(object, _) | Self::Lock(object) | Self::Park(object) => Some(object),
            _ => None,
        }
    }

    /// Whether it has to wait while its object holds `word`.
    #[inline]
    pub(crate) fn is_blocked_by(self, word: u64) -> bool {
        match self {
            Self::SpinWhile(_, unwanted) => word == unwanted,
            Self::Lock(_) => word != 0,
            Self::Park(_) => !Permit(word).ends_a_park(),
            _ => false,
        }
    }
}

/// A parker's word: the permit, and the time left of a timed park. It holds no absolute time, so
/// the same wait is the same state whenever it happens.
#[derive(Clone, Copy)]
pub(crate) struct Permit(pub(crate) u64);

impl Permit {
    const GIVEN: u64 = 1;
    const TIMED: u64 = 2;
    const FLAG_BITS: u32 = 2;
    /// 146 years.
    pub(crate) const LONGEST: Duration = Duration::from_nanos(u64::MAX >> Self::FLAG_BITS);

    /// `timeout` is at most [`LONGEST`](Self::LONGEST).
    pub(crate) fn timed(timeout: Duration) -> Self {
        Self((timeout.as_nanos() as u64) << Self::FLAG_BITS | Self::TIMED)
    }

    pub(crate) fn given(self) -> Self {
        Self(self.0 | Self::GIVEN)
    }

    pub(crate) fn is_given(self) -> bool {
        self.0 & Self::GIVEN != 0
    }

    /// The nanoseconds left, which are 0 if the park is not timed.
    pub(crate) fn left(self) -> u64 {
        self.0 >> Self::FLAG_BITS
    }

    /// `nanos` is at most [`left`](Self::left).
    pub(crate) fn after(self, nanos: u64) -> Self {
        Self(self.0 - (nanos << Self::FLAG_BITS))
    }

    fn ends_a_park(self) -> bool {
        self.is_given() || self.0 == Self::TIMED
    }
}

/// The nanoseconds to the earliest deadline, unless there is none or it lies past `until`.
pub(crate) fn tick_length(
    permits: impl Iterator<Item = Permit>,
    now: u64,
    until: Option<Duration>,
) -> Option<u64> {
    let length = permits.map(Permit::left).filter(|&left| left > 0).min()?;
    let then = Duration::from_nanos(now.saturating_add(length));
    until.is_none_or(|until| then <= until).then_some(length)
}
