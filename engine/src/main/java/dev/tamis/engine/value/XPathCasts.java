package dev.tamis.engine.value;

import dev.tamis.engine.condition.Comparison;
import dev.tamis.engine.condition.Relation;
import dev.tamis.engine.condition.TextReading;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDate;
import java.util.Objects;
import java.util.regex.Pattern;

/** Reads text as the types of XML Schema. A rare spelling, such as the year -44 or the hour 24, stays undecided. */
final class XPathCasts {
    private static final long DAY = 86_400_000;
    private static final String DATE = "0000-00-00";
    private static final String TIME = "00:00:00";
    private static final int LONGEST_FRACTION = 9;
    private static final int FURTHEST_ZONE = 14 * 60;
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
            case XS_DATE -> instant(DATE, text);
            case XS_DATE_TIME -> instant(DATE + "T" + TIME, text);
            case XS_TIME -> instant(TIME, text);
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
                : Value.ofDouble(signed(XPathTexts.of(value.text(TextReading.STRING))));
    }

    /** The implicit time zone is UTC, so a day starts at a multiple of its length. */
    static Value ofClock(Value now, boolean startOfDay) {
        BigDecimal millis = Objects.requireNonNull(now.time());
        return Value.of(startOfDay ? BigDecimal.valueOf(Math.floorDiv(millis.longValue(), DAY) * DAY) : millis);
    }

    private static Value floating(XPathFunction type, Value trimmed) {
        double number = signed(trimmed);
        if (!trimmed.isDouble()) {
            return invalid();
        } else if (type == XPathFunction.COMPARABLE && (Double.isNaN(number) || Double.compare(number, -0.0) == 0)) {
            return XPathFunction.undecided();
        }
        return Value.ofDouble(type == XPathFunction.XS_FLOAT ? (float) number : number);
    }

    /** Comparisons need no sign on a zero, but a quotient does. */
    private static double signed(Value value) {
        return value.asDouble() == 0 && value.text(TextReading.TEXT).startsWith("-") ? -0.0 : value.asDouble();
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

    /** Takes a form with a zero for each digit. A fraction of a second and a time zone may follow it. */
    private static Value instant(String form, String text) {
        boolean hasDate = form.startsWith(DATE);
        boolean hasTime = form.endsWith(TIME);
        if (!fits(form, text, 0)) {
            // Only a year can be spelled in another way.
            return hasDate && !fits(DATE, text, 0) && text.lastIndexOf('-') > 4 ? XPathFunction.undecided() : invalid();
        }
        int end = form.length();
        if (hasTime && fits(".0", text, end)) {
            do {
                end++;
            } while (fits("0", text, end));
        }
        int zone = minutesOfZone(text, end);
        if (Math.abs(zone) > FURTHEST_ZONE) {
            return text.startsWith("T", end) ? invalid() : XPathFunction.undecided();
        } else if (hasDate && text.startsWith("0000")) {
            return XPathFunction.undecided();
        }
        long minutes = -zone;
        if (hasDate) {
            try {
                minutes += LocalDate.of(field(text, 0, 4), field(text, 5, 7), field(text, 8, 10))
                                .toEpochDay()
                        * 24
                        * 60;
            } catch (DateTimeException noSuchDay) {
                return invalid();
            }
        }
        return hasTime
                ? withTime(minutes, text, form.length() - TIME.length(), end)
                : Value.of(BigDecimal.valueOf(minutes * 60_000));
    }

    private static Value withTime(long minutes, String text, int start, int end) {
        int hour = field(text, start, start + 2);
        int minute = field(text, start + 3, start + 5);
        int second = field(text, start + 6, start + 8);
        int point = start + TIME.length();
        if (hour > 23 || minute > 59 || second > 59 || end - point > 1 + LONGEST_FRACTION) {
            return XPathFunction.undecided();
        }
        BigDecimal millis = BigDecimal.valueOf(((minutes + hour * 60L + minute) * 60 + second) * 1_000);
        return Value.of(
                end == point ? millis : millis.add(new BigDecimal(text.substring(point, end)).movePointRight(3)));
    }

    /** Returns more than any zone has, unless the rest of the text is one, or nothing. */
    private static int minutesOfZone(String text, int start) {
        if (start == text.length() || (start == text.length() - 1 && text.charAt(start) == 'Z')) {
            return 0;
        } else if (text.length() != start + 6
                || !(fits("+00:00", text, start) || fits("-00:00", text, start))
                || text.charAt(start + 4) > '5') {
            return Integer.MAX_VALUE;
        }
        int minutes = field(text, start + 1, start + 3) * 60 + field(text, start + 4, start + 6);
        return text.charAt(start) == '-' ? -minutes : minutes;
    }

    private static boolean fits(String form, String text, int start) {
        if (text.length() < start + form.length()) {
            return false;
        }
        for (int i = 0; i < form.length(); i++) {
            char c = text.charAt(start + i);
            if (form.charAt(i) == '0' ? c < '0' || c > '9' : c != form.charAt(i)) {
                return false;
            }
        }
        return true;
    }

    private static int field(String text, int start, int end) {
        return Integer.parseInt(text, start, end, 10);
    }

    private static Value invalid() {
        return Value.of("", 0).as(Value.Sort.INVALID);
    }
}
