import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/**
 * A thread of the scenario, or a worker. It declares each wait to the clock.
 *
 * <p>A timed wait is the JDK's own, made with a timeout that never comes. At the virtual deadline
 * the clock breaks it with an interrupt that the pool never sees, and it is made once more with a
 * timeout of zero.
 */
final class Actor extends Thread {
    enum Wait { NONE, GATE, SLEEP, WORK, SETTLE, IDLE, TAKE, PUT, FUTURE, TERMINATION }

    interface Blocking<T> {
        T await(long nanos) throws InterruptedException;
    }

    static final long OUT_OF_REACH = TimeUnit.DAYS.toNanos(365);

    private final Run run;
    private final Clock clock;
    private final Semaphore released = new Semaphore(0);

    // Guarded by the clock.
    Wait wait = Wait.NONE;
    long deadline = Clock.NEVER;
    boolean holdsMainLock;
    private BooleanSupplier isOpen;
    private boolean woken, interruptedInWait;

    // Used by this thread alone.
    int depth, emptyPolls;
    /** What a wait counts as, if the queue makes one of its own accord. */
    Wait queueWait;
    long declinedSpawns;

    Actor(Run run, Runnable body, long stackSize) {
        super(null, body, "actor", stackSize);
        this.run = run;
        clock = run.clock;
        setDaemon(true);
        setUncaughtExceptionHandler((same, thrown) -> die(thrown));
        clock.enrol(this);
    }

    static Actor current() {
        return (Actor) currentThread();
    }

    @Override
    public void run() {
        super.run();
        clock.dismiss(this);
    }

    private void die(Throwable thrown) {
        boolean scripted = thrown instanceof Run.Panic || Pool.isFailedStart(thrown);
        if (!scripted && !(thrown instanceof Run.Over)) Driver.crash(thrown);
        if (scripted && !run.threads.contains(this)) run.ledger.count("reported");
        clock.dismiss(this);
    }

    @Override
    public void interrupt() {
        synchronized (clock) {
            // Within a wait, a thread interrupts itself only to put back a flag that it had.
            if (currentThread() != this && isInterruptible()) interruptedInWait = true;
            super.interrupt();
        }
    }

    @Override
    public boolean isInterrupted() {
        if (currentThread() == this) return super.isInterrupted();
        synchronized (clock) {
            return woken && isInterruptible() ? interruptedInWait : super.isInterrupted();
        }
    }

    /** Whether it is in a wait that nothing has yet ended, as far as the driver can tell. */
    boolean isWaiting() {
        return wait != Wait.NONE && !woken && !interruptedInWait && !isOpen.getAsBoolean();
    }

    /** Ends its wait. The caller holds the clock. */
    void wake() {
        if (wait == Wait.NONE || woken) return;
        woken = true;
        if (isInterruptible()) super.interrupt();
        else released.release();
    }

    <T> T await(Wait kind, long nanos, Blocking<T> call) throws InterruptedException {
        return await(kind, nanos, () -> false, call);
    }

    <T> T await(Wait kind, long nanos, BooleanSupplier isOpen, Blocking<T> call)
            throws InterruptedException {
        if (nanos > 0) {
            begin(kind, nanos, isOpen);
            T result;
            try {
                result = call.await(OUT_OF_REACH);
            } catch (InterruptedException interrupt) {
                if (!end()) throw interrupt;
                run.leaveIfOver();
                return call.await(0);
            }
            end();
            return result;
        }
        return call.await(0);
    }

    void awaitUninterruptibly(Wait kind, long nanos) {
        if (nanos == 0) return;
        begin(kind, nanos, () -> false);
        released.acquireUninterruptibly();
        end();
    }

    private boolean isInterruptible() {
        return wait != Wait.NONE && wait != Wait.WORK && wait != Wait.SETTLE;
    }

    void begin(Wait kind, long nanos, BooleanSupplier isOpen) {
        synchronized (clock) {
            run.leaveIfOver();
            wait = kind;
            this.isOpen = isOpen;
            deadline = clock.after(nanos);
            holdsMainLock = run.pool.mainLock().isHeldByCurrentThread();
            interruptedInWait = isInterruptible() && super.isInterrupted();
        }
        clock.nudge();
    }

    /** Returns whether the clock ended the wait, and leaves no trace of that in the flag. */
    boolean end() {
        synchronized (clock) {
            boolean byClock = woken;
            if (byClock && isInterruptible()) {
                Thread.interrupted();
                if (interruptedInWait) super.interrupt();
            }
            wait = Wait.NONE;
            deadline = Clock.NEVER;
            woken = interruptedInWait = holdsMainLock = false;
            return byClock;
        }
    }
}
