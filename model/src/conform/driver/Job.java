import java.util.concurrent.RejectedExecutionException;

/** One instance of a task. */
final class Job implements Runnable {
    final int task, number;
    private final Run run;

    // Guarded by the clock. The carrier is what the pool is given: this job, or a future of it.
    String fate = "unsubmitted";
    long runs, startedAt = -1, rank = -1, turn = -1;
    Runnable carrier;

    // These belong to the submitter, and the last to whoever runs it.
    long priority, arrival;
    int attempts;
    boolean wasQueued, onWorker;

    Job(Run run, int task, int number) {
        this.run = run;
        this.task = task;
        this.number = number;
    }

    /** Records that it is about to be handed in. */
    void announce(Runnable carrier) {
        synchronized (run.clock) {
            this.carrier = carrier;
            fate = "pending";
            turn = run.ledger.submissions++;
            run.ledger.carried.put(carrier, this);
        }
    }

    /** Hands it to the pool, and throws what the pool does. */
    void execute(Runnable carrier) {
        announce(carrier);
        try {
            run.pool.execute(carrier);
        } catch (RejectedExecutionException rejection) {
            settle("rejected");
            throw rejection;
        } catch (Run.Panic panic) {
            settle("failed");
            throw panic;
        } catch (OutOfMemoryError error) {
            if (!wasQueued) settle("rejected");
            throw error;
        }
    }

    @Override
    public void run() {
        try {
            settle(runBody());
        } catch (Run.Panic panic) {
            settle("failed");
            throw panic;
        }
    }

    /** Returns the fate that the body has earned, which a cancel may yet forestall. */
    String runBody() {
        synchronized (run.clock) {
            if (++runs == 1) {
                startedAt = run.clock.now();
                rank = run.ledger.starts++;
            }
            if (fate.equals("pending")) fate = "running";
        }
        boolean finished = run.plan.tasks.get(task).body().runUntilInterrupted(run);
        return !finished ? "interrupted" : onWorker ? "ran" : "ran-on-caller";
    }

    /** The first final fate stands. */
    void settle(String last) {
        synchronized (run.clock) {
            if (fate.equals("pending") || fate.equals("running")) fate = last;
        }
    }
}
