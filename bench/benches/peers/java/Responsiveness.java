import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.Arrays;
import java.util.concurrent.ExecutorService;
import java.util.function.IntConsumer;

/** The slowest round trips, and the processor time of a quiet pool. */
final class Responsiveness {
    /** The 99th percentile. */
    static Sample roundTripTail(ExecutorService pool, Load load) throws Exception {
        long[] trips = new long[load.tasks()];
        for (int i = 0; i < load.tasks(); i++) {
            int number = i;
            long start = System.nanoTime();
            if (pool.submit(() -> number).get() != number) throw new AssertionError("the result comes back");
            trips[i] = System.nanoTime() - start;
        }
        Arrays.sort(trips);
        return new Sample(trips[trips.length * 99 / 100], null);
    }

    static Sample trickle(ExecutorService pool, Load load) throws Exception {
        Tally tally = new Tally();
        Sample sample = costOfRounds(pool, load, number -> pool.execute(() -> tally.record(number)));
        tally.awaitAll(load);
        return sample;
    }

    static Sample idle(ExecutorService pool, Load load) throws Exception {
        return costOfRounds(pool, load, round -> {});
    }

    /** The workers' processor time in each round, which is {@code act} and a sleep of a millisecond. */
    private static Sample costOfRounds(ExecutorService pool, Load load, IntConsumer act) throws Exception {
        Pools.occupy(pool, load.workers()).run();
        Thread.sleep(20);
        long before = processorNanos();
        for (int round = 0; round < load.tasks(); round++) {
            act.accept(round);
            Thread.sleep(1);
        }
        return new Sample((double) (processorNanos() - before) / load.tasks(), null);
    }

    /** That of every Java thread but this one, and so not the compiler's or the collector's. */
    @SuppressWarnings("deprecation") // JDK 17 has no threadId.
    private static long processorNanos() {
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        long me = Thread.currentThread().getId();
        return Arrays.stream(threads.getAllThreadIds()).filter(id -> id != me).map(threads::getThreadCpuTime).sum();
    }
}
