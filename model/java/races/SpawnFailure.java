import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;

/** A thread that cannot be had makes a retried task run twice, or leaves a task stuck. No race. */
public class SpawnFailure {
    static final long UNOBTAINABLE_STACK = 1L << 60;

    public static void main(String[] arguments) throws InterruptedException {
        System.exit(runsTwice() & isStuck() ? 0 : 1);
    }

    static ThreadPoolExecutor pool(ThreadFactory factory) {
        return new ThreadPoolExecutor(0, 1, 1, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), factory);
    }

    static boolean runsTwice() throws InterruptedException {
        var fails = new AtomicBoolean(true);
        var pool = pool(worker ->
                new Thread(null, worker, "worker", fails.getAndSet(false) ? UNOBTAINABLE_STACK : 0));
        var runs = new AtomicInteger();
        try {
            pool.execute(runs::incrementAndGet);
        } catch (OutOfMemoryError noThread) {
            System.out.println("execute threw, so the task is handed in again");
            pool.execute(runs::incrementAndGet);
        }
        pool.shutdown();
        pool.awaitTermination(1, TimeUnit.HOURS);
        System.out.println("the task ran " + runs + " times");
        return runs.get() == 2;
    }

    static boolean isStuck() {
        var pool = pool(worker -> null);
        pool.execute(() -> {});
        pool.shutdown();
        int queued = pool.getQueue().size();
        System.out.println("with a factory that declines: queued " + queued + ", workers "
                + pool.getPoolSize() + ", terminated " + pool.isTerminated());
        return queued == 1 && !pool.isTerminated();
    }
}
