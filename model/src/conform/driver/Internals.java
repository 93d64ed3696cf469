import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.PriorityBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;

/** The private fields that the driver reads, as no public method tells them. It writes none. */
final class Internals {
    /** A lock, and the condition on which threads wait under it. */
    record WaitList(ReentrantLock lock, Condition condition) {
        /** Whether exactly this many threads wait, and have not been signalled. */
        boolean holds(long waiters) {
            if (!lock.tryLock()) return false;
            try {
                return lock.getWaitQueueLength(condition) == waiters;
            } finally {
                lock.unlock();
            }
        }
    }

    static AtomicInteger ctl(ThreadPoolExecutor pool) {
        return (AtomicInteger) field(ThreadPoolExecutor.class, pool, "ctl");
    }

    static WaitList termination(ThreadPoolExecutor pool) {
        return waitList(ThreadPoolExecutor.class, pool, "mainLock", "termination");
    }

    /** Null for a hand-off queue, which has no lock. */
    static WaitList takers(BlockingQueue<?> queue) {
        if (queue instanceof LinkedBlockingQueue) {
            return waitList(LinkedBlockingQueue.class, queue, "takeLock", "notEmpty");
        }
        if (queue instanceof ArrayBlockingQueue) {
            return waitList(ArrayBlockingQueue.class, queue, "lock", "notEmpty");
        }
        if (queue instanceof PriorityBlockingQueue) {
            return waitList(PriorityBlockingQueue.class, queue, "lock", "notEmpty");
        }
        return null;
    }

    /** Null also for a priority queue, which is never full. */
    static WaitList putters(BlockingQueue<?> queue) {
        if (queue instanceof LinkedBlockingQueue) {
            return waitList(LinkedBlockingQueue.class, queue, "putLock", "notFull");
        }
        if (queue instanceof ArrayBlockingQueue) {
            return waitList(ArrayBlockingQueue.class, queue, "lock", "notFull");
        }
        return null;
    }

    /** Fails at start-up on a JDK that lacks one of them. */
    static void require() {
        var pool = new ThreadPoolExecutor(1, 1, 0, TimeUnit.SECONDS, new LinkedBlockingQueue<>());
        ctl(pool);
        termination(pool);
        for (var queue : List.of(pool.getQueue(), new ArrayBlockingQueue<>(1), new PriorityBlockingQueue<>())) {
            takers(queue);
            putters(queue);
        }
    }

    private static WaitList waitList(Class<?> type, Object owner, String lock, String condition) {
        return new WaitList(
                (ReentrantLock) field(type, owner, lock), (Condition) field(type, owner, condition));
    }

    private static Object field(Class<?> type, Object owner, String name) {
        try {
            var field = type.getDeclaredField(name);
            field.setAccessible(true);
            return field.get(owner);
        } catch (ReflectiveOperationException missing) {
            throw new IllegalStateException(missing);
        }
    }
}
