import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;

/** A future, as steps use it. */
interface Handle {
    interface Get {
        Object within(long nanos) throws InterruptedException, ExecutionException, TimeoutException;
    }

    /** Waits for at most this much virtual time, and returns the result of a get step. */
    String await(long timeout) throws InterruptedException;

    boolean cancel(boolean interrupt);

    static String await(Future<?> future, long timeout, Get get) throws InterruptedException {
        return Actor.current().await(Actor.Wait.FUTURE, timeout, future::isDone, nanos -> {
            try {
                get.within(nanos);
                return "ok";
            } catch (ExecutionException | CancellationException noValue) {
                return "failed";
            } catch (TimeoutException late) {
                return "timed-out";
            }
        });
    }
}
