package dev.tamis.engine.explain;

import dev.tamis.engine.condition.Operand;
import dev.tamis.engine.condition.TextReading;
import dev.tamis.engine.value.Times;
import dev.tamis.engine.value.Value;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Says why a value is not compared as the time that it was meant to be. */
final class TimeCauses {
    /** Read in milliseconds, any time until the year 5000 in seconds lies before this, in March 1973. */
    private static final double EARLY = 1e11;

    private static final double LATE = 1_000 * EARLY;

    private TimeCauses() {}

    /** Returns a value's text, or its time if it has nothing else. */
    static String shown(Value value) {
        String text = value.text(TextReading.TEXT);
        BigDecimal millis = text.isEmpty() ? value.time() : null;
        if (millis == null) {
            return text;
        }
        return Math.abs(millis.doubleValue()) < 1e18
                ? Instant.ofEpochMilli((long) millis.doubleValue()).toString()
                : "a time beyond the calendar";
    }

    /** Takes what {@code epoch} or {@code epoch_ms} gave, and returns a cause if the number seems to be in the other's unit. */
    static List<Cause> ofUnit(Operand.Call epoch, Value time) {
        double millis = Objects.requireNonNull(time.time()).doubleValue();
        boolean inSeconds = epoch.operation() == Operand.Operation.EPOCH;
        return (inSeconds ? millis > LATE : millis < EARLY)
                ? List.of(Cause.Kind.WRONG_TYPE.because(
                        Spelling.of(epoch) + " is " + shown(time) + ". If the number is in "
                                + (inSeconds ? "milliseconds, use epoch_ms()." : "seconds, use epoch().")))
                : List.of();
    }

    /** Takes a value that is no time, and the words that say where and what it is. */
    static Cause ofUnread(Value value, String fact) {
        String flaw = Times.flaw(value.text(TextReading.TEXT));
        return Cause.Kind.WRONG_TYPE.because(fact + ", which is not a time"
                + (flaw != null
                        ? ": " + flaw + "."
                        : value.decimal() != null
                                ? ". To read a number as one, use epoch() for seconds since 1970, or epoch_ms()."
                                : " in a known form, such as 2026-01-31T12:00:00Z."));
    }

    /** Takes a value that is compared with another field, and returns null unless it nearly is a time. */
    static @Nullable Cause ofCompared(Value value, String fact) {
        return Times.flaw(value.text(TextReading.TEXT)) == null ? null : ofUnread(value, fact);
    }

    /** Takes a value that failed against a text in quotes, and returns null unless both look like times. */
    static @Nullable Cause ofText(Value value, String literal, String fact) {
        String quoted = Wording.quoted(Wording.value(literal));
        String flaw = Times.flaw(literal);
        if (value.time() == null) {
            return flaw != null || Times.parse(literal) != null ? ofCompared(value, fact) : null;
        } else if (flaw != null) {
            return Cause.Kind.WRONG_TYPE.because(
                    fact + ", and is compared as text, because " + quoted + " is not a time: " + flaw + ".");
        }
        return Times.parse(literal) == null || isSpelledAlike(value.text(TextReading.TEXT), literal)
                ? null
                : Cause.Kind.WRONG_TYPE.because(
                        fact + ", and is compared as text. To compare times, write TIMESTAMP " + quoted + ".");
    }

    /** Two ISO dates of different days are in the same order either way. */
    private static boolean isSpelledAlike(String text, String literal) {
        String date = "\\d{4}-\\d\\d-\\d\\d.*";
        return text.matches(date) && literal.matches(date) && !text.regionMatches(0, literal, 0, 10);
    }
}
