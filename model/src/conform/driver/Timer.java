import java.util.concurrent.RunnableScheduledFuture;
import java.util.concurrent.TimeUnit;

/**
 * A job on a scheduled pool. The pool makes its future, which cannot be subclassed, and may cancel
 * it unasked. So the job's fate is read from that future.
 */
final class Timer implements Runnable, Handle {
    private final Run run;
    private final Job job;
    /** What execute was given, which settles the job itself, or null. */
    private final Runnable command;
    private RunnableScheduledFuture<?> future;
    /** The fate that stands if the future is not cancelled first. */
    private volatile String earned = "failed";

    private Timer(Run run, Job job, Runnable command) {
        this.run = run;
        this.job = job;
        this.command = command;
    }

    /** The JDK's execute and submit are schedule with no delay. */
    static Timer once(Run run, Job job, Runnable command) {
        var timer = new Timer(run, job, command);
        job.follow(() -> run.pool.scheduler().schedule(timer, job.delay, TimeUnit.NANOSECONDS));
        return timer;
    }

    static Timer periodic(Run run, Job job, boolean atFixedRate, long period) {
        var timer = new Timer(run, job, null);
        job.follow(() -> {
            var pool = run.pool.scheduler();
            if (atFixedRate) pool.scheduleAtFixedRate(timer, job.delay, period, TimeUnit.NANOSECONDS);
            else pool.scheduleWithFixedDelay(timer, job.delay, period, TimeUnit.NANOSECONDS);
        });
        return timer;
    }

    /** The pool has made the future, and is about to queue it. */
    void attach(RunnableScheduledFuture<?> future) {
        this.future = future;
        synchronized (run.clock) {
            job.timer = this;
            job.announce(future);
        }
        run.shake();
    }

    /** Null until the future is done. */
    String finalFate() {
        return !future.isDone() ? null : future.isCancelled() ? "cancelled" : earned;
    }

    @Override
    public void run() {
        try {
            if (command != null) command.run();
            else if (future.isPeriodic()) job.runAndPause();
            else earned = job.runBody();
        } catch (RuntimeException | Error thrown) {
            Driver.crashUnlessScripted(thrown);
            throw thrown;
        } finally {
            run.shake();
        }
    }

    @Override
    public String await(long timeout) throws InterruptedException {
        return Handle.await(future, timeout,
                nanos -> timeout == Clock.NEVER ? future.get() : future.get(nanos, TimeUnit.NANOSECONDS));
    }

    @Override
    public boolean cancel(boolean interrupt) {
        return future.cancel(interrupt);
    }
}
