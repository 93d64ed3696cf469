//! The settings that can change while a pool runs, and the rules that they must keep.

use super::lifecycle::Reach;
use super::{ConfigError, Ctl, PoolHandle, SpawnError};
use crate::runtime::{Atomic, Lock, Runtime};
use crate::{Limit, Repair, Semantics};
use std::hash::Hash;
use std::time::Duration;

/// How [`Limit::Unbounded`] is stored: Java's `Integer.MAX_VALUE`, which masks to the most workers
/// that ctl can count.
const UNBOUNDED: u32 = i32::MAX as u32;

impl<R: Runtime> PoolHandle<R> {
    /// How many workers the pool starts before it queues a task, and keeps when idle.
    pub fn core_pool_size(&self) -> usize {
        self.shared.core_pool_size.get() as usize
    }

    /// How many workers the pool may have.
    pub fn maximum_pool_size(&self) -> Limit {
        limit_of(self.shared.maximum_pool_size.get())
    }

    /// How long a worker that may time out waits for a task.
    pub fn keep_alive_time(&self) -> Duration {
        Duration::from_nanos(self.shared.keep_alive_nanos.get())
    }

    /// Whether workers within the core size time out too.
    pub fn allows_core_thread_time_out(&self) -> bool {
        self.shared.allow_core_thread_time_out.get()
    }

    /// Whether the pool keeps the JDK's defects.
    pub fn semantics(&self) -> Semantics {
        self.shared.semantics
    }

    /// Changes the core size. Raising it starts workers for queued tasks. After lowering it,
    /// surplus workers leave once they have been idle for the keep-alive time.
    ///
    /// # Errors
    /// `size` is above the maximum size, or too large. Nothing has changed.
    #[track_caller]
    pub fn set_core_pool_size(&self, size: usize) -> Result<(), ConfigError> {
        let pool = &*self.shared;
        R::scope("set_core_pool_size", (), |()| {
            let core = stored_size(size, pool.semantics)?;
            let growth = self.check_and_set(|| {
                check_order(core, pool.maximum_pool_size.get())?;
                Ok(self.replace_core(core))
            })?;
            self.follow_core(core, growth)
        })
    }

    /// Changes the maximum size. After lowering it, surplus workers leave when they are next idle.
    ///
    /// # Errors
    /// `size` is 0, below the core size, or too large. Nothing has changed.
    #[track_caller]
    pub fn set_maximum_pool_size(&self, size: impl Into<Limit>) -> Result<(), ConfigError> {
        let pool = &*self.shared;
        R::scope("set_maximum_pool_size", size.into(), |size| {
            let maximum = stored_maximum(size, pool.semantics)?;
            self.check_and_set(|| {
                check_order(pool.core_pool_size.get(), maximum)?;
                pool.maximum_pool_size.set(maximum);
                Ok(())
            })?;
            self.follow_maximum(maximum);
            Ok(())
        })
    }

    /// Changes both sizes at once, whichever way they move.
    ///
    /// Java has no such method. Under [`Semantics::Jdk`] this does what Java programs do: it sets
    /// the core size and then the maximum, and either may fail.
    ///
    /// ```
    /// let pool = juc::ThreadPoolExecutor::builder().core_pool_size(2).build()?;
    /// assert!(pool.set_core_pool_size(8).is_err());
    /// pool.resize(8, 16)?;
    /// assert_eq!(pool.core_pool_size(), 8);
    /// # Ok::<(), juc::ConfigError>(())
    /// ```
    ///
    /// # Errors
    /// `maximum` is 0 or below `core`, or either is too large. Nothing has changed.
    #[track_caller]
    pub fn resize(&self, core: usize, maximum: impl Into<Limit>) -> Result<(), ConfigError> {
        let pool = &*self.shared;
        R::scope("resize", maximum.into(), |maximum| {
            if !pool.semantics.repairs(Repair::SettersCross) {
                self.set_core_pool_size(core)?;
                return self.set_maximum_pool_size(maximum);
            }
            let (core, maximum) = stored_sizes(core, maximum, pool.semantics)?;
            let growth = self.check_and_set(|| {
                // In this order, a reader of both never finds them crossed.
                if core > pool.maximum_pool_size.get() {
                    pool.maximum_pool_size.set(maximum);
                    return Ok(self.replace_core(core));
                }
                let growth = self.replace_core(core);
                pool.maximum_pool_size.set(maximum);
                Ok(growth)
            })?;
            // A count above the maximum is above the core size too, so this serves for both.
            self.follow_core(core, growth)
        })
    }

