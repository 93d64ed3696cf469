import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Two setters each pass their check, and together leave settings that either would refuse.
 *
 * <p>The keep-alive pair is forced, and decides the exit status. The pair of sizes cannot be: no
 * call that a program could pause lies between their check and their write. It is raced for up to
 * a second, which takes luck and two free cores, and the result is only printed.
 */
public class SettersCross {
    public static void main(String[] arguments) throws InterruptedException {
        boolean forced = crossKeepAlive();
        raceSizes();
        System.exit(forced ? 0 : 1);
    }

    static boolean crossKeepAlive() throws InterruptedException {
        var checked = new Semaphore(0);
        var resume = new Semaphore(0);
        var main = Thread.currentThread();
        var pool = new ThreadPoolExecutor(1, 1, 1, TimeUnit.SECONDS, new LinkedBlockingQueue<>()) {
            @Override
            public boolean allowsCoreThreadTimeOut() {
                boolean allows = super.allowsCoreThreadTimeOut();
                if (Thread.currentThread() != main) {
                    checked.release();
                    resume.acquireUninterruptibly();
                }
                return allows;
            }
        };
        var setter = new Thread(() -> {
            pool.setKeepAliveTime(0, TimeUnit.SECONDS);
            checked.release();
        });
        setter.setDaemon(true);
        setter.start();
        checked.acquire();
        pool.allowCoreThreadTimeOut(true);
        resume.release();
        setter.join();

        long keepAlive = pool.getKeepAliveTime(TimeUnit.NANOSECONDS);
        System.out.println("keep-alive " + keepAlive + ", core timeout " + pool.allowsCoreThreadTimeOut());
        return keepAlive == 0 && pool.allowsCoreThreadTimeOut();
    }

    static void raceSizes() {
        var pool = new ThreadPoolExecutor(1, 3, 1, TimeUnit.SECONDS, new LinkedBlockingQueue<>());
        var begun = new AtomicInteger();
        var ended = new AtomicInteger();
        var rival = new Thread(() -> {
            for (int round = 1; ; round++) {
                while (begun.get() < round) Thread.onSpinWait();
                attempt(() -> pool.setMaximumPoolSize(2));
                ended.set(round);
            }
        });
        rival.setDaemon(true);
        rival.start();
        long start = System.nanoTime();
        while (System.nanoTime() - start < TimeUnit.SECONDS.toNanos(1)) {
            int round = begun.incrementAndGet();
            for (int lag = round % 32; lag > 0; lag--) Thread.onSpinWait();
            attempt(() -> pool.setCorePoolSize(3));
            while (ended.get() < round) Thread.onSpinWait();
            if (pool.getCorePoolSize() > pool.getMaximumPoolSize()) {
                System.out.println("by luck, core 3 is above max 2 in round " + round);
                return;
            }
            pool.setCorePoolSize(1);
            pool.setMaximumPoolSize(3);
        }
        System.out.println("the sizes did not cross in " + begun + " rounds");
    }

    static void attempt(Runnable setter) {
        try {
            setter.run();
        } catch (IllegalArgumentException refusal) {
            // The other setter came first, as one of them should.
        }
    }
}
