use super::{ConditionId, GateId, TaskId, TaskRef, TimerPolicy};
use juc::Limit;
use juc::scheduled::AfterFailure;
use std::time::Duration;

/// One step of a thread, a task or a hook.
#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    /// `execute T`, perhaps with `x100` and `every 2ms`.
    Execute(Submission),
    /// `submit T`, with the same modifiers.
    Submit(Submission),
    /// `schedule T 10ms`, `schedule-at-rate T 0s 5s` or `schedule-with-delay T 0s 5s`. The
    /// submission has the first delay.
    Schedule(Submission, Option<Repetition>),
    /// `set-remove-on-cancel on` and the like.
    SetPolicy(TimerPolicy, bool),
    /// `invoke-all T U`, perhaps with `within 1s`. Each submission is of one copy.
    InvokeAll(Vec<Submission>, Option<Duration>),
    /// `invoke-any T U`, perhaps with `within 1s`.
    InvokeAny(Vec<Submission>, Option<Duration>),
    /// `get T`, perhaps with a timeout.
    Get(FutureRef, Option<Duration>),
    /// `cancel T`.
    Cancel(FutureRef),
    /// `cancel T interrupt`.
    CancelAndInterrupt(FutureRef),
    /// `forget T`: drops the handle that `submit` gave.
    Forget(FutureRef),
    /// `purge`.
    Purge,
    /// `offer T`, straight to the queue.
    Offer(Submission),
    /// `put T`, straight to the queue, perhaps with `within 1s`.
    Put(Submission, Option<Duration>),
    /// `poll`, straight from the queue.
    Poll,
    /// `take`, straight from the queue, perhaps with a timeout.
    Take(Option<Duration>),
    /// `drain`, straight from the queue.
    Drain,
    /// `set-capacity 8`.
    SetCapacity(Limit),
    /// `shutdown-gracefully 1s 1s`.
    ShutdownGracefully(Duration, Duration),
    /// `remove T`.
    Remove(TaskRef),
    /// `shutdown`.
    Shutdown,
    /// `shutdown-now`.
    ShutdownNow,
    /// `await-termination`, perhaps with a timeout.
    AwaitTermination(Option<Duration>),
    /// `prestart`: starts one core worker.
    Prestart,
    /// `prestart all`: starts every missing core worker.
    PrestartAll,
    /// `set-core 2`.
    SetCore(usize),
    /// `set-max 4`.
    SetMax(Limit),
    /// `resize 2 4`.
    Resize(usize, Limit),
    /// `set-keep-alive 1s`.
    SetKeepAlive(Duration),
    /// `set-core-timeout on`.
    SetCoreTimeout(bool),
    /// `sleep 10ms`, with both ends equal, or `sleep 20ms..80ms`.
    Sleep(Duration, Duration),
    /// `work 10ms` or `work 20ms..80ms`: a sleep that ignores interrupts.
    Work(Duration, Duration),
    /// `wait gate`.
    Wait(GateId),
    /// `open gate`.
    Open(GateId),
    /// `settle`.
    Settle,
    /// `panic`.
    Panic,
    /// `interrupt client` or `interrupt self`.
    Interrupt(Target),
    /// `fail-next-spawn`: the next thread fails to start, where Java throws.
    FailNextSpawn,
    /// `decline-next-spawn`: the factory makes no thread, where Java's returns null.
    DeclineNextSpawn,
    /// `expect CONDITION`.
    Expect(ConditionId),
    /// `if CONDITION: STEP`. The inner step is never another `if`.
    If(ConditionId, Box<Step>),
}

impl Step {
    /// What it hands in, to the pool or straight to its queue. An `if` hands in nothing itself.
    pub fn submissions(&self) -> &[Submission] {
        match self {
            Self::Execute(one)
            | Self::Submit(one)
            | Self::Offer(one)
            | Self::Put(one, _)
            | Self::Schedule(one, _) => std::slice::from_ref(one),
            Self::InvokeAll(several, _) | Self::InvokeAny(several, _) => several,
            _ => &[],
        }
    }
}

/// How a periodic task repeats.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Repetition {
    /// Where each period begins.
    pub cadence: Cadence,
    /// The period, which the pool refuses if it is zero.
    pub period: Duration,
    /// `GoOn` if the step says `go-on`.
    pub after_failure: AfterFailure,
}

/// Where a period begins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cadence {
    /// When the last run was due.
    FixedRate,
    /// When the last run ended.
    FixedDelay,
}

/// The futures that a step names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FutureRef {
    /// The task, or one instance of it.
    pub tasks: TaskRef,
    /// The instances, from the first up to the second, that the step's own thread hands in later.
    /// A bare name leaves them out, as the step could only wait for them for ever.
    pub not_yet: (usize, usize),
}

/// What a step hands in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Submission {
    /// The task.
    pub task: TaskId,
    /// How many instances, at least 1.
    pub copies: usize,
    /// The time from when one copy is due to when the next is.
    pub every: Option<Duration>,
    /// Its place in a priority queue.
    pub priority: Option<i64>,
    /// How long a delay queue holds it back.
    pub delay: Option<Duration>,
    /// In `[threads]`, the first copy's instance, from 0, counted in the order of the file. `None`
    /// in a task or a hook, which may run any number of times.
    pub first_instance: Option<usize>,
}

/// Whom an `interrupt` step interrupts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// The thread at this place in [`Scenario::threads`](super::Scenario::threads).
    Thread(usize),
    /// `self`: the thread that takes the step.
    Current,
}
