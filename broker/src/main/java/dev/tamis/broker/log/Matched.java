package dev.tamis.broker.log;

import dev.tamis.broker.Origin;
import dev.tamis.broker.StoredMessage;
import dev.tamis.engine.read.Format;
import dev.tamis.engine.read.Payload;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A message that has been matched, and is ready for the log.
 *
 * @param skipped the inboxes that are to be {@linkplain Skips told of a gap}
 */
public record Matched(
        Payload payload,
        Format format,
        int matchCount,
        MatchList matches,
        ResultList results,
        Set<Integer> skipped,
        @Nullable Origin origin) {
    private static final int OVERHEAD_BYTES = 128;

    public Matched(Payload payload, Format format, int matchCount, MatchList matches, ResultList results) {
        this(payload, format, matchCount, matches, results, Set.of(), null);
    }

    /** Returns this as a message that came over a link. */
    public Matched from(Origin elsewhere) {
        return new Matched(payload, format, matchCount, matches, results, skipped, elsewhere);
    }

    public Matched skipping(Set<Integer> inboxes) {
        return inboxes.isEmpty() ? this : new Matched(payload, format, matchCount, matches, results, inboxes, origin);
    }

    /** Returns about how much memory it holds. */
    public long weight() {
        return OVERHEAD_BYTES
                + StoredMessage.sizeOf(payload)
                + matches.byteCount()
                + results.byteCount()
                + (long) OVERHEAD_BYTES * skipped.size();
    }
}
