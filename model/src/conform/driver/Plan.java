import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionHandler;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;

/** A scenario. Threads, tasks, gates and conditions are known only by their places. */
final class Plan {
    record Task(int planned, Script body) {}

    int core, max, capacity, gates;
    long keepAlive, until;
    boolean coreTimeout, racing;
    private String queue, policy;
    /** The timer policies that the scenario sets. The others are left as the JDK has them. */
    final Map<String, Boolean> timerPolicies = new HashMap<>();
    final List<Script> threads = new ArrayList<>();
    final List<Task> tasks = new ArrayList<>();
    final Map<String, Script> hooks = new HashMap<>();
    final List<Predicate> conditions = new ArrayList<>();
    final List<Integer> always = new ArrayList<>(), atEnd = new ArrayList<>();

    void read(String key, Words words) {
        switch (key) {
            case "pool" -> {
                core = words.integer();
                max = words.integer();
                keepAlive = words.number();
                coreTimeout = words.truth();
                policy = words.next();
                queue = words.next();
                capacity = words.integer();
            }
            case "policy" -> timerPolicies.put(words.next(), words.truth());
            case "clock" -> {
                racing = words.next().equals("racing");
                until = words.numberOr(Clock.NEVER - 1);
            }
            case "gates" -> gates = words.integer();
            case "thread" -> threads.add(new Script(words));
            case "task" -> tasks.add(new Task(words.integer(), new Script(words)));
            case "hook" -> hooks.put(words.next(), new Script(words));
            case "condition" -> conditions.add(new Predicate(words));
            case "always" -> always.add(words.integer());
            case "finally" -> atEnd.add(words.integer());
            default -> throw new IllegalStateException(key);
        }
    }

    boolean isScheduled() {
        return queue.equals("scheduled");
    }

    BlockingQueue<Runnable> newQueue(Ledger ledger) {
        return switch (queue) {
            case "linked" -> new LinkedBlockingQueue<>(capacity);
            case "array" -> new ArrayBlockingQueue<>(capacity);
            case "handoff" -> new SynchronousQueue<>();
            case "fair-handoff" -> new SynchronousQueue<>(true);
            case "priority" -> new RankedQueue(ledger);
            case "delay" -> DueQueue.forPool();
            default -> throw new IllegalStateException(queue);
        };
    }

    RejectedExecutionHandler newPolicy() {
        return switch (policy) {
            case "abort" -> new ThreadPoolExecutor.AbortPolicy();
            case "caller-runs" -> new ThreadPoolExecutor.CallerRunsPolicy();
            case "discard" -> new ThreadPoolExecutor.DiscardPolicy();
            case "discard-oldest" -> new ThreadPoolExecutor.DiscardOldestPolicy();
            default -> throw new IllegalStateException(policy);
        };
    }
}
