import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;

/** Virtual time for real threads. Its monitor also guards their waits, and the ledger. */
final class Clock {
    static final long NEVER = Long.MAX_VALUE;

    private final Thread conductor = Thread.currentThread();
    private final List<Actor> actors = new ArrayList<>();
    private final long until;
    private volatile long now;

    Clock(long until) {
        this.until = until;
    }

    long now() {
        return now;
    }

    synchronized long after(long nanos) {
        return nanos >= NEVER - now ? NEVER : now + nanos;
    }

    synchronized long left(long deadline) {
        return deadline == NEVER ? NEVER : Math.max(0, deadline - now);
    }

    synchronized void enrol(Actor actor) {
        actors.add(actor);
    }

    synchronized void dismiss(Actor actor) {
        actors.remove(actor);
        nudge();
    }

    /** Has the conductor look again for a standstill. */
    void nudge() {
        LockSupport.unpark(conductor);
    }

    /** A thread that is yet to start is left out: whoever will start it is not waiting. */
    synchronized List<Actor> alive() {
        var alive = new ArrayList<>(actors);
        alive.removeIf(actor -> actor.getState() == Thread.State.NEW);
        return alive;
    }

    /**
     * Whether no thread can move without time passing.
     *
     * <p>A thread's state alone would not do, as it stays WAITING for a while after a wake-up. So
     * each must be in a declared wait, which it cannot leave while this monitor is held, and what it
     * waits on must show that no wake-up is on its way.
     */
    synchronized boolean isAtStandstill(Pool pool) {
        var alive = alive();
        boolean mainLockIsStuck = alive.stream().anyMatch(actor -> actor.holdsMainLock);
        var takers = new ArrayList<Actor>();
        var putters = new ArrayList<Actor>();
        int awaiting = 0;
        for (var actor : alive) {
            if (mainLockIsStuck && pool.mainLock().hasQueuedThread(actor)) continue;
            if (!actor.isWaiting()) return false;
            if (actor.wait == Actor.Wait.IDLE || actor.wait == Actor.Wait.TAKE) takers.add(actor);
            if (actor.wait == Actor.Wait.PUT) putters.add(actor);
            if (actor.wait == Actor.Wait.TERMINATION) awaiting++;
        }
        return pool.queue.keepsWaiting(takers, putters)
                && (mainLockIsStuck || pool.termination.holds(awaiting));
    }

    /** The idle workers that wait with a timer. It is exact only at a standstill. */
    synchronized long timers() {
        return actors.stream().filter(actor -> actor.wait == Actor.Wait.IDLE && actor.deadline != NEVER).count();
    }

    /** Lets one thread past its settle step, if any is at one. */
    synchronized boolean releaseSettler() {
        var settlers = alive();
        settlers.removeIf(actor -> actor.wait != Actor.Wait.SETTLE);
        if (settlers.isEmpty()) return false;
        settlers.get(ThreadLocalRandom.current().nextInt(settlers.size())).wake();
        return true;
    }

    /** Moves to the earliest deadline, unless there is none within the horizon. */
    synchronized boolean tick() {
        long next = NEVER;
        for (var actor : actors) if (actor.isWaiting()) next = Math.min(next, actor.deadline);
        if (next > until) return false;
        now = next;
        for (var actor : actors) if (actor.isWaiting() && actor.deadline == now) actor.wake();
        return true;
    }

    /** At the last standstill: whether a thread other than an idle worker is left for good. */
    synchronized boolean isHung() {
        var alive = alive();
        return alive.stream().noneMatch(actor -> actor.isWaiting() && actor.deadline != NEVER)
                && alive.stream().anyMatch(actor -> actor.wait != Actor.Wait.IDLE);
    }

    synchronized void wakeAll() {
        actors.forEach(Actor::wake);
    }
}
