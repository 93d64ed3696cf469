import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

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
        return Sample.timing(load, () -> {
            CompletableFuture<?>[] futures = new CompletableFuture<?>[load.tasks()];
            for (int i = 0; i < load.tasks(); i++) {
                int number = i;
                futures[i] = CompletableFuture.supplyAsync(() -> number, pool);
            }
            CompletableFuture.allOf(futures).join();
            long sum = 0;
            for (CompletableFuture<?> future : futures) sum += (Integer) future.join();
            load.checkSum(sum);
        });
    }
}
