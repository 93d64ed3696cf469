import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.locks.LockSupport;

/** Where tasks leave their results, as in {@code tally.rs}. */
final class Tally {
    private static final int STRIPES = 64, STRIDE = 16, COUNT_SHIFT = 42;

    private final AtomicLongArray stripes = new AtomicLongArray((STRIPES + 1) * STRIDE);

    @SuppressWarnings("deprecation") // JDK 17 has no threadId.
    void record(int number) {
        int stripe = (int) Thread.currentThread().getId() & (STRIPES - 1);
        stripes.getAndAdd((stripe + 1) * STRIDE, (1L << COUNT_SHIFT) + number);
    }

    private long total() {
        long total = 0;
        for (int stripe = 1; stripe <= STRIPES; stripe++) total += stripes.get(stripe * STRIDE);
        return total;
    }

    long count() {
        return total() >> COUNT_SHIFT;
    }

    void awaitAll(Load load) {
        load.checkSum(awaitSum(load));
    }

    long awaitSum(Load load) {
        while (count() < load.tasks()) LockSupport.parkNanos(100_000);
        return total() - ((long) load.tasks() << COUNT_SHIFT);
    }

    /** A permutation of the numbers below {@code count}, if that is no multiple of the prime here. */
    static int scattered(int number, int count) {
        return (int) (number * 7919L % count);
    }
}
