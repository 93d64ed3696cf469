//! `FutureTask`'s state machine, step for step.

use super::TaskError;
use super::waiters::Waiters;
use crate::executor::Origin;
use crate::failure::contain;
use crate::fork_join::with_stand_in;
use crate::runtime::{Atomic, Mutex, Opaque, Runtime, Word};
use crate::sync::{Timeout, WaitError};
use crate::thread::Thread;
use crate::{DropReason, Failure, Panic, Repair, Ticket};
use std::hash::{Hash, Hasher};
use std::ops::ControlFlow::{Break, Continue};
use std::task::Waker;

/// The states of the JDK's `FutureTask`, in its order.
///
/// From `New` there are four ways: through `Completing` to `Normal` or to `Exceptional`; to
/// `Cancelled`; and through `Interrupting` to `Interrupted`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum State {
    /// Waiting to run, or running.
    New,
    /// The outcome is being stored.
    Completing,
    /// The task returned a value.
    Normal,
    /// The task panicked, or was dropped before it ran.
    Exceptional,
    /// It was cancelled without an interrupt.
    Cancelled,
    /// It is being cancelled, and the interrupt may still be on its way.
    Interrupting,
    /// It was cancelled, and the interrupt has been sent.
    Interrupted,
}

impl Word for State {
    #[inline]
    fn to_bits(self) -> u64 {
        self as u64
    }

    #[inline]
    fn from_bits(bits: u64) -> Self {
        use State::{Cancelled, Completing, Exceptional, Interrupted, Interrupting, New, Normal};
        [New, Completing, Normal, Exceptional, Cancelled, Interrupting, Interrupted][bits as usize]
    }
}

/// Java's `mayInterruptIfRunning`.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum IfRunning {
    Interrupt,
    LetBe,
}

/// A future of any type, as its pool sees it.
pub(crate) trait Cancellable {
    fn is_cancelled(&self) -> bool;
    /// `cancel(false)`, by someone who holds the task.
    fn cancel_unqueued(&self);
}

/// What a task and its handles share.
pub(super) struct Promise<T: Send + 'static, R: Runtime> {
    pub(super) state: R::Atomic<State>,
    cells: R::Mutex<Cells<T, R>>,
    pub(super) origin: Origin<R>,
    /// The task's ticket. It is made last, so in a model it stands for all of the above.
    pub(super) ticket: Ticket<R>,
}

/// The JDK's other fields. Each use of one is a critical section of its own, as a volatile access is.
struct Cells<T, R: Runtime> {
    runner: Option<Thread<R>>,
    outcome: Outcome<T, R>,
    waiters: Waiters<R>,
    audience: Audience,
}

/// Who will hear of a failure.
#[derive(Clone, Copy, PartialEq, Hash)]
enum Audience {
    /// The owning handle still exists, so someone may yet read it.
    Owner,
    NoOne,
    /// The failure handler has had it, or is about to.
    Told,
}

pub(super) enum Outcome<T, R: Runtime> {
    /// Not yet stored, or taken out.
    Absent,
    Value(Opaque<T, R>),
    Panicked(Opaque<Box<Panic>, R>),
    Dropped(DropReason),
}

/// Whether `await_done` has put its thread among the waiters.
#[derive(Clone, Copy, PartialEq, Hash)]
enum Queued {
    No,
    Yes,
}

