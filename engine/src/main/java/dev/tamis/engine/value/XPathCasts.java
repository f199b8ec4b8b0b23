package dev.tamis.engine.value;

import dev.tamis.engine.condition.Comparison;
import dev.tamis.engine.condition.Relation;
import dev.tamis.engine.condition.TextReading;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDate;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads text as the types of XML Schema. A rare spelling, such as the year -44 or the hour 24, stays undecided. */
final class XPathCasts {
    private static final long DAY = 86_400_000;
    private static final String DATE = "(?<year>\\d{4})-(?<month>\\d\\d)-(?<day>\\d\\d)";
    private static final String TIME =
            "(?<hour>[01]\\d|2[0-3]):(?<minute>[0-5]\\d):(?<second>[0-5]\\d(?:\\.\\d{1,9})?)";
    private static final String ZONE = "(?:Z|(?<zone>[-+](?:0\\d|1[0-3]):[0-5]\\d))?";
    private static final Pattern XS_DATE = Pattern.compile(DATE + ZONE);
    private static final Pattern XS_DATE_TIME = Pattern.compile(DATE + "T" + TIME + ZONE);
    private static final Pattern XS_TIME = Pattern.compile(TIME + ZONE);
    private static final Pattern DURATION =
            Pattern.compile("-?P(?=.)(\\d{1,6}D)?(T(?=.)(\\d{1,6}H)?(\\d{1,6}M)?(\\d{1,9}(\\.\\d{1,3})?S)?)?");

    private XPathCasts() {}

    static Value cast(XPathFunction type, Value value, Value[] bounds) {
        String text = Texts.trim(value.text(TextReading.STRING));
        if (text.length() > XPathNumbers.MAX_DIGITS) {
            return XPathFunction.undecided();
        }
        return switch (type) {
            case XS_DECIMAL -> isDecimal(text) ? Value.of(new BigDecimal(text)) : invalid();
            case XS_INTEGER -> isDecimal(text) && text.indexOf('.') < 0 ? within(text, bounds) : invalid();
            case XS_BOOLEAN -> bool(text);
            case XS_DATE -> instant(XS_DATE, text);
            case XS_DATE_TIME -> instant(XS_DATE_TIME, text);
            case XS_TIME -> instant(XS_TIME, text);
            case XS_DAY_TIME_DURATION ->
                DURATION.matcher(text).matches()
                        ? Value.of(BigDecimal.valueOf(Duration.parse(text).toMillis()))
                        : XPathFunction.undecided();
            default -> floating(type, Value.of(text, 0));
        };
    }

    /** Is XPath's {@code number}. */
    static Value number(Value value) {
        if (value.imposes(Relation.EQUAL) == Comparison.Reading.BOOLEAN) {
            return XPathFunction.undecided();
        }
        return value.sort() == Value.Sort.DOUBLE
                ? value
                : Value.ofDouble(XPathTexts.of(value.text(TextReading.STRING)).asDouble());
    }

    /** The implicit time zone is UTC, so a day starts at a multiple of its length. */
    static Value ofClock(Value now, boolean startOfDay) {
        BigDecimal millis = Objects.requireNonNull(now.time());
        return Value.of(startOfDay ? BigDecimal.valueOf(Math.floorDiv(millis.longValue(), DAY) * DAY) : millis);
    }

    private static Value floating(XPathFunction type, Value trimmed) {
        double number = trimmed.asDouble();
        if (!trimmed.isDouble()) {
            return invalid();
        } else if (type == XPathFunction.COMPARABLE && (Double.isNaN(number) || Double.compare(number, -0.0) == 0)) {
            return XPathFunction.undecided();
        }
        return Value.ofDouble(type == XPathFunction.XS_FLOAT ? (float) number : number);
    }

    private static boolean isDecimal(String text) {
        return Decimals.isNumeral(text) && text.indexOf('e') < 0 && text.indexOf('E') < 0;
    }

    private static Value within(String integer, Value[] bounds) {
        BigDecimal number = new BigDecimal(integer);
        boolean fits = bounds.length == 0
                || (number.compareTo(Objects.requireNonNull(bounds[0].decimal())) >= 0
                        && number.compareTo(Objects.requireNonNull(bounds[1].decimal())) <= 0);
        return fits ? Value.of(number) : XPathFunction.undecided();
    }

    private static Value bool(String text) {
        return switch (text) {
            case "true", "1" -> XPathFunction.truth(true);
            case "false", "0" -> XPathFunction.truth(false);
            default -> invalid();
        };
    }

    @SuppressWarnings("ReferenceEquality") // The forms are constants.
    private static Value instant(Pattern form, String text) {
        Matcher parts = form.matcher(text);
        if (!parts.matches()) {
            boolean otherType = XS_DATE.matcher(text).matches()
                    || XS_DATE_TIME.matcher(text).matches();
            return otherType || text.indexOf(form == XS_TIME ? ':' : '-') < 0 ? invalid() : XPathFunction.undecided();
        }
        long minutes = 0;
        if (form != XS_TIME) {
            try {
                LocalDate date = LocalDate.of(field(parts, "year"), field(parts, "month"), field(parts, "day"));
                if (date.getYear() == 0) {
                    return XPathFunction.undecided();
                }
                minutes = date.toEpochDay() * 24 * 60;
            } catch (DateTimeException noSuchDay) {
                return invalid();
            }
        }
        String zone = parts.group("zone");
        if (zone != null) {
            int offset = Integer.parseInt(zone, 1, 3, 10) * 60 + Integer.parseInt(zone, 4, 6, 10);
            minutes += zone.charAt(0) == '+' ? -offset : offset;
        }
        if (form == XS_DATE) {
            return Value.of(BigDecimal.valueOf(minutes * 60_000));
        }
        minutes += field(parts, "hour") * 60L + field(parts, "minute");
        return Value.of(
                BigDecimal.valueOf(minutes * 60_000).add(new BigDecimal(parts.group("second")).movePointRight(3)));
    }

    private static int field(Matcher parts, String name) {
        return Integer.parseInt(parts.group(name));
    }

    private static Value invalid() {
        return Value.of("", 0).as(Value.Sort.INVALID);
    }
}
