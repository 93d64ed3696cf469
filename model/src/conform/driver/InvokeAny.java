import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * One call of the JDK's invokeAny, on virtual time.
 *
 * <p>It waits in a completion queue of its own, out of the driver's sight. So the wait is declared
 * from when every job is handed in until it next touches a future, to read it or to cancel it.
 */
final class InvokeAny extends Caller {
    private final Actor actor = Actor.current();
    /** Each is a future of the JDK's own, which joins the completion queue when done. */
    private final List<Future<?>> carriers = new ArrayList<>();
    private int resultsRead;
    private boolean endedByClock;

    InvokeAny(Run run, List<Job> jobs, long timeout) {
        super(run, jobs, timeout);
    }

    String call() throws InterruptedException {
        try {
            if (timeout == Clock.NEVER) invokeAny(bodies());
            else invokeAny(bodies(), Actor.OUT_OF_REACH, TimeUnit.NANOSECONDS);
            return "ok";
        } catch (ExecutionException allFailed) {
            return "failed";
        } catch (InterruptedException interrupt) {
            if (!endedByClock) throw interrupt;
            return "timed-out";
        } catch (TimeoutException outOfReach) {
            throw new IllegalStateException(outOfReach);
        }
    }

    @Override
    public void execute(Runnable carrier) {
        carriers.add((Future<?>) carrier);
        super.execute(carrier);
        beginWait();
    }

    @Override
    <T> JobFuture<T> newFuture(Job job, Callable<T> body) {
        return new JobFuture<>(run, job, body) {
            @Override
            public T get() throws InterruptedException, ExecutionException {
                endWait();
                resultsRead++;
                try {
                    return super.get();
                } catch (ExecutionException failure) {
                    beginWait();
                    throw failure;
                }
            }

            @Override
            public boolean cancel(boolean interrupt) {
                endWait();
                return super.cancel(interrupt);
            }
        };
    }

    private void beginWait() {
        if (handedIn < jobs.size() || resultsRead == jobs.size()) return;
        synchronized (run.clock) {
            long left = run.clock.left(deadline);
            actor.begin(Actor.Wait.FUTURE, left, this::hasUnreadResult);
            if (left == 0 && actor.isWaiting()) actor.wake();
        }
    }

    private void endWait() {
        if (actor.wait != Actor.Wait.NONE) endedByClock = actor.end();
    }

    private boolean hasUnreadResult() {
        return carriers.stream().filter(Future::isDone).count() > resultsRead;
    }
}