impl<T: Send + 'static, R: Runtime> Promise<T, R> {
    #[inline]
    pub(super) fn new(origin: Origin<R>) -> Self {
        let cells = Cells {
            runner: None,
            outcome: Outcome::Absent,
            waiters: Waiters::default(),
            audience: Audience::Owner,
        };
        let (state, cells) = (Atomic::new("future_state", State::New), Mutex::new("future", cells));
        Self { state, cells, origin, ticket: Ticket::new() }
    }

    pub(super) fn set_runner(&self, runner: Option<Thread<R>>) {
        self.with_cells(runner, |cells, runner| cells.runner = runner);
    }

    /// `set` and `setException`. Gives the outcome back if the future was cancelled first.
    pub(super) fn set(&self, outcome: Outcome<T, R>) -> Option<Outcome<T, R>> {
        R::scope("set", outcome, |outcome| {
            if !self.state.compare_and_set(State::New, State::Completing) {
                return Some(outcome);
            }
            let end = if matches!(outcome, Outcome::Value(_)) {
                State::Normal
            } else {
                State::Exceptional
            };
            let unread = self.with_cells(outcome, |cells, outcome| {
                cells.outcome = outcome;
                cells.take_unread()
            });
            self.state.set(end);
            self.finish_completion();
            self.dispose_of(unread);
            None
        })
    }

    /// Ends a run, and returns the state after it.
    pub(super) fn release_runner(&self) -> State {
        self.set_runner(None);
        // A canceller that saw this runner has yet to interrupt it. Left to land later, that
        // interrupt would hit the thread's next task.
        let state = self.state.get();
        if state == State::Interrupting {
            self.state.spin_while(State::Interrupting);
        }
        state
    }

    /// Its task is dropped with a run still to make. Returns whether anyone is told of that.
    pub(super) fn dropped(&self, reason: DropReason) -> bool {
        let is_told = self.origin.repairs(Repair::DroppedFutureHangs) && R::is_running();
        if is_told {
            self.set(Outcome::Dropped(reason));
        }
        is_told
    }

    #[track_caller]
    pub(super) fn cancel(&self, if_running: IfRunning) -> bool {
        R::scope("cancel", (), |()| {
            let cancelled = self.set_cancelled(if_running);
            if cancelled && let Some(task) = self.origin.withdraw_cancelled(self.ticket) {
                contain::<R>(|| drop(task));
            }
            cancelled
        })
    }

    /// The failure that is about to be stored goes to the failure handler by another way.
    pub(super) fn will_be_reported(&self) {
        self.with_cells((), |cells, ()| cells.audience = Audience::Told);
    }

    /// The waiting part of `get`. Returns a state past `Completing`.
    #[track_caller]
    pub(super) fn wait(&self, timeout: Timeout) -> Result<State, WaitError> {
        R::scope("get", (), |()| match self.state.get() {
            State::New | State::Completing => with_stand_in::<R, _>(|| {
                self.poll_for_end(timeout);
                self.await_done(timeout)
            }),
            state => Ok(state),
        })
    }

    /// Takes the outcome of a future that has been seen in `state`.
    pub(super) fn report(&self, state: State) -> Result<T, TaskError> {
        if state >= State::Cancelled {
            return Err(TaskError::Cancelled);
        }
        match self.with_cells((), |cells, ()| cells.take_outcome()) {
            Outcome::Value(value) => Ok(value.into_inner()),
            Outcome::Panicked(panic) => Err(TaskError::Panicked(*panic.into_inner())),
            Outcome::Dropped(reason) => Err(TaskError::Dropped(reason)),
            Outcome::Absent => Err(TaskError::Taken),
        }
    }

    /// The state, once it is not `Completing`.
    pub(super) fn settled_state(&self) -> State {
        R::repeat("", (), |()| match self.state.get() {
            State::Completing => {
                self.state.spin_while(State::Completing);
                Continue(())
            }
            state => Break(state),
        })
    }

    /// Has `waker` woken at completion, in place of any earlier one. The caller looks again after.
    pub(super) fn wake_at_completion(&self, waker: Waker) {
        drop(self.with_cells(Opaque::new(waker), |cells, waker| cells.waiters.set_waker(waker)));
    }

    /// The owning handle is gone. Of this and `set`, whichever comes second reports a failure.
    pub(super) fn disown(&self) {
        if self.origin.repairs(Repair::FailureUnseen) {
            self.dispose_of(self.with_cells((), |cells, ()| {
                if cells.audience == Audience::Owner {
                    cells.audience = Audience::NoOne;
                }
                cells.take_unread()
            }));
        }
    }

    /// `FutureTask.cancel`.
    fn set_cancelled(&self, if_running: IfRunning) -> bool {
        let next = match if_running {
            IfRunning::Interrupt => State::Interrupting,
            IfRunning::LetBe => State::Cancelled,
        };
        if !(self.state.get() == State::New && self.state.compare_and_set(State::New, next)) {
            return false;
        }
        if if_running == IfRunning::Interrupt {
            R::scope("", (), |()| {
                if let Some(runner) = self.with_cells((), |cells, ()| cells.runner.clone()) {
                    runner.interrupt();
                }
            });
            self.state.set(State::Interrupted);
        }
        self.finish_completion();
        true
    }

    /// A thread that polls is not among the waiters, so the runner has no one to wake.
    fn poll_for_end(&self, timeout: Timeout) {
        if !timeout.has_expired() {
            R::spin_until(|| self.state.get() > State::Completing);
        }
    }

    fn await_done(&self, timeout: Timeout) -> Result<State, WaitError> {
        let me = Thread::<R>::current();
        R::repeat("await_done", (timeout, Queued::No), |(left, queued)| {
            let remove_waiter = || {
                if queued == Queued::Yes {
                    self.with_cells((), |cells, ()| cells.waiters.remove(&me));
                }
            };
            match self.state.get() {
                // `is_done` may already have said yes, so neither an interrupt nor time ends this.
                State::Completing => self.state.spin_while(State::Completing),
                State::New if me.clear_interrupt() => {
                    remove_waiter();
                    return Break(Err(WaitError::Interrupted));
                }
                State::New if left.has_expired() => {
                    remove_waiter();
                    let state = if queued == Queued::Yes { self.state.get() } else { State::New };
                    return Break(
                        (state > State::Completing).then_some(state).ok_or(WaitError::TimedOut),
                    );
                }
                State::New if queued == Queued::No => {
                    self.with_cells((), |cells, ()| cells.waiters.add(me.clone()));
                    return Continue((left, Queued::Yes));
                }
                State::New => return Continue((me.park(left), queued)),
                done => return Break(Ok(done)),
            }
            Continue((left, queued))
        })
    }

    fn finish_completion(&self) {
        R::scope("finish_completion", (), |()| {
            self.with_cells((), |cells, ()| std::mem::take(&mut cells.waiters)).wake_all();
        });
    }

    fn dispose_of(&self, unread: Option<Opaque<Box<Panic>, R>>) {
        if let Some(panic) = unread {
            self.origin.report(Failure::Unread(*panic.into_inner()));
        }
    }

    #[inline(always)]
    fn with_cells<I: Send + 'static, O: Hash>(
        &self,
        input: I,
        access: impl Fn(&mut Cells<T, R>, I) -> O + Sync,
    ) -> O {
        R::scope("", input, |input| access(&mut self.cells.lock(), input))
    }
}

