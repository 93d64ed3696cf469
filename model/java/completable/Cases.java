import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;

/** Plays each line of its input, and prints what happened. The words are those of `cases.rs`. */
public class Cases {
    final CompletableFuture<Object> a = new CompletableFuture<>();
    final CompletableFuture<Object> b = new CompletableFuture<>();
    final CompletableFuture<Object> c = new CompletableFuture<>();
    final Queue<Runnable> queue = new ArrayDeque<>();
    final List<String> log = new ArrayList<>();
    CompletableFuture<Object> tail = a;
    boolean held;
    boolean isVoid;

    public static void main(String[] arguments) {
        StringBuilder out = new StringBuilder();
        new BufferedReader(new InputStreamReader(System.in))
                .lines()
                .forEach(line -> out.append(new Cases().play(line)).append('\n'));
        System.out.print(out);
    }

    String play(String line) {
        for (String word : line.split(" ")) {
            String[] parts = word.split("[:/]");
            switch (parts.length) {
                case 1 -> held = word.equals("hold");
                case 2 -> end(parts[0], parts[1]);
                default -> tail = add(parts[0], parts[1], parts[2].equals("throws"));
            }
            while (!held && !queue.isEmpty()) {
                queue.remove().run();
            }
            if (tail != a) {
                log.add(look());
            }
        }
        return String.join("; ", log);
    }

    void end(String name, String how) {
        CompletableFuture<Object> future = Map.of("a", a, "b", b, "c", c).getOrDefault(name, tail);
        boolean answer = switch (how) {
            case "ok" -> future.complete(future == tail && isVoid ? null : name);
            case "fail" -> future.completeExceptionally(new IllegalStateException(name));
            default -> future.cancel(true);
        };
        log.add(String.valueOf(answer));
    }

    @SuppressWarnings("unchecked")
    CompletableFuture<Object> add(String stage, String place, boolean fails) {
        Executor on = place.equals("pool") ? queue::add : task -> {
            throw new RejectedExecutionException();
        };
        boolean direct = place.equals("direct");
        isVoid = stage.contains("accept") || stage.contains("run");
        Function<Object, Object> apply = argument -> {
            String call = stage + "(" + show(argument) + ")";
            log.add(call);
            if (fails) {
                throw new IllegalStateException("thrown");
            }
            return call;
        };
        Consumer<Object> accept = apply::apply;
        Runnable run = () -> apply.apply("");
        BiFunction<Object, Object, Object> combine = (x, y) -> apply.apply(x + ", " + y);
        BiConsumer<Object, Object> acceptBoth = combine::apply;
        BiFunction<Object, Throwable, Object> handle = (x, error) -> apply.apply(error == null ? x : error);
        BiConsumer<Object, Throwable> watch = handle::apply;
        Function<Object, CompletableFuture<Object>> compose = apply.andThen(ignored -> c);
        Function<Throwable, Object> recover = apply::apply;
        Function<Throwable, CompletableFuture<Object>> retry = compose::apply;
        CompletableFuture<Object> t = tail;
        CompletableFuture<?> added = switch (stage) {
            case "supply_async" -> CompletableFuture.supplyAsync(() -> apply.apply(""), on);
            case "run_async" -> CompletableFuture.runAsync(run, on);
            case "copy" -> t.copy();
            case "then_apply" -> direct ? t.thenApply(apply) : t.thenApplyAsync(apply, on);
            case "then_accept" -> direct ? t.thenAccept(accept) : t.thenAcceptAsync(accept, on);
            case "then_run" -> direct ? t.thenRun(run) : t.thenRunAsync(run, on);
            case "then_compose" -> direct ? t.thenCompose(compose) : t.thenComposeAsync(compose, on);
            case "exceptionally" -> direct ? t.exceptionally(recover) : t.exceptionallyAsync(recover, on);
            case "exceptionally_compose" ->
                direct ? t.exceptionallyCompose(retry) : t.exceptionallyComposeAsync(retry, on);
            case "handle" -> direct ? t.handle(handle) : t.handleAsync(handle, on);
            case "when_complete" -> direct ? t.whenComplete(watch) : t.whenCompleteAsync(watch, on);
            case "then_combine" -> direct ? t.thenCombine(b, combine) : t.thenCombineAsync(b, combine, on);
            case "then_accept_both" ->
                direct ? t.thenAcceptBoth(b, acceptBoth) : t.thenAcceptBothAsync(b, acceptBoth, on);
            case "run_after_both" -> direct ? t.runAfterBoth(b, run) : t.runAfterBothAsync(b, run, on);
            case "apply_to_either" -> direct ? t.applyToEither(b, apply) : t.applyToEitherAsync(b, apply, on);
            case "accept_either" -> direct ? t.acceptEither(b, accept) : t.acceptEitherAsync(b, accept, on);
            case "run_after_either" -> direct ? t.runAfterEither(b, run) : t.runAfterEitherAsync(b, run, on);
            case "all_of" -> CompletableFuture.allOf(t, b, c).thenApply(none -> List.of(t.join(), b.join(), c.join()));
            case "any_of" -> CompletableFuture.anyOf(t, b, c);
            default -> throw new IllegalArgumentException(stage);
        };
        return (CompletableFuture<Object>) added;
    }

    String look() {
        if (!tail.isDone()) {
            return "Running";
        }
        String state = tail.isCancelled() ? "Cancelled" : tail.isCompletedExceptionally() ? "Failed" : "Success";
        try {
            return state + " " + show(tail.join());
        } catch (CompletionException | CancellationException error) {
            return state + " " + show(error);
        }
    }

    static String show(Object thing) {
        if (thing instanceof CompletionException wrapper) {
            return show(wrapper.getCause());
        } else if (thing instanceof CancellationException) {
            return "!cancelled";
        } else if (thing instanceof RejectedExecutionException) {
            return "!rejected";
        } else if (thing instanceof Throwable error) {
            return "!" + error.getMessage();
        }
        return thing == null ? "()" : thing.toString();
    }
}
