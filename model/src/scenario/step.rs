use super::{ConditionId, GateId, TaskId, TaskRef};
use juc::Limit;
use std::time::Duration;

/// One step of a thread, a task or a hook.
#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    /// `execute T`, perhaps with `x100` and `every 2ms`.
    Execute(Submission),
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

/// What an `execute` step hands in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Submission {
    /// The task.
    pub task: TaskId,
    /// How many instances, at least 1.
    pub copies: usize,
    /// The time from when one copy is due to when the next is.
    pub every: Option<Duration>,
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
