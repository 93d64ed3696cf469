import java.util.concurrent.Future;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.Predicate;

/** Calls on a pool whose workers are busy, and whose queue holds all the tasks. */
final class Deep {
    private static final int CALLS = 500;

    static Sample remove(ThreadPoolExecutor pool, Load load) throws Exception {
        return onDeepQueue(pool, load, CALLS, futures -> {
            for (int i = 0; i < CALLS; i++) pool.remove((Runnable) futures[Tally.scattered(i, futures.length)]);
            return pool.getQueue().size() == futures.length - CALLS;
        });
    }

    /** With the cancels. */
    static Sample purge(ThreadPoolExecutor pool, Load load) throws Exception {
        int half = load.tasks() / 2;
        return onDeepQueue(pool, load, half, futures -> {
            for (int i = 0; i < half; i++) futures[Tally.scattered(i, futures.length)].cancel(false);
            pool.purge();
            return pool.getQueue().size() == half;
        });
    }

    static Sample stats(ThreadPoolExecutor pool, Load load) throws Exception {
        return onDeepQueue(pool, load, CALLS, futures -> {
            long figures = 0;
            for (int i = 0; i < CALLS; i++) {
                figures += pool.getPoolSize() + pool.getActiveCount() + pool.getLargestPoolSize()
                        + pool.getCompletedTaskCount() + pool.getQueue().size();
            }
            return figures >= (long) CALLS * futures.length;
        });
    }

    private static Sample onDeepQueue(ThreadPoolExecutor pool, Load load, int calls, Predicate<Future<?>[]> goesRight)
            throws Exception {
        Runnable release = Pools.occupy(pool, load.workers());
        Future<?>[] futures = new Future<?>[load.tasks()];
        for (int i = 0; i < load.tasks(); i++) {
            int number = i;
            futures[i] = pool.submit(() -> number);
        }
        try {
            return Sample.timing(calls, () -> {
                if (!goesRight.test(futures)) throw new AssertionError("the queue has the wrong length");
            });
        } finally {
            release.run();
        }
    }
}
