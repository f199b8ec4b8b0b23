package dev.tamis.engine.value;

import dev.tamis.engine.condition.Comparison.Reading;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Month;
import java.time.Year;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads the times of messages, filters and feeds, as exact milliseconds since 1970. It takes only the forms that can mean
 * one thing: those with the year first or the month by name. No zone means UTC.
 */
public final class Times {
    private static final int MAX_LENGTH = 100;
    private static final Pattern ISO_START = Pattern.compile("\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d");
    private static final Pattern ISO_DATE = Pattern.compile("\\d{4}-\\d\\d-\\d\\d");

    /** With dots it needs a year of four digits, or it is more likely a version. */
    private static final Pattern YEAR_LAST =
            Pattern.compile("[0-3]?\\d(?:([-/])[0-3]?\\d\\1(?:\\d\\d)?|\\.[0-3]?\\d\\.(?:19|20))\\d\\d(?:[ ,T].*)?");

    private static final String WEEKDAY = "(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*+\\.?,?\\h*)?";
    private static final String DAY = "(?<day>\\d\\d?)(?:st|nd|rd|th)?";
    private static final String MONTH = "(?<month>[a-z]{3,9})\\.?";
    private static final String FRACTION = "(?:[.,](?<fraction>\\d++))?";
    private static final String HALF = "(?:\\h*(?<half>[ap])\\.?m\\b\\.?)?";
    private static final String CLOCK =
            "(?<hour>\\d\\d?):(?<minute>\\d\\d)(?::(?<second>\\d\\d)" + FRACTION + ")?" + HALF;
    private static final String MAYBE_CLOCK = "(?:(?:,?\\h+(?:at\\h+)?|:)" + CLOCK + ")?";
    private static final String ISO_CLOCK =
            "(?<hour>\\d\\d|\\d(?=:))(?::?(?<minute>\\d\\d)(?::?(?<second>\\d\\d)" + FRACTION + ")?)?" + HALF;
    private static final String ZONE = "\\h*+(?<zone>[-+\u2212(\\[a-z].*)?";

    private static final Pattern BASIC_DATE = Pattern.compile("(\\d{4})(0[1-9]|1[0-2])([0-3]\\d)");

    /** As in 2026-W09-7 and 2026-060T09:30. Without a time of day, the latter is more likely a serial number. */
    private static final Pattern WITHOUT_MONTH =
            form("(?<year>\\d{4})-?(?:W(?<week>\\d\\d)-?(?<day>\\d)|(?<ordinal>\\d{3})(?=T))" + "(?:T" + ISO_CLOCK
                    + ZONE + ")?");

    private static final List<Pattern> FORMS = List.of(
            // 2026-03-01T09:30:00Z, 2026/3/1 9:30, 2026-Mar-01
            form("(?<year>\\d{4})(?<by>[-/.])(?<month>\\d\\d?|[a-z]{3})\\k<by>(?<day>\\d\\d?+)"
                    + "(?:(?:T|,?\\h+(?=\\d\\d?(?!\\d)))" + ISO_CLOCK + ")?" + ZONE),
            // 20260301T093000+0100
            form("(?<year>\\d{4})(?<month>\\d\\d)(?<day>\\d\\d)(?:T|\\h(?=\\d\\d:|\\d{6}))" + ISO_CLOCK + ZONE),
            // Sun, 01 Mar 2026 09:30:00 GMT, 01-Mar-26, 01/Mar/2026:09:30:00 +0000
            form(WEEKDAY + DAY + "(?:\\h+|[-/])" + MONTH + "(?:,?\\h+|[-/])(?<year>\\d{4}|\\d\\d)" + MAYBE_CLOCK
                    + ZONE),
            // March 1, 2026 9:30 AM
            form(WEEKDAY + MONTH + "\\h+" + DAY + ",?\\h+(?<year>\\d{4})" + MAYBE_CLOCK + ZONE),
            // Sun Mar  1 09:30:00 CET 2026
            form(WEEKDAY + MONTH + "\\h+" + DAY + "\\h+" + CLOCK + "\\h+(?:(?<zone>\\S+)\\h+)?(?<year>\\d{4})"),
            WITHOUT_MONTH);

    private Times() {}

    /** Returns whether the text is a date with a time of day, or starts like {@code 2026-01-31T12:00}. */
    public static boolean hasTimeOfDay(String text) {
        if (text.startsWith("T", 10) && ISO_START.matcher(text).lookingAt()) {
            return true;
        }
        Matcher time = match(text);
        return time != null && time.start("hour") >= 0 && millisOrNull(time) != null;
    }

    public static @Nullable BigDecimal parse(String text) {
        Matcher time = match(text);
        return time == null ? null : millisOrNull(time);
    }

    /** Returns how a value is read to be put in order with a text in quotes. */
    public static Reading readingOfBound(String text) {
        return hasTimeOfDay(text) ? Reading.TIME : parse(text) != null ? Reading.DATE : Reading.TEXT;
    }

    /** Returns whether the text is a time that could be read in several ways, and so is in no order with others. */
    public static boolean isAmbiguous(String text) {
        Matcher time = match(text);
        return time == null ? hasYearLast(text) : Zones.isAmbiguous(time.group("zone"));
    }

