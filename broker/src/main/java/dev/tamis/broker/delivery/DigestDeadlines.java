package dev.tamis.broker.delivery;

import dev.tamis.broker.Notification;
import dev.tamis.broker.Refusal.Kind;
import dev.tamis.broker.log.Log;
import dev.tamis.broker.log.Retention;
import dev.tamis.broker.store.Counter;
import dev.tamis.broker.store.Database;
import dev.tamis.broker.window.Item;
import dev.tamis.broker.window.Slot;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Brings a digest forward when retention would otherwise take its oldest notification first.
 *
 * <p>For a limit on size, it marks the end of the log each time that a third of the limit has been appended. What lies
 * before the last mark but one is then between one and two thirds of the way to being deleted, and is sent.
 */
final class DigestDeadlines {
    private static final Duration LONGEST_MARGIN = Duration.ofHours(1);

    private final Database database;
    private final Log log;
    private final Retention retention;

    // Only the thread that calls advance() writes these.
    private long markedEntry;
    private long markedBytes = -1;
    private volatile long endangeredThrough;

    DigestDeadlines(Database database, Log log, Retention retention) {
        this.database = database;
        this.log = log;
        this.retention = retention;
    }

    void requireWithinRetention(Digest digest) {
        Duration longest = digest instanceof Digest.Interval interval ? interval.length() : Duration.ofDays(1);
        if (longest.compareTo(retention.age()) > 0) {
            throw Kind.MALFORMED.because(
                    "this digest can wait for %d seconds, but retention keeps messages for only %d; choose a shorter one"
                            .formatted(longest.toSeconds(), retention.age().toSeconds()));
        }
    }

    /** Returns when to send the email that begins with this slot, unless it does not wait. After a loss, waiting might lose more. */
    Optional<Instant> due(@Nullable Digest digest, Slot first, Item item) {
        return digest == null || first.gap() || first.kept() || first.batch() != 0
                ? Optional.empty()
                : Optional.of(due(digest, item.notification()));
    }

    private Instant due(Digest digest, Notification oldest) {
        if (oldest.cursor() <= endangeredThrough) {
            return Instant.MIN;
        }
        Duration margin =
                Collections.min(List.of(LONGEST_MARGIN, retention.age().dividedBy(4)));
        Instant due = digest.due(oldest.message().publishedAt());
        Duration wait = Duration.between(oldest.madeAt(), due);
        return oldest.madeAt()
                .plus(Collections.min(List.of(wait, retention.age().minus(margin))));
    }

    /** Returns whether more notifications have come into danger. Call it regularly, on one thread. */
    boolean advance() {
        if (retention.bytes() == Long.MAX_VALUE) {
            return false;
        }
        long head = log.head();
        if (markedBytes < 0) {
            // What the log holds at the start may all be as old as its oldest entry.
            markedEntry = head;
            markedBytes = database.read(Counter.DROPPED_BYTES::read);
        }
        long appended = database.read(Counter.APPENDED_BYTES::read);
        long thirds = (appended - markedBytes) / Math.max(1, retention.bytes() / 3);
        if (thirds == 0) {
            return false;
        }
        endangeredThrough = thirds == 1 ? markedEntry : head;
        markedEntry = head;
        markedBytes = appended;
        return true;
    }
}
