import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.RejectedExecutionHandler;
import java.util.concurrent.RunnableScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;

/** The JDK's pool, with the scenario's hooks and a thread factory that can be made to fail. */
final class Pool {
    enum SpawnFault { FAIL, DECLINE }

    /** No thread can be started with a stack of this many bytes. */
    private static final long UNOBTAINABLE_STACK = 1L << 60;
    private static final int MOST_THREADS = 2_000;
    /** Short of a stack overflow, which could strike inside a lock or inside the driver. */
    private static final int MOST_DEPTH = 200;
    private static final int COUNT_BITS = 29;

    final ThreadPoolExecutor executor;
    final WatchedQueue queue;
    final Internals.WaitList termination;
    final Queue<SpawnFault> spawnFaults = new ConcurrentLinkedQueue<>();
    private final AtomicInteger ctl;
    private final RejectedExecutionHandler policy;
    private final Run run;

    Pool(Run run, Plan plan) {
        this.run = run;
        executor = plan.isScheduled() ? new Scheduled(plan) : new Plain(plan);
        queue = (WatchedQueue) executor.getQueue();
        termination = Internals.termination(executor);
        ctl = Internals.ctl(executor);
        policy = plan.newPolicy();
        plan.timerPolicies.forEach(this::setTimerPolicy);
        executor.allowCoreThreadTimeOut(plan.coreTimeout);
        executor.setThreadFactory(this::newThread);
        executor.setRejectedExecutionHandler((task, same) -> handleRejection(task));
    }

    private final class Plain extends ThreadPoolExecutor {
        Plain(Plan plan) {
            super(plan.core, plan.max, plan.keepAlive, TimeUnit.NANOSECONDS,
                    new WatchedQueue(run, plan.newQueue(run.ledger)));
        }

        @Override
        public void execute(Runnable task) {
            var actor = Actor.current();
            run.ledger.jobOf(task).attempts++;
            try {
                if (++actor.depth > MOST_DEPTH) throw run.abandon("recursion");
                // Give whatever would end a recursion the chance to happen.
                if (actor.depth % 16 == 0) run.pause();
                super.execute(task);
            } finally {
                actor.depth--;
            }
        }

        @Override protected void beforeExecute(Thread worker, Runnable task) { before(task); }
        @Override protected void afterExecute(Runnable task, Throwable thrown) { callHook("after"); }
        @Override protected void terminated() { callHook("terminated"); }
    }

    private final class Scheduled extends ScheduledThreadPoolExecutor {
        Scheduled(Plan plan) {
            super(plan.core);
            setKeepAliveTime(plan.keepAlive, TimeUnit.NANOSECONDS);
            Internals.replaceQueue(this, new WatchedQueue(run, getQueue()));
        }

        /** A wrapper would lose its place in the heap, and with that remove-on-cancel. */
        @Override
        protected <V> RunnableScheduledFuture<V> decorateTask(Runnable timer, RunnableScheduledFuture<V> future) {
            ((Timer) timer).attach(future);
            return future;
        }

        @Override protected void beforeExecute(Thread worker, Runnable task) { before(task); }
        @Override protected void afterExecute(Runnable task, Throwable thrown) { callHook("after"); }
        @Override protected void terminated() { callHook("terminated"); }
    }

    ScheduledThreadPoolExecutor scheduler() {
        return (ScheduledThreadPoolExecutor) executor;
    }

    void setTimerPolicy(String name, boolean on) {
        switch (name) {
            case "delayed-after-shutdown" -> scheduler().setExecuteExistingDelayedTasksAfterShutdownPolicy(on);
            case "periodic-after-shutdown" -> scheduler().setContinueExistingPeriodicTasksAfterShutdownPolicy(on);
            case "remove-on-cancel" -> scheduler().setRemoveOnCancelPolicy(on);
            default -> throw new IllegalStateException(name);
        }
    }

    static boolean isFailedStart(Throwable thrown) {
        return thrown instanceof OutOfMemoryError
                && String.valueOf(thrown.getMessage()).contains("thread");
    }

    ReentrantLock mainLock() {
        return termination.lock();
    }

    long gauge(String name) {
        return switch (name) {
            case "workers" -> ctl.get() & ((1 << COUNT_BITS) - 1);
            case "state-bits" -> ctl.get() >>> COUNT_BITS;
            case "pool-size" -> executor.getPoolSize();
            case "largest" -> executor.getLargestPoolSize();
            case "active" -> executor.getActiveCount();
            case "queued" -> queue.size();
            case "completed" -> executor.getCompletedTaskCount();
            case "task-count" -> executor.getTaskCount();
            case "core" -> executor.getCorePoolSize();
            case "max" -> executor.getMaximumPoolSize();
            default -> throw new IllegalStateException(name);
        };
    }

    static boolean needsMainLock(String gauge) {
        return switch (gauge) {
            case "pool-size", "largest", "active", "completed", "task-count" -> true;
            default -> false;
        };
    }

    String state() {
        return switch (ctl.get() >> COUNT_BITS) {
            case -1 -> "running";
            case 0 -> "shutdown";
            case 1 -> "stop";
            case 2 -> "tidying";
            default -> "terminated";
        };
    }

    /** A scenario drops the list. */
    void shutdownNowAndDrop() {
        executor.shutdownNow().forEach(task -> run.ledger.jobOf(task).settle("returned"));
    }

    boolean terminatesWithin(long timeout) throws InterruptedException {
        return Actor.current().await(Actor.Wait.TERMINATION, timeout,
                nanos -> executor.awaitTermination(nanos, TimeUnit.NANOSECONDS));
    }

    private void before(Runnable task) {
        var job = run.ledger.jobOf(task);
        job.onWorker = true;
        try {
            callHook("before");
        } catch (Run.Panic panic) {
            job.settle("failed");
            throw panic;
        }
    }

    private void handleRejection(Runnable task) {
        var job = run.ledger.jobOf(task);
        callHook("rejected");
        int attempts = job.attempts;
        policy.rejectedExecution(task, executor);
        // If it was not handed in again, it has been run, in which case that fate stands, or dropped.
        if (job.attempts == attempts) job.settle("discarded");
    }

    private void callHook(String hook) {
        run.shake();
        run.ledger.count(hook);
        // The interrupt was meant for whatever runs this hook, so pass it on.
        if (!run.plan.hooks.get(hook).runUntilInterrupted(run)) Thread.currentThread().interrupt();
    }

    private Thread newThread(Runnable worker) {
        run.shake();
        run.leaveIfOver();
        if (run.clock.alive().size() >= MOST_THREADS) throw run.abandon("threads");
        var fault = spawnFaults.poll();
        if (fault == SpawnFault.DECLINE) {
            Actor.current().declinedSpawns++;
            return null;
        }
        return new Actor(run, worker, fault == SpawnFault.FAIL ? UNOBTAINABLE_STACK : 0);
    }
}
