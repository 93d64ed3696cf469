import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.DelayQueue;
import java.util.concurrent.Delayed;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** With no keep-alive time, the last worker polls without pause for a task due in an hour. No race. */
public class LastWorkerSpins {
    /** A worker that paused for even a millisecond would need minutes for this many looks. */
    static final CountDownLatch LOOKS = new CountDownLatch(200_000);

    static class Distant implements Runnable, Delayed {
        public void run() {}

        public long getDelay(TimeUnit unit) {
            LOOKS.countDown();
            return unit.convert(1, TimeUnit.HOURS);
        }

        public int compareTo(Delayed other) {
            return 0;
        }
    }

    @SuppressWarnings({"unchecked", "rawtypes"})
    public static void main(String[] arguments) throws InterruptedException {
        BlockingQueue<Runnable> queue = (BlockingQueue) new DelayQueue<Distant>();
        new ThreadPoolExecutor(0, 1, 0, TimeUnit.SECONDS, queue).execute(new Distant());
        boolean spun = LOOKS.await(30, TimeUnit.SECONDS);
        System.out.println("the worker polled without pause: " + spun);
        System.exit(spun ? 0 : 1);
    }
}
