import java.util.ArrayList;
import java.util.List;

/** What a step hands in. A negative {@code every}, {@code first} or {@code delay} is an absent one. */
record Submission(int task, int copies, long every, long first, long priority, long delay) {
    /** Hands one job in, and returns the result. */
    interface Way {
        String handIn(Run run, Job job) throws InterruptedException;
    }

    interface Invocation {
        String call(Run run, List<Job> jobs, long timeout) throws InterruptedException;
    }

    Submission(Words words) {
        this(words.integer(), words.integer(), words.numberOr(-1), words.numberOr(-1), words.numberOr(0),
                words.numberOr(-1));
    }

    /** The result is the first that is not ok, and an interrupt ends the step. */
    Script.Call eachCopy(Way way) {
        return run -> {
            long start = run.clock.now();
            String soFar = "ok";
            for (int copy = 0; copy < copies; copy++) {
                run.leaveIfOver();
                if (every >= 0 && copy > 0) Script.sleep(Math.max(0, every * copy - (run.clock.now() - start)));
                var job = job(run, copy);
                String result = Script.resultOf(same -> way.handIn(run, job), run);
                run.handles.publish(job, result);
                if (result.equals("interrupted")) return result;
                if (soFar.equals("ok")) soFar = result;
            }
            return soFar;
        };
    }

    /** Reads a timeout, a count, and that many submissions. */
    static Script.Call together(Words words, Invocation invocation) {
        long timeout = words.numberOr(Clock.NEVER);
        var submissions = new ArrayList<Submission>();
        for (int left = words.integer(); left > 0; left--) submissions.add(new Submission(words));
        return run -> {
            var jobs = submissions.stream().map(submission -> submission.job(run, 0)).toList();
            try {
                return invocation.call(run, jobs, timeout);
            } finally {
                for (var job : jobs) run.handles.publish(job, "refused");
            }
        };
    }

    private Job job(Run run, int copy) {
        var job = first < 0 ? run.ledger.nextInstance(task) : run.ledger.instance(task, (int) first + copy);
        job.priority = priority;
        job.delay = Math.max(0, delay);
        job.due = delay < 0 ? 0 : run.clock.after(delay);
        return job;
    }
}
