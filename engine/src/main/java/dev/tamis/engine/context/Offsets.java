package dev.tamis.engine.context;

import dev.tamis.engine.condition.Comparison;
import dev.tamis.engine.condition.Condition;
import dev.tamis.engine.condition.Operand;
import dev.tamis.engine.condition.Operand.Operation;
import dev.tamis.engine.variables.Context;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Takes the constants out of comparisons such as {@code x BETWEEN $x - 170 AND $x + 230}, and leaves variables in their
 * place. Subscriptions that differ only in them then share one clause, which stays in the cache, and each keeps its own
 * constants in one small array. With a clause for each width, two fifths of matching went on cache misses in the clauses.
 */
final class Offsets {
    /** A clause has two places in its entry's array: a {@code BETWEEN} has two comparisons. */
    static final int FOR_EACH_CLAUSE = 2;

    /** No condition can spell these. */
    private static final List<String> NAMES = List.of("\0first", "\0second");

    private Offsets() {}

    /** Returns which of its clause's offsets a variable stands for, or -1. */
    static int placeOf(String variable) {
        return variable.startsWith("\0") ? NAMES.indexOf(variable) : -1;
    }

    /** Returns the clause with its offsets moved to the array, from that position on. */
    static Condition extract(Condition clause, double[] offsets, int at) {
        if (!(clause instanceof Condition.Compared compared && compared.subject() instanceof Operand.Values)) {
            return clause;
        }
        List<Comparison> comparisons = new ArrayList<>(compared.comparisons());
        for (int place = 0; place < comparisons.size(); place++) {
            Comparison each = comparisons.get(place);
            if (each.other() instanceof Operand.Call call
                    && (call.operation() == Operation.ADD || call.operation() == Operation.SUBTRACT)
                    && call.arguments().get(0) instanceof Operand.Variable variable
                    && call.arguments().get(1) instanceof Operand.Decimal constant
                    && Context.isPlain(constant.number())) {
                offsets[at + place] = (call.operation() == Operation.ADD ? 1 : -1)
                        * constant.number().doubleValue();
                Operand sum =
                        new Operand.Call(Operation.ADD, List.of(variable, new Operand.Variable(NAMES.get(place))));
                comparisons.set(place, new Comparison(each.relation(), each.reading(), sum));
            }
        }
        return new Condition.Compared(compared.subject(), List.copyOf(comparisons));
    }

    /** Returns the context under which a residual reads a clause with these offsets. */
    static Context addTo(Context context, double[] offsets, int at) {
        return context.patched(
                Map.of(NAMES.get(0), Context.decimal(offsets[at]), NAMES.get(1), Context.decimal(offsets[at + 1])));
    }
}
