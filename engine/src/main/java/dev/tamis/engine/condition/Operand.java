package dev.tamis.engine.condition;

import dev.tamis.engine.geo.Area;
import java.math.BigDecimal;
import java.util.List;

/** An expression that gives zero or more values. */
public sealed interface Operand {
    /** The values at a path. */
    record Values(Path path) implements Operand {}

    /** The values at a path, each seen as the node that it names. */
    record Nodes(Values values, TextForm.Nodes tree) implements Operand {}

    /** The number of items at a path. */
    record Count(Path path) implements Operand {}

    /**
     * The values of an operand at each node that some fetches lead to, one after the other, from the origin. They are
     * undecided if a filter is in {@linkplain Condition.Doubt doubt}.
     */
    record Each(PathOrigin origin, List<Fetch> fetches, Operand atNode) implements Operand {}

    /** A text, or a boolean spelled in lower case. */
    record Text(String text) implements Operand {}

    /** A number. */
    record Decimal(BigDecimal number) implements Operand {}

    /** A time in milliseconds, since 1970 or since the time of matching. */
    record Time(BigDecimal millis, boolean fromNow) implements Operand {}

    /** The values of one of the subscriber's variables. Each imposes its reading, as if it were written there. */
    record Variable(String name) implements Operand {}

    /**
     * A parameter that is not exactly one value. Its values act as a variable's do.
     *
     * @param assigned whether it is a list, which is there even if it is empty
     */
    record Constants(List<Object> values, boolean assigned) implements Operand {}

    /** A constant area, which is only ever the last argument of {@code inside}. */
    record FixedArea(Area area) implements Operand {}

    /** An operator or function applied to arguments. */
    record Call(Operation operation, List<Operand> arguments) implements Operand {}

    /** Operations of one argument apply to each of its values; the others need exactly one value for each. */
    enum Operation {
        LOWER,
        UPPER,
        TEXT,
        PROSE,
        EPOCH,
        EPOCH_MS,
        LENGTH,
        ABS,
        ADD,
        SUBTRACT,
        MULTIPLY,
        DIVIDE,
        REMAINDER,
        DISTANCE,
        /** The function of XPath that the first argument names. It takes all the values of the others, even none. */
        XPATH,
        /** Takes a point and any number of areas, and gives a value for each that holds the point. Only here does a
         * JSON object count, at a path or in a variable. */
        INSIDE;

        /** Returns whether it is one of the operators, which take exactly one number on each side. */
        public boolean isArithmetic() {
            return compareTo(ADD) >= 0 && compareTo(REMAINDER) <= 0;
        }

        public boolean takesAreasAt(int argument) {
            return this == INSIDE && argument == 2;
        }
    }
}
