import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadPoolExecutor;

/** Independent tasks through a queue. */
final class Tasks {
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
}
