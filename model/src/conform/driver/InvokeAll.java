import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** One call of the JDK's invokeAll, on virtual time. */
final class InvokeAll extends Caller {
    /** The time ran out before every job was handed in. */
    private boolean cutShort;

    InvokeAll(Run run, List<Job> jobs, long timeout) {
        super(run, jobs, timeout);
    }

    String call() throws InterruptedException {
        var futures = timeout == Clock.NEVER
                ? invokeAll(bodies())
                : invokeAll(bodies(), timeout == 0 ? 0 : Actor.OUT_OF_REACH, TimeUnit.NANOSECONDS);
        // Had the call thrown, no one would see the futures of the jobs that it never handed in.
        synchronized (run.clock) {
            for (var job : jobs.subList(handedIn, jobs.size())) job.cancelUnsubmitted();
        }
        return futures.stream().anyMatch(Future::isCancelled) ? "timed-out" : "ok";
    }

    /** Between jobs the JDK looks at the real clock, so this looks at the virtual one for it. */
    @Override
    public void execute(Runnable carrier) {
        cutShort |= handedIn > 0 && run.clock.left(deadline) == 0;
        if (!cutShort) super.execute(carrier);
    }

    @Override
    <T> JobFuture<T> newFuture(Job job, Callable<T> body) {
        return new JobFuture<>(run, job, body) {
            @Override
            public T get() throws InterruptedException, ExecutionException {
                await(Clock.NEVER);
                return super.get();
            }

            @Override
            public T get(long realTime, TimeUnit unit)
                    throws InterruptedException, ExecutionException, TimeoutException {
                if (cutShort || await(run.clock.left(deadline)).equals("timed-out")) {
                    throw new TimeoutException();
                }
                return super.get();
            }
        };
    }
}
