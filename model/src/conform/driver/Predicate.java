import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.locks.Lock;
import java.util.function.BiFunction;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.IntPredicate;

/** A condition of the scenario. */
final class Predicate {
    /** Whether it holds, and what each atom read, for a report. */
    record Answer(boolean holds, List<String> readings) {}

    /** The two sides of an atom. It holds if neither is empty and every pair passes. */
    private record Sides(List<?> left, List<?> right) {}

    private record Atom(BiFunction<Run, String, Sides> read, BiPredicate<Object, Object> test) {}

    private final List<List<Atom>> anyOf = new ArrayList<>();
    private boolean needsMainLock;

    Predicate(Words words) {
        anyOf.add(new ArrayList<>());
        while (words.hasNext()) {
            String kind = words.next();
            if (kind.equals("or")) anyOf.add(new ArrayList<>());
            else anyOf.get(anyOf.size() - 1).add(atom(kind, words));
        }
    }

    boolean needsMainLock() {
        return needsMainLock;
    }

    /** No lock stops ctl or the queue, so it reads until three readings in a row are the same. */
    Answer ask(Run run, String last) {
        if (needsMainLock) run.pool.mainLock().lock();
        // A delay queue takes the clock while it holds its lock, so that lock comes first.
        var queueLock = run.pool.queue.timingLock();
        queueLock.ifPresent(Lock::lock);
        try {
            synchronized (run.clock) {
                var answer = evaluate(run, last);
                for (int same = 1; same < 3; ) {
                    var again = evaluate(run, last);
                    same = again.equals(answer) ? same + 1 : 1;
                    answer = again;
                }
                return answer;
            }
        } finally {
            queueLock.ifPresent(Lock::unlock);
            if (needsMainLock) run.pool.mainLock().unlock();
        }
    }

    private Answer evaluate(Run run, String last) {
        var readings = new ArrayList<String>();
        boolean any = false;
        for (var atoms : anyOf) {
            boolean all = true;
            for (var atom : atoms) {
                var sides = atom.read.apply(run, last);
                readings.add(sides.left.toString());
                readings.add(sides.right.toString());
                all &= !sides.left.isEmpty() && !sides.right.isEmpty();
                for (var left : sides.left) for (var right : sides.right) all &= atom.test.test(left, right);
            }
            any |= all;
        }
        return new Answer(any, readings);
    }

    private Atom atom(String kind, Words words) {
        IntPredicate order = comparison(words.next());
        if (kind.equals("compare")) {
            var left = quantity(words);
            var right = quantity(words);
            return new Atom(
                    (run, last) -> new Sides(left.apply(run), right.apply(run)),
                    (one, other) -> order.test(Long.compareUnsigned((Long) one, (Long) other)));
        }
        var wanted = List.of(words.next());
        BiFunction<Run, String, List<String>> subject = switch (kind) {
            case "state" -> (run, last) -> List.of(run.pool.state());
            case "last" -> (run, last) -> List.of(last);
            case "fate" -> {
                var tasks = new Ledger.Selection(words);
                yield (run, last) -> run.ledger.fates(tasks).stream().distinct().toList();
            }
            default -> throw new IllegalStateException(kind);
        };
        return new Atom(
                (run, last) -> new Sides(subject.apply(run, last), wanted),
                (one, other) -> order.test(one.equals(other) ? 0 : 1));
    }

    private Function<Run, List<Long>> quantity(Words words) {
        String kind = words.next();
        switch (kind) {
            case "number":
                var number = List.of(words.number());
                return run -> number;
            case "now":
                return run -> List.of(run.clock.now());
            case "timers":
                return run -> List.of(run.clock.timers());
            case "gauge":
                String gauge = words.next();
                needsMainLock |= Pool.needsMainLock(gauge);
                return run -> List.of(run.pool.gauge(gauge));
            case "total":
                String total = words.next();
                return run -> List.of(run.ledger.total(total));
            case "counted":
                String event = words.next();
                return run -> List.of(run.ledger.counted(event));
            default:
                return quantityOfTasks(kind, new Ledger.Selection(words), words);
        }
    }

    private static Function<Run, List<Long>> quantityOfTasks(String kind,
            Ledger.Selection tasks, Words words) {
        return switch (kind) {
            case "runs" -> run -> List.of(run.ledger.select(tasks).stream().mapToLong(job -> job.runs).sum());
            case "started" -> run -> onceAllStarted(run.ledger.select(tasks), job -> job.startedAt);
            case "rank" -> run -> onceAllStarted(run.ledger.select(tasks), job -> job.rank);
            case "count" -> {
                String fate = words.next();
                yield run -> List.of((long) Collections.frequency(run.ledger.fates(tasks), fate));
            }
            default -> throw new IllegalStateException(kind);
        };
    }

    private static List<Long> onceAllStarted(List<Job> jobs, Function<Job, Long> figure) {
        return jobs.stream().allMatch(job -> job.rank >= 0) ? jobs.stream().map(figure).toList() : List.of();
    }

    private static IntPredicate comparison(String sign) {
        return switch (sign) {
            case "==" -> order -> order == 0;
            case "!=" -> order -> order != 0;
            case "<" -> order -> order < 0;
            case "<=" -> order -> order <= 0;
            case ">" -> order -> order > 0;
            case ">=" -> order -> order >= 0;
            default -> throw new IllegalStateException(sign);
        };
    }
}
