import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** After shutdown, caller-runs and discard-oldest drop a task and return normally. No race. */
public class SilentDropAfterShutdown {
    public static void main(String[] arguments) {
        boolean dropped = true;
        for (var policy : List.of(new ThreadPoolExecutor.CallerRunsPolicy(),
                new ThreadPoolExecutor.DiscardOldestPolicy())) {
            var pool = new ThreadPoolExecutor(1, 1, 1, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), policy);
            pool.shutdown();
            var task = new FutureTask<>(() -> null);
            pool.execute(task);
            System.out.println(policy.getClass().getSimpleName() + ": execute returned, task done "
                    + task.isDone() + ", pool terminated " + pool.isTerminated());
            dropped &= !task.isDone() && pool.isTerminated();
        }
        System.exit(dropped ? 0 : 1);
    }
}
