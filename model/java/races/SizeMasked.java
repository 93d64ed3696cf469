import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** A maximum of 2^29 acts as 0, so an accepted task gets no worker. No race. */
public class SizeMasked {
    public static void main(String[] arguments) {
        var pool = new ThreadPoolExecutor(0, 1 << 29, 1, TimeUnit.SECONDS, new LinkedBlockingQueue<>());
        pool.execute(() -> {});
        int queued = pool.getQueue().size(), workers = pool.getLargestPoolSize();
        System.out.println("max " + pool.getMaximumPoolSize() + ", queued " + queued
                + ", workers ever " + workers);
        System.exit(queued == 1 && workers == 0 ? 0 : 1);
    }
}
