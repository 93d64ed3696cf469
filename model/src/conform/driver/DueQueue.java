import java.util.concurrent.BlockingQueue;
import java.util.concurrent.DelayQueue;
import java.util.concurrent.Delayed;
import java.util.concurrent.TimeUnit;

/** The JDK's delay queue. It promises no order among equals, so arrivals are numbered. */
final class DueQueue extends DelayQueue<DueQueue.Element> {
    interface Element extends Runnable, Delayed {
        Job job();

        @Override
        default long getDelay(TimeUnit unit) {
            return unit.convert(job().timeToGo(), TimeUnit.NANOSECONDS);
        }

        @Override
        default int compareTo(Delayed other) {
            Job mine = job(), theirs = ((Element) other).job();
            int byTime = Long.compare(mine.due, theirs.due);
            return byTime != 0 ? byTime : Long.compare(mine.arrival, theirs.arrival);
        }
    }

    private long arrivals;

    /** A pool's queue must claim to take any Runnable. */
    @SuppressWarnings("unchecked")
    static BlockingQueue<Runnable> forPool() {
        return (BlockingQueue<Runnable>) (BlockingQueue<?>) new DueQueue();
    }

    /** Every way in leads here. */
    @Override
    public synchronized boolean offer(Element task) {
        task.job().arrival = arrivals++;
        return super.offer(task);
    }
}
