package dev.tamis.broker.delivery;

import dev.tamis.broker.Refusal.Kind;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;

/**
 * How notifications are gathered into one email. When it is due follows from its oldest notification alone, so there is
 * no schedule to store, and none to miss while the broker is down.
 */
public sealed interface Digest {
    int MOST_ITEMS = 1_000;

    /** Returns the most notifications in one email. Further ones go in the next. */
    int maxItems();

    /** Returns when to send the email whose first message was published at the given time. */
    Instant due(Instant published);

    /** No notification waits longer than the interval. */
    record Interval(Duration length, int maxItems) implements Digest {
        private static final Duration LONGEST = Duration.ofDays(31);

        public Interval {
            requireItems(maxItems);
            if (length.toSeconds() < 1 || length.compareTo(LONGEST) > 0) {
                throw Kind.MALFORMED.because("a digest's 'interval' is from 1 to " + LONGEST.toSeconds() + " seconds");
            }
        }

        @Override
        public Instant due(Instant published) {
            return published.plus(length);
        }
    }

    /** Notifications wait for a time of day. Where clocks skip it, it comes later; where they repeat it, only once. */
    record Daily(LocalTime time, ZoneId zone, int maxItems) implements Digest {
        public Daily {
            requireItems(maxItems);
        }

        @Override
        public Instant due(Instant published) {
            LocalDate day = LocalDate.ofInstant(published, zone);
            Instant sameDay = ZonedDateTime.of(day, time, zone).toInstant();
            return sameDay.isAfter(published)
                    ? sameDay
                    : ZonedDateTime.of(day.plusDays(1), time, zone).toInstant();
        }
    }

    private static void requireItems(int maxItems) {
        if (maxItems < 1 || maxItems > MOST_ITEMS) {
            throw Kind.MALFORMED.because("a digest's 'maxItems' is from 1 to " + MOST_ITEMS);
        }
    }
}
