import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.PriorityBlockingQueue;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

final class Pools {
    private static final int CAPACITY = 1024;

    static ExecutorService start(String kind, int workers) {
        return switch (kind) {
            case "fixed" -> Executors.newFixedThreadPool(workers);
            case "fork-join" -> new ForkJoinPool(workers);
            case "array" -> fixed(workers, new ArrayBlockingQueue<>(CAPACITY));
            case "linked" -> fixed(workers, new LinkedBlockingQueue<>(CAPACITY));
            case "synchronous" -> fixed(workers, new SynchronousQueue<>());
            case "priority" -> fixed(workers, new PriorityBlockingQueue<>());
            case "cached" -> new ThreadPoolExecutor(0, workers, 60, TimeUnit.SECONDS, new SynchronousQueue<>());
            case "keep-cancelled" -> new ScheduledThreadPoolExecutor(workers);
            case "scheduled" -> {
                var pool = new ScheduledThreadPoolExecutor(workers);
                pool.setRemoveOnCancelPolicy(true);
                yield pool;
            }
            default -> throw new IllegalArgumentException(kind);
        };
    }

    /** Keeps the workers of a new pool waiting until the result is run. */
    static Runnable occupy(ExecutorService pool, int workers) {
        Semaphore gate = new Semaphore(0);
        for (int i = 0; i < workers; i++) pool.execute(gate::acquireUninterruptibly);
        return () -> gate.release(workers);
    }

    static void finish(ExecutorService pool) throws InterruptedException {
        pool.shutdown();
        if (!pool.awaitTermination(1, TimeUnit.MINUTES)) throw new AssertionError("it terminates");
    }

    private static ExecutorService fixed(int workers, BlockingQueue<Runnable> queue) {
        return new ThreadPoolExecutor(workers, workers, 60, TimeUnit.SECONDS, queue);
    }
}
