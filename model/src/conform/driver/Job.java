import java.util.concurrent.RejectedExecutionException;

/** One instance of a task. */
final class Job implements DueQueue.Element {
    final int task, number;
    private final Run run;

    // Guarded by the clock. The carrier is what the pool is given: this job, or a future of it.
    private String fate = "unsubmitted";
    long runs, startedAt = -1, rank = -1, turn = -1;
    Runnable carrier;
    Timer timer;

    // These belong to the submitter, and the last to whoever runs it.
    long priority, delay, due, arrival;
    int attempts;
    boolean wasQueued, onWorker;

    Job(Run run, int task, int number) {
        this.run = run;
        this.task = task;
        this.number = number;
    }

    @Override
    public Job job() {
        return this;
    }

    long timeToGo() {
        return due - run.clock.now();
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
        if (run.plan.isScheduled()) {
            Timer.once(run, this, carrier);
        } else {
            announce(carrier);
            follow(() -> run.pool.executor.execute(carrier));
        }
    }

    /** Makes a call that hands it in, and settles it if that throws. */
    void follow(Runnable call) {
        try {
            call.run();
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
            runs++;
            startedAt = run.clock.now();
            rank = run.ledger.starts++;
            if (fate().equals("pending")) fate = "running";
        }
        boolean finished = run.plan.tasks.get(task).body().runUntilInterrupted(run);
        return !finished ? "interrupted" : onWorker ? "ran" : "ran-on-caller";
    }

    /** One run of a periodic task. An interrupt ends only the run. */
    void runAndPause() {
        runBody();
        settle("pending");
    }

    /** The caller holds the clock. */
    String fate() {
        String ofTimer = timer != null && isOpen() ? timer.finalFate() : null;
        if (ofTimer != null) fate = ofTimer;
        return fate;
    }

    /** The caller holds the clock. */
    void cancelUnsubmitted() {
        fate = "cancelled";
    }

    /** The first final fate stands. */
    void settle(String last) {
        synchronized (run.clock) {
            fate();
            if (isOpen()) fate = last;
        }
    }

    private boolean isOpen() {
        return fate.equals("pending") || fate.equals("running");
    }
}
