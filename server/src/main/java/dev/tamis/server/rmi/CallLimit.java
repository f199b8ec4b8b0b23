package dev.tamis.server.rmi;

import dev.tamis.rmi.Publication;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.ObjectInputFilter.FilterInfo;
import java.io.ObjectInputFilter.Status;
import java.nio.charset.StandardCharsets;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What one connection's current call may send. RMI shows a filter classes and arrays but no strings, so bytes are
 * counted as well. It also reads all arguments before the servant sees the token, so a call that outgrows
 * {@link #SMALL_BYTES} has its token picked from its first bytes, and checked. Only the connection's own thread uses it.
 */
public final class CallLimit {
    private static final Set<Class<?>> ADMITTED = Set.of(
            String.class,
            String[].class,
            byte[].class,
            Publication.class,
            Publication.Header.class,
            Publication.Header[].class);
    private static final int DEPTH = 5;
    private static final int REFERENCES = 10_000;
    private static final int LABELS = 1_000;

    /** The most besides a body, which is what the HTTP API takes for a subscription. */
    private static final int TEXT_BYTES = 8 << 20;

    /** A call up to this size never waits for memory, so large ones cannot shut out the rest. */
    private static final int SMALL_BYTES = 16 << 10;

    private static final int HEAD_BYTES = 4 << 10;

    /**
     * How a call begins on the wire: its mark, the serialization header, a block of 34 bytes that names the object and the
     * method, and the mark of a string, which is the first argument. The end of a handshake may come before it.
     */
    private static final Pattern CALL = Pattern.compile("P\\xAC\\xED\\x00\\x05\\x77\\x22.{34}\\x74", Pattern.DOTALL);

    /** A filter is told nothing of the connection, but runs on the thread that reads it. */
    private static final ThreadLocal<CallLimit> CURRENT = new ThreadLocal<>();

    private final int bodyBytes;
    private final long budget;
    private final AtomicLong allHeld;
    private final Predicate<String> isToken;
    private final ByteArrayOutputStream head = new ByteArrayOutputStream();
    private boolean vouched;
    private long read;
    private long announced;
    private long held;

    CallLimit(int bodyBytes, long budget, AtomicLong allHeld, Predicate<String> isToken) {
        this.isToken = isToken;
        this.bodyBytes = bodyBytes;
        this.budget = budget;
        this.allHeld = allHeld;
    }

    /** The deserialization filter. */
    public static Status filter(FilterInfo next) {
        Class<?> type = next.serialClass();
        boolean admitted = next.depth() <= DEPTH
                && next.references() <= REFERENCES
                && (type == null || ADMITTED.contains(type))
                && (type == byte[].class ? CURRENT.get().announce(next.arrayLength()) : next.arrayLength() <= LABELS);
        return admitted ? Status.ALLOWED : Status.REJECTED;
    }

    void count(byte[] input, int start, int bytes) throws IOException {
        CURRENT.set(this);
        head.write(input, start, Math.min(bytes, HEAD_BYTES - head.size()));
        read += bytes;
        if (read > announced + TEXT_BYTES || !hold(read)) {
            throw new IOException("the call is too large, has an unknown token, or the server holds as many as it can");
        }
    }

    /** Ends the call. */
    void release() {
        allHeld.addAndGet(-held);
        head.reset();
        vouched = false;
        read = 0;
        announced = 0;
        held = 0;
    }

    /** An array is made before its content comes. */
    private boolean announce(long length) {
        announced += Math.max(0, length);
        return announced <= bodyBytes && hold(read + length);
    }

    /** One call alone is always let in, or a small heap would refuse it for ever. */
    private boolean hold(long bytes) {
        long more = bytes - held;
        if (more <= 0 || bytes <= SMALL_BYTES) {
            return true;
        }
        vouched = vouched || token().filter(isToken).isPresent();
        if (!vouched) {
            return false;
        }
        held = bytes;
        long all = allHeld.addAndGet(more);
        return all <= budget || all == held;
    }

    private Optional<String> token() {
        Matcher call = CALL.matcher(head.toString(StandardCharsets.ISO_8859_1));
        if (!call.find()) {
            return Optional.empty();
        }
        try {
            var rest = new ByteArrayInputStream(head.toByteArray(), call.end(), HEAD_BYTES);
            return Optional.of(new DataInputStream(rest).readUTF());
        } catch (IOException tooLong) {
            return Optional.empty();
        }
    }
}
