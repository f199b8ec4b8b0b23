package dev.tamis.engine.condition;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a variable's values become tests. Equal uses share what they make.
 *
 * <p>Invariant: more values let no fewer pass. The index relies on it when it files an entry under a superset.
 */
public interface Use {
    /**
     * Takes strings, {@code BigDecimal}s and booleans, and returns tests of which a value must pass one.
     *
     * @throws EvaluationFailure if they are over a limit
     */
    List<ValueTest> tests(List<Object> values);

    /** Throws {@link IllegalArgumentException}, with the cause, if the value makes no test. */
    default void check(Object value) {
        if (tests(List.of(value)).isEmpty()) {
            throw new IllegalArgumentException(
                    value instanceof String ? "there is a text that could not be written here" : value + " is no text");
        }
    }

    /** Returns a test that passes whatever any one number between finite bounds would, or null if it is no order. */
    default @Nullable ValueTest between(double low, double high) {
        return null;
    }

    /** Returns the relation, if with one number the test is just that of exact decimals, and otherwise null. */
    default @Nullable Relation onDecimals() {
        return null;
    }

    /** Returns whether its tests are made and run in time linear in the values, so that an update may wait for them. */
    default boolean isQuick() {
        return onDecimals() != null;
    }

    /** Returns whether the tests are phrases, which look inside a node. */
    default boolean searchesWords() {
        return false;
    }
}