impl<T: Send + 'static, R: Runtime> Cancellable for Promise<T, R> {
    fn is_cancelled(&self) -> bool {
        R::scope("", (), |()| self.state.get() >= State::Cancelled)
    }

    fn cancel_unqueued(&self) {
        R::scope("cancel", (), |()| _ = self.set_cancelled(IfRunning::LetBe));
    }
}

impl<T, R: Runtime> Cells<T, R> {
    /// Why a task was dropped can be told any number of times.
    fn take_outcome(&mut self) -> Outcome<T, R> {
        match self.outcome {
            Outcome::Dropped(reason) => Outcome::Dropped(reason),
            _ => std::mem::replace(&mut self.outcome, Outcome::Absent),
        }
    }

    /// Leaves the message behind, for any shared handle.
    fn take_unread(&mut self) -> Option<Opaque<Box<Panic>, R>> {
        match &mut self.outcome {
            Outcome::Panicked(panic) if self.audience == Audience::NoOne => {
                let echo = Opaque::new(Box::new(panic.get().echo()));
                Some(std::mem::replace(panic, echo))
            }
            _ => None,
        }
    }
}

// Derived, these two would ask for `T: Hash`.
impl<T, R: Runtime> Hash for Cells<T, R> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let Self { runner, outcome, waiters, audience } = self;
        (runner, outcome, waiters, audience).hash(state);
    }
}

impl<T, R: Runtime> Hash for Outcome<T, R> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::mem::discriminant(self).hash(state);
        match self {
            Self::Absent => {}
            Self::Value(value) => value.hash(state),
            Self::Panicked(panic) => panic.hash(state),
            Self::Dropped(reason) => reason.hash(state),
        }
    }
}
