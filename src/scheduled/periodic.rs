use crate::runtime::Runtime;
use std::time::Duration;

/// When a periodic task runs, for [`schedule_periodic`](super::ScheduledExecutorService::schedule_periodic).
///
/// ```
/// use juc::scheduled::{AfterFailure, Periodic};
/// use juc::{ScheduledExecutorService, ScheduledThreadPoolExecutor};
/// use std::time::Duration;
///
/// let pool = ScheduledThreadPoolExecutor::builder().build()?;
/// let every_minute = Periodic::at_fixed_rate(Duration::ZERO, Duration::from_secs(60));
/// pool.schedule_periodic(every_minute.after_failure(AfterFailure::GoOn), || println!("alive"))?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[must_use]
pub struct Periodic {
    pub(super) initial_delay: Duration,
    pub(super) period: Duration,
    counted_from: CountedFrom,
    pub(crate) after_failure: AfterFailure,
}

/// Where a period begins: the sign of the JDK's `period`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum CountedFrom {
    DueTime,
    EndOfRun,
}

/// What a periodic task does when a run panics. Either way the panic goes to the pool's
/// [failure handler](crate::Builder::on_failure).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum AfterFailure {
    /// It never runs again, as in Java, and its handle has the panic's message.
    #[default]
    Stop,
    /// It runs again when it is next due.
    GoOn,
}

impl Periodic {
    /// Each run is due `period` after the last was due. Runs never overlap, and those that are
    /// missed are made up one straight after another.
    pub fn at_fixed_rate(initial_delay: Duration, period: Duration) -> Self {
        let (counted_from, after_failure) = (CountedFrom::DueTime, AfterFailure::default());
        Self { initial_delay, period, counted_from, after_failure }
    }

    /// Each run is due `delay` after the last has ended.
    pub fn with_fixed_delay(initial_delay: Duration, delay: Duration) -> Self {
        Self { counted_from: CountedFrom::EndOfRun, ..Self::at_fixed_rate(initial_delay, delay) }
    }

    /// Sets what follows a run that panics.
    pub fn after_failure(self, after_failure: AfterFailure) -> Self {
        Self { after_failure, ..self }
    }

    /// `setNextRunTime`, after the run that was `due`.
    pub(crate) fn next_run_time<R: Runtime>(self, due: Duration) -> Duration {
        match self.counted_from {
            CountedFrom::DueTime => due.saturating_add(self.period),
            CountedFrom::EndOfRun => R::now().saturating_add(self.period),
        }
    }
}
