import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;

/**
 * The JDK's future, with its waits declared. It completes with the clock held, so that the job's
 * fate goes to whichever of a result and a cancel wins the future.
 */
class JobFuture<T> extends FutureTask<T> implements Handle, DueQueue.Element {
    private final Run run;
    private final Job job;

    /** The body returns the job's fate. */
    JobFuture(Run run, Job job, Callable<T> body) {
        super(body);
        this.run = run;
        this.job = job;
    }

    @Override
    public Job job() {
        return job;
    }

    @Override
    public String await(long timeout) throws InterruptedException {
        return Handle.await(this, timeout,
                nanos -> timeout == Clock.NEVER ? super.get() : super.get(nanos, TimeUnit.NANOSECONDS));
    }

    @Override
    public boolean cancel(boolean interrupt) {
        run.shake();
        synchronized (run.clock) {
            boolean cancelled = super.cancel(interrupt);
            if (cancelled) job.settle("cancelled");
            return cancelled;
        }
    }

    @Override
    protected void set(T fate) {
        run.shake();
        synchronized (run.clock) {
            job.settle((String) fate);
            super.set(fate);
        }
    }

    @Override
    protected void setException(Throwable thrown) {
        Driver.crashUnlessScripted(thrown);
        run.shake();
        synchronized (run.clock) {
            job.settle("failed");
            super.setException(thrown);
        }
    }
}
