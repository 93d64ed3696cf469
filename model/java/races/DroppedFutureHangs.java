import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** The future of a task that is discarded, removed or drained outlives its pool, pending. No race. */
public class DroppedFutureHangs {
    public static void main(String[] arguments) throws InterruptedException {
        var pool = new ThreadPoolExecutor(1, 1, 1, TimeUnit.SECONDS, new ArrayBlockingQueue<>(2),
                new ThreadPoolExecutor.DiscardPolicy());
        var resume = new Semaphore(0);
        pool.execute(resume::acquireUninterruptibly);
        Future<?> removed = pool.submit(() -> {});
        Future<?> drained = pool.submit(() -> {});
        Future<?> discarded = pool.submit(() -> {});
        pool.remove((Runnable) removed);
        pool.shutdownNow();
        resume.release();
        boolean terminated = pool.awaitTermination(1, TimeUnit.HOURS);

        System.out.println("pool terminated " + terminated + "; done: discarded " + discarded.isDone()
                + ", removed " + removed.isDone() + ", drained " + drained.isDone());
        System.exit(terminated && !discarded.isDone() && !removed.isDone() && !drained.isDone() ? 0 : 1);
    }
}
