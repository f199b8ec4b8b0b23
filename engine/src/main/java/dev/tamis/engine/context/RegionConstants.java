package dev.tamis.engine.context;

import dev.tamis.engine.condition.Comparison;
import dev.tamis.engine.condition.Condition;
import dev.tamis.engine.condition.EvaluationFailure;
import dev.tamis.engine.condition.Interval;
import dev.tamis.engine.condition.NumberReading;
import dev.tamis.engine.condition.Operand;
import dev.tamis.engine.condition.Relation;
import dev.tamis.engine.condition.ValueTest;
import dev.tamis.engine.condition.Variables;
import dev.tamis.engine.prefilter.Span;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Puts constants in the place of a condition's variables, for all the contexts of a region at once. The result is then
 * indexed as a condition with literals is, with its negations and items.
 */
final class RegionConstants {
    private static final double MARGIN = 1e-12;

    private final RegionBuilder region;

    private final ContextGates gates;

    RegionConstants(RegionBuilder region, ContextGates gates) {
        this.gates = gates;
        this.region = region;
    }

    /** Returns whether {@link #widened} keeps all that the condition says. */
    static boolean suits(Condition condition) {
        if (condition instanceof Condition.And and) {
            return and.parts().stream().allMatch(RegionConstants::suits);
        } else if (condition instanceof Condition.Or or) {
            return or.parts().stream().allMatch(RegionConstants::suits);
        } else if (condition instanceof Condition.Some some) {
            return suits(some.then());
        } else if (condition instanceof Condition.Sole sole) {
            return suits(sole.then());
        } else if (ContextGates.isGate(condition)) {
            return true;
        } else if (condition instanceof Condition.Computed computed) {
            return !Variables.occurIn(computed.operand());
        }
        return condition instanceof Condition.Passes
                || condition instanceof Condition.Not
                || !Variables.occurIn(condition);
    }

    /** Returns a condition that holds whenever this one does under some context of the region. */
    Condition widened(Condition condition) {
        return bound(condition, true);
    }

    /** Returns tests of which one passes whatever some context's would, or null if there are no such tests. */
    @Nullable
    List<ValueTest> testsOf(ValueTest.Given given) {
        Span span = numberOf(given);
        if (span != null) {
            return span.isFinite()
                    ? List.of(Objects.requireNonNull(given.use().between(span.low(), span.high())))
                    : null;
        }
        Set<Object> values = region.values(given.variable());
        try {
            return values == null ? null : given.use().tests(List.copyOf(values));
        } catch (EvaluationFailure overLimit) {
            return null;
        }
    }

    /** If it is not to be wide, the result holds only where the condition does under every context of the region. */
    private Condition bound(Condition condition, boolean wide) {
        if (!Variables.occurIn(condition)) {
            return condition;
        } else if (ContextGates.isGate(condition)) {
            return Condition.of(wide != region.isShut(wide ? condition : Condition.not(condition), gates));
        } else if (condition instanceof Condition.Sole sole) {
            return new Condition.Sole(sole.path(), bound(sole.then(), wide));
        } else if (condition instanceof Condition.And and) {
            return Condition.and(
                    and.parts().stream().map(part -> bound(part, wide)).toList());
        } else if (condition instanceof Condition.Or or) {
            return Condition.or(
                    or.parts().stream().map(part -> bound(part, wide)).toList());
        } else if (condition instanceof Condition.Not not) {
            return Condition.not(bound(not.part(), !wide));
        } else if (condition instanceof Condition.Some some) {
            return Condition.some(some.path(), bound(some.then(), wide));
        } else if (condition instanceof Condition.Passes passes && passes.test() instanceof ValueTest.Given given) {
            return bound(given, wide, Condition::passes);
        } else if (condition instanceof Condition.Computed computed
                && computed.test() instanceof ValueTest.Given given
                && !Variables.occurIn(computed.operand())) {
            return bound(given, wide, test -> new Condition.Computed(computed.operand(), test));
        } else if (condition instanceof Condition.Compared compared && !wide) {
            return narrowed(compared);
        }
        return Condition.of(wide);
    }

