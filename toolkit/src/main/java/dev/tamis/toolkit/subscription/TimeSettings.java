package dev.tamis.toolkit.subscription;

import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.util.Optional;

/** Reads a time that a user gives as a setting, such as when a subscription expires. */
public final class TimeSettings {
    /** Completes "'key' must be ...". */
    public static final String EXPECTED = "a time such as 2026-01-31T12:00:00Z";

    private TimeSettings() {}

    /** Takes ISO 8601 with hyphens and a year of four digits. No zone means UTC, and no time of day midnight. */
    public static Optional<Instant> parse(String text) {
        if (!text.matches("[0-9]{4}-.*")) {
            return Optional.empty();
        }
        try {
            if (text.length() == "2026-01-31".length()) {
                return Optional.of(LocalDate.parse(text).atStartOfDay().toInstant(ZoneOffset.UTC));
            }
            boolean zoned = text.matches(".{11,}([Zz]|[+-][0-9:]+)");
            Instant time = zoned
                    ? OffsetDateTime.parse(text).toInstant()
                    : LocalDateTime.parse(text).toInstant(ZoneOffset.UTC);
            // An offset can carry it past the years that, written in UTC, can be read again.
            return Optional.of(time)
                    .filter(any -> Character.isDigit(time.toString().charAt(0)));
        } catch (DateTimeParseException e) {
            return Optional.empty();
        }
    }
}
