import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

final class Pools {
    private static final int CAPACITY = 1024;

    static ExecutorService start(String kind, int workers) {
        return switch (kind) {
            case "fixed" -> Executors.newFixedThreadPool(workers);
            case "fork-join" -> new ForkJoinPool(workers);
            case "array" ->
                new ThreadPoolExecutor(workers, workers, 60, TimeUnit.SECONDS, new ArrayBlockingQueue<>(CAPACITY));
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
}
