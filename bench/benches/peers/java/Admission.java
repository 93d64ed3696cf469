import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.RejectedExecutionHandler;
import java.util.concurrent.ThreadPoolExecutor;

/** Each kind of queue, under each policy. */
final class Admission {
    private record Ranked(int priority, Tally tally, int number) implements Runnable, Comparable<Ranked> {
        @Override
        public void run() {
            tally.record(number);
        }

        @Override
        public int compareTo(Ranked other) {
            return Integer.compare(priority, other.priority);
        }
    }

    /** Offers more tasks than the pool can take. The time is for each offer, whatever came of it. */
    static Sample flood(ExecutorService service, Load load, RejectedExecutionHandler policy) throws Exception {
        ThreadPoolExecutor pool = (ThreadPoolExecutor) service;
        pool.setRejectedExecutionHandler(policy);
        Tally tally = new Tally();
        return Sample.timing(load, () -> {
            for (int i = 0; i < load.tasks(); i++) {
                int number = i;
                try {
                    pool.execute(() -> tally.record(number));
                } catch (RejectedExecutionException full) {
                    // The task is given up.
                }
            }
            Pools.finish(pool);
            long expected = policy instanceof ThreadPoolExecutor.CallerRunsPolicy
                    ? load.tasks()
                    : pool.getCompletedTaskCount();
            if (tally.count() != expected) throw new AssertionError("each accepted task runs once");
        });
    }

    static Sample byPriority(ExecutorService pool, Load load) throws Exception {
        Tally tally = new Tally();
        return Sample.timing(load, () -> {
            for (int i = 0; i < load.tasks(); i++) pool.execute(new Ranked(Tally.scattered(i, 100), tally, i));
            tally.awaitAll(load);
        });
    }
}
