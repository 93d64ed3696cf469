import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/** Every instance of a run, and its other counts. Guarded by the clock. */
final class Ledger {
    /** One task's instances, or with an instance of 0 or more, one of them. */
    record Selection(int task, int instance) {
        Selection(Words words) {
            this(words.integer(), (int) words.numberOr(-1));
        }
    }

    private static final int MOST_UNPLANNED = 100_000;

    private final Run run;
    private final List<List<Job>> jobs = new ArrayList<>();
    private final int[] unplanned;
    private final Map<String, Long> counts = new HashMap<>();
    long submissions, starts;
    /** Needs no lock, as a queue reads it while holding its own. */
    final Map<Runnable, Job> carried = new ConcurrentHashMap<>();

    Ledger(Run run) {
        this.run = run;
        unplanned = new int[run.plan.tasks.size()];
        for (int task = 0; task < unplanned.length; task++) {
            jobs.add(new ArrayList<>());
            instance(task, Math.max(1, run.plan.tasks.get(task).planned()) - 1);
        }
    }

    Job instance(int task, int number) {
        synchronized (run.clock) {
            var known = jobs.get(task);
            while (known.size() <= number) known.add(new Job(run, task, known.size()));
            return known.get(number);
        }
    }

    Job jobOf(Runnable carrier) {
        return carried.get(carrier);
    }

    /** The instance for a submission by a task or a hook. */
    Job nextInstance(int task) {
        synchronized (run.clock) {
            if (unplanned[task] == MOST_UNPLANNED) throw run.abandon("instances");
            return instance(task, run.plan.tasks.get(task).planned() + unplanned[task]++);
        }
    }

    /** Empty for an instance that has not come to exist. */
    List<Job> select(Selection selection) {
        var all = jobs.get(selection.task());
        if (selection.instance() < 0) return all;
        return selection.instance() < all.size() ? List.of(all.get(selection.instance())) : List.of();
    }

    List<Job> submitted(Selection selection) {
        synchronized (run.clock) {
            return select(selection).stream()
                    .filter(job -> job.turn >= 0)
                    .sorted(Comparator.comparingLong(job -> job.turn))
                    .toList();
        }
    }

    List<String> fates(Selection selection) {
        var chosen = select(selection);
        return chosen.isEmpty() ? List.of("unsubmitted") : chosen.stream().map(Job::fate).toList();
    }

    long total(String fate) {
        return jobs.stream().flatMap(List::stream).filter(job -> job.fate().equals(fate)).count();
    }

    /** Counts a call of a hook, a refusal or a report. */
    void count(String event) {
        synchronized (run.clock) {
            counts.merge(event, 1L, Long::sum);
        }
    }

    long counted(String event) {
        return counts.getOrDefault(event, 0L);
    }

    String outcome() {
        return jobs.stream()
                .map(task -> task.stream().map(Job::fate).collect(Collectors.joining(",")))
                .collect(Collectors.joining(" "));
    }
}
