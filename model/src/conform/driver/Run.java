import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Phaser;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;

/** One run of a scenario on a new pool. The thread that makes it conducts it. */
final class Run {
    /** What a panic step throws. */
    @SuppressWarnings("serial")
    static final class Panic extends RuntimeException {}

    /** Unwinds the threads that are left when a run has ended. */
    @SuppressWarnings("serial")
    static final class Over extends Error {}

    private static final long LOOK_AGAIN_NANOS = 200_000;
    private static final int LONGEST_PAUSE_NANOS = 300_000;
    /** Some races need long undisturbed stretches, and others a delay at every turn. */
    private static final double[] SHAKE_CHANCES = {0, 0.05, 0.15, 0.4};
    private static final double[] TICK_CHANCES = {0, 0.03, 0.2};

    final Plan plan;
    final Clock clock;
    final Ledger ledger;
    final Handles handles;
    final Pool pool;
    final List<CountDownLatch> gates = new ArrayList<>();
    final List<Actor> threads = new ArrayList<>();
    private final Set<String> reported = new HashSet<>();
    private final double shakeChance = pick(SHAKE_CHANCES), tickChance;
    private volatile boolean over;

    Run(Plan plan) {
        this.plan = plan;
        tickChance = plan.racing ? pick(TICK_CHANCES) : 0;
        clock = new Clock(plan.until);
        Rewiring.follow(clock);
        ledger = new Ledger(this);
        handles = new Handles(plan);
        pool = new Pool(this, plan);
        for (int gate = 0; gate < plan.gates; gate++) gates.add(new CountDownLatch(1));
    }

    void perform(long mostNanos) throws InterruptedException {
        var together = new Phaser(plan.threads.size());
        for (var script : plan.threads) {
            threads.add(new Actor(this, () -> {
                together.arriveAndAwaitAdvance();
                script.runToEnd(this);
            }, 0));
        }
        threads.forEach(Thread::start);
        conduct(mostNanos);
        for (List<Actor> left; !(left = clock.alive()).isEmpty(); ) {
            for (var actor : left) actor.join();
        }
    }

    private void conduct(long mostNanos) {
        long start = System.nanoTime();
        while (!over) {
            if (System.nanoTime() - start > mostNanos) {
                end("late");
            } else if (!clock.isAtStandstill(pool)) {
                LockSupport.parkNanos(LOOK_AGAIN_NANOS);
            } else {
                requireAtStandstill("always", plan.always);
                if (clock.releaseSettler() || clock.tick()) continue;
                requireAtStandstill("finally", plan.atEnd);
                synchronized (clock) {
                    end((clock.isHung() ? "hung " : "ended ") + ledger.outcome());
                }
            }
        }
    }

    /** A figure cannot be read while a hook waits with the main lock held. */
    private void requireAtStandstill(String kind, List<Integer> conditions) {
        for (int condition : conditions) {
            boolean unreadable = plan.conditions.get(condition).needsMainLock() && pool.mainLock().isLocked();
            if (!unreadable) require(kind, condition, "ok");
        }
    }

    /** Reports a condition that is false, once in a run. */
    void require(String kind, int condition, String last) {
        var answer = plan.conditions.get(condition).ask(this, last);
        if (answer.holds()) return;
        synchronized (clock) {
            if (over || !reported.add(kind + condition)) return;
            Driver.say("false " + kind + " " + condition + " " + String.join("", answer.readings()));
        }
    }

    /** Gives the run up as more than a JVM can follow. The caller throws the result. */
    Over abandon(String excess) {
        end("abandoned " + excess);
        return new Over();
    }

    private void end(String report) {
        synchronized (clock) {
            if (over) return;
            over = true;
            Driver.say(report);
            clock.wakeAll();
        }
    }

    void leaveIfOver() {
        if (over) throw new Over();
    }

    /** May hold this thread up, or let time pass, so that runs differ. */
    void shake() {
        var random = ThreadLocalRandom.current();
        if (random.nextDouble() < tickChance) clock.tick();
        if (random.nextDouble() >= shakeChance) return;
        switch (random.nextInt(4)) {
            case 0 -> Thread.yield();
            case 1 -> {
                for (int spins = random.nextInt(500); spins > 0; spins--) Thread.onSpinWait();
            }
            default -> pause();
        }
    }

    void pause() {
        LockSupport.parkNanos(ThreadLocalRandom.current().nextInt(LONGEST_PAUSE_NANOS));
    }

    private static double pick(double[] chances) {
        return chances[ThreadLocalRandom.current().nextInt(chances.length)];
    }
}
