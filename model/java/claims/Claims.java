import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** Runs one schedule of each of some cases, and prints whether the case's statement was so. */
public class Claims {
    public static void main(String[] arguments) {
        Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> {
            if (failure instanceof Broken) return;
            failure.printStackTrace();
            Runtime.getRuntime().halt(1);
        });
        Pools.run();
        Stages.run();
        ForkJoin.run();
        System.exit(0);
    }

    /** A failure that is made on purpose. */
    static class Broken extends RuntimeException {}

    static <T> T fail() {
        throw new Broken();
    }

    /** The name is that of a case in `juc verify`, without `.toml`. */
    static void check(String name, Callable<Boolean> statement) {
        try {
            System.out.println(name + " " + statement.call());
        } catch (Exception failure) {
            throw new AssertionError(name, failure);
        }
    }

    static ThreadPoolExecutor pool(int core, int maximum, int capacity) {
        return new ThreadPoolExecutor(core, maximum, 1, TimeUnit.HOURS, new LinkedBlockingQueue<>(capacity));
    }

    static void waitUntil(BooleanSupplier condition) {
        long start = System.nanoTime();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - start > TimeUnit.MINUTES.toNanos(1)) throw new AssertionError("stuck");
            Thread.yield();
        }
    }

    static class Gate extends CountDownLatch {
        Gate() {
            super(1);
        }

        void open() {
            countDown();
        }

        void pass() {
            try {
                if (!await(1, TimeUnit.MINUTES)) throw new AssertionError("stuck");
            } catch (InterruptedException interrupt) {
                throw new AssertionError(interrupt);
            }
        }
    }
}
