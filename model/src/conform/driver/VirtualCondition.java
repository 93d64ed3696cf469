import java.util.Date;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;

/** The condition of a queue that times its own waits, with each declared to the clock. */
record VirtualCondition(Clock clock, Condition real) implements Condition {
    @Override
    public void await() throws InterruptedException {
        awaitNanos(Clock.NEVER);
    }

    @Override
    public long awaitNanos(long timeout) throws InterruptedException {
        var actor = Actor.current();
        long start = clock.now();
        actor.emptyPolls = 0;
        actor.await(actor.queueWait, timeout, nanos -> nanos == 0 ? 0 : real.awaitNanos(nanos));
        return timeout - (clock.now() - start);
    }

    @Override public void signal() { real.signal(); }
    @Override public void signalAll() { real.signalAll(); }

    // The JDK's queues make none of these calls.
    @Override public void awaitUninterruptibly() { throw new UnsupportedOperationException(); }
    @Override public boolean await(long time, TimeUnit unit) { throw new UnsupportedOperationException(); }
    @Override public boolean awaitUntil(Date deadline) { throw new UnsupportedOperationException(); }
}
