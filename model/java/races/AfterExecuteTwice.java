import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** An after hook that throws is called a second time for the same task. No race. */
public class AfterExecuteTwice {
    public static void main(String[] arguments) throws InterruptedException {
        Thread.setDefaultUncaughtExceptionHandler((worker, thrown) -> {});
        var calls = new AtomicInteger();
        var pool = new ThreadPoolExecutor(1, 1, 1, TimeUnit.SECONDS, new LinkedBlockingQueue<>()) {
            @Override
            protected void afterExecute(Runnable task, Throwable thrown) {
                calls.incrementAndGet();
                throw new IllegalStateException("the hook fails");
            }
        };
        pool.execute(() -> {});
        pool.shutdown();
        pool.awaitTermination(1, TimeUnit.HOURS);
        System.out.println("one task, " + calls + " calls of the hook");
        System.exit(calls.get() == 2 ? 0 : 1);
    }
}