    /** Spells a time so that it is in order with ISO dates, by the day that it names. Any other text stays as it is. */
    static String byDate(String text) {
        Matcher basic = BASIC_DATE.matcher(text);
        if (basic.matches()) {
            // By itself it is a number, but beside a date it is ISO 8601's basic form.
            return basic.replaceFirst("$1-$2-$3");
        }
        Matcher time = ISO_DATE.matcher(text).lookingAt() ? null : match(text);
        try {
            return time == null ? text : date(time) + (time.start("hour") < 0 ? "" : "T");
        } catch (DateTimeException noSuchDay) {
            return text;
        }
    }

    /** Returns why a text that looks like a time is not read as one. Of any other text it returns null. */
    public static @Nullable String flaw(String text) {
        Matcher time = match(text);
        if (time == null) {
            return hasYearLast(text)
                    ? "a date in this form is ambiguous, since some put the day first and some the month"
                    : null;
        }
        try {
            millis(time);
            return null;
        } catch (DateTimeException flaw) {
            return flaw.getMessage();
        }
    }

    public static BigDecimal millis(Instant instant) {
        return BigDecimal.valueOf(instant.getEpochSecond())
                .add(BigDecimal.valueOf(instant.getNano(), 9))
                .movePointRight(3);
    }

    private static Pattern form(String expression) {
        // Mail may fold a date over lines, and some put a narrow blank before AM.
        return Pattern.compile(expression.replace("\\h", "[\\s\\h]"), Pattern.CASE_INSENSITIVE | Pattern.DOTALL);
    }

    private static @Nullable Matcher match(String text) {
        String time = Texts.trim(text);
        if (time.length() <= MAX_LENGTH && hasTwoDigitsInARow(time)) {
            for (Pattern form : FORMS) {
                Matcher matcher = form.matcher(time);
                if (matcher.matches()) {
                    return matcher;
                }
            }
        }
        return null;
    }

    /** Returns whether it is a date in digits that ends in its year. */
    public static boolean hasYearLast(String text) {
        return text.length() <= MAX_LENGTH
                && YEAR_LAST.matcher(Texts.trim(text)).matches();
    }

    /** Every form has, and most other texts are spared the patterns. */
    private static boolean hasTwoDigitsInARow(String text) {
        for (int i = 1; i < text.length(); i++) {
            if (Character.isDigit(text.charAt(i)) && Character.isDigit(text.charAt(i - 1))) {
                return true;
            }
        }
        return false;
    }

    private static @Nullable BigDecimal millisOrNull(Matcher time) {
        try {
            return millis(time);
        } catch (DateTimeException noSuchTime) {
            return null;
        }
    }

    private static LocalDate date(Matcher time) {
        int year = year(time.group("year"));
        if (time.pattern() == WITHOUT_MONTH) {
            return time.start("week") < 0
                    ? LocalDate.ofYearDay(year, number(time, "ordinal"))
                    : LocalDate.parse(
                            time.group("year") + "-W" + time.group("week") + "-" + time.group("day"),
                            DateTimeFormatter.ISO_WEEK_DATE);
        }
        Month month = month(time.group("month"));
        int day = number(time, "day");
        if (day < 1 || day > month.length(Year.isLeap(year))) {
            throw new DateTimeException("the month has no day " + day);
        }
        return LocalDate.of(year, month, day);
    }

    private static BigDecimal millis(Matcher time) {
        LocalDateTime local = date(time).atStartOfDay().plusSeconds(secondOfDay(time));
        BigDecimal whole = BigDecimal.valueOf(local.toEpochSecond(Zones.offset(time.group("zone"), local)) * 1_000);
        String fraction = time.group("fraction");
        return fraction == null ? whole : whole.add(new BigDecimal("." + fraction).movePointRight(3));
    }

    private static int secondOfDay(Matcher time) {
        int hour = number(time, "hour");
        int minute = number(time, "minute");
        int second = number(time, "second");
        String half = time.group("half");
        // ISO 8601 allows a leap second, and 24:00 for the end of a day.
        if (minute > 59 || second > 60 || hour > (half != null ? 12 : minute + second == 0 ? 24 : 23)) {
            throw new DateTimeException("there is no such time of day");
        }
        return (half == null ? hour : hour % 12 + (half.equalsIgnoreCase("p") ? 12 : 0)) * 3_600 + minute * 60 + second;
    }

    /** Two digits mean 1950 to 2049, as RFC 2822 has it. */
    private static int year(String digits) {
        int year = Integer.parseInt(digits);
        return digits.length() == 4 ? year : year + (year < 50 ? 2000 : 1900);
    }

    private static Month month(String written) {
        int number = Character.isDigit(written.charAt(0)) ? Integer.parseInt(written) : 0;
        for (Month month : Month.values()) {
            if (number == 0 ? month.name().startsWith(written.toUpperCase(Locale.ROOT)) : month.getValue() == number) {
                return month;
            }
        }
        throw new DateTimeException("there is no month '" + written + "'");
    }

    private static int number(Matcher time, String group) {
        String digits = time.group(group);
        return digits == null ? 0 : Integer.parseInt(digits);
    }
}
