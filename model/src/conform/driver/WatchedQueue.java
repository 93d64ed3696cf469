import java.util.AbstractQueue;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** One of the JDK's queues, with its waits declared and a shake around each call. */
final class WatchedQueue extends AbstractQueue<Runnable> implements BlockingQueue<Runnable> {
    private final Run run;
    private final BlockingQueue<Runnable> real;
    private final Internals.WaitList takers;
    /** Offers that succeeded less takes that did: in a hand-off, the tasks on their way. */
    private final AtomicInteger handed = new AtomicInteger();

    WatchedQueue(Run run, BlockingQueue<Runnable> real) {
        this.run = run;
        this.real = real;
        takers = Internals.takers(real);
    }

    /** Whether these threads, which are all that call it, wait in it with no wake-up to come. */
    boolean keepsWaiting(List<Actor> callers) {
        if (takers != null) return takers.holds(callers.size());
        return handed.get() == 0
                && callers.stream().allMatch(actor -> switch (actor.getState()) {
                    case WAITING, TIMED_WAITING -> true;
                    default -> false;
                });
    }

    @Override
    public boolean offer(Runnable task) {
        boolean taken = shaken(() -> real.offer(task));
        if (taken) {
            handed.incrementAndGet();
            ((Job) task).wasQueued = true;
        }
        return taken;
    }

    @Override
    public Runnable take() throws InterruptedException {
        return await(Clock.NEVER, nanos -> real.take());
    }

    @Override
    public Runnable poll(long timeout, TimeUnit unit) throws InterruptedException {
        return await(unit.toNanos(timeout), nanos -> real.poll(nanos, TimeUnit.NANOSECONDS));
    }

    /** Only discard-oldest calls this. */
    @Override
    public Runnable poll() {
        var oldest = shaken(real::poll);
        if (oldest != null) ((Job) oldest).settle("discarded");
        return oldest;
    }

    private Runnable await(long nanos, Actor.Blocking<Runnable> call) throws InterruptedException {
        run.shake();
        var task = Actor.current().await(Actor.Wait.QUEUE, nanos, call);
        if (task != null) handed.decrementAndGet();
        run.shake();
        return task;
    }

    private <T> T shaken(Supplier<T> call) {
        run.shake();
        T result = call.get();
        run.shake();
        return result;
    }

    @Override public boolean isEmpty() { return shaken(real::isEmpty); }
    @Override public boolean remove(Object task) { return shaken(() -> real.remove(task)); }
    @Override public int drainTo(Collection<? super Runnable> to) { return shaken(() -> real.drainTo(to)); }
    @Override public int drainTo(Collection<? super Runnable> to, int most) { return real.drainTo(to, most); }
    @Override public int size() { return real.size(); }
    @Override public int remainingCapacity() { return real.remainingCapacity(); }
    @Override public Runnable peek() { return real.peek(); }
    @Override public Iterator<Runnable> iterator() { return real.iterator(); }
    @Override public <T> T[] toArray(T[] into) { return real.toArray(into); }

    // A pool never blocks to insert, and such a wait would be hidden from the clock.
    @Override public void put(Runnable task) { throw new UnsupportedOperationException(); }
    @Override public boolean offer(Runnable task, long timeout, TimeUnit unit) {
        throw new UnsupportedOperationException();
    }
}
