package dev.tamis.engine.context;

import dev.tamis.engine.condition.Comparison;
import dev.tamis.engine.condition.Condition;
import dev.tamis.engine.condition.NumberReading;
import dev.tamis.engine.condition.Operand;
import dev.tamis.engine.condition.ValueTest;
import dev.tamis.engine.value.Comparands;
import dev.tamis.engine.value.Now;
import dev.tamis.engine.value.Operations;
import dev.tamis.engine.value.Value;
import dev.tamis.engine.value.ValueTests;
import dev.tamis.engine.variables.Context;
import java.math.BigDecimal;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;

/** Evaluates conditions on context alone, which hold for every message or for none. Thread-safe. */
final class ContextGates {
    /** No gate reads it. */
    private final Now never = new Now(Clock.systemUTC());

    private final int maxNumberLength;

    private final boolean typical;

    /** With {@code typical}, it evaluates nothing: a gate is open, unless it is for an unusual value of a variable. */
    ContextGates(int maxNumberLength, boolean typical) {
        this.typical = typical;
        this.maxNumberLength = maxNumberLength;
    }

    /** Returns whether the condition reads neither the message nor the clock, and is quick to evaluate. */
    static boolean isGate(Condition condition) {
        if (condition instanceof Condition.And and) {
            return and.parts().stream().allMatch(ContextGates::isGate);
        } else if (condition instanceof Condition.Or or) {
            return or.parts().stream().allMatch(ContextGates::isGate);
        } else if (condition instanceof Condition.Not not) {
            return isGate(not.part());
        } else if (condition instanceof Condition.Computed computed) {
            return isFixed(computed.operand()) && !readsClock(computed.test()) && !mayBeSlow(computed.test());
        } else if (condition instanceof Condition.Compared compared) {
            return isFixed(compared.subject())
                    && compared.comparisons().stream().allMatch(comparison -> isFixed(comparison.other()));
        }
        return condition instanceof Condition.Assigned;
    }

    boolean isShut(Condition gate, Context context) {
        return typical ? isForUnusualValue(gate) : !holds(gate, context);
    }

    /** XPath tries a variable on the empty text to ask whether it is unset, of the wrong type, or like a missing node. */
    private static boolean isForUnusualValue(Condition gate) {
        return gate instanceof Condition.Computed computed
                ? computed.test() instanceof ValueTest.Given
                        && computed.operand().equals(new Operand.Text(""))
                : gate.children().stream().anyMatch(ContextGates::isForUnusualValue);
    }

    /** Returns a variable's value as the message's values are seen. */
    Value valueOf(Object given) {
        return given instanceof BigDecimal number ? Value.of(number) : Value.of(given.toString(), maxNumberLength);
    }

    private boolean holds(Condition gate, Context context) {
        if (gate instanceof Condition.And and) {
            return and.parts().stream().allMatch(part -> holds(part, context));
        } else if (gate instanceof Condition.Or or) {
            return or.parts().stream().anyMatch(part -> holds(part, context));
        } else if (gate instanceof Condition.Not not) {
            return !holds(not.part(), context);
        } else if (gate instanceof Condition.Computed computed) {
            return values(computed.operand(), context).stream()
                    .anyMatch(value -> ValueTests.passes(computed.test(), value, never, context));
        } else if (gate instanceof Condition.Compared compared) {
            List<Value> subjects = new ArrayList<>(values(compared.subject(), context));
            for (Comparison each : compared.comparisons()) {
                Comparands.keepMeeting(subjects, each.relation(), each.reading(), values(each.other(), context));
            }
            return !subjects.isEmpty();
        }
        return context.get(((Condition.Assigned) gate).variable()).isAssigned();
    }

    private List<Value> values(Operand operand, Context context) {
        if (!(operand instanceof Operand.Call call)) {
            return Operations.literal(operand, never, context, maxNumberLength);
        }
        List<List<Value>> arguments = new ArrayList<>();
        for (Operand each : call.arguments()) {
            arguments.add(
                    call.operation().takesAreasAt(arguments.size()) && each instanceof Operand.Variable variable
                            ? Operations.areas(variable, context)
                            : values(each, context));
        }
        return Operations.applyToAll(call.operation(), arguments);
    }

    private static boolean isFixed(Operand operand) {
        if (operand instanceof Operand.Call call) {
            return call.arguments().stream().allMatch(ContextGates::isFixed);
        }
        return operand instanceof Operand.Variable
                || operand instanceof Operand.Constants
                || operand instanceof Operand.FixedArea
                || operand instanceof Operand.Decimal
                || operand instanceof Operand.Text
                || (operand instanceof Operand.Time time && !time.fromNow());
    }

    private static boolean readsClock(ValueTest test) {
        return (test instanceof ValueTest.NumberRange range && range.reading() == NumberReading.TIME_FROM_NOW)
                || (test instanceof ValueTest.NumberIn in && in.reading() == NumberReading.TIME_FROM_NOW);
    }

    /** Gates are evaluated during updates, where one subscriber's patterns would hold up everybody. */
    private static boolean mayBeSlow(ValueTest test) {
        return test instanceof ValueTest.Regex
                || test instanceof ValueTest.Like
                || (test instanceof ValueTest.Given given && !given.use().isQuick());
    }
}
