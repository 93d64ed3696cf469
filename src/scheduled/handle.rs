use crate::runtime::{Atomic, Os, Runtime};
use crate::{TaskError, TaskHandle};
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::Duration;

/// A [`TaskHandle`] that knows when its task is due: Java's `ScheduledFuture`.
///
/// Dropping it does not cancel the task. A periodic task is done only once it has been cancelled or
/// has failed.
///
/// ```
/// use juc::{ScheduledExecutorService, ScheduledThreadPoolExecutor};
/// use std::time::Duration;
///
/// let pool = ScheduledThreadPoolExecutor::builder().build()?;
/// let timer = pool.schedule(Duration::from_secs(3600), || println!("an hour on"))?;
/// assert!(timer.delay() > Duration::from_secs(3000));
/// assert!(timer.cancel());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct ScheduledHandle<T: Send + 'static, R: Runtime = Os> {
    pub(super) handle: TaskHandle<T, R>,
    pub(super) due: Due<R>,
}

#[derive(Hash)]
pub(super) enum Due<R: Runtime> {
    Fixed(Duration),
    /// In nanoseconds, up to 584 years. The task moves it on after each run.
    Moving(Arc<R::Atomic<u64>>),
}

impl<T: Send + 'static, R: Runtime> ScheduledHandle<T, R> {
    /// The time until the task is next due, which is zero if it is overdue: Java's `getDelay`.
    pub fn delay(&self) -> Duration {
        let due = match &self.due {
            Due::Fixed(due) => *due,
            Due::Moving(nanos) => Duration::from_nanos(nanos.get()),
        };
        due.saturating_sub(R::now())
    }
}

impl<T: Send + 'static, R: Runtime> Deref for ScheduledHandle<T, R> {
    type Target = TaskHandle<T, R>;

    fn deref(&self) -> &TaskHandle<T, R> {
        &self.handle
    }
}

impl<T: Send + 'static, R: Runtime> From<ScheduledHandle<T, R>> for TaskHandle<T, R> {
    fn from(scheduled: ScheduledHandle<T, R>) -> Self {
        scheduled.handle
    }
}

impl<T: Send + 'static, R: Runtime> Future for ScheduledHandle<T, R> {
    type Output = Result<T, TaskError>;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Self::Output> {
        Pin::new(&mut self.handle).poll(context)
    }
}

impl<T: Send + 'static, R: Runtime> Hash for ScheduledHandle<T, R> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.handle, &self.due).hash(state);
    }
}

impl<T: Send + 'static, R: Runtime> fmt::Debug for ScheduledHandle<T, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("ScheduledHandle");
        fields.field("state", &self.state()).field("delay", &self.delay()).finish()
    }
}
