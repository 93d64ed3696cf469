import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/** The steps of a thread, a task or a hook. Each means what it does in the checker's harness. */
final class Script {
    /** Returns the result, or null for a step that only looks. */
    private interface Step {
        String take(Run run, String last);
    }

    interface Call {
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

    static String resultOf(Call call, Run run) {
        run.shake();
        try {
            return call.make(run);
        } catch (InterruptedException interrupt) {
            return "interrupted";
        } catch (RejectedExecutionException rejection) {
            return "rejected";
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
            case "execute" -> new Submission(words).eachCopy((run, job) -> {
                job.execute(job);
                return "ok";
            });
            case "submit" -> new Submission(words).eachCopy((run, job) -> {
                run.handles.keep(job, Caller.submit(run, job));
                return "ok";
            });
            case "schedule-at-rate", "schedule-with-delay" -> {
                long period = words.number();
                yield new Submission(words).eachCopy((run, job) -> {
                    run.handles.keep(job, Timer.periodic(run, job, kind.equals("schedule-at-rate"), period));
                    return "ok";
                });
            }
            case "set-policy" -> {
                String policy = words.next();
                boolean on = words.truth();
                yield ok(run -> run.pool.setTimerPolicy(policy, on));
            }
            case "invoke-all" ->
                    Submission.together(words, (run, jobs, timeout) -> new InvokeAll(run, jobs, timeout).call());
            case "invoke-any" ->
                    Submission.together(words, (run, jobs, timeout) -> new InvokeAny(run, jobs, timeout).call());
            case "get" -> {
                long timeout = words.numberOr(Clock.NEVER);
                yield onHandles(words, future -> future.await(timeout));
            }
            case "cancel" -> {
                boolean interrupt = words.truth();
                yield onHandles(words, future -> future.cancel(interrupt) ? "ok" : "failed");
            }
            // Java does nothing when a future is let go.
            case "forget" -> onHandles(words, future -> "ok");
            case "purge" -> ok(run -> run.pool.executor.purge());
            case "offer" -> new Submission(words).eachCopy((run, job) -> run.pool.queue.offerStep(job));
            case "put" -> {
                long timeout = words.numberOr(Clock.NEVER);
                yield new Submission(words).eachCopy((run, job) -> run.pool.queue.putStep(job, timeout));
            }
            case "poll" -> run -> run.pool.queue.pollStep();
            case "take" -> {
                long timeout = words.numberOr(Clock.NEVER);
                yield run -> run.pool.queue.takeStep(timeout);
            }
            case "drain" -> ok(run -> run.pool.queue.drainStep());
            case "remove" -> remove(new Ledger.Selection(words));
            case "shutdown" -> ok(run -> run.pool.executor.shutdown());
            case "shutdown-now" -> ok(run -> run.pool.shutdownNowAndDrop());
            case "shutdown-gracefully" -> shutdownGracefully(words.number(), words.number());
            case "await-termination" -> awaitTermination(words.numberOr(Clock.NEVER));
            case "prestart" -> prestart(ThreadPoolExecutor::prestartCoreThread);
            case "prestart-all" -> prestart(ThreadPoolExecutor::prestartAllCoreThreads);
            case "set-core" -> {
                int core = words.integer();
                yield ok(run -> run.pool.executor.setCorePoolSize(core));
            }
            case "set-max" -> {
                int max = words.integer();
                yield ok(run -> run.pool.executor.setMaximumPoolSize(max));
            }
            case "resize" -> {
                int core = words.integer(), max = words.integer();
                yield ok(run -> {
                    run.pool.executor.setCorePoolSize(core);
                    run.shake();
                    run.pool.executor.setMaximumPoolSize(max);
                });
            }
            case "set-keep-alive" -> {
                long nanos = words.number();
                yield ok(run -> run.pool.executor.setKeepAliveTime(nanos, TimeUnit.NANOSECONDS));
            }
            case "set-core-timeout" -> {
                boolean allow = words.truth();
                yield ok(run -> run.pool.executor.allowCoreThreadTimeOut(allow));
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

    private static Call onHandles(Words words, Handles.Use use) {
        var tasks = new Ledger.Selection(words);
        int skipFrom = words.integer();
        int skipTo = words.integer();
        return run -> run.handles.useEach(tasks, skipFrom, skipTo, use);
    }

    private static Call remove(Ledger.Selection tasks) {
        return run -> {
            String result = "failed";
            for (var job : run.ledger.submitted(tasks)) {
                if (run.pool.executor.remove(job.carrier)) {
                    job.settle("removed");
                    result = "ok";
                }
            }
            return result;
        };
    }

    private static Call awaitTermination(long timeout) {
        return run -> run.pool.terminatesWithin(timeout) ? "ok" : "timed-out";
    }

    /** Java has no such call, so this is made of the calls that the library's is made of. */
    private static Call shutdownGracefully(long grace, long afterForce) {
        return run -> {
            run.pool.executor.shutdown();
            String graceful = resultOf(awaitTermination(grace), run);
            if (graceful.equals("ok")) return graceful;
            run.pool.shutdownNowAndDrop();
            String forced = graceful.equals("timed-out") ? resultOf(awaitTermination(afterForce), run) : graceful;
            if (forced.equals("interrupted")) Thread.currentThread().interrupt();
            return forced.equals("ok") ? forced : "timed-out";
        };
    }

    /** Java answers alike when no worker is missing and when the factory declines. */
    private static Call prestart(Consumer<ThreadPoolExecutor> start) {
        return run -> {
            long declined = Actor.current().declinedSpawns;
            start.accept(run.pool.executor);
            return Actor.current().declinedSpawns == declined ? "ok" : "failed";
        };
    }

    /** The search tries only the ends of a range, so it need not have what a value between gives. */
    private static LongSupplier eitherEnd(long least, long most) {
        return () -> ThreadLocalRandom.current().nextBoolean() ? least : most;
    }

    static String sleep(long length) throws InterruptedException {
        Actor.current().await(Actor.Wait.SLEEP, length,
                nanos -> NEVER_OPENS.await(nanos, TimeUnit.NANOSECONDS));
        return "ok";
    }

    /** Unlike a latch, a gate lets a waiting thread through if it opens before an interrupt is seen. */
    static String pass(CountDownLatch gate) throws InterruptedException {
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
