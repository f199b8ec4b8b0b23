package dev.tamis.engine.explain;

import dev.tamis.engine.condition.TextReading;
import dev.tamis.engine.value.Times;
import dev.tamis.engine.value.Value;
import org.jspecify.annotations.Nullable;

/** Says why a value is not compared as the time that it was meant to be. */
final class TimeCauses {
    private TimeCauses() {}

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