    private Condition bound(ValueTest.Given given, boolean wide, Function<ValueTest, Condition> passes) {
        if (wide) {
            List<ValueTest> tests = testsOf(given);
            return tests == null
                    ? Condition.Constant.TRUE
                    : Condition.or(tests.stream().map(passes).toList());
        }
        Span span = numberOf(given);
        if (span == null || !span.isFinite()) {
            return Condition.Constant.FALSE;
        }
        // A use rounds its bound outward, so it is given one that lies further in than that can undo.
        double margin = MARGIN * span.magnitude().high();
        ValueTest below = given.use().between(span.low() - margin, span.low() - margin);
        ValueTest above = given.use().between(span.high() + margin, span.high() + margin);
        ValueTest test = isBoundedOnly(below, false) ? below : isBoundedOnly(above, true) ? above : null;
        return test == null ? Condition.Constant.FALSE : passes.apply(test);
    }

    /** Returns where the variable may lie, if it is one number that is used as a bound. */
    private @Nullable Span numberOf(ValueTest.Given given) {
        // A filter orders a text that is a number as that number, and XPath does not.
        boolean heedsText = given.use().onDecimals() == null;
        if (!region.isNumber(given.variable())
                || given.use().between(0, 0) == null
                || (heedsText && region.context().isText(given.variable()))) {
            return null;
        } else if (heedsText) {
            region.assume(new Region.NoText(given.variable()));
        }
        return region.span(given.variable());
    }

    private static boolean isBoundedOnly(@Nullable ValueTest test, boolean fromBelow) {
        if (test instanceof ValueTest.DoubleRange range) {
            return Double.isFinite(range.low()) == fromBelow && Double.isFinite(range.high()) != fromBelow;
        }
        return test instanceof ValueTest.NumberRange range
                && (range.interval().low() != null) == fromBelow
                && (range.interval().high() != null) != fromBelow;
    }

    /** Takes a {@code BETWEEN}, and gives up on any other comparison. */
    private Condition narrowed(Condition.Compared compared) {
        List<Comparison> ends = compared.comparisons();
        if (ends.size() != 2
                || Variables.occurIn(compared.subject())
                || ends.stream().anyMatch(end -> end.reading().compareTo(Comparison.Reading.NUMBER) < 0)) {
            return Condition.Constant.FALSE;
        }
        Interval<BigDecimal> from = surely(ends.get(0).relation(), ends.get(0).other());
        Interval<BigDecimal> to = surely(ends.get(1).relation(), ends.get(1).other());
        if (from == null || to == null) {
            return Condition.Constant.FALSE;
        }
        ValueTest test = new ValueTest.NumberRange(
                NumberReading.DECIMAL, new Interval<>(from.low(), from.lowIncluded(), to.high(), to.highIncluded()));
        return compared.subject() instanceof Operand.Values values
                ? Condition.some(values.path(), Condition.passes(test))
                : new Condition.Computed(compared.subject(), test);
    }

    /** Returns numbers that stand in the order to the bound wherever in the region it is, or null. */
    private @Nullable Interval<BigDecimal> surely(Relation relation, Operand bound) {
        if (bound instanceof Operand.Decimal decimal) {
            return Interval.of(relation, decimal.number());
        }
        if (!(bound instanceof Operand.Variable variable)
                || relation == Relation.EQUAL
                || !region.isNumber(variable.name())) {
            return null;
        }
        Span span = region.span(variable.name());
        if (!span.isFinite()) {
            return null;
        }
        return relation.compareTo(Relation.EQUAL) < 0
                ? Interval.of(Relation.LESS, Span.shortDecimal(span.low(), RoundingMode.FLOOR))
                : Interval.of(Relation.GREATER, Span.shortDecimal(span.high(), RoundingMode.CEILING));
    }
}
