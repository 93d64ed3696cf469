import java.util.concurrent.Delayed;
import java.util.concurrent.FutureTask;
import java.util.concurrent.RunnableScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/**
 * JDK-8358601: a task is queued between a look at the empty queue and the move to TIDYING.
 *
 * <p>Only the main lock can hold a thread between the two, and shutdown has that lock already. So
 * the look is made by purge, which ends in the same tryTerminate.
 */
public class ScheduleRacesShutdown extends ScheduledThreadPoolExecutor {
    final Thread submitter = Thread.currentThread();
    final Thread closer = new Thread(this::shutdown), tidier = new Thread(this::purge);
    final Semaphore inShutdown = new Semaphore(0), resume = new Semaphore(0);

    ScheduleRacesShutdown() {
        super(1);
    }

    /** The submitter finds the pool running, and then the tidier finds it shut down and empty. */
    @Override
    public boolean isShutdown() {
        boolean answer = super.isShutdown();
        if (!answer) {
            closer.start();
            inShutdown.acquireUninterruptibly();
            tidier.start();
            while (tidier.getState() != Thread.State.WAITING) Thread.yield();
        }
        return answer;
    }

    /** The closer calls this with the main lock held. */
    @Override
    public boolean getExecuteExistingDelayedTasksAfterShutdownPolicy() {
        inShutdown.release();
        resume.acquireUninterruptibly();
        return true;
    }

    @Override
    protected <V> RunnableScheduledFuture<V> decorateTask(Runnable body, RunnableScheduledFuture<V> task) {
        return new Pausing<>(task);
    }

    class Pausing<V> extends FutureTask<V> implements RunnableScheduledFuture<V> {
        final RunnableScheduledFuture<V> task;

        Pausing(RunnableScheduledFuture<V> task) {
            super(task, null);
            this.task = task;
        }

        /** The submitter asks once it has queued the task and seen that the pool has not stopped. */
        public boolean isPeriodic() {
            if (Thread.currentThread() == submitter) {
                resume.release();
                while (closer.isAlive() || tidier.isAlive()) Thread.yield();
            }
            return false;
        }

        public long getDelay(TimeUnit unit) {
            return task.getDelay(unit);
        }

        public int compareTo(Delayed other) {
            return task.compareTo(other);
        }
    }

    public static void main(String[] arguments) {
        var pool = new ScheduleRacesShutdown();
        var future = pool.schedule(() -> {}, 0, TimeUnit.SECONDS);
        int queued = pool.getQueue().size();
        System.out.println("the task was accepted; terminated " + pool.isTerminated() + ", queued " + queued
                + ", future done " + future.isDone());
        System.exit(pool.isTerminated() && queued == 1 && !future.isDone() ? 0 : 1);
    }
}
