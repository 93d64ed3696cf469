import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Measures one workload, and prints its sample. Takes a repetition, a pool, and the fields of a load. */
final class Peers {
    private static final long WARMING_NANOS = 450_000_000;
    private static final int LEAST_WARM_UPS = 2;
    private static final long MEASURING_NANOS = 200_000_000;

    public static void main(String[] arguments) throws Exception {
        String repetition = arguments[0], pool = arguments[1];
        Load load = new Load(Integer.parseInt(arguments[2]), Integer.parseInt(arguments[3]),
                Integer.parseInt(arguments[4]), Long.parseLong(arguments[5]));
        repeat(repetition, pool, load, LEAST_WARM_UPS, WARMING_NANOS);
        List<Sample> samples = repeat(repetition, pool, load, 1, MEASURING_NANOS);
        samples.sort(Comparator.comparingDouble(Sample::figure));
        System.out.println(samples.get((samples.size() - 1) / 2));
    }

    private static List<Sample> repeat(String repetition, String kind, Load load, int least, long nanos)
            throws Exception {
        List<Sample> samples = new ArrayList<>();
        for (long start = System.nanoTime(); samples.size() < least || System.nanoTime() - start < nanos; ) {
            ExecutorService pool = Pools.start(kind, load.workers());
            try {
                samples.add(once(repetition, pool, load));
            } finally {
                pool.shutdownNow();
                pool.awaitTermination(1, TimeUnit.MINUTES);
            }
        }
        return samples;
    }

    private static Sample once(String repetition, ExecutorService pool, Load load) throws Exception {
        return switch (repetition) {
            case "execute" -> Tasks.execute(pool, load);
            case "caller-runs" -> Tasks.callerRuns(pool, load);
            case "round-trip" -> Tasks.roundTrip(pool, load);
            case "submit-all" -> Tasks.submitAll(pool, load);
            case "compute" -> Tasks.compute(pool, load);
            case "capture-0" -> Tasks.capture(pool, load, 0);
            case "capture-64" -> Tasks.capture(pool, load, 8);
            case "capture-1024" -> Tasks.capture(pool, load, 128);
            case "invoke-all" -> Tasks.invokeAll(pool, load);
            case "completion-service" -> Tasks.completionService(pool, load);
            case "start-stop" -> Tasks.startAndStop(load);
            case "flood-abort" -> Admission.flood(pool, load, new ThreadPoolExecutor.AbortPolicy());
            case "flood-caller-runs" -> Admission.flood(pool, load, new ThreadPoolExecutor.CallerRunsPolicy());
            case "flood-discard" -> Admission.flood(pool, load, new ThreadPoolExecutor.DiscardPolicy());
            case "flood-discard-oldest" -> Admission.flood(pool, load, new ThreadPoolExecutor.DiscardOldestPolicy());
            case "priority" -> Admission.byPriority(pool, load);
            case "remove" -> Deep.remove((ThreadPoolExecutor) pool, load);
            case "purge" -> Deep.purge((ThreadPoolExecutor) pool, load);
            case "stats" -> Deep.stats((ThreadPoolExecutor) pool, load);
            case "round-trip-p99" -> Responsiveness.roundTripTail(pool, load);
            case "trickle-cpu" -> Responsiveness.trickle(pool, load);
            case "idle-cpu" -> Responsiveness.idle(pool, load);
            case "timeouts" -> Stages.timeouts(load);
            case "timer-cancel" -> Timers.cancel((ScheduledExecutorService) pool, load);
            case "timer-fire" -> Timers.fire((ScheduledExecutorService) pool, load);
            case "chain" -> Stages.chain(load);
            case "all-of" -> Stages.allOf(pool, load);
            case "fork-fib" -> Forks.fib((ForkJoinPool) pool, load);
            case "fork-sum" -> Forks.sum((ForkJoinPool) pool, load);
            case "queued-bytes" -> Memory.queued(pool, load);
            case "submitted-bytes" -> Memory.submitted(pool, load);
            default -> throw new IllegalArgumentException(repetition);
        };
    }
}
