import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;

/** A failure that `execute` would report is never heard of after `submit`. No race. */
public class FailureUnseen {
    public static void main(String[] arguments) throws InterruptedException {
        int executed = reports(false), submitted = reports(true);
        System.out.println("reports of one failure: executed " + executed + ", submitted " + submitted);
        System.exit(executed == 1 && submitted == 0 ? 0 : 1);
    }

    private static int reports(boolean submit) throws InterruptedException {
        var reports = new AtomicInteger();
        var workers = new ConcurrentLinkedQueue<Thread>();
        var pool = Executors.newFixedThreadPool(1, worker -> {
            var thread = new Thread(worker);
            thread.setUncaughtExceptionHandler((dead, thrown) -> reports.incrementAndGet());
            workers.add(thread);
            return thread;
        });
        Executor way = submit ? pool::submit : pool;
        way.execute(() -> {
            throw new IllegalStateException("the task fails");
        });
        pool.shutdown();
        // A thread's handler runs after the pool has let it go, so termination would be too early.
        for (Thread worker; (worker = workers.poll()) != null; ) worker.join();
        return reports.get();
    }
}
