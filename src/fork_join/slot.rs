//! Where a [`fork`](super::fork) leaves its result. A `TaskHandle` would do, at several times the
//! cost: this has one reader, no interrupts and no list of waiters.

use super::Local;
use super::frame::Caught;
use crate::failure::{catch, contain};
use crate::runtime::{Atomic, Mutex, Opaque, Runtime, Word};
use crate::{DropReason, Panic, Task, TaskError};
use std::sync::Arc;

pub(super) struct Slot<T: Send + 'static, R: Runtime> {
    pub(super) status: R::Atomic<Status>,
    /// Filled before the status becomes `Done`, and left empty if the task is dropped.
    result: R::Mutex<Option<Opaque<Caught<T>, R>>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Status {
    Pending,
    /// Pending, with no handle left to read the result.
    Disowned,
    Done,
    Cancelled,
}

impl Word for Status {
    #[inline]
    fn to_bits(self) -> u64 {
        self as u64
    }

    #[inline]
    fn from_bits(bits: u64) -> Self {
        [Self::Pending, Self::Disowned, Self::Done, Self::Cancelled][bits as usize & 0b11]
    }
}

/// The task's hold on the slot. It settles the slot however the task ends.
struct Writer<T: Send + 'static, R: Runtime>(Option<Arc<Slot<T, R>>>);

impl<T: Send + 'static, R: Runtime> Slot<T, R> {
    /// Makes the task that runs `compute`, and its slot.
    pub(super) fn with_task(compute: impl FnOnce() -> T + Send + 'static) -> (Arc<Self>, Task<R>) {
        let status = Atomic::new("fork_status", Status::Pending);
        let slot = Arc::new(Self { status, result: Mutex::new("fork_result", None) });
        let writer = Writer(Some(Arc::clone(&slot)));
        (slot, Task::from(move || writer.run(compute)))
    }

    pub(super) fn is(&self, status: Status) -> bool {
        R::scope("", (), |()| self.status.get() == status)
    }

    /// The result of a task that is no longer pending. If it was dropped, that was for `reason`.
    pub(super) fn report(&self, reason: DropReason) -> Result<T, TaskError> {
        if self.is(Status::Cancelled) {
            return Err(TaskError::Cancelled);
        }
        let result = self.take().ok_or(TaskError::Dropped(reason))?;
        result.into_inner().map_err(|panic| TaskError::Panicked(Panic::new(panic)))
    }

    /// Of this and `finish`, whichever comes second disposes of the result.
    pub(super) fn disown(&self) {
        R::scope("", (), |()| {
            if !self.status.compare_and_set(Status::Pending, Status::Disowned)
                && self.is(Status::Done)
            {
                self.dispose();
            }
        });
    }

    fn finish(&self) {
        let done_unless_cancelled =
            |status| if status == Status::Cancelled { status } else { Status::Done };
        if self.status.get_and_update(done_unless_cancelled) != Status::Pending {
            self.dispose();
        }
    }

    fn dispose(&self) {
        match self.take().map(Opaque::into_inner) {
            Some(Err(panic)) => Local::<R>::with(|local| local.report_unread(panic)),
            Some(Ok(value)) => contain::<R>(|| drop(value)),
            None => {}
        }
    }

    fn take(&self) -> Option<Opaque<Caught<T>, R>> {
        R::scope("", (), |()| self.result.lock().take())
    }
}

impl<T: Send + 'static, R: Runtime> Writer<T, R> {
    fn run(mut self, compute: impl FnOnce() -> T) {
        let Some(slot) = self.0.take() else { return };
        if slot.is(Status::Cancelled) {
            return contain::<R>(|| drop(compute));
        }
        let result = Opaque::new(catch::<R, _>(compute));
        *slot.result.lock() = Some(result);
        slot.finish();
    }
}

impl<T: Send + 'static, R: Runtime> Drop for Writer<T, R> {
    fn drop(&mut self) {
        if let Some(slot) = self.0.take().filter(|_| R::is_running()) {
            slot.finish();
        }
    }
}
