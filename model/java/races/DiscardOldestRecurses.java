import java.util.concurrent.Semaphore;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** With a hand-off queue and a busy worker, discard-oldest overflows the stack. No race. */
public class DiscardOldestRecurses {
    public static void main(String[] arguments) {
        var pool = new ThreadPoolExecutor(1, 1, 1, TimeUnit.SECONDS, new SynchronousQueue<>(),
                new ThreadPoolExecutor.DiscardOldestPolicy());
        pool.execute(new Semaphore(0)::acquireUninterruptibly);
        boolean overflowed = false;
        try {
            pool.execute(() -> {});
        } catch (StackOverflowError overflow) {
            overflowed = true;
        } finally {
            System.out.println("execute overflowed the stack: " + overflowed);
            System.exit(overflowed ? 0 : 1);
        }
    }
}
