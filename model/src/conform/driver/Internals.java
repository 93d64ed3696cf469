import java.lang.reflect.Field;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.DelayQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.PriorityBlockingQueue;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;

/** The private fields that the driver reads, as no public method tells them, and the two that it sets. */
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
        var delayQueue = delayQueueClass(queue);
        return delayQueue == null ? null : waitList(delayQueue, queue, "lock", "available");
    }

    /** The JDK's class, if this is a delay queue or a scheduled pool's, and otherwise null. */
    static Class<?> delayQueueClass(BlockingQueue<?> queue) {
        if (queue instanceof DelayQueue) return DelayQueue.class;
        return queue.getClass().getEnclosingClass() == ScheduledThreadPoolExecutor.class ? queue.getClass() : null;
    }

    static void replaceCondition(BlockingQueue<?> delayQueue, Condition condition) {
        set(delayQueueClass(delayQueue), delayQueue, "available", condition);
    }

    /** A scheduled pool takes no queue from its maker. */
    static void replaceQueue(ThreadPoolExecutor pool, BlockingQueue<Runnable> queue) {
        set(ThreadPoolExecutor.class, pool, "workQueue", queue);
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
        for (var queue : List.of(pool.getQueue(), new ArrayBlockingQueue<>(1), new PriorityBlockingQueue<>(),
                new DelayQueue<>(), new ScheduledThreadPoolExecutor(1).getQueue())) {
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
            return opened(type, name).get(owner);
        } catch (ReflectiveOperationException missing) {
            throw new IllegalStateException(missing);
        }
    }

    private static void set(Class<?> type, Object owner, String name, Object value) {
        try {
            opened(type, name).set(owner, value);
        } catch (ReflectiveOperationException missing) {
            throw new IllegalStateException(missing);
        }
    }

    private static Field opened(Class<?> type, String name) throws NoSuchFieldException {
        var field = type.getDeclaredField(name);
        field.setAccessible(true);
        return field;
    }
}
