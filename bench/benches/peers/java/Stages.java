import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.IntFunction;

/** Futures that depend on others. */
final class Stages {
    static Sample chain(Load load) throws Exception {
        return Sample.timing(load, () -> {
            CompletableFuture<Long> head = new CompletableFuture<>(), tail = head;
            for (int i = 0; i < load.tasks(); i++) {
                int number = i;
                tail = tail.thenApply(sum -> sum + number);
            }
            head.complete(0L);
            load.checkSum(tail.join());
        });
    }

    static Sample allOf(Executor pool, Load load) throws Exception {
        return gather(load, number -> CompletableFuture.supplyAsync(() -> number, pool));
    }

    static Sample timeouts(Load load) throws Exception {
        return gather(load, number -> new CompletableFuture<Integer>().completeOnTimeout(number, 1, MILLISECONDS));
    }

    private static Sample gather(Load load, IntFunction<CompletableFuture<Integer>> start) throws Exception {
        return Sample.timing(load, () -> {
            CompletableFuture<?>[] futures = new CompletableFuture<?>[load.tasks()];
            for (int number = 0; number < load.tasks(); number++) futures[number] = start.apply(number);
            CompletableFuture.allOf(futures).join();
            long sum = 0;
            for (CompletableFuture<?> future : futures) sum += (Integer) future.join();
            load.checkSum(sum);
        });
    }
}
