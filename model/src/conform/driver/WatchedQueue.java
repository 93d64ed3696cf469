import java.util.AbstractQueue;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** One of the JDK's queues, with its waits declared and a shake around each call. */
final class WatchedQueue extends AbstractQueue<Runnable> implements BlockingQueue<Runnable> {
    private static final int MOST_EMPTY_POLLS = 200;

    private final Run run;
    private final BlockingQueue<Runnable> real;
    private final Internals.WaitList takers, putters;
    private final boolean timesItself;
    /** In a hand-off, the tasks that only one side has yet seen change hands. Guarded by the clock. */
    private final Set<Runnable> halfHanded = new HashSet<>();

    WatchedQueue(Run run, BlockingQueue<Runnable> real) {
        this.run = run;
        this.real = real;
        takers = Internals.takers(real);
        putters = Internals.putters(real);
        timesItself = Internals.delayQueueClass(real) != null;
        if (timesItself) Internals.replaceCondition(real, new VirtualCondition(run.clock, takers.condition()));
    }

    /** The lock of a queue that times its own waits. */
    Optional<Lock> timingLock() {
        return timesItself ? Optional.of(takers.lock()) : Optional.empty();
    }

    /** Whether these threads, which are all that call it, wait in it with no wake-up to come. */
    boolean keepsWaiting(List<Actor> taking, List<Actor> putting) {
        if (takers != null) {
            return takers.holds(taking.size())
                    && (putting.isEmpty() || putters != null && putters.holds(putting.size()));
        }
        return halfHanded.isEmpty()
                && Stream.concat(taking.stream(), putting.stream()).allMatch(actor -> switch (actor.getState()) {
                    case WAITING, TIMED_WAITING -> true;
                    default -> false;
                });
    }

    String offerStep(Job job) {
        job.announce(job);
        if (offer(job)) return "ok";
        job.settle("rejected");
        return "rejected";
    }

    String putStep(Job job, long timeout) throws InterruptedException {
        job.announce(job);
        boolean added = false;
        try {
            added = offer(job, timeout, TimeUnit.NANOSECONDS);
            return added ? "ok" : "timed-out";
        } finally {
            if (!added) job.settle("rejected");
        }
    }

    String pollStep() {
        return settle(pollNow(), "removed") == null ? "failed" : "ok";
    }

    String takeStep(long timeout) throws InterruptedException {
        return settle(await(Actor.Wait.TAKE, timeout), "removed") == null ? "timed-out" : "ok";
    }

    void drainStep() {
        var drained = new ArrayList<Runnable>();
        drainTo(drained);
        drained.forEach(task -> settle(task, "removed"));
    }

    @Override
    public boolean offer(Runnable task) {
        return noteAdded(task, shaken(() -> real.offer(task)));
    }

    @Override
    public boolean offer(Runnable task, long timeout, TimeUnit unit) throws InterruptedException {
        long limit = unit.toNanos(timeout);
        return noteAdded(task, Actor.current().await(Actor.Wait.PUT, limit, nanos -> {
            if (limit != Clock.NEVER) return real.offer(task, nanos, TimeUnit.NANOSECONDS);
            real.put(task);
            return true;
        }));
    }

    @Override
    public void put(Runnable task) throws InterruptedException {
        offer(task, Clock.NEVER, TimeUnit.NANOSECONDS);
    }

    @Override
    public Runnable take() throws InterruptedException {
        return await(Actor.Wait.IDLE, Clock.NEVER);
    }

    @Override
    public Runnable poll(long timeout, TimeUnit unit) throws InterruptedException {
        return await(Actor.Wait.IDLE, unit.toNanos(timeout));
    }

    /** Only discard-oldest calls this. */
    @Override
    public Runnable poll() {
        return settle(pollNow(), "discarded");
    }

    @Override
    public int drainTo(Collection<? super Runnable> to, int most) {
        var drained = new ArrayList<Runnable>();
        shaken(() -> real.drainTo(drained, most));
        drained.forEach(task -> to.add(noteHanded(task)));
        return drained.size();
    }

    private Runnable pollNow() {
        return noteHanded(shaken(real::poll));
    }

    private Runnable await(Actor.Wait kind, long timeout) throws InterruptedException {
        run.shake();
        var actor = Actor.current();
        Actor.Blocking<Runnable> call =
                nanos -> timeout == Clock.NEVER ? real.take() : real.poll(nanos, TimeUnit.NANOSECONDS);
        actor.queueWait = kind;
        Runnable task = timesItself ? call.await(timeout) : actor.await(kind, timeout, call);
        if (task != null) actor.emptyPolls = 0;
        else if (timesItself && kind == Actor.Wait.IDLE) noteEmptyPoll(actor);
        run.shake();
        return noteHanded(task);
    }

    /** A worker that polls without waiting allows no standstill, so its task would never be due. */
    private void noteEmptyPoll(Actor worker) {
        if (++worker.emptyPolls > MOST_EMPTY_POLLS) throw run.abandon("spinning");
        // Give whatever would end the spinning the chance to happen.
        if (worker.emptyPolls % 16 == 0) run.pause();
    }

    private boolean noteAdded(Runnable task, boolean added) {
        if (added) run.ledger.jobOf(noteHanded(task)).wasQueued = true;
        return added;
    }

    private Runnable noteHanded(Runnable task) {
        if (task == null || !(real instanceof SynchronousQueue)) return task;
        synchronized (run.clock) {
            if (!halfHanded.remove(task)) halfHanded.add(task);
        }
        return task;
    }

    private Runnable settle(Runnable task, String fate) {
        if (task != null) run.ledger.jobOf(task).settle(fate);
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
    @Override public int drainTo(Collection<? super Runnable> to) { return drainTo(to, Integer.MAX_VALUE); }
    @Override public int size() { return real.size(); }
    @Override public int remainingCapacity() { return real.remainingCapacity(); }
    @Override public Runnable peek() { return real.peek(); }
    @Override public Iterator<Runnable> iterator() { return real.iterator(); }
    @Override public Object[] toArray() { return shaken(real::toArray); }
    @Override public <T> T[] toArray(T[] into) { return real.toArray(into); }
}
