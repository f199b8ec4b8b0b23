package dev.tamis.engine.condition;

import dev.tamis.engine.condition.Operand.Operation;
import dev.tamis.engine.condition.ValueTest.KindOf;
import dev.tamis.engine.condition.ValueTest.Like;
import dev.tamis.engine.condition.ValueTest.NumberIn;
import dev.tamis.engine.condition.ValueTest.NumberRange;
import dev.tamis.engine.condition.ValueTest.Regex;
import dev.tamis.engine.condition.ValueTest.Substring;
import dev.tamis.engine.condition.ValueTest.TextIn;
import dev.tamis.engine.condition.ValueTest.TextRange;
import java.math.BigDecimal;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Turns a test of a function's result into a test of its argument, which the index can see: {@code lower(x) = 'a'} reads
 * {@code x} in lower case, and {@code epoch(x) > t} compares it with a number.
 */
public final class Rereading {
    private Rereading() {}

    /** Returns a test of the path within the operand that means the same, or null if there is none. */
    public static @Nullable Condition of(Operand operand, ValueTest test) {
        if (operand instanceof Operand.Values values) {
            return Condition.some(values.path(), Condition.passes(test));
        } else if (!(operand instanceof Operand.Call call)
                || test instanceof ValueTest.Holds
                || test instanceof ValueTest.Given
                || test.searchesWords()) {
            return null;
        } else {
            ValueTest inner = switch (call.operation()) {
                case TEXT -> test;
                case LOWER, UPPER, PROSE -> ofText(test, call.operation());
                case EPOCH -> ofTime(test, 3, NumberReading.EPOCH_FROM_NOW);
                case EPOCH_MS -> ofTime(test, 0, NumberReading.EPOCH_MS_FROM_NOW);
                default -> null;
            };
            return inner == null ? null : of(call.arguments().get(0), inner);
        }
    }

    /** As {@link #of}, if the operand is more than a path. Beside a bare path, a phrase would look into objects. */
    public static @Nullable Condition of(Condition.Computed computed) {
        return computed.operand() instanceof Operand.Call ? of(computed.operand(), computed.test()) : null;
    }

    private static @Nullable ValueTest ofText(ValueTest test, Operation operation) {
        if (test instanceof TextIn in) {
            TextReading reading = within(operation, in.reading());
            return reading == null ? null : new TextIn(reading, in.texts());
        } else if (test instanceof TextRange range) {
            TextReading reading = within(operation, range.reading());
            return reading == null ? null : new TextRange(reading, range.interval());
        } else if (test instanceof Substring substring) {
            TextReading reading = within(operation, substring.reading());
            return reading == null ? null : new Substring(reading, substring.place(), substring.part());
        } else if (test instanceof Like like) {
            TextReading reading = within(operation, like.reading());
            return reading == null ? null : new Like(reading, like.pattern());
        } else if (test instanceof Regex regex) {
            TextReading reading = within(operation, regex.reading());
            return reading == null ? null : new Regex(reading, regex.pattern());
        } else if (test instanceof KindOf kind) {
            TextReading reading = within(operation, kind.reading());
            return reading == null ? null : new KindOf(reading, kind.category());
        }
        return null;
    }

    /** Returns the reading of an argument that gives what the form does of the result, or null. */
    private static @Nullable TextReading within(Operation operation, TextForm form) {
        if (operation == Operation.PROSE) {
            return form == TextReading.TEXT
                    ? TextReading.PROSE
                    : form == TextReading.CASELESS ? TextReading.CASELESS_PROSE : null;
        }
        return form != TextReading.TEXT ? null : operation == Operation.LOWER ? TextReading.LOWER : TextReading.UPPER;
    }

    /** Takes the power of ten that makes the argument milliseconds. */
    private static @Nullable ValueTest ofTime(ValueTest test, int power, NumberReading fromNow) {
        UnaryOperator<BigDecimal> inUnits =
                millis -> millis.scaleByPowerOfTen(-power).stripTrailingZeros();
        if (test instanceof NumberIn in && in.reading() == NumberReading.TIME) {
            return new NumberIn(
                    NumberReading.DECIMAL, in.numbers().stream().map(inUnits).collect(Collectors.toSet()));
        } else if (test instanceof NumberIn in && in.reading() == NumberReading.TIME_FROM_NOW) {
            return new NumberIn(fromNow, in.numbers());
        } else if (test instanceof NumberRange range && range.reading() == NumberReading.TIME) {
            Interval<BigDecimal> times = range.interval();
            return new NumberRange(
                    NumberReading.DECIMAL,
                    new Interval<>(
                            times.low() == null ? null : inUnits.apply(times.low()),
                            times.lowIncluded(),
                            times.high() == null ? null : inUnits.apply(times.high()),
                            times.highIncluded()));
        } else if (test instanceof NumberRange range && range.reading() == NumberReading.TIME_FROM_NOW) {
            return new NumberRange(fromNow, range.interval());
        }
        return null;
    }
}
