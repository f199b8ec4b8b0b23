package dev.tamis.engine.explain;

import dev.tamis.engine.condition.Operand;
import dev.tamis.engine.condition.TextReading;
import dev.tamis.engine.value.Times;
import dev.tamis.engine.value.Value;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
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

    /** Takes values that are compared with another field, and returns a cause if one nearly is a time. */
    static List<Cause> ofCompared(List<Value> values, IntFunction<String> place) {
        for (int i = 0; i < values.size(); i++) {
            String text = values.get(i).text(TextReading.TEXT);
            if (Times.flaw(text) != null) {
                return List.of(ofUnread(values.get(i), place.apply(i) + " is " + Wording.quoted(Wording.value(text))));
            }
        }
        return List.of();
    }

    /** Takes a value that failed against a text in quotes, and returns null unless both look like times. */
    static @Nullable Cause ofText(Value value, String literal, boolean ordered, String fact) {
        String quoted = Wording.quoted(Wording.value(literal));
        BigDecimal meant = Times.parse(literal);
        BigDecimal time = value.time();
        String flaw = Times.flaw(literal);
        if (time == null) {
            return meant != null && Times.isAmbiguous(value.text(TextReading.TEXT)) ? ofUnread(value, fact) : null;
        } else if (flaw != null) {
            return Cause.Kind.WRONG_TYPE.because(
                    fact + ", and is compared as text, because " + quoted + " is not a time: " + flaw + ".");
        }
        return ordered || meant == null || meant.compareTo(time) != 0
                ? null
                : Cause.Kind.WRONG_TYPE.because(fact
                        + ", the same time spelled differently. To compare times, write TIMESTAMP " + quoted + ".");
    }
}
