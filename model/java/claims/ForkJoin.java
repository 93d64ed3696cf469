import static java.util.concurrent.ForkJoinPool.commonPool;
import static java.util.concurrent.ForkJoinPool.defaultForkJoinWorkerThreadFactory;
import static java.util.concurrent.ForkJoinTask.adapt;

import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/** The cases of `ForkJoinPool`, which the search runs only in this library's version. */
class ForkJoin extends Claims {
    static void run() {
        check("fj-same-contract/shutdown",
            () -> acceptsAfterShutdown(pool(1, 1, 1)) == acceptsAfterShutdown(commonPool()));
        check("fj-steal-oldest/blocked-owner",
            () -> orderOfForks(new ForkJoinPool(2), Stages::block).equals(List.of(1, 2, 3)));
        check("fj-steal-oldest/working-owner", ForkJoin::ownerAndThiefMeet);
        check("fj-owner-lifo/async-mode", () -> {
            var pool = new ForkJoinPool(1, defaultForkJoinWorkerThreadFactory, null, true);
            return orderOfForks(pool, () -> {}).equals(List.of(3, 2, 1));
        });
        check("fj-owner-lifo/if-default", () -> orderOfForks(new ForkJoinPool(1), () -> {}).equals(List.of(3, 2, 1)));
        check("fj-stack/chain", () -> runIn(new ForkJoinPool(1), () -> stackDepth(100) < stackDepth(0) + 100));
        check("fj-join-order/parent-works", () -> runIn(new ForkJoinPool(2), () -> {
            Gate childWorks = new Gate(), parentHasWorked = new Gate();
            var child = adapt(() -> {
                childWorks.open();
                parentHasWorked.pass();
            }).fork();
            boolean overlaps = childWorks.await(1, TimeUnit.MINUTES);
            parentHasWorked.open();
            child.join();
            return !overlaps;
        }));
        check("fj-join-order/if-joined-at-once", () -> runIn(new ForkJoinPool(2), () -> {
            var running = new AtomicInteger();
            Callable<Boolean> isAlone = () -> running.incrementAndGet() == 1 & running.decrementAndGet() == 0;
            return IntStream.range(0, 1000).allMatch(round -> adapt(isAlone).fork().join());
        }));
        // A `join` of a `CompletableFuture` waits through `managedBlock`.
        check("fj-blocking/managed", () -> stalls(1, () -> Stages.pending().join(), 60_000));
        check("fj-blocking/if-unmanaged", () -> stalls(2, Stages::block, 200));
        check("fj-parallel-stream/inside-a-pool",
            () -> runIn(new ForkJoinPool(2), ForkJoin::poolsOfStream).contains(commonPool()));
        check("fj-parallel-stream/if-outside", () -> poolsOfStream().equals(Set.of(commonPool())));
    }

    /** The caller waits on no task of the pool, as it might then run that itself. */
    static <T> T runIn(ForkJoinPool pool, Callable<T> root) throws Exception {
        var result = new CompletableFuture<T>();
        pool.execute(() -> result.complete(adapt(root).invoke()));
        return result.get();
    }

    static boolean acceptsAfterShutdown(ExecutorService service) {
        service.shutdown();
        try {
            service.execute(() -> {});
            return true;
        } catch (RejectedExecutionException closed) {
            return false;
        }
    }

    static List<Integer> orderOfForks(ForkJoinPool pool, Runnable afterForking) {
        var started = new CopyOnWriteArrayList<Integer>();
        pool.execute(() -> {
            for (int number : List.of(1, 2, 3)) adapt(() -> started.add(number)).fork();
            afterForking.run();
        });
        waitUntil(() -> started.size() == 3);
        return started;
    }

    /** The two forks wait for each other, so the owner runs one and the thief the other. */
    static boolean ownerAndThiefMeet() {
        var runners = new ConcurrentHashMap<Integer, Thread>();
        var owner = new CompletableFuture<Thread>();
        new ForkJoinPool(2).execute(() -> {
            owner.complete(Thread.currentThread());
            for (int number : List.of(1, 2)) {
                adapt(() -> {
                    runners.put(number, Thread.currentThread());
                    waitUntil(() -> runners.size() == 2);
                }).fork();
            }
        });
        waitUntil(() -> runners.size() == 2);
        return runners.get(1) != owner.join() && runners.get(2) == owner.join();
    }

    /** The frames beneath the last task of a chain of forks and joins. */
    static long stackDepth(int levels) {
        if (levels == 0) return StackWalker.getInstance().walk(frames -> frames.count());
        return adapt(() -> stackDepth(levels - 1)).fork().join();
    }

    static boolean stalls(int workers, Runnable block, long milliseconds) throws Exception {
        var pool = new ForkJoinPool(workers);
        var blocked = new CountDownLatch(workers);
        for (int worker = 0; worker < workers; worker++) {
            pool.execute(() -> {
                blocked.countDown();
                block.run();
            });
        }
        blocked.await();
        var otherWork = new Gate();
        pool.execute(otherWork::open);
        return !otherWork.await(milliseconds, TimeUnit.MILLISECONDS);
    }

    /** The two elements wait for each other, so the caller cannot take both. */
    static Set<ForkJoinPool> poolsOfStream() {
        Set<ForkJoinPool> pools = ConcurrentHashMap.newKeySet();
        var arrived = new AtomicInteger();
        IntStream.range(0, 2).parallel().forEach(element -> {
            if (ForkJoinTask.inForkJoinPool()) pools.add(ForkJoinTask.getPool());
            arrived.incrementAndGet();
            waitUntil(() -> arrived.get() == 2);
        });
        return pools;
    }
}
