import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * The JDK's future, with its waits declared. It completes with the clock held, so that the job's
 * fate goes to whichever of a result and a cancel wins the future.
 */
class JobFuture<T> extends FutureTask<T> {
    private final Run run;
    private final Job job;

    /** The body returns the job's fate. */
    JobFuture(Run run, Job job, Callable<T> body) {
        super(body);
        this.run = run;
        this.job = job;
    }

    /** Waits for at most this much virtual time, and returns the result of a get step. */
    String await(long timeout) throws InterruptedException {
        return Actor.current().await(Actor.Wait.FUTURE, timeout, this::isDone, nanos -> {
            try {
                if (timeout == Clock.NEVER) super.get();
                else super.get(nanos, TimeUnit.NANOSECONDS);
                return "ok";
            } catch (ExecutionException | CancellationException noValue) {
                return "failed";
            } catch (TimeoutException late) {
                return "timed-out";
            }
        });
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
        // A future catches everything, a fault in the driver too.
        if (!(thrown instanceof Run.Panic || thrown instanceof Run.Over)) Driver.crash(thrown);
        run.shake();
        synchronized (run.clock) {
            job.settle("failed");
            super.setException(thrown);
        }
    }
}
