import java.lang.ref.Reference;
import java.util.concurrent.ExecutorService;

/** The heap that a waiting task holds, after a collection. */
final class Memory {
    private interface HandIn {
        Object task(Tally tally, int number);
    }

    static Sample queued(ExecutorService pool, Load load) {
        return held(pool, load, (tally, number) -> {
            pool.execute(() -> tally.record(number));
            return null;
        });
    }

    static Sample submitted(ExecutorService pool, Load load) {
        return held(pool, load, (tally, number) -> pool.submit(() -> {
            tally.record(number);
            return null;
        }));
    }

    /** The places in which the results of {@code handIn} are kept do not count. */
    private static Sample held(ExecutorService pool, Load load, HandIn handIn) {
        Tally tally = new Tally();
        Runnable release = Pools.occupy(pool, load.workers());
        Object[] kept = new Object[load.tasks()];
        long before = liveBytes();
        for (int number = 0; number < load.tasks(); number++) kept[number] = handIn.task(tally, number);
        long grown = liveBytes() - before;
        Reference.reachabilityFence(kept);
        release.run();
        tally.awaitAll(load);
        return new Sample((double) grown / load.tasks(), null);
    }

    private static long liveBytes() {
        System.gc();
        return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
    }
}
