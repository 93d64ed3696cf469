import java.util.Arrays;
import java.util.Iterator;

/** The words of one line of input. */
final class Words {
    private final Iterator<String> rest;

    Words(String line) {
        rest = Arrays.asList(line.split(" +")).iterator();
    }

    boolean hasNext() {
        return rest.hasNext();
    }

    String next() {
        return rest.next();
    }

    long number() {
        return Long.parseUnsignedLong(next());
    }

    int integer() {
        return Integer.parseInt(next());
    }

    boolean truth() {
        return Boolean.parseBoolean(next());
    }

    /** A number, or {@code absent} for a dash. */
    long numberOr(long absent) {
        String word = next();
        return word.equals("-") ? absent : Long.parseLong(word);
    }
}
