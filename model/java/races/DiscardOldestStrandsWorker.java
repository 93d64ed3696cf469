import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.LockSupport;

/** Discard-oldest empties the queue of a pool that has just shut down, and a worker waits on. */
public class DiscardOldestStrandsWorker {
    public static void main(String[] arguments) throws InterruptedException {
        var discarding = new Semaphore(0);
        var aboutToTake = new CompletableFuture<Thread>();
        var discarded = new Semaphore(0);
        var queue = new LinkedBlockingQueue<Runnable>(1) {
            @Override
            public Runnable poll() {
                discarding.release();
                aboutToTake.join();
                return super.poll();
            }

            @Override
            public Runnable take() throws InterruptedException {
                aboutToTake.complete(Thread.currentThread());
                discarded.acquire();
                return super.take();
            }
        };
        var pool = new ThreadPoolExecutor(1, 1, 1, TimeUnit.SECONDS, queue,
                new ThreadPoolExecutor.DiscardOldestPolicy());

        var finishFirst = new Semaphore(0);
        pool.execute(finishFirst::acquireUninterruptibly);
        pool.execute(() -> {});
        var submitter = new Thread(() -> pool.execute(() -> {}));
        submitter.start();
        discarding.acquire();
        pool.shutdown();
        finishFirst.release();
        submitter.join();
        discarded.release();
        var worker = aboutToTake.join();
        while (worker.isAlive() && !(LockSupport.getBlocker(worker) instanceof Condition)) Thread.yield();

        // The worker waits on an empty queue, and no other thread is left to wake it.
        System.out.println("queued " + queue.size() + ", workers " + pool.getPoolSize()
                + ", terminated " + pool.isTerminated());
        System.exit(queue.isEmpty() && pool.getPoolSize() == 1 && !pool.isTerminated() ? 0 : 1);
    }
}
