import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.LongSupplier;

/**
 * Puts the JDK's scheduled pool on virtual time. Its two classes that read System.nanoTime are
 * loaded from the JDK's own bytes, with that one class name changed and no instruction.
 */
final class Rewiring {
    private static final String PACKAGE = "java/util/concurrent/";
    private static final String POOL = PACKAGE + "ScheduledThreadPoolExecutor";
    private static final String CLOCK = PACKAGE + "NanoTime";

    private static VarHandle source;

    /** Must come before anything loads those classes, and fails if it does not. */
    static void install() throws IOException, ReflectiveOperationException {
        var inJdk = MethodHandles.privateLookupIn(ThreadPoolExecutor.class, MethodHandles.lookup());
        var clock = inJdk.defineClass(renamed(Rewiring.class, "NanoTime", "NanoTime", CLOCK));
        source = inJdk.findStaticVarHandle(clock, "source", LongSupplier.class);
        for (String name : new String[] {POOL, POOL + "$ScheduledFutureTask"}) {
            inJdk.defineClass(renamed(ThreadPoolExecutor.class, name, "java/lang/System", CLOCK));
        }
    }

    static void follow(Clock clock) {
        source.setVolatile((LongSupplier) clock::now);
    }

    /** A class file has no offsets into its constants, so one may change its length. */
    private static byte[] renamed(Class<?> neighbour, String name, String from, String to) throws IOException {
        try (var file = neighbour.getResourceAsStream("/" + name + ".class")) {
            var bytes = new String(file.readAllBytes(), StandardCharsets.ISO_8859_1);
            if (!bytes.contains(constant(from))) throw new IllegalStateException(name + " lacks " + from);
            return bytes.replace(constant(from), constant(to)).getBytes(StandardCharsets.ISO_8859_1);
        }
    }

    /** A tag, a length of two bytes, and the text. */
    private static String constant(String text) {
        return "\1\0" + (char) text.length() + text;
    }
}
