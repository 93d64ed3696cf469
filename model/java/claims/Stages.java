import static java.util.concurrent.CompletableFuture.anyOf;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;
import static java.util.concurrent.CompletableFuture.supplyAsync;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;

/** The cases of `CompletableFuture`, which the search runs only in this library's version. */
class Stages extends Claims {
    static final Thread CALLER = Thread.currentThread();

    static void run() {
        oneInput();
        severalInputs();
        completing();
    }

    static void oneInput() {
        check("cf-chain/racing", () -> {
            CompletableFuture<Integer> source = pending(), inner = pending(), consumed = pending();
            source.thenApply(n -> n + 1).thenCompose(n -> n == 2 ? inner : fail()).thenAccept(consumed::complete);
            return source.complete(1) && inner.complete(30) && consumed.getNow(0) == 30;
        });
        check("cf-stage-thread/plain-stage", () -> completedFuture(1).thenApply(Stages::isInBackground).join());
        check("cf-stage-thread/caller-runs", () -> {
            var pool = pool(1, 1, 1);
            pool.setRejectedExecutionHandler(new ThreadPoolExecutor.CallerRunsPolicy());
            fansOut(pool, 2);
            return completedFuture(1).thenApplyAsync(Stages::isInBackground, pool).join();
        });
        check("cf-stage-thread/if-handed-off",
            () -> completedFuture(1).thenApplyAsync(Stages::isInBackground, pool(1, 1, 1)).join());
        check("cf-then-run/failure", () -> runsAction(failed()));
        check("cf-then-run/if-success", () -> runsAction(completedFuture(1)));
        check("cf-exceptionally/racing", () -> recovered(completedFuture(1)).equals(List.of(1, 11))
            && recovered(failed()).equals(List.of(7, 20)));
        check("cf-when-complete/action-fails",
            () -> !completedFuture(1).whenComplete((value, failure) -> fail()).isCompletedExceptionally());
        check("cf-when-complete/if-action-returns",
            () -> completedFuture(1).whenComplete((value, failure) -> {}).join() == 1
                && failed().whenComplete((value, failure) -> {}).isCompletedExceptionally());
    }

    static void severalInputs() {
        check("cf-combine-fails-fast/one-pending", () -> failed().thenCombine(pending(), Integer::sum).isDone());
        check("cf-combine-fails-fast/instead-waits", () -> !pending().thenCombine(failed(), Integer::sum).isDone());
        check("cf-all-of/racing", () -> {
            var slow = pending();
            var all = CompletableFuture.allOf(failed(), slow);
            return !all.isDone() && slow.complete(1) && all.isCompletedExceptionally();
        });
        check("cf-any-of/quick-failure", () -> givesFastestResult(failed()));
        check("cf-any-of/if-in-turn", () -> givesFastestResult(completedFuture(1)));
        check("cf-any-of/both-done", () -> {
            var quick = completedFuture(1);
            return anyOf(completedFuture(2), quick).join().equals(1);
        });
        check("cf-any-of/overtaken", Stages::isNotOvertaken);
        check("cf-bulk-fanout/too-many", () -> fansOut(pool(1, 2, 1), 4));
        check("cf-bulk-fanout/if-new-pool", () -> fansOut(pool(1, 2, 1), 3));
        check("cf-bulk-fanout/if-queue-holds-all", () -> fansOut(Pools.withSlowIdleWorkers(1, 1, 2), 2));
    }

    static void completing() {
        check("cf-join-get/interrupted", Stages::joinEndsAsGetDoes);
        check("cf-complete/running", () -> {
            var started = new Gate();
            var pool = pool(1, 1, 1);
            var future = supplyAsync(() -> {
                started.open();
                return block();
            }, pool);
            started.pass();
            future.complete(2);
            pool.shutdown();
            return pool.awaitTermination(200, MILLISECONDS);
        });
        check("cf-complete/if-queued", () -> {
            var queued = new CompletableFuture<Runnable>();
            var runs = new AtomicInteger();
            var future = supplyAsync(runs::incrementAndGet, queued::complete);
            future.complete(2);
            queued.join().run();
            return !future.complete(3) && future.join() == 2 && runs.get() == 0;
        });
        check("cf-timeout/late", () -> pending().completeOnTimeout(7, 1, MILLISECONDS).join() == 7
            && pending().orTimeout(1, MILLISECONDS).handle((value, failure) -> failure).join()
                instanceof TimeoutException);
        check("cf-timeout/racing", () -> {
            var future = pending().orTimeout(1, MILLISECONDS);
            return future.complete(1) != future.isCompletedExceptionally();
        });
        check("cf-copy/racing", () -> {
            var original = pending();
            return original.copy().complete(2) && original.copy().completeExceptionally(new Broken())
                && original.copy().cancel(true) && original.complete(1);
        });
    }

    static CompletableFuture<Integer> pending() {
        return new CompletableFuture<>();
    }

    static CompletableFuture<Integer> failed() {
        return failedFuture(new Broken());
    }

    /** Ends only if it is interrupted. */
    static int block() {
        try {
            new Gate().await();
        } catch (InterruptedException interrupt) {
            Thread.currentThread().interrupt();
        }
        return 1;
    }

    static boolean isInBackground(int input) {
        return Thread.currentThread() != CALLER;
    }

    static boolean runsAction(CompletableFuture<Integer> input) {
        var runs = new AtomicInteger();
        return input.thenRun(runs::incrementAndGet).isDone() && runs.get() == 1;
    }

    static List<Integer> recovered(CompletableFuture<Integer> input) {
        var handled = input.handle((value, failure) -> failure == null ? value + 10 : 20);
        return List.of(input.exceptionally(failure -> 7).join(), handled.join());
    }

    static boolean givesFastestResult(CompletableFuture<Integer> quick) {
        var slow = pending();
        var fastest = anyOf(slow, quick);
        slow.complete(2);
        return fastest.exceptionally(failure -> 0).join().equals(quick.exceptionally(failure -> 2).join());
    }

    /** A later stage on the quick input runs first, and so holds up the thread that completes it. */
    static boolean isNotOvertaken() {
        CompletableFuture<Integer> quick = pending(), slow = pending();
        var fastest = anyOf(quick, slow);
        quick.thenRun(Stages::block);
        new Thread(() -> quick.complete(1)).start();
        waitUntil(quick::isDone);
        slow.complete(2);
        return fastest.join().equals(1);
    }

    static boolean fansOut(Executor pool, int items) {
        try {
            for (int item = 0; item < items; item++) supplyAsync(Stages::block, pool);
            return true;
        } catch (RejectedExecutionException full) {
            return false;
        }
    }

    static boolean joinEndsAsGetDoes() throws Exception {
        var future = pending();
        CALLER.interrupt();
        Integer got;
        try {
            got = future.get();
        } catch (InterruptedException interrupt) {
            got = null;
        }
        new Thread(() -> {
            waitUntil(() -> CALLER.getState() == Thread.State.WAITING);
            future.complete(1);
        }).start();
        CALLER.interrupt();
        var joined = future.join();
        Thread.interrupted();
        return joined.equals(got);
    }
}
