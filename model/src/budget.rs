//! Limits on time and memory.

use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};
use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};

/// How often the process's memory is measured, and progress reported.
const POLL_INTERVAL: Duration = Duration::from_millis(20);

/// How many units of work pass between two looks at the clock. A state is one unit.
const WORK_PER_LOOK: u32 = 2048;

static IS_INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// What a search or a simulation may use. Past either limit, its verdict is `incomplete`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Limits {
    /// Wall-clock time. `None` is no limit.
    pub time: Option<Duration>,
    /// Resident bytes of the whole process. `None` is three quarters of what is free at the start,
    /// so that the machine does not swap.
    pub memory: Option<u64>,
}

impl Limits {
    /// Ends all work in this process that has a limit on time, now and from now on, with
    /// [`Cutoff::Interrupted`]. It is for a handler of Ctrl-C. Work with no such limit goes on, so
    /// that a violation which was found can still be shown.
    pub fn interrupt() {
        IS_INTERRUPTED.store(true, Ordering::Relaxed);
    }
}

/// Why a search or a simulation stopped short.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cutoff {
    /// It reached this limit on time.
    Time(Duration),
    /// It reached this limit on memory.
    Memory(u64),
    /// It reached this limit on states.
    States(u64),
    /// More objects were alive at once than the search can follow. A worker has four or five.
    TooManyObjects,
    /// Tasks and hooks called one another so deeply that a real thread's stack would be at risk.
    TooDeep,
    /// The same steps gave another result the second time, so some state is hidden from the search.
    Nondeterminism,
    /// A simulation took a great many steps in which no task got any further.
    NoProgress,
    /// It reached this limit on schedules.
    Schedules(u64),
    /// A run took more steps than this, which is all that its engine can follow.
    Steps(u64),
    /// A run started more threads than this, which is all that its engine can follow.
    Threads(usize),
    /// More threads than this were alive at once, which is all that the simulator has stacks for.
    LiveThreads(usize),
    /// The scenario hands in more tasks than this, so a search of it was not begun.
    Tasks(usize),
    /// [`Limits::interrupt`] was called.
    Interrupted,
}

impl fmt::Display for Cutoff {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Time(limit) => write!(f, "out of time at {}", humantime::format_duration(limit)),
            Self::Memory(limit) => write!(f, "out of memory at {} MB", limit.div_ceil(1_000_000)),
            Self::States(limit) => write!(f, "stopped at {limit} states"),
            Self::TooManyObjects => f.write_str("more than about 25 workers were alive at once"),
            Self::TooDeep => f.write_str("a task or a hook recurses without end"),
            Self::Nondeterminism => f.write_str("the same steps gave two different results"),
            Self::NoProgress => f.write_str("a million steps took no task any further"),
            Self::Schedules(limit) => write!(f, "stopped at {limit} schedules"),
            Self::Steps(limit) => write!(f, "a run took more than {limit} steps"),
            Self::Threads(limit) => write!(f, "a run started more than {limit} threads"),
            Self::LiveThreads(limit) => write!(f, "more than {limit} threads were alive at once"),
            Self::Tasks(limit) => write!(f, "more than {limit} tasks to search"),
            Self::Interrupted => f.write_str("interrupted"),
        }
    }
}

/// [`Limits`] being spent.
pub(crate) struct Budget {
    limits: Limits,
    start: Instant,
    work: u32,
    next_poll: Duration,
    /// Made at the first poll, which a short search never reaches.
    system: Option<System>,
}

/// Whether [`Budget::spend`] has just measured the process, which is also the time to show progress.
#[derive(PartialEq)]
pub(crate) enum Polled {
    Yes,
    No,
}

impl Budget {
    pub(crate) fn new(limits: Limits) -> Self {
        // A limit on memory that the user chose is worth measuring at once.
        let next_poll = if limits.memory.is_some() { Duration::ZERO } else { POLL_INTERVAL };
        Self { limits, start: Instant::now(), work: WORK_PER_LOOK, next_poll, system: None }
    }

    pub(crate) fn elapsed(&self) -> Duration {
        self.start.elapsed()
    }

    #[inline]
    pub(crate) fn spend(&mut self, work: u32) -> Result<Polled, Cutoff> {
        self.work = self.work.saturating_add(work);
        if self.work < WORK_PER_LOOK { Ok(Polled::No) } else { self.look() }
    }

    #[cold]
    fn look(&mut self) -> Result<Polled, Cutoff> {
        self.work = 0;
        if self.limits.time.is_some() && IS_INTERRUPTED.load(Ordering::Relaxed) {
            return Err(Cutoff::Interrupted);
        }
        let elapsed = self.elapsed();
        if let Some(limit) = self.limits.time.filter(|&limit| elapsed >= limit) {
            return Err(Cutoff::Time(limit));
        }
        if elapsed < self.next_poll {
            return Ok(Polled::No);
        }
        self.next_poll = elapsed + POLL_INTERVAL;
        let system = self.system.get_or_insert_with(System::new);
        let resident = resident_bytes(system);
        let limit =
            *self.limits.memory.get_or_insert_with(|| resident + free_bytes(system) / 4 * 3);
        if resident > limit { Err(Cutoff::Memory(limit)) } else { Ok(Polled::Yes) }
    }
}

fn resident_bytes(system: &mut System) -> u64 {
    let me = Pid::from_u32(std::process::id());
    let memory = ProcessRefreshKind::nothing().without_tasks().with_memory();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[me]), false, memory);
    system.process(me).map_or(0, |process| process.memory())
}

fn free_bytes(system: &mut System) -> u64 {
    system.refresh_memory();
    // A container's own "free" leaves out its page cache, which the kernel would give back.
    let in_container =
        system.cgroup_limits().map(|group| group.total_memory.saturating_sub(group.rss));
    in_container.unwrap_or(u64::MAX).min(system.available_memory())
}
