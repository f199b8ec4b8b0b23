package dev.tamis.engine.prefilter;

import dev.tamis.engine.condition.Condition;
import dev.tamis.engine.condition.Interval;
import dev.tamis.engine.condition.NumberReading;
import dev.tamis.engine.condition.Operand;
import dev.tamis.engine.condition.Path;
import dev.tamis.engine.condition.PathOrigin;
import dev.tamis.engine.condition.Relation;
import dev.tamis.engine.condition.ValueTest;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;

/**
 * Restates a {@link Condition.Fallback} so that a usual message needs no residual condition. Whether a message is usual, such as
 * that all its amounts are decimals, is worked out once for all the subscriptions that ask it.
 */
final class Doubts {
    private static final ValueTest SEVERAL =
            new ValueTest.NumberRange(NumberReading.DECIMAL, Interval.of(Relation.GREATER, BigDecimal.ONE));
    private static final int MOST_GUARDS = 4;

    private Doubts() {}

    /** Returns what decides the condition for a message that has all it implies. */
    static Prefilter decide(Condition.Fallback fallback) {
        Prefilter whole = new Prefilter.Residual(fallback);
        Prefilter unusual = hasDoubt(fallback) ? Implications.of(mayDoubt(fallback.usual())) : Prefilter.TRUE;
        if (unusual == Prefilter.TRUE) {
            return whole;
        }
        // Under two negations the unusual is no anchor, and so raises no error that the rest would have ruled out.
        Prefilter usual = new Prefilter.Not(unusual);
        return Prefilter.any(List.of(
                Prefilter.all(List.of(usual, Prefilters.of(withoutDoubt(fallback.usual())))),
                Prefilter.all(List.of(new Prefilter.Not(usual), whole))));
    }

    private static boolean hasDoubt(Condition condition) {
        return condition instanceof Condition.Doubt
                || condition.children().stream().anyMatch(Doubts::hasDoubt);
    }

    /** Returns a condition that holds whenever evaluating this one, from left to right, hands the decision on. */
    private static Condition mayDoubt(Condition condition) {
        if (condition instanceof Condition.And and) {
            // A doubt comes only after the parts before it have held. Of those, the first few are enough to say.
            List<Condition> before = new ArrayList<>();
            List<Condition> doubts = new ArrayList<>();
            for (Condition part : and.parts()) {
                Condition own = mayDoubt(part);
                if (own != Condition.Constant.FALSE) {
                    doubts.add(doubts.size() < MOST_GUARDS ? Condition.and(Condition.and(before), own) : own);
                } else if (before.size() < MOST_GUARDS) {
                    before.add(part);
                }
            }
            return Condition.or(doubts);
        }
        Condition within =
                Condition.or(condition.children().stream().map(Doubts::mayDoubt).toList());
        if (condition instanceof Condition.Some some) {
            return Condition.some(some.path(), within);
        } else if (condition instanceof Condition.Sole sole) {
            return Condition.or(
                    new Condition.Computed(new Operand.Count(sole.path()), SEVERAL),
                    Condition.some(sole.path(), within));
        } else if (condition instanceof Condition.Ranked ranked) {
            return Condition.some(Path.of(PathOrigin.HERE, ranked.step()), within);
        }
        return condition instanceof Condition.Doubt ? Condition.Constant.TRUE : within;
    }

    private static Condition withoutDoubt(Condition condition) {
        List<Condition> parts =
                condition.children().stream().map(Doubts::withoutDoubt).toList();
        if (condition instanceof Condition.And) {
            return Condition.and(parts);
        } else if (condition instanceof Condition.Or) {
            return Condition.or(parts);
        } else if (condition instanceof Condition.Not) {
            return Condition.not(parts.get(0));
        } else if (condition instanceof Condition.Some some) {
            return Condition.some(some.path(), parts.get(0));
        } else if (condition instanceof Condition.Sole sole) {
            return Condition.some(sole.path(), parts.get(0));
        } else if (condition instanceof Condition.Ranked ranked) {
            return new Condition.Ranked(ranked.step(), parts.get(0), ranked.first(), ranked.last(), parts.get(1));
        }
        return condition instanceof Condition.Doubt ? Condition.Constant.FALSE : condition;
    }
}
