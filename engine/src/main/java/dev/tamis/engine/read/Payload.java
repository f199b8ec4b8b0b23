package dev.tamis.engine.read;

import java.nio.charset.Charset;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One message as it arrived. The bytes are not copied, and nobody changes them.
 *
 * @param charset the encoding that came with the bytes, as a request's {@code charset} does, or null to detect it
 * @param previous the message before it with the same key, if the caller knows of one
 */
@SuppressWarnings("ArrayRecordComponent") // A carrier: never compared, and a copy would cost as much as a match.
public record Payload(
        byte[] bytes,
        @Nullable Charset charset,
        Map<String, String> headers,
        Set<String> topics,
        @Nullable Payload previous) {
    /** How far back a match looks: to the previous message, and to the one that {@code previous(path)} reads there. */
    public static final int LOOKBACK = 2;

    public Payload(byte[] bytes, @Nullable Charset charset, Map<String, String> headers, Set<String> topics) {
        this(bytes, charset, headers, topics, null);
    }

    public static Payload of(byte[] bytes) {
        return new Payload(bytes, null, Map.of(), Set.of());
    }

    /** Returns how much a condition on this message can read: its body, and that of the previous one. */
    public long readableBytes() {
        return (long) bytes.length + (previous == null ? 0 : previous.bytes.length);
    }

    /** Returns this message as the next after another, or after none. It keeps no more of the past than a match reads. */
    public Payload after(@Nullable Payload earlier) {
        return after(earlier, LOOKBACK);
    }

    private Payload after(@Nullable Payload earlier, int depth) {
        Payload kept = earlier == null || depth == 0 ? null : earlier.after(earlier.previous, depth - 1);
        return kept == previous ? this : new Payload(bytes, charset, headers, topics, kept);
    }
}
