import java.io.BufferedReader;
import java.io.InputStreamReader;

/** Reads scenarios on stdin and reports their runs on stdout. protocol.rs describes the lines. */
final class Driver {
    public static void main(String[] arguments) throws Exception {
        Rewiring.install();
        Internals.require();
        say("ready " + Runtime.version());
        var input = new BufferedReader(new InputStreamReader(System.in));
        var plan = new Plan();
        for (String line; (line = input.readLine()) != null; ) {
            var words = new Words(line);
            String key = words.next();
            if (key.equals("run")) {
                repeat(plan, words.number(), words.number());
                plan = new Plan();
            } else {
                plan.read(key, words);
            }
        }
    }

    private static void repeat(Plan plan, long runs, long nanos) throws InterruptedException {
        long start = System.nanoTime();
        for (long made = 0; made < runs; made++) {
            long left = nanos - (System.nanoTime() - start);
            if (left <= 0) break;
            new Run(plan).perform(left);
        }
        say("done");
    }

    /** The prefix sets these lines apart from whatever the JVM itself prints. */
    static void say(String line) {
        System.out.println("juc " + line);
        if (System.out.checkError()) Runtime.getRuntime().halt(1);
    }

    /** For what a future has caught, as it catches everything. */
    static void crashUnlessScripted(Throwable thrown) {
        if (!(thrown instanceof Run.Panic || thrown instanceof Run.Over)) crash(thrown);
    }

    /** A fault in the driver must never pass for something that the pool did. */
    static void crash(Throwable fault) {
        fault.printStackTrace();
        Runtime.getRuntime().halt(1);
    }
}
