import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/** A scheduled pool's worker holds a task from execute as shutdownNow comes. It is neither run nor returned. */
public class StopLosesTask {
    public static void main(String[] arguments) throws InterruptedException {
        var taken = new Semaphore(0);
        var resume = new Semaphore(0);
        var pool = new ScheduledThreadPoolExecutor(1) {
            @Override
            protected void beforeExecute(Thread worker, Runnable task) {
                taken.release();
                resume.acquireUninterruptibly();
            }
        };

        var ran = new AtomicBoolean();
        pool.execute(() -> ran.set(true));
        taken.acquire();
        int returned = pool.shutdownNow().size();
        resume.release();
        boolean terminated = pool.awaitTermination(1, TimeUnit.MINUTES);

        System.out.println("terminated " + terminated + ", ran " + ran + ", returned " + returned);
        System.exit(terminated && !ran.get() && returned == 0 ? 0 : 1);
    }
}
