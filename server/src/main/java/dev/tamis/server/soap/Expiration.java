package dev.tamis.server.soap;

import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.Period;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * How long a client wants its subscription to last.
 *
 * @param relative whether it gave a duration rather than a time
 */
record Expiration(Instant until, boolean relative) {
    static final Instant LATEST = Instant.parse("9999-12-31T23:59:59Z");

    private static final Pattern DURATION = Pattern.compile(
            "(-?)P(?=.)((?:\\d+Y)?(?:\\d+M)?(?:\\d+D)?)(T(?=.)(?:\\d+H)?(?:\\d+M)?(?:\\d+(?:\\.\\d+)?S)?)?");

    /** Reads an {@code xs:duration} or an {@code xs:dateTime}, which is in UTC if it has no zone. */
    static Optional<Expiration> parse(String text, Instant now) {
        String nanoseconds = text.replaceFirst("(\\.\\d{9})\\d++", "$1");
        Matcher duration = DURATION.matcher(nanoseconds);
        try {
            if (!duration.matches()) {
                TemporalAccessor time = DateTimeFormatter.ISO_DATE_TIME.parseBest(
                        nanoseconds, OffsetDateTime::from, LocalDateTime::from);
                Instant until =
                        Instant.from(time instanceof LocalDateTime local ? local.atOffset(ZoneOffset.UTC) : time);
                return Optional.of(new Expiration(until, false));
            }
            String sign = duration.group(1);
            Period days = duration.group(2).isEmpty() ? Period.ZERO : Period.parse(sign + "P" + duration.group(2));
            Duration rest = duration.group(3) == null ? Duration.ZERO : Duration.parse(sign + "P" + duration.group(3));
            return Optional.of(new Expiration(
                    now.atOffset(ZoneOffset.UTC).plus(days).plus(rest).toInstant(), true));
        } catch (DateTimeException | ArithmeticException e) {
            return Optional.empty();
        }
    }

    boolean isPossible(Instant now) {
        return until.isAfter(now) && !until.isAfter(LATEST);
    }

    /** Writes it in the form that it was asked for in. */
    String text(Instant now) {
        return relative ? Duration.between(now, until).toString() : until.toString();
    }
}
