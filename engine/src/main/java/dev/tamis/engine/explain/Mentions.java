package dev.tamis.engine.explain;

import dev.tamis.engine.condition.Comparison;
import dev.tamis.engine.condition.Condition;
import dev.tamis.engine.condition.NumberReading;
import dev.tamis.engine.condition.Operand;
import dev.tamis.engine.condition.Path;
import dev.tamis.engine.condition.Relation;
import dev.tamis.engine.condition.ValueTest;
import dev.tamis.engine.variables.Context;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The paths and computed values that one test of a filter looks at, recovered from what it compiled to. */
final class Mentions {
    private static final int TESTS_GIVEN = 16;

    /** Each path or computed value, with the tests against constants that it is put to. */
    final Map<Operand, List<ValueTest>> operands = new LinkedHashMap<>();

    /** The paths that stand to the right of a comparison, where text is more usual. */
    final Set<Operand> onTheRight = new HashSet<>();

    /** Its calls of {@code inside}. */
    final List<Operand.Call> fences = new ArrayList<>();

    /** Whether it puts one value in order with another that is no constant, or compares them as times. */
    boolean orders;

    /** Whether it is a test such as {@code <>}, which fails for want of a value. */
    boolean negated;

    boolean readsClock;

    private final Context context;

    Mentions(Condition test, Context context) {
        this.context = context;
        add(test, Path.HERE);
    }

    private void add(Condition condition, Path at) {
        if (condition instanceof Condition.And and) {
            // IS DISTINCT FROM starts with the choice that either side is there.
            negated |= and.parts().stream().anyMatch(Condition.Not.class::isInstance)
                    && !(and.parts().get(0) instanceof Condition.Or);
            and.parts().forEach(part -> add(part, at));
        } else if (condition instanceof Condition.Or or) {
            or.parts().forEach(part -> add(part, at));
        } else if (condition instanceof Condition.Not not) {
            add(not.part(), at);
        } else if (condition instanceof Condition.Some some) {
            add(new Operand.Values(some.path()));
            add(some.then(), some.path());
        } else if (condition instanceof Condition.Passes passes) {
            add(new Operand.Values(at), passes.test());
        } else if (condition instanceof Condition.Computed computed) {
            add(computed.operand(), computed.test());
        } else if (condition instanceof Condition.Compared compared) {
            add(compared.subject());
            for (Comparison comparison : compared.comparisons()) {
                add(comparison.other());
                onTheRight.add(comparison.other());
                orders |= comparison.relation() != Relation.EQUAL || comparison.reading() == Comparison.Reading.TIME;
            }
        }
    }

    private void add(Operand operand, ValueTest test) {
        add(operand);
        if (test instanceof ValueTest.Given given) {
            given.testsIn(context).stream().limit(TESTS_GIVEN).forEach(made -> add(operand, made));
            return;
        }
        readsClock |= (test instanceof ValueTest.NumberRange range && range.reading() == NumberReading.TIME_FROM_NOW)
                || (test instanceof ValueTest.NumberIn in && in.reading() == NumberReading.TIME_FROM_NOW);
        if (!(test instanceof ValueTest.Holds)) {
            operands.getOrDefault(operand, new ArrayList<>()).add(test);
        }
    }

    private void add(Operand operand) {
        if (operand instanceof Operand.Nodes nodes) {
            add(nodes.values());
        }

        // An inside() is a test, and has no value to show.
        if (operand instanceof Operand.Values
                || operand instanceof Operand.Count
                || (operand instanceof Operand.Call call && call.operation() != Operand.Operation.INSIDE)) {
            operands.putIfAbsent(operand, new ArrayList<>());
        }
        if (operand instanceof Operand.Call call) {
            call.arguments().forEach(this::add);
            if (call.operation() == Operand.Operation.INSIDE) {
                fences.add(call);
            }
        }
        readsClock |= operand instanceof Operand.Time time && time.fromNow();
    }
}
