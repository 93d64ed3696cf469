import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadPoolExecutor;

/** Independent tasks through a queue. */
final class Tasks {
    private static Tally uncaptured;

    static Sample execute(ExecutorService pool, Load load) throws Exception {
        Tally tally = new Tally();
        return Sample.timing(load, () -> {
            for (int producer = 1; producer < load.producers(); producer++) {
                int nth = producer;
                new Thread(() -> handInShare(pool, load, tally, nth)).start();
            }
            handInShare(pool, load, tally, 0);
            tally.awaitAll(load);
        });
    }

    private static void handInShare(ExecutorService pool, Load load, Tally tally, int nth) {
        int share = load.tasks() / load.producers();
        for (int i = nth * share; i < (nth + 1) * share; i++) {
            int number = i;
            pool.execute(() -> tally.record(number));
        }
    }

    /** With one producer. */
    static Sample callerRuns(ExecutorService pool, Load load) throws Exception {
        var policy = new ThreadPoolExecutor.CallerRunsPolicy() {
            int calls;

            @Override
            public void rejectedExecution(Runnable task, ThreadPoolExecutor executor) {
                calls++;
                super.rejectedExecution(task, executor);
            }
        };
        ((ThreadPoolExecutor) pool).setRejectedExecutionHandler(policy);
        return new Sample(execute(pool, load).figure(), (double) policy.calls / load.tasks());
    }

    static Sample roundTrip(ExecutorService pool, Load load) throws Exception {
        return Sample.timing(load, () -> {
            long sum = 0;
            for (int i = 0; i < load.tasks(); i++) {
                int number = i;
                sum += pool.submit(() -> number).get();
            }
            load.checkSum(sum);
        });
    }

    static Sample submitAll(ExecutorService pool, Load load) throws Exception {
        return Sample.timing(load, () -> {
            List<Future<Integer>> pending = new ArrayList<>(load.tasks());
            for (int i = 0; i < load.tasks(); i++) {
                int number = i;
                pending.add(pool.submit(() -> number));
            }
            long sum = 0;
            for (Future<Integer> future : pending) sum += future.get();
            load.checkSum(sum);
        });
    }

    static Sample compute(ExecutorService pool, Load load) throws Exception {
        Tally tally = new Tally();
        return Sample.timing(load, () -> {
            for (int i = 0; i < load.tasks(); i++) {
                int number = i;
                pool.execute(() -> {
                    for (long start = System.nanoTime(); System.nanoTime() - start < load.workNanos(); ) {}
                    tally.record(number);
                });
            }
            tally.awaitAll(load);
        });
    }

    /** Each task captures an array of {@code length} copies of its number, or nothing. */
    static Sample capture(ExecutorService pool, Load load, int length) throws Exception {
        uncaptured = new Tally();
        return Sample.timing(load, () -> {
            for (int number = 0; number < load.tasks(); number++) {
                if (length == 0) {
                    pool.execute(() -> uncaptured.record(0));
                } else {
                    long[] words = new long[length];
                    Arrays.fill(words, number);
                    pool.execute(() -> uncaptured.record((int) words[words.length - 1]));
                }
            }
            long sum = uncaptured.awaitSum(load);
            if (length > 0) load.checkSum(sum);
        });
    }

    static Sample invokeAll(ExecutorService pool, Load load) throws Exception {
        return Sample.timing(load, () -> {
            List<Callable<Integer>> tasks = new ArrayList<>(load.tasks());
            for (int i = 0; i < load.tasks(); i++) {
                int number = i;
                tasks.add(() -> number);
            }
            long sum = 0;
            for (Future<Integer> future : pool.invokeAll(tasks)) sum += future.get();
            load.checkSum(sum);
        });
    }

    static Sample completionService(ExecutorService pool, Load load) throws Exception {
        var service = new ExecutorCompletionService<Integer>(pool);
        return Sample.timing(load, () -> {
            for (int i = 0; i < load.tasks(); i++) {
                int number = i;
                service.submit(() -> number);
            }
            long sum = 0;
            for (int i = 0; i < load.tasks(); i++) sum += service.take().get();
            load.checkSum(sum);
        });
    }

    /** A pool's whole life, with a task for each worker. */
    static Sample startAndStop(Load load) throws Exception {
        return Sample.timing(load, () -> {
            for (int life = 0; life < load.tasks(); life++) {
                ExecutorService pool = Pools.start("fixed", load.workers());
                Tally tally = new Tally();
                for (int i = 0; i < load.workers(); i++) pool.execute(() -> tally.record(0));
                Pools.finish(pool);
                if (tally.count() != load.workers()) throw new AssertionError("each task runs once");
            }
        });
    }
}
