import java.util.List;
import java.util.concurrent.AbstractExecutorService;
import java.util.concurrent.Callable;
import java.util.concurrent.RunnableFuture;
import java.util.concurrent.TimeUnit;

/** The pool as one step uses it. Like the pool, it inherits submit, invokeAll and invokeAny. */
class Caller extends AbstractExecutorService {
    final Run run;
    /** In the order in which the JDK makes futures of them, and hands them in. */
    final List<Job> jobs;
    final long timeout, deadline;
    private int made;
    int handedIn;

    Caller(Run run, List<Job> jobs, long timeout) {
        this.run = run;
        this.jobs = jobs;
        this.timeout = timeout;
        deadline = run.clock.after(timeout);
    }

    static Handle submit(Run run, Job job) {
        if (run.plan.isScheduled()) return Timer.once(run, job, null);
        var caller = new Caller(run, List.of(job), Clock.NEVER);
        return (Handle) caller.submit(caller.bodies().get(0));
    }

    List<Callable<String>> bodies() {
        return jobs.stream().<Callable<String>>map(job -> job::runBody).toList();
    }

    <T> JobFuture<T> newFuture(Job job, Callable<T> body) {
        return new JobFuture<>(run, job, body);
    }

    @Override
    protected <T> RunnableFuture<T> newTaskFor(Callable<T> body) {
        return newFuture(jobs.get(made++), body);
    }

    @Override
    public void execute(Runnable carrier) {
        jobs.get(handedIn++).execute(carrier);
    }

    @Override public void shutdown() { run.pool.executor.shutdown(); }
    @Override public List<Runnable> shutdownNow() { return run.pool.executor.shutdownNow(); }
    @Override public boolean isShutdown() { return run.pool.executor.isShutdown(); }
    @Override public boolean isTerminated() { return run.pool.executor.isTerminated(); }
    @Override public boolean awaitTermination(long timeout, TimeUnit unit) throws InterruptedException {
        return run.pool.terminatesWithin(unit.toNanos(timeout));
    }
}