    /// Changes the keep-alive time. Shortening it starts the wait of idle workers afresh.
    ///
    /// # Errors
    /// `time` is zero while core workers may time out. Nothing has changed.
    #[track_caller]
    pub fn set_keep_alive_time(&self, time: Duration) -> Result<(), ConfigError> {
        let pool = &*self.shared;
        R::scope("set_keep_alive_time", (), |()| {
            let nanos = stored_time(time);
            let shortened = self.check_and_set(|| {
                if nanos == 0 && pool.allow_core_thread_time_out.get() {
                    return Err(ConfigError::ZeroKeepAlive);
                }
                let shortened = nanos < pool.keep_alive_nanos.get();
                pool.keep_alive_nanos.set(nanos);
                Ok(shortened)
            })?;
            if shortened {
                self.interrupt_idle_workers(Reach::All);
            }
            Ok(())
        })
    }

    /// Sets whether workers within the core size time out too.
    ///
    /// # Errors
    /// `allow` is true while the keep-alive time is zero. Nothing has changed.
    #[track_caller]
    pub fn allow_core_thread_time_out(&self, allow: bool) -> Result<(), ConfigError> {
        let pool = &*self.shared;
        R::scope("allow_core_thread_time_out", (), |()| {
            let changed = self.check_and_set(|| {
                if allow && pool.keep_alive_nanos.get() == 0 {
                    return Err(ConfigError::ZeroKeepAlive);
                }
                let changed = allow != pool.allow_core_thread_time_out.get();
                if changed {
                    pool.allow_core_thread_time_out.set(allow);
                }
                Ok(changed)
            })?;
            if changed && allow {
                self.interrupt_idle_workers(Reach::All);
            }
            Ok(())
        })
    }

    /// The JDK takes no lock here, so another setter can come between the check and the write.
    fn check_and_set<T: Hash>(
        &self,
        change: impl Fn() -> Result<T, ConfigError> + Sync,
    ) -> Result<T, ConfigError> {
        let pool = &*self.shared;
        R::scope("", (), |()| {
            let _main_lock =
                pool.semantics.repairs(Repair::SettersCross).then(|| pool.main_lock.lock());
            change()
        })
    }

    /// Returns by how much the core size grew.
    fn replace_core(&self, core: u32) -> u32 {
        let growth = core.saturating_sub(self.shared.core_pool_size.get());
        self.shared.core_pool_size.set(core);
        growth
    }

    /// The part of `setCorePoolSize` after the write.
    fn follow_core(&self, core: u32, growth: u32) -> Result<(), ConfigError> {
        let queue = &self.shared.queue;
        if self.counts_more_than(core) {
            self.interrupt_idle_workers(Reach::All);
        } else if growth > 0 {
            for _ in 0..queue.len().min(growth as usize) {
                let added = match self.add_idle_core_worker() {
                    // The rescue that has followed stands in for this worker.
                    Err(_) if self.shared.semantics.repairs(Repair::SpawnFailure) => true,
                    Err(SpawnError::Failed(_)) => return Err(ConfigError::ThreadFailed),
                    Err(SpawnError::Declined) => false,
                    Ok(added) => added,
                };
                if !added || queue.is_empty() {
                    break;
                }
            }
        }
        Ok(())
    }

    fn follow_maximum(&self, maximum: u32) {
        if self.counts_more_than(maximum) {
            self.interrupt_idle_workers(Reach::All);
        }
    }

    fn counts_more_than(&self, size: u32) -> bool {
        R::scope("", (), |()| self.shared.ctl.get().worker_count() > size)
    }
}

/// Checks a core size and a maximum together.
pub(super) fn stored_sizes(
    core: usize,
    maximum: Limit,
    semantics: Semantics,
) -> Result<(u32, u32), ConfigError> {
    let sizes = (stored_size(core, semantics)?, stored_maximum(maximum, semantics)?);
    check_order(sizes.0, sizes.1).map(|()| sizes)
}

/// Saturates at 584 years.
pub(crate) fn stored_time(time: Duration) -> u64 {
    time.as_nanos().try_into().unwrap_or(u64::MAX)
}

fn stored_size(size: usize, semantics: Semantics) -> Result<u32, ConfigError> {
    let most = if semantics.repairs(Repair::SizeMasked) { Ctl::COUNT_MASK } else { UNBOUNDED };
    u32::try_from(size).ok().filter(|&size| size <= most).ok_or(ConfigError::TooLarge(size))
}

fn stored_maximum(maximum: Limit, semantics: Semantics) -> Result<u32, ConfigError> {
    match maximum {
        Limit::AtMost(0) => Err(ConfigError::ZeroMaximum),
        Limit::AtMost(size) => stored_size(size, semantics),
        Limit::Unbounded => Ok(UNBOUNDED),
    }
}

fn check_order(core: u32, maximum: u32) -> Result<(), ConfigError> {
    if core > maximum {
        let (core, maximum) = (core as usize, limit_of(maximum));
        return Err(ConfigError::CoreAboveMaximum { core, maximum });
    }
    Ok(())
}

fn limit_of(maximum: u32) -> Limit {
    if maximum == UNBOUNDED { Limit::Unbounded } else { Limit::AtMost(maximum as usize) }
}
