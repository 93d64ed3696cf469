import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.RejectedExecutionHandler;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;

/** The JDK's pool, with the scenario's hooks and a thread factory that can be made to fail. */
final class Pool extends ThreadPoolExecutor {
    enum SpawnFault { FAIL, DECLINE }

    /** No thread can be started with a stack of this many bytes. */
    private static final long UNOBTAINABLE_STACK = 1L << 60;
    private static final int MOST_THREADS = 2_000;
    /** Short of a stack overflow, which could strike inside a lock or inside the driver. */
    private static final int MOST_DEPTH = 200;
    private static final int COUNT_BITS = 29;

    final WatchedQueue queue;
    final Internals.WaitList termination = Internals.termination(this);
    final Queue<SpawnFault> spawnFaults = new ConcurrentLinkedQueue<>();
    private final AtomicInteger ctl = Internals.ctl(this);
    private final RejectedExecutionHandler policy;
    private final Run run;

    Pool(Run run, Plan plan) {
        super(plan.core, plan.max, plan.keepAlive, TimeUnit.NANOSECONDS,
                new WatchedQueue(run, plan.newQueue(run.ledger)));
        this.run = run;
        queue = (WatchedQueue) getQueue();
        policy = plan.newPolicy();
        allowCoreThreadTimeOut(plan.coreTimeout);
        setThreadFactory(this::newThread);
        setRejectedExecutionHandler((task, pool) -> handleRejection(task));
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
            case "pool-size" -> getPoolSize();
            case "largest" -> getLargestPoolSize();
            case "active" -> getActiveCount();
            case "queued" -> queue.size();
            case "completed" -> getCompletedTaskCount();
            case "task-count" -> getTaskCount();
            case "core" -> getCorePoolSize();
            case "max" -> getMaximumPoolSize();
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
        shutdownNow().forEach(task -> run.ledger.jobOf(task).settle("returned"));
    }

    boolean terminatesWithin(long timeout) throws InterruptedException {
        return Actor.current().await(Actor.Wait.TERMINATION, timeout,
                nanos -> awaitTermination(nanos, TimeUnit.NANOSECONDS));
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

    @Override
    protected void beforeExecute(Thread worker, Runnable task) {
        var job = run.ledger.jobOf(task);
        job.onWorker = true;
        try {
            callHook("before");
        } catch (Run.Panic panic) {
            job.settle("failed");
            throw panic;
        }
    }

    @Override
    protected void afterExecute(Runnable task, Throwable thrown) {
        callHook("after");
    }

    @Override
    protected void terminated() {
        callHook("terminated");
    }

    private void handleRejection(Runnable task) {
        var job = run.ledger.jobOf(task);
        callHook("rejected");
        int attempts = job.attempts;
        policy.rejectedExecution(task, this);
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
