import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicBoolean;

/** A submitter's worker backs out at shutdown, after a second submitter has counted on it. */
public class BackoutStrandsTask {
    public static void main(String[] arguments) throws InterruptedException {
        var inFactory = new Semaphore(0);
        var resume = new Semaphore(0);
        var isFirstThread = new AtomicBoolean(true);
        var pool = (ThreadPoolExecutor) Executors.newFixedThreadPool(1, worker -> {
            if (isFirstThread.getAndSet(false)) {
                inFactory.release();
                resume.acquireUninterruptibly();
            }
            return new Thread(worker);
        });

        var first = new Thread(() -> {
            try {
                pool.execute(() -> {});
            } catch (RejectedExecutionException rejection) {
                System.out.println("the first task was rejected");
            }
        });
        first.start();
        inFactory.acquire();
        pool.execute(() -> System.out.println("the second task ran"));
        System.out.println("the second task was accepted");
        pool.shutdown();
        resume.release();
        first.join();

        // No worker was ever added, so nothing is left that could change these.
        int queued = pool.getQueue().size(), workers = pool.getLargestPoolSize();
        System.out.println("queued " + queued + ", workers ever " + workers
                + ", terminated " + pool.isTerminated());
        System.exit(queued == 1 && workers == 0 && !pool.isTerminated() ? 0 : 1);
    }
}
