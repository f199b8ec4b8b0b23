package dev.tamis.engine.prefilter;

import dev.tamis.engine.condition.Condition;
import dev.tamis.engine.condition.Operand;
import dev.tamis.engine.condition.Path;
import dev.tamis.engine.condition.ValueTest;
import org.jspecify.annotations.Nullable;

/**
 * Something to work out at each node of a path, which subscriptions share. An operand gives its values. Any other
 * condition gives one value wherever it holds.
 *
 * @param context {@link Path#HERE} for the message as a whole
 */
public record Formula(Path context, Condition condition) {

    static Formula of(Path context, Operand operand) {
        return new Formula(context, new Condition.Computed(operand, ValueTest.Holds.VALUE));
    }

    /** Returns the operand whose values it gives, if it is one. */
    public @Nullable Operand operand() {
        return condition instanceof Condition.Computed computed && computed.test() == ValueTest.Holds.VALUE
                ? computed.operand()
                : null;
    }

    /** Returns the condition that holds if it gives any value. */
    public Condition givesValue() {
        return context.equals(Path.HERE) ? condition : new Condition.Some(context, condition);
    }
}
