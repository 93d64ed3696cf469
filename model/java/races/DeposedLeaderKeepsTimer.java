import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.LockSupport;

/** An earlier task deposes the leader, and then two idle workers each wait with a timer. No race. */
public class DeposedLeaderKeepsTimer {
    static final List<Thread> WORKERS = new ArrayList<>();

    public static void main(String[] arguments) {
        var pool = new ScheduledThreadPoolExecutor(2, worker -> {
            var thread = new Thread(worker);
            WORKERS.add(thread);
            return thread;
        });
        pool.prestartAllCoreThreads();
        boolean shown = comeToWait(Thread.State.WAITING, 2);
        // The leader waits anew, behind the other worker, so the next signal is not for it.
        pool.schedule(() -> {}, 2, TimeUnit.HOURS);
        shown &= comeToWait(Thread.State.TIMED_WAITING, 1);
        pool.schedule(() -> {}, 1, TimeUnit.HOURS);
        shown &= comeToWait(Thread.State.TIMED_WAITING, 2);
        System.out.println("two workers hold a timer: " + shown);
        System.exit(shown ? 0 : 1);
    }

    /** Whether this many workers come to wait so on the queue's condition, and not for its lock. */
    static boolean comeToWait(Thread.State state, int workers) {
        long start = System.nanoTime();
        while (WORKERS.stream().filter(worker -> waits(worker, state)).count() != workers) {
            if (System.nanoTime() - start > TimeUnit.SECONDS.toNanos(30)) return false;
            Thread.yield();
        }
        return true;
    }

    static boolean waits(Thread worker, Thread.State state) {
        return LockSupport.getBlocker(worker) instanceof Condition && worker.getState() == state;
    }
}
