package dev.tamis.engine.prefilter;

import dev.tamis.engine.condition.Condition;
import dev.tamis.engine.condition.Interval;
import dev.tamis.engine.condition.Path;
import dev.tamis.engine.condition.PathOrigin;
import dev.tamis.engine.condition.Relation;
import dev.tamis.engine.condition.ValueTest;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * Finds what a message has if a condition fails. Where no price is over 5, there is either one of at most 5, which is a
 * range, or none at all, which is a formula that all such subscriptions share.
 */
final class Negations {
    private static final Interval<BigDecimal> ALL_NUMBERS = new Interval<>(null, false, null, false);
    private static final Condition IS_ITEM = Condition.passes(ValueTest.Holds.ITEM);

    private final Path context;
    private final Function<Condition, Prefilter> implied;

    /** Takes what a condition implies if it holds at a node of the context. */
    Negations(Path context, Function<Condition, Prefilter> implied) {
        this.context = context;
        this.implied = implied;
    }

    Prefilter of(Condition failing) {
        if (context.origin() == PathOrigin.EVENT) {
            // A pattern may hold at a null or an array, where no formula is worked out.
            return Prefilter.TRUE;
        } else if (failing instanceof Condition.Not not) {
            return implied.apply(not.part());
        } else if (failing instanceof Condition.Or or) {
            return Prefilters.allOf(or.parts().stream().map(this::of).toList());
        } else if (failing instanceof Condition.And and) {
            Prefilter either = Prefilter.any(and.parts().stream().map(this::of).toList());
            return either instanceof Prefilter.Any any
                    ? Prefilter.any(any.parts().stream().distinct().toList())
                    : either;
        } else if (failing instanceof Condition.Passes passes) {
            return outside(passes.test(), Condition::passes);
        } else if (failing instanceof Condition.Some some) {
            return ofSome(some.path(), some.then());
        } else if (failing instanceof Condition.Computed || failing instanceof Condition.Compared) {
            return Formulas.areShareable(Formulas.operandsOf(failing)) ? ofComputed(failing) : Prefilter.TRUE;
        }
        return Prefilter.TRUE;
    }

    /** Returns whether the prefilter is a choice that was made here. */
    static boolean gave(Prefilter prefilter) {
        return prefilter instanceof Prefilter.Any any
                && any.parts().stream()
                        .anyMatch(part -> part instanceof Prefilter.Computed computed
                                && computed.formula().condition() instanceof Condition.Not);
    }

    /** What no node passes, some node fails, unless there is none. */
    private Prefilter ofSome(Path path, Condition then) {
        if (path.origin() == PathOrigin.EVENT) {
            return Prefilter.TRUE;
        } else if (then instanceof Condition.Passes passes) {
            return passes.test() == ValueTest.Holds.ITEM
                    ? fails(new Condition.Some(path, then))
                    : outside(passes.test(), test -> new Condition.Some(path, Condition.passes(test)));
        }
        Condition guard = Condition.Constant.TRUE;
        Condition test = then;
        if (then instanceof Condition.And and && and.parts().get(0).equals(IS_ITEM)) {
            guard = IS_ITEM;
            test = Condition.and(and.parts().subList(1, and.parts().size()));
        }
        Prefilter some = implied.apply(Condition.some(path, Condition.and(guard, Condition.not(test))));
        return test == Condition.Constant.TRUE || !testsValues(some)
                ? Prefilter.TRUE
                : Prefilter.any(List.of(some, fails(new Condition.Some(path, guard))));
    }

    private Prefilter ofComputed(Condition failing) {
        Rearrangement rearrangement = Rearrangement.ofLiterals(context);
        Prefilter rearranged = rearrangement.implied(failing);
        if (rearranged instanceof Prefilter.Computed estimate) {
            return Prefilter.any(List.of(
                    rearrangement.doubted(failing), fails(estimate.formula().condition())));
        } else if (rearranged != null) {
            return Prefilter.TRUE;
        }
        return failing instanceof Condition.Computed computed
                ? outside(computed.test(), test -> new Condition.Computed(computed.operand(), test))
                : fails(failing);
    }

    /** Takes a test that no value passes, and how to ask whether some value passes another. */
    private Prefilter outside(ValueTest test, Function<ValueTest, Condition> some) {
        List<ValueTest> others = new ArrayList<>(2);
        ValueTest anyNumber;
        if (test instanceof ValueTest.NumberRange range) {
            Interval<BigDecimal> interval = range.interval();
            anyNumber = new ValueTest.NumberRange(range.reading(), ALL_NUMBERS);
            if (interval.low() != null) {
                Relation below = interval.lowIncluded() ? Relation.LESS : Relation.AT_MOST;
                others.add(new ValueTest.NumberRange(range.reading(), Interval.of(below, interval.low())));
            }
            if (interval.high() != null) {
                Relation above = interval.highIncluded() ? Relation.GREATER : Relation.AT_LEAST;
                others.add(new ValueTest.NumberRange(range.reading(), Interval.of(above, interval.high())));
            }
        } else if (test instanceof ValueTest.DoubleRange range && range.low() < range.high()) {
            anyNumber = new ValueTest.DoubleRange(Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY);
            if (range.low() > Double.NEGATIVE_INFINITY) {
                others.add(ValueTest.DoubleRange.of(Relation.LESS, range.low()));
            }
            if (range.high() < Double.POSITIVE_INFINITY) {
                others.add(ValueTest.DoubleRange.of(Relation.GREATER, range.high()));
            }
        } else {
            return Prefilter.TRUE;
        }
        List<Prefilter> options = new ArrayList<>(3);
        others.forEach(other -> options.add(implied.apply(some.apply(other))));
        options.add(fails(some.apply(anyNumber)));
        return Prefilter.any(options);
    }

    private Prefilter fails(Condition condition) {
        return Formulas.holds(new Condition.Not(condition), context, Formulas.inputs(List.of(), context));
    }

    /** That some node is there says too little to be worth a formula beside it. */
    private static boolean testsValues(Prefilter prefilter) {
        if (prefilter instanceof Prefilter.All all) {
            return all.parts().stream().anyMatch(Negations::testsValues);
        }
        return prefilter instanceof Prefilter.Any any
                ? any.parts().stream().allMatch(Negations::testsValues)
                : !(prefilter instanceof Prefilter.Present);
    }
}
