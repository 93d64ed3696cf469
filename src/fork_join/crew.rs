//! Who works in a pool, and what each is doing. This is plain data under one lock, which is taken
//! only to sleep, to wake, to block or to shut down.

use super::deque::Deque;
use super::lineage::ForkId;
use crate::RunState;
use crate::runtime::{Runtime, Word};
use crate::sync::Condition;
use crate::thread::Thread;
use std::sync::Arc;

#[derive(Hash)]
pub(super) struct Crew<R: Runtime> {
    pub(super) state: RunState,
    /// A seat is never removed. The next worker to start takes a vacant one.
    pub(super) seats: Vec<Seat<R>>,
    pub(super) termination: Condition<R>,
}

#[derive(Hash)]
pub(super) struct Seat<R: Runtime> {
    pub(super) deque: Arc<Deque<R>>,
    pub(super) member: Option<Member<R>>,
}

#[derive(Hash)]
pub(super) struct Member<R: Runtime> {
    pub(super) thread: Thread<R>,
    pub(super) activity: Activity,
    /// How many calls of `managed_block` it is in.
    pub(super) blocks: usize,
}

#[derive(Clone, Copy, PartialEq, Hash)]
pub(super) enum Activity {
    /// Starting, looking for a task or running one.
    Working,
    /// Asleep with no task and an empty deque.
    Idle,
    /// Asleep in a join of this fork.
    Joining(ForkId),
}

/// How many workers a pool is to have.
#[derive(Clone, Copy)]
pub(super) struct Sizes {
    pub(super) parallelism: usize,
    pub(super) maximum: usize,
}

/// What the frequent paths need to know of the crew, in a word that they read without the lock.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Summary {
    pub(super) staffing: Staffing,
    pub(super) has_joiners: bool,
    pub(super) is_shut_down: bool,
    pub(super) is_stopped: bool,
    pub(super) seats: u16,
}

/// The active workers, against the parallelism.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Staffing {
    /// There are too few, and one can be woken or started.
    Short,
    Full,
    /// Workers that waited have come back, and their spares are still at work.
    Over,
}

impl<R: Runtime> Crew<R> {
    pub(super) fn new() -> Self {
        Self { state: RunState::Running, seats: Vec::new(), termination: Condition::default() }
    }

    pub(super) fn members(&self) -> impl Iterator<Item = &Member<R>> {
        self.seats.iter().filter_map(|seat| seat.member.as_ref())
    }

    pub(super) fn member(&mut self, seat: usize) -> &mut Member<R> {
        self.seats[seat].member.as_mut().expect("a worker keeps its seat until it leaves")
    }

    pub(super) fn size(&self) -> usize {
        self.members().count()
    }

    pub(super) fn count(&self, activity: Activity) -> usize {
        self.members().filter(|member| member.activity == activity).count()
    }

    /// Marks the first member that `is_chosen` as working. The caller must unpark it.
    pub(super) fn rouse(&mut self, is_chosen: impl Fn(Activity) -> bool) -> Option<Thread<R>> {
        self.seats.iter_mut().find_map(|seat| {
            let member = seat.member.as_mut().filter(|member| is_chosen(member.activity))?;
            member.activity = Activity::Working;
            Some(member.thread.clone())
        })
    }

    /// Seats a worker that has yet to be started.
    pub(super) fn enrol(&mut self, thread: Thread<R>) -> usize {
        let seat = self.seats.iter().position(|seat| seat.member.is_none()).unwrap_or_else(|| {
            self.seats.push(Seat { deque: Arc::new(Deque::new(self.seats.len())), member: None });
            self.seats.len() - 1
        });
        self.seats[seat].member = Some(Member { thread, activity: Activity::Working, blocks: 0 });
        seat
    }

    pub(super) fn staffing(&self, sizes: Sizes) -> Staffing {
        let is_active = |it: &&Member<R>| it.activity == Activity::Working && it.blocks == 0;
        let active = self.members().filter(is_active).count();
        let can_recruit = self.state < RunState::Tidying
            && (self.size() < sizes.maximum || self.count(Activity::Idle) > 0);
        if active > sizes.parallelism {
            Staffing::Over
        } else if active < sizes.parallelism && can_recruit {
            Staffing::Short
        } else {
            Staffing::Full
        }
    }

    pub(super) fn summary(&self, sizes: Sizes) -> Summary {
        Summary {
            staffing: self.staffing(sizes),
            has_joiners: self.members().any(|it| matches!(it.activity, Activity::Joining(_))),
            is_shut_down: self.state >= RunState::Shutdown,
            is_stopped: self.state >= RunState::Stop,
            seats: self.seats.len() as u16,
        }
    }
}

impl Word for Summary {
    #[inline]
    fn to_bits(self) -> u64 {
        self.staffing as u64
            | u64::from(self.has_joiners) << 2
            | u64::from(self.is_shut_down) << 3
            | u64::from(self.is_stopped) << 4
            | u64::from(self.seats) << 8
    }

    #[inline]
    fn from_bits(bits: u64) -> Self {
        Self {
            staffing: match bits & 0b11 {
                0 => Staffing::Short,
                1 => Staffing::Full,
                _ => Staffing::Over,
            },
            has_joiners: bits & 1 << 2 != 0,
            is_shut_down: bits & 1 << 3 != 0,
            is_stopped: bits & 1 << 4 != 0,
            seats: (bits >> 8) as u16,
        }
    }
}
