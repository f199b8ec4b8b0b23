package dev.tamis.engine.oracle;

import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** How a value, which is always text, reads as a number, a boolean or a time, and how two of them compare. */
final class Readings {
    /** The readings that a side of a comparison can name. The later one wins. */
    enum Reading {
        NONE,
        TEXT,
        DATE,
        BOOLEAN,
        NUMBER,
        TIME,
        VERBATIM
    }

    private static final Pattern NUMBER = Pattern.compile("[+-]?(\\d+\\.?\\d*|\\.\\d+)(?:[eE][+-]?(\\d+))?");
    private static final int EXPONENT_DIGITS = 6;
    private static final Pattern TIME_START = Pattern.compile("\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d");
    private static final Pattern CLOCK = Pattern.compile("\\d[:Tt]\\d");

    /** Only the forms that the generators write. */
    private static final List<DateTimeFormatter> TIME_FORMS = Stream.concat(
                    Stream.of(DateTimeFormatter.ISO_DATE_TIME, DateTimeFormatter.RFC_1123_DATE_TIME),
                    Stream.of(
                                    "uuuu-MM-dd['T'HH:mm[:ss[.SSSSSSSSS][.SSS][.S]][XXX][X]['['VV']']]",
                                    "uuuu-MM-dd HH:mm[:ss][XXX][ xx 'UTC'][ VV]",
                                    "uuuuMMdd'T'HHmmssX",
                                    "uuuu/MM/dd[ HH:mm]",
                                    "d MMM uuuu[ HH:mm O]",
                                    "MMMM d, uuuu h:mm a")
                            .map(DateTimeFormatter::ofPattern))
            .map(form -> new DateTimeFormatterBuilder()
                    .parseCaseInsensitive()
                    .append(form)
                    .toFormatter(Locale.US)
                    .withResolverStyle(ResolverStyle.STRICT))
            .toList();

    // The same few texts are read millions of times.
    private static final Map<String, Optional<BigDecimal>> NUMBERS = new ConcurrentHashMap<>();
    private static final Map<String, Optional<Instant>> TIMES = new ConcurrentHashMap<>();

    private Readings() {}

    /** Returns the sign of the comparison, or nothing if either value cannot be read that way. */
    static Optional<Integer> compare(String left, String right, Reading reading) {
        return switch (reading) {
            case TIME -> compare(time(left), time(right));
            case NUMBER -> compare(number(left), number(right));
            case DATE -> byDate(left).flatMap(one -> byDate(right).flatMap(other -> compare(one, other, Reading.TEXT)));
            case BOOLEAN -> compare(bool(left), bool(right));
            case TEXT, VERBATIM ->
                Optional.of(Arrays.compare(
                        left.codePoints().toArray(), right.codePoints().toArray()));
            case NONE ->
                compare(left, right, Reading.NUMBER)
                        .or(() -> compare(
                                left, right, hasTimeOfDay(left) && hasTimeOfDay(right) ? Reading.TIME : Reading.TEXT));
        };
    }

    private static <T extends Comparable<T>> Optional<Integer> compare(Optional<T> left, Optional<T> right) {
        return left.flatMap(value -> right.map(value::compareTo));
    }

    static boolean hasTimeOfDay(String text) {
        return TIME_START.matcher(text).lookingAt()
                || (time(text).isPresent() && CLOCK.matcher(text).find());
    }

    static boolean isAmbiguous(String text) {
        return text.matches("(?i)\\d\\d/\\d\\d/\\d{4}( .*)?|[-\\d]{10} \\d\\d:\\d\\d IST");
    }

    private static Optional<String> byDate(String text) {
        if (text.matches("(?s)\\d{4}-\\d\\d-\\d\\d.*")) {
            return Optional.of(text);
        }
        return isAmbiguous(text)
                ? Optional.empty()
                : Optional.of(parse(text)
                        .map(time -> time.toLocalDate() + (hasTimeOfDay(text) ? "T" : ""))
                        .orElse(text));
    }

    static Optional<BigDecimal> number(String text) {
        return NUMBERS.computeIfAbsent(text, Readings::parseNumber);
    }

    private static Optional<BigDecimal> parseNumber(String text) {
        Matcher number = NUMBER.matcher(text.trim());
        if (!number.matches()) {
            return Optional.empty();
        }
        if (number.group(2) != null && number.group(2).length() > EXPONENT_DIGITS) {
            throw new Undecided("an exponent too large to calculate with");
        }
        return Optional.of(new BigDecimal(number.group()));
    }

    private static Optional<Boolean> bool(String text) {
        String lower = text.toLowerCase(Locale.ROOT);
        return lower.equals("true") || lower.equals("false") ? Optional.of(lower.equals("true")) : Optional.empty();
    }

    static Optional<Instant> time(String text) {
        return TIMES.computeIfAbsent(text, key -> parse(key).map(ZonedDateTime::toInstant));
    }

    private static Optional<ZonedDateTime> parse(String text) {
        for (DateTimeFormatter form : TIME_FORMS) {
            try {
                TemporalAccessor read = form.parse(text.toUpperCase(Locale.ROOT)
                        .replaceFirst(" EST$", " -0500")
                        .replaceFirst(" CET$", " +0100"));
                LocalTime clock = Objects.requireNonNullElse(read.query(TemporalQueries.localTime()), LocalTime.MIN);
                ZoneId zone = Objects.requireNonNullElse(read.query(TemporalQueries.zone()), ZoneOffset.UTC);
                return Optional.of(LocalDate.from(read).atTime(clock).atZone(zone));
            } catch (DateTimeException e) {
                // It may be in the next form.
            }
        }
        return Optional.empty();
    }
}
