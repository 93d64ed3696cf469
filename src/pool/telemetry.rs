//! What a pool tells the `metrics` and `tracing` crates. With neither feature, all of it is empty.
//!
//! Nothing here reads the pool or feeds back into it, so a model sees the same steps either way.
#![cfg_attr(not(all(feature = "metrics", feature = "tracing")), allow(unused_variables, dead_code))]

use super::{Reason, RunState};
use crate::Failure;
use crate::runtime::Runtime;

/// Logs an event of the pool. A subscriber is a user's code, so its panic is contained.
macro_rules! trace {
    ($self:ident, $level:ident, $($event:tt)*) => {
        #[cfg(feature = "tracing")]
        crate::failure::contain::<crate::runtime::Os>(|| tracing::$level!(target: "juc", pool = $self.name, $($event)*));
    };
}

/// Updates one of the pool's meters. A recorder is a user's code too.
macro_rules! meter {
    ($self:ident . $($update:tt)*) => {
        #[cfg(feature = "metrics")]
        crate::failure::contain::<crate::runtime::Os>(|| $self.meters.$($update)*);
    };
}

pub(super) struct Telemetry {
    #[cfg(feature = "tracing")]
    name: String,
    #[cfg(feature = "metrics")]
    meters: Meters,
}

/// Registered once, so that an update looks nothing up.
#[cfg(feature = "metrics")]
struct Meters {
    completed: metrics::Counter,
    rejected: metrics::Counter,
    failures: metrics::Counter,
    workers_started: metrics::Counter,
    workers: metrics::Gauge,
    active: metrics::Gauge,
    queued: metrics::Gauge,
    queue_usage: metrics::Gauge,
}

#[cfg(feature = "metrics")]
impl Meters {
    fn register(pool: &str) -> Self {
        let counter = |name: &'static str| metrics::counter!(name, "pool" => pool.to_owned());
        let gauge = |name: &'static str| metrics::gauge!(name, "pool" => pool.to_owned());
        Self {
            completed: counter("juc_tasks_completed_total"),
            rejected: counter("juc_tasks_rejected_total"),
            failures: counter("juc_failures_total"),
            workers_started: counter("juc_workers_started_total"),
            workers: gauge("juc_workers"),
            active: gauge("juc_tasks_active"),
            queued: gauge("juc_tasks_queued"),
            queue_usage: gauge("juc_queue_usage"),
        }
    }
}

impl Telemetry {
    #[inline]
    pub(super) fn new(name: &str) -> Self {
        Self {
            #[cfg(feature = "tracing")]
            name: name.to_owned(),
            #[cfg(feature = "metrics")]
            meters: Meters::register(name),
        }
    }

    #[inline]
    pub(super) fn entered(&self, state: RunState) {
        trace!(self, info, state = state.name(), "state changed");
    }

    #[inline]
    pub(super) fn worker_started(&self) {
        meter!(self.workers_started.increment(1));
        meter!(self.workers.increment(1));
        trace!(self, debug, "worker started");
    }

    #[inline]
    pub(super) fn worker_stopped(&self) {
        meter!(self.workers.decrement(1));
        trace!(self, debug, "worker stopped");
    }

    #[inline]
    pub(super) fn task_started(&self) {
        meter!(self.active.increment(1));
    }

    #[inline]
    pub(super) fn task_ended(&self) {
        meter!(self.active.decrement(1));
        meter!(self.completed.increment(1));
    }

    #[inline]
    pub(super) fn rejected(&self, reason: &Reason) {
        meter!(self.rejected.increment(1));
        trace!(self, warn, %reason, "task rejected");
    }

    #[inline]
    pub(super) fn failed<R: Runtime>(&self, failure: &Failure<R>) {
        meter!(self.failures.increment(1));
        trace!(self, error, %failure, "failure");
    }
}

#[cfg(feature = "metrics")]
impl<R: Runtime> super::PoolHandle<R> {
    /// Sets the two gauges of the queue, which are sampled. Call it on a timer or before a scrape.
    pub fn publish_queue_metrics(&self) {
        let (stats, meters) = (self.stats(), &self.shared.telemetry.meters);
        meters.queued.set(stats.queued as f64);
        meters.queue_usage.set(stats.queue_usage());
    }
}
