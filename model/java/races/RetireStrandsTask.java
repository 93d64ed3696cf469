import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** A worker retires as a task is queued, which then waits though the pool is below core size. */
public class RetireStrandsTask {
    public static void main(String[] arguments) throws InterruptedException {
        var timedOut = new CompletableFuture<Thread>();
        var resume = new Semaphore(0);
        var queue = new LinkedBlockingQueue<Runnable>() {
            @Override
            public Runnable poll(long timeout, TimeUnit unit) throws InterruptedException {
                var task = super.poll(timeout, unit);
                if (task == null && timedOut.complete(Thread.currentThread())) resume.acquire();
                return task;
            }
        };
        var pool = new ThreadPoolExecutor(2, 2, 1, TimeUnit.MILLISECONDS, queue);
        pool.allowCoreThreadTimeOut(true);

        var secondRan = new Semaphore(0);
        pool.execute(secondRan::acquireUninterruptibly);
        pool.prestartCoreThread();
        var retiring = timedOut.join();
        pool.execute(secondRan::release);
        resume.release();
        retiring.join();

        // The one worker that is left waits for the very task that is queued.
        int queued = queue.size(), workers = pool.getPoolSize();
        System.out.println("queued " + queued + ", workers " + workers + ", core " + pool.getCorePoolSize());
        System.exit(queued == 1 && workers == 1 ? 0 : 1);
    }
}
