import java.util.Comparator;
import java.util.concurrent.PriorityBlockingQueue;

/** The JDK's priority queue. It promises no order among equals, so arrivals are numbered. */
@SuppressWarnings("serial")
final class RankedQueue extends PriorityBlockingQueue<Runnable> {
    private static final Comparator<Job> ORDER =
            Comparator.<Job>comparingLong(job -> job.priority).thenComparingLong(job -> job.arrival);

    private final Ledger ledger;
    private long arrivals;

    RankedQueue(Ledger ledger) {
        super(1, Comparator.comparing(ledger::jobOf, ORDER));
        this.ledger = ledger;
    }

    /** Every way in leads here. */
    @Override
    public synchronized boolean offer(Runnable task) {
        ledger.jobOf(task).arrival = arrivals++;
        return super.offer(task);
    }
}
