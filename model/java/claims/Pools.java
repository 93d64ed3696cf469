import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.PriorityBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;

/** Witnesses that need a forced race, and cases whose programs stand in for something of Java's. */
class Pools extends Claims {
    static void run() {
        check("admit-reuse-idle/burst", Pools::reusesIdleWorkers);
        check("admit-grow-only-when-full/replacement", Pools::replacesWithinCore);
        check("admit-fifo/two-workers", Pools::startsInOrder);
        check("cf-bulk-fanout/idle-worker", () -> Stages.fansOut(withSlowIdleWorkers(1, 1, 1), 2));
        check("factory-presets/fixed", () -> {
            var pool = (ThreadPoolExecutor) Executors.newFixedThreadPool(1);
            return pool.getQueue().remainingCapacity() == Integer.MAX_VALUE;
        });
        check("factory-presets/cached", () -> {
            var pool = (ThreadPoolExecutor) Executors.newCachedThreadPool();
            return pool.getMaximumPoolSize() == Integer.MAX_VALUE;
        });
        check("queue-priority/wrapped-by-submit", Pools::acceptsRankedTask);
        check("exc-after-execute-get/wrapped", Pools::logsWrappedFailure);
    }

    /** Its idle workers are slow to wake, so a task stays queued though one of them is free for it. */
    static class SlowQueue extends LinkedBlockingQueue<Runnable> {
        final CountDownLatch idle;

        SlowQueue(int capacity, int workers) {
            super(capacity);
            idle = new CountDownLatch(workers);
        }

        @Override
        public Runnable take() throws InterruptedException {
            idle.countDown();
            Thread.sleep(TimeUnit.HOURS.toMillis(1));
            return super.take();
        }
    }

    static ThreadPoolExecutor withSlowIdleWorkers(int core, int maximum, int capacity) throws Exception {
        var queue = new SlowQueue(capacity, core);
        var pool = new ThreadPoolExecutor(core, maximum, 1, TimeUnit.HOURS, queue);
        pool.prestartAllCoreThreads();
        queue.idle.await();
        return pool;
    }

    static boolean reusesIdleWorkers() throws Exception {
        var pool = withSlowIdleWorkers(2, 3, 1);
        pool.execute(() -> {});
        pool.execute(() -> {});
        return pool.getLargestPoolSize() == 2;
    }

    /** The main lock holds the dying worker between giving its slot back and starting its replacement. */
    static boolean replacesWithinCore() throws Exception {
        var pool = pool(2, 3, 4);
        var field = ThreadPoolExecutor.class.getDeclaredField("mainLock");
        field.setAccessible(true);
        var mainLock = (ReentrantLock) field.get(pool);
        var dying = new CompletableFuture<Thread>();
        pool.prestartCoreThread();
        mainLock.lock();
        pool.execute(() -> {
            dying.complete(Thread.currentThread());
            fail();
        });
        waitUntil(mainLock::hasQueuedThreads);
        pool.execute(() -> {});
        mainLock.unlock();
        dying.join().join();
        return pool.getPoolSize() <= pool.getCorePoolSize();
    }

    /** The worker that has taken the first task is held up before it starts it. */
    static boolean startsInOrder() {
        var started = new CopyOnWriteArrayList<String>();
        Runnable first = () -> started.add("first");
        var pool = new ThreadPoolExecutor(2, 2, 1, TimeUnit.HOURS, new LinkedBlockingQueue<>(2)) {
            @Override
            protected void beforeExecute(Thread worker, Runnable task) {
                if (task == first) waitUntil(() -> !started.isEmpty());
            }
        };
        pool.prestartAllCoreThreads();
        pool.execute(first);
        pool.execute(() -> started.add("second"));
        waitUntil(() -> started.size() == 2);
        return started.equals(List.of("first", "second"));
    }

    record Ranked(int rank) implements Runnable, Comparable<Ranked> {
        public void run() {}

        public int compareTo(Ranked other) {
            return Integer.compare(rank, other.rank);
        }
    }

    static boolean acceptsRankedTask() {
        var pool = new ThreadPoolExecutor(1, 1, 1, TimeUnit.HOURS, new PriorityBlockingQueue<>());
        pool.execute(new Ranked(0));
        try {
            pool.submit(new Ranked(1));
            return true;
        } catch (ClassCastException notComparable) {
            return false;
        }
    }

    static boolean logsWrappedFailure() {
        var isLogged = new CompletableFuture<Boolean>();
        var pool = new ThreadPoolExecutor(1, 1, 1, TimeUnit.HOURS, new LinkedBlockingQueue<>()) {
            @Override
            protected void afterExecute(Runnable task, Throwable uncaught) {
                try {
                    ((Future<?>) task).get();
                    isLogged.complete(false);
                } catch (ExecutionException | InterruptedException failure) {
                    isLogged.complete(true);
                }
            }
        };
        new ExecutorCompletionService<>(pool).submit(Claims::fail);
        return isLogged.join();
    }
}
