import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** A task is rejected by a queue that holds nothing but a cancelled one. No race. */
public class CancelledHoldsSlot {
    public static void main(String[] arguments) {
        var pool = new ThreadPoolExecutor(1, 1, 1, TimeUnit.SECONDS, new ArrayBlockingQueue<>(1));
        pool.execute(new Semaphore(0)::acquireUninterruptibly);
        boolean cancelled = pool.submit(() -> {}).cancel(false);
        boolean beforePurge = accepts(pool);
        pool.purge();
        boolean afterPurge = accepts(pool);

        System.out.println("queued task cancelled " + cancelled + ", next accepted " + beforePurge
                + ", accepted after a purge " + afterPurge);
        System.exit(cancelled && !beforePurge && afterPurge ? 0 : 1);
    }

    private static boolean accepts(ThreadPoolExecutor pool) {
        try {
            pool.execute(() -> {});
            return true;
        } catch (RejectedExecutionException rejection) {
            return false;
        }
    }
}
