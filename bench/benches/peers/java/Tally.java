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

    long total() {
        long total = 0;
        for (int stripe = 1; stripe <= STRIPES; stripe++) total += stripes.get(stripe * STRIDE);
        return total;
    }

    void awaitAll(Load load) {
        while (total() >> COUNT_SHIFT < load.tasks()) LockSupport.parkNanos(100_000);
        load.checkSum(total() - ((long) load.tasks() << COUNT_SHIFT));
    }
}
