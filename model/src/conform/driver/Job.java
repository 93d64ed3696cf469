import java.util.concurrent.RejectedExecutionException;

/** One instance of a task. */
final class Job implements Runnable {
    private final Run run;
    private final Script body;

    // Guarded by the clock.
    String fate = "unsubmitted";
    long runs, startedAt = -1, rank = -1, turn = -1;

    // The first two belong to the submitter, and the third to whoever runs it.
    int attempts;
    boolean wasQueued, onWorker;

    Job(Run run, Script body) {
        this.run = run;
        this.body = body;
    }

    /** Hands it in, and returns the step's result. */
    String submit() {
        synchronized (run.clock) {
            fate = "pending";
            turn = run.ledger.submissions++;
        }
        try {
            run.pool.execute(this);
            return "ok";
        } catch (RejectedExecutionException rejection) {
            settle("rejected");
            return "rejected";
        } catch (Run.Panic panic) {
            settle("failed");
            return "failed";
        } catch (OutOfMemoryError error) {
            if (!Pool.isFailedStart(error)) throw error;
            if (!wasQueued) settle("rejected");
            return "failed";
        }
    }

    @Override
    public void run() {
        synchronized (run.clock) {
            runs++;
            if (fate.equals("pending")) {
                fate = "running";
                startedAt = run.clock.now();
                rank = run.ledger.starts++;
            }
        }
        try {
            boolean finished = body.runUntilInterrupted(run);
            settle(!finished ? "interrupted" : onWorker ? "ran" : "ran-on-caller");
        } catch (Run.Panic panic) {
            settle("failed");
            throw panic;
        }
    }

    /** The first final fate stands. */
    void settle(String last) {
        synchronized (run.clock) {
            if (fate.equals("pending") || fate.equals("running")) fate = last;
        }
    }
}
