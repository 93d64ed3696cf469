import java.util.function.LongSupplier;

/** What the JDK's scheduled pool calls in place of System. Only the copy that Rewiring makes is used. */
final class NanoTime {
    static volatile LongSupplier source;

    static long nanoTime() {
        return source.getAsLong();
    }
}
