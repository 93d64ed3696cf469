import java.util.Collection;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A terminated hook that throws inside shutdownNow takes the list of unrun tasks with it.
 *
 * <p>The queue's drain pauses, under the pool's lock, until the last worker has left the count and
 * waits for that lock. The hook then runs on whichever of the two gets on first. That last step
 * cannot be forced, so rounds are repeated. The worker has to wake, and nearly always loses.
 */
public class TerminatedHookLosesTasks {
    public static void main(String[] arguments) {
        Thread.setDefaultUncaughtExceptionHandler((worker, thrown) -> {});
        for (int round = 1; round <= 1000; round++) {
            if (losesTask()) {
                System.out.println("in round " + round
                        + " shutdownNow threw: the task is not run, queued or returned");
                System.exit(0);
            }
        }
        System.out.println("shutdownNow always returned its list");
        System.exit(1);
    }

    static boolean losesTask() {
        var worker = new CompletableFuture<Thread>();
        var resume = new Semaphore(0);
        var tasksEnded = new AtomicInteger();
        var queue = new LinkedBlockingQueue<Runnable>() {
            @Override
            public int drainTo(Collection<? super Runnable> list) {
                resume.release();
                while (tasksEnded.get() == 0 || worker.join().getState() != Thread.State.WAITING) {
                    Thread.yield();
                }
                return super.drainTo(list);
            }
        };
        var pool = new ThreadPoolExecutor(1, 1, 1, TimeUnit.SECONDS, queue) {
            @Override
            protected void afterExecute(Runnable task, Throwable thrown) {
                tasksEnded.incrementAndGet();
            }

            @Override
            protected void terminated() {
                throw new IllegalStateException("the hook fails");
            }
        };
        pool.execute(() -> {
            worker.complete(Thread.currentThread());
            resume.acquireUninterruptibly();
        });
        var task = new FutureTask<>(() -> null);
        pool.execute(task);
        worker.join();
        try {
            return !pool.shutdownNow().contains(task);
        } catch (IllegalStateException fromHook) {
            return !task.isDone() && queue.isEmpty();
        }
    }
}
