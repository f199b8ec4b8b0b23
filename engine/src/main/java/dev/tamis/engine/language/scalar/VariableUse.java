package dev.tamis.engine.language.scalar;

import dev.tamis.engine.condition.Operand;
import dev.tamis.engine.condition.Use;
import dev.tamis.engine.condition.ValueTest;
import dev.tamis.engine.value.Value;
import dev.tamis.engine.value.XPathFunction;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a test makes of a subscriber's variable, on which its other side depends. A variable remembers the result. */
sealed interface VariableUse extends Use {
    @Override
    default boolean isQuick() {
        return true;
    }

    /** Gives the tests for each of the variable's values, where those are decided. */
    record Tests(Scalar other, Check check) implements VariableUse {
        @Override
        public List<ValueTest> tests(List<Object> values) {
            return check.tests(values.stream()
                    .map(value -> other.values(List.of(value)))
                    .filter(made -> !XPathFunction.isUndecided(made))
                    .flatMap(List::stream)
                    .toList());
        }

        @Override
        public @Nullable ValueTest between(double low, double high) {
            return check instanceof Check.Comparing comparing && isUnchanged(other.operand())
                    ? comparing.between(low, high)
                    : null;
        }

        @Override
        public boolean isQuick() {
            return !(check instanceof Check.Matching);
        }

        private static boolean isUnchanged(Operand operand) {
            return !(operand instanceof Operand.Call call)
                    || (Set.of(XPathFunction.ONE, XPathFunction.NUMBERS, XPathFunction.ALIKE, XPathFunction.XS_DECIMAL)
                                    .contains(XPathFunction.calledBy(call))
                            && isUnchanged(call.arguments().get(1)));
        }
    }

    /** A gate that is open while only Saxon knows what the values mean there, as with a list in place of one text. */
    record Misfit(Scalar other, Check check) implements VariableUse {
        @Override
        public List<ValueTest> tests(List<Object> values) {
            List<Value> made = other.values(values);
            return XPathFunction.isUndecided(made) || !check.accepts(made) ? List.of(ValueTest.Holds.VALUE) : List.of();
        }
    }

    /** A gate that is open while the variable has no value. */
    record Unset() implements VariableUse {
        @Override
        public List<ValueTest> tests(List<Object> values) {
            return values.isEmpty() ? List.of(ValueTest.Holds.VALUE) : List.of();
        }
    }
}
