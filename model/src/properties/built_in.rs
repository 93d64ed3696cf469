use crate::worded::worded;

worded! {
    /// A property that every scenario is checked for, unless it skips it. Where several break at
    /// once, a report leads with the earliest here.
    BuiltIn {
        /// The state moves only along the edges of the lifecycle.
        LifecycleOrder = "lifecycle-order",
        /// The count in ctl is the slots reserved and not given back, each within its bound.
        CtlCount = "ctl-count",
        /// At `TIDYING` no worker is counted or running a task, and the hook runs once.
        TidyingEmpty = "tidying-empty",
        /// A body starts at most once, or if periodic never overlaps itself, and never starts if its caller was told that it would not.
        RunAtMostOnce = "run-at-most-once",
        /// No run of a scheduled task starts before it is due.
        NeverEarly = "never-early",
        /// No fair cycle spins with no time passing.
        NoLivelock = "no-livelock",
        /// No accepted task is left pending for good.
        AcceptedTaskSettles = "accepted-task-settles",
        /// No future is left pending for good, and none changes its result.
        FutureSettles = "future-settles",
        /// A rejection saw a closed pool, a full one, or a thread fail to start.
        RejectionHasCause = "rejection-has-cause",
        /// A submission that starts after a shutdown call has returned is never accepted.
        ClosedAfterShutdown = "closed-after-shutdown",
        /// Neither `shutdown` nor a setter interrupts a running task.
        ShutdownSparesRunning = "shutdown-spares-running",
        /// Once `shutdown-now` has returned, every task on a worker has been interrupted.
        StopInterruptsRunning = "stop-interrupts-running",
        /// Before `STOP`, no task starts with an interrupt that was meant for something else.
        NoStrayInterrupt = "no-stray-interrupt",
        /// Once the setters have returned, core is at most max.
        CoreWithinMax = "core-within-max",
        /// A pool that was shut down and whose tasks end reaches `TERMINATED`.
        Terminates = "terminates",
        /// Every thread ends, idle workers aside.
        NoDeadlock = "no-deadlock",
        /// When no thread can move without time passing, no due task is queued beside an idle worker.
        NoLostWakeup = "no-lost-wakeup",
        /// Where steps use the queue directly, its replies are those of a sequential queue.
        QueueLinearizable = "queue-linearizable",
    }
}
