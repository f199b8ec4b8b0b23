package dev.tamis.engine.language.filter;

import dev.tamis.engine.condition.Comparison.Reading;
import dev.tamis.engine.condition.Condition;
import dev.tamis.engine.condition.Operand;
import dev.tamis.engine.condition.Path;
import dev.tamis.engine.read.ReadLimits;
import dev.tamis.engine.value.Value;
import dev.tamis.engine.variables.Datum;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a stretch of a filter parses to. A bracket can open a condition or a sum, and only what follows it tells which,
 * so one grammar covers both and the sorts are checked where they are used.
 */
sealed interface Fragment {
    /** Something true or false. */
    record Statement(Condition condition) implements Fragment {}

    /**
     * One side of a test, with the reading that it imposes on the other.
     *
     * @param given whether it is a value of a variable or a parameter, rather than written in the filter
     */
    record Side(Operand operand, Reading reading, boolean given) implements Fragment {
        Side(Operand operand, Reading reading) {
            this(operand, reading, false);
        }

        static Side of(boolean literal) {
            return new Side(new Operand.Text(Boolean.toString(literal)), Reading.BOOLEAN);
        }

        static Side of(BigDecimal number) {
            return new Side(new Operand.Decimal(number), Reading.NUMBER);
        }

        static Side of(Path path) {
            return new Side(new Operand.Values(path), Reading.INFERRED);
        }

        /** Returns the literal that a variable's value stands for. */
        static Side ofGiven(Object value) {
            if (value instanceof String text) {
                return new Side(new Operand.Text(text), Reading.TEXT, true);
            }
            Side literal = value instanceof Boolean truth ? of(truth) : of((BigDecimal) value);
            return new Side(literal.operand, literal.reading, true);
        }

        static Side of(Datum parameter) {
            List<Object> values = parameter.values();
            return values.size() == 1
                    ? ofGiven(values.get(0))
                    : new Side(new Operand.Constants(values, parameter.isAssigned()), Reading.INFERRED, true);
        }

        /** Returns the value if it is written in the filter, with a time from now as its offset; otherwise null. */
        @Nullable
        Value constant() {
            if (operand instanceof Operand.Text text) {
                return Value.of(text.text(), ReadLimits.DEFAULT.numberLength());
            } else if (operand instanceof Operand.Decimal decimal) {
                return Value.of(decimal.number());
            }
            return operand instanceof Operand.Time time ? Value.ofTime(time.millis()) : null;
        }

        /** Returns whether it is a variable, or a parameter like one, whose values each impose a reading. */
        boolean isList() {
            return operand instanceof Operand.Variable || operand instanceof Operand.Constants;
        }

        boolean isConstant() {
            return operand instanceof Operand.Text
                    || operand instanceof Operand.Decimal
                    || operand instanceof Operand.Time;
        }
    }

    /** An {@code INTERVAL}, which only a time can take. */
    record Span(BigDecimal millis) implements Fragment {}
}
