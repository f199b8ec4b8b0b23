package dev.tamis.engine.prefilter;

import dev.tamis.engine.condition.Condition;
import dev.tamis.engine.condition.NumberReading;
import dev.tamis.engine.condition.Operand;
import dev.tamis.engine.condition.Path;
import dev.tamis.engine.condition.ValueTest;
import dev.tamis.engine.condition.Variables;
import dev.tamis.engine.terms.TermExtractor;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;

/**
 * Restates a test of something computed as terms and ranges on a {@link Formula}. {@code price * qty > 100} becomes a
 * range on {@code price * qty}, and {@code start < end} the term that this comparison holds.
 */
final class Formulas {
    /** A larger operand is hardly shared. */
    private static final int MAX_SIZE = 64;

    private static final int MAX_DIGITS = 80;

    private Formulas() {}

    /** Takes a {@link Condition.Computed} or a {@link Condition.Compared}. */
    static Restated of(Condition condition, Path context) {
        List<Operand> operands = operandsOf(condition);
        if (!areShareable(operands)) {
            return Restated.NOTHING;
        }
        Rearrangement rearrangement = Rearrangement.ofLiterals(context);
        Prefilter rearranged = rearrangement.implied(condition);
        if (rearranged != null) {
            boolean tight = isTight(rearranged, rearrangement.doubted(condition));
            return new Restated(rearranged, tight ? Restated.Fit.EXACT_AS_ROW : Restated.Fit.IMPLIED);
        }
        if (!(condition instanceof Condition.Computed computed)) {
            return Restated.exactIf(true, holds(condition, context, inputs(operands, context)));
        }
        ValueTest test = computed.test();
        boolean anyValue = test instanceof ValueTest.Holds;
        Prefilter part = anyValue ? new Prefilter.Present(Path.HERE) : Atoms.of(Path.HERE, test);
        return part == Prefilter.TRUE
                ? Restated.NOTHING
                : Restated.exactIf(anyValue || Atoms.areExact(test), on(computed.operand(), context, part));
    }

    /** Returns what a message has if the operand's values pass the part. */
    static Prefilter on(Operand operand, Path context, Prefilter part) {
        List<Path> inputs = inputs(List.of(operand), context);
        if (operand instanceof Operand.Count count && excludesZero(part)) {
            inputs = List.of(count.path().from(context));
        }
        return new Prefilter.Computed(Formula.of(context, operand), inputs, part);
    }

    /** Returns the term that a message has if the condition holds at a node of the context. */
    static Prefilter holds(Condition condition, Path context, List<Path> inputs) {
        return new Prefilter.Computed(new Formula(context, condition), inputs, new Prefilter.Present(Path.HERE));
    }

    static int countIn(Prefilter prefilter) {
        if (prefilter instanceof Prefilter.All all) {
            return countIn(all.parts());
        } else if (prefilter instanceof Prefilter.Any any) {
            return countIn(any.parts());
        } else if (prefilter instanceof Prefilter.Item item) {
            return countIn(item.part());
        }
        return prefilter instanceof Prefilter.Computed ? 1 : 0;
    }

    private static int countIn(List<Prefilter> parts) {
        int count = 0;
        for (int i = 0; i < parts.size(); i++) {
            count += countIn(parts.get(i));
        }
        return count;
    }

    static List<Operand> operandsOf(Condition condition) {
        if (condition instanceof Condition.Compared compared) {
            List<Operand> operands = new ArrayList<>(List.of(compared.subject()));
            compared.comparisons().forEach(comparison -> operands.add(comparison.other()));
            return operands;
        }
        return List.of(((Condition.Computed) condition).operand());
    }

    /** Returns whether they are small, and give the same for every subscriber. */
    static boolean areShareable(List<Operand> operands) {
        return size(operands) <= MAX_SIZE;
    }

    /** Returns paths that reach a node whenever all the operands have values. */
    static List<Path> inputs(List<Operand> operands, Path context) {
        List<Path> inputs = new ArrayList<>(2);
        operands.forEach(operand -> addInputs(operand, context, inputs));
        return inputs.isEmpty() && !context.equals(Path.HERE) ? List.of(context) : inputs;
    }

    private static void addInputs(Operand operand, Path context, List<Path> inputs) {
        if (operand instanceof Operand.Values values) {
            inputs.add(values.path().from(context));
        } else if (operand instanceof Operand.Nodes nodes) {
            addInputs(nodes.values(), context, inputs);
        } else if (operand instanceof Operand.Call call && call.operation() != Operand.Operation.XPATH) {
            call.arguments().forEach(argument -> addInputs(argument, context, inputs));
        }
    }

    /** Returns whether both are thresholds on one estimate that overlap only where the index asks for proof anyway. */
    private static boolean isTight(Prefilter implied, Prefilter doubted) {
        if (!(implied instanceof Prefilter.Computed passing
                && doubted instanceof Prefilter.Computed failing
                && passing.formula().equals(failing.formula())
                && passing.part() instanceof Prefilter.Range passes
                && failing.part() instanceof Prefilter.Range fails)) {
            return false;
        }
        boolean upward = passes.high() == Double.POSITIVE_INFINITY;
        double threshold = upward ? passes.low() : passes.high();
        double overlap = upward ? fails.high() - threshold : threshold - fails.low();
        return (upward || passes.low() == Double.NEGATIVE_INFINITY)
                && overlap < Math.abs(threshold) * TermExtractor.Estimate.NEAR / 2;
    }

    /** What may not be shared counts as too large. */
    private static int size(List<Operand> operands) {
        int size = 0;
        for (int i = 0; i < operands.size() && size <= MAX_SIZE; i++) {
            Operand operand = operands.get(i);
            if (operand instanceof Operand.Call call && call.operation() != Operand.Operation.INSIDE) {
                size += 1 + size(call.arguments());
            } else {
                boolean own = operand instanceof Operand.Call
                        || Variables.occurIn(operand)
                        || operand instanceof Operand.Constants
                        || (operand instanceof Operand.Decimal decimal && isLong(decimal.number()));
                size += own ? MAX_SIZE + 1 : 1;
            }
        }
        return size;
    }

    /** Arithmetic with it takes many times as long, and the index's work is charged to nobody. */
    private static boolean isLong(BigDecimal number) {
        return number.precision() + Math.abs((long) number.scale()) > MAX_DIGITS;
    }

    private static boolean excludesZero(Prefilter part) {
        if (part instanceof Prefilter.Any any) {
            return any.parts().stream().allMatch(Formulas::excludesZero);
        }
        return part instanceof Prefilter.Range range
                ? range.low() > 0 && countsNumbers(range.scale())
                : part instanceof Prefilter.HasNumber has && has.number() != 0 && countsNumbers(has.scale());
    }

    private static boolean countsNumbers(TermExtractor.Scale scale) {
        return scale instanceof TermExtractor.XsDouble
                || scale.equals(new TermExtractor.Quantity(NumberReading.DECIMAL));
    }
}
