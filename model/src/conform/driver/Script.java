import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/** The steps of a thread, a task or a hook. Each means what it does in the checker's harness. */
final class Script {
    /** Returns the result, or null for a step that only looks. */
    private interface Step {
        String take(Run run, String last);
    }

    private interface Call {
        String make(Run run) throws InterruptedException;
    }

    private static final CountDownLatch NEVER_OPENS = new CountDownLatch(1);

    private final List<Step> steps = new ArrayList<>();

    Script(Words words) {
        while (words.hasNext()) steps.add(step(words));
    }

    /** For a thread of the scenario, which goes on after an interrupt. */
    void runToEnd(Run run) {
        String last = "ok";
        for (var step : steps) {
            String result = take(step, run, last);
            if (result != null) last = result;
        }
    }

    /** For a task or a hook. Returns whether it got to its end. */
    boolean runUntilInterrupted(Run run) {
        String last = "ok";
        for (var step : steps) {
            String result = take(step, run, last);
            if (result != null) last = result;
            if (last.equals("interrupted")) return false;
        }
        return true;
    }

    private static String take(Step step, Run run, String last) {
        run.leaveIfOver();
        return step.take(run, last);
    }

    private static Step step(Words words) {
        String kind = words.next();
        switch (kind) {
            case "panic":
                return (run, last) -> {
                    throw new Run.Panic();
                };
            case "expect":
                int expected = words.integer();
                return (run, last) -> {
                    run.require("expect", expected, last);
                    return null;
                };
            case "if":
                int condition = words.integer();
                var then = step(words);
                return (run, last) -> run.plan.conditions.get(condition).ask(run, last).holds()
                        ? then.take(run, last)
                        : null;
            default:
                var call = call(kind, words);
                return (run, last) -> resultOf(call, run);
        }
    }

    private static String resultOf(Call call, Run run) {
        run.shake();
        try {
            return call.make(run);
        } catch (InterruptedException interrupt) {
            return "interrupted";
        } catch (IllegalArgumentException refusal) {
            run.ledger.count("refused");
            return "refused";
        } catch (Run.Panic panic) {
            return "failed";
        } catch (OutOfMemoryError error) {
            if (!Pool.isFailedStart(error)) throw error;
            return "failed";
        }
    }

    private static Call call(String kind, Words words) {
        return switch (kind) {
            case "execute" ->
                    execute(words.integer(), words.integer(), words.numberOr(-1), words.numberOr(-1));
            case "remove" -> remove(new Ledger.Selection(words));
            case "shutdown" -> ok(run -> run.pool.shutdown());
            case "shutdown-now" -> ok(run ->
                    run.pool.shutdownNow().forEach(job -> ((Job) job).settle("returned")));
            case "await-termination" -> awaitTermination(words.numberOr(Clock.NEVER));
            case "prestart" -> prestart(Pool::prestartCoreThread);
            case "prestart-all" -> prestart(Pool::prestartAllCoreThreads);
            case "set-core" -> {
                int core = words.integer();
                yield ok(run -> run.pool.setCorePoolSize(core));
            }
            case "set-max" -> {
                int max = words.integer();
                yield ok(run -> run.pool.setMaximumPoolSize(max));
            }
            case "resize" -> {
                int core = words.integer(), max = words.integer();
                yield ok(run -> {
                    run.pool.setCorePoolSize(core);
                    run.shake();
                    run.pool.setMaximumPoolSize(max);
                });
            }
            case "set-keep-alive" -> {
                long nanos = words.number();
                yield ok(run -> run.pool.setKeepAliveTime(nanos, TimeUnit.NANOSECONDS));
            }
            case "set-core-timeout" -> {
                boolean allow = words.truth();
                yield ok(run -> run.pool.allowCoreThreadTimeOut(allow));
            }
            case "sleep" -> {
                var length = eitherEnd(words.number(), words.number());
                yield run -> sleep(length.getAsLong());
            }
            case "work" -> {
                var length = eitherEnd(words.number(), words.number());
                yield ok(run -> Actor.current().awaitUninterruptibly(Actor.Wait.WORK, length.getAsLong()));
            }
            case "wait" -> {
                int gate = words.integer();
                yield run -> pass(run.gates.get(gate));
            }
            case "open" -> {
                int gate = words.integer();
                yield ok(run -> run.gates.get(gate).countDown());
            }
            case "settle" -> ok(run -> Actor.current().awaitUninterruptibly(Actor.Wait.SETTLE, Clock.NEVER));
            case "interrupt" -> {
                int thread = (int) words.numberOr(-1);
                yield ok(run -> (thread < 0 ? Actor.current() : run.threads.get(thread)).interrupt());
            }
            case "fail-next-spawn" -> ok(run -> run.pool.spawnFaults.add(Pool.SpawnFault.FAIL));
            case "decline-next-spawn" -> ok(run -> run.pool.spawnFaults.add(Pool.SpawnFault.DECLINE));
            default -> throw new IllegalStateException(kind);
        };
    }

    private static Call ok(Consumer<Run> action) {
        return run -> {
            action.accept(run);
            return "ok";
        };
    }

    private static Call execute(int task, int copies, long every, long first) {
        return run -> {
            long start = run.clock.now();
            String soFar = "ok";
            for (int copy = 0; copy < copies; copy++) {
                run.leaveIfOver();
                if (every >= 0 && copy > 0) sleep(Math.max(0, every * copy - (run.clock.now() - start)));
                var job = first < 0
                        ? run.ledger.nextInstance(task)
                        : run.ledger.instance(task, (int) first + copy);
                String result = job.submit();
                if (soFar.equals("ok")) soFar = result;
            }
            return soFar;
        };
    }

    private static Call remove(Ledger.Selection tasks) {
        return run -> {
            String result = "failed";
            for (var job : run.ledger.submitted(tasks)) {
                if (run.pool.remove(job)) {
                    job.settle("removed");
                    result = "ok";
                }
            }
            return result;
        };
    }

    private static Call awaitTermination(long timeout) {
        return run -> Actor.current().await(Actor.Wait.TERMINATION, timeout,
                nanos -> run.pool.awaitTermination(nanos, TimeUnit.NANOSECONDS) ? "ok" : "timed-out");
    }

    /** Java answers alike when no worker is missing and when the factory declines. */
    private static Call prestart(Consumer<Pool> start) {
        return run -> {
            long declined = Actor.current().declinedSpawns;
            start.accept(run.pool);
            return Actor.current().declinedSpawns == declined ? "ok" : "failed";
        };
    }

    /** The search tries only the ends of a range, so it need not have what a value between gives. */
    private static LongSupplier eitherEnd(long least, long most) {
        return () -> ThreadLocalRandom.current().nextBoolean() ? least : most;
    }

    private static String sleep(long length) throws InterruptedException {
        Actor.current().await(Actor.Wait.SLEEP, length,
                nanos -> NEVER_OPENS.await(nanos, TimeUnit.NANOSECONDS));
        return "ok";
    }

    /** Unlike a latch, a gate lets a waiting thread through if it opens before an interrupt is seen. */
    private static String pass(CountDownLatch gate) throws InterruptedException {
        if (Thread.interrupted()) throw new InterruptedException();
        try {
            Actor.current().await(Actor.Wait.GATE, Clock.NEVER, () -> gate.getCount() == 0,
                    nanos -> gate.await(nanos, TimeUnit.NANOSECONDS));
        } catch (InterruptedException interrupt) {
            if (gate.getCount() > 0) throw interrupt;
            Thread.currentThread().interrupt();
        }
        return "ok";
    }
}
