import static java.util.concurrent.TimeUnit.MICROSECONDS;

import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;

/** Delayed tasks. */
final class Timers {
    /** In microseconds: under 10 ms, and in no order. */
    private static long delayOf(int number) {
        return Tally.scattered(number, 10_000);
    }

    static Sample cancel(ScheduledExecutorService pool, Load load) throws Exception {
        Tally tally = new Tally();
        Sample sample = Sample.timing(load, () -> {
            Future<?>[] timers = new Future<?>[load.tasks()];
            for (int i = 0; i < load.tasks(); i++) {
                int number = i;
                timers[i] = pool.schedule(() -> tally.record(number), 60_000_000 + delayOf(i), MICROSECONDS);
            }
            for (Future<?> timer : timers) timer.cancel(false);
        });
        if (tally.count() != 0) throw new AssertionError("no cancelled task runs");
        return sample;
    }

    static Sample fire(ScheduledExecutorService pool, Load load) throws Exception {
        Tally tally = new Tally();
        return Sample.timing(load, () -> {
            for (int i = 0; i < load.tasks(); i++) {
                int number = i;
                pool.schedule(() -> tally.record(number), delayOf(i), MICROSECONDS);
            }
            tally.awaitAll(load);
        });
    }
}
