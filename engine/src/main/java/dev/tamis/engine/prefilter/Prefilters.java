package dev.tamis.engine.prefilter;

import dev.tamis.engine.condition.Condition;
import dev.tamis.engine.condition.Condition.And;
import dev.tamis.engine.condition.Condition.Constant;
import dev.tamis.engine.condition.Condition.Delegated;
import dev.tamis.engine.condition.Condition.Not;
import dev.tamis.engine.condition.Condition.Or;
import dev.tamis.engine.condition.Condition.Passes;
import dev.tamis.engine.condition.Condition.Some;
import dev.tamis.engine.condition.Path;
import dev.tamis.engine.condition.PathOrigin;
import dev.tamis.engine.condition.Rereading;
import dev.tamis.engine.condition.Step;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Restates a condition as a {@link Prefilter} that means exactly the same.
 *
 * <p>{@code kind = 'art' AND price < 20} becomes a term and a range, with no residual condition. {@code //a[@x = 1]/b}
 * becomes the terms "{@code //a/@x} is 1" and "there is an {@code //a/b}", and the whole as a residual condition.
 */
public final class Prefilters {
    /** Each formula passes over the items on a time budget of its own, so a condition with more stays in one piece. */
    private static final int MOST_FORMULAS = 64;

    private Prefilters() {}

    public static Prefilter of(Condition condition) {
        return of(condition, false);
    }

    /** Takes whether the condition stands under a negation, where no part of it can be an anchor. */
    private static Prefilter of(Condition condition, boolean negated) {
        if (condition instanceof Constant) {
            return condition == Constant.TRUE ? Prefilter.TRUE : Prefilter.FALSE;
        } else if (condition instanceof And and) {
            Conjunction conjunction = new Conjunction(and.parts().size());
            for (int i = 0; i < and.parts().size(); i++) {
                conjunction.add(of(and.parts().get(i), negated));
            }
            return conjunction.ordered();
        } else if (condition instanceof Or or) {
            return Prefilter.any(ofEach(or.parts(), negated));
        } else if (condition instanceof Not not) {
            Prefilter opposite = new Prefilter.Not(of(not.part(), true));
            Prefilter implied = negated ? Prefilter.TRUE : Implications.of(not);
            return implied == Prefilter.TRUE || Formulas.countIn(implied) > MOST_FORMULAS
                    ? opposite
                    : both(implied, opposite);
        } else if (condition instanceof Some some) {
            Prefilter restated = restate(some, negated);
            return restated != null ? restated : atItems(some);
        } else if (condition instanceof Condition.Computed computed) {
            Condition direct = Rereading.of(computed);
            if (direct != null) {
                return of(direct);
            } else if (Implications.boundingBox(computed, Path.HERE) == Prefilter.TRUE) {
                return computed(condition);
            }
        } else if (condition instanceof Condition.Fallback fallback) {
            return both(Implications.of(fallback), Doubts.decide(fallback));
        } else if (condition instanceof Condition.Compared) {
            return computed(condition);
        }
        return both(Implications.of(condition), new Prefilter.Residual(condition));
    }

    /** Returns terms and ranges that a message has whenever the condition holds at a node of the path. */
    public static Prefilter impliedBy(Condition condition, Path context) {
        return Implications.implied(condition, context);
    }

    /** Returns a prefilter that holds when all the parts do, with its thresholds joined into ranges. */
    public static Prefilter allOf(List<Prefilter> parts) {
        Conjunction conjunction = new Conjunction(parts.size());
        parts.forEach(conjunction::add);
        return conjunction.ordered();
    }

    /** Returns the path, if the condition is no more than that it reaches a node. */
    public static @Nullable Path purePath(Condition condition) {
        return condition instanceof Some some
                        && some.then() == Constant.TRUE
                        && !some.path().hasSubscripts()
                ? some.path()
                : null;
    }

    /** Returns whether the condition is a branching path over an XML message that tests no value and no position. */
    public static boolean isShape(Condition condition) {
        return condition instanceof Some some
                && some.path().origin() == PathOrigin.DOCUMENT
                && some.then() != Constant.TRUE
                && testsOnlyShape(some.then());
    }

    private static Prefilter atItems(Some some) {
        Restated item = Items.of(some.path(), some.then(), true);
        Restated restated = item != null ? item : Restated.implied(Implications.of(some));
        if (Formulas.countIn(restated.prefilter()) > MOST_FORMULAS) {
            restated = Restated.implied(new Prefilter.Present(some.path()));
        }
        return restated.completedBy(new Prefilter.Residual(some));
    }

    private static Prefilter computed(Condition condition) {
        Restated restated = Formulas.of(condition, Path.HERE);
        Prefilter residual = new Prefilter.Residual(condition);
        if (restated.fit() == Restated.Fit.EXACT) {
            return restated.prefilter();
        } else if (restated.prefilter() == Prefilter.TRUE) {
            return both(Implications.of(condition), residual);
        }
        Rearrangement rearrangement = Rearrangement.ofLiterals(Path.HERE);
        Prefilter doubted =
                rearrangement.implied(condition) == null ? Prefilter.TRUE : rearrangement.doubted(condition);
        return restated.completedBy(
                doubted == Prefilter.TRUE ? residual : Prefilter.any(List.of(new Prefilter.Not(doubted), residual)));
    }

    private static boolean testsOnlyShape(Condition condition) {
        if (condition instanceof And and) {
            return and.parts().stream().allMatch(Prefilters::testsOnlyShape);
        } else if (condition instanceof Or or) {
            return or.parts().stream().allMatch(Prefilters::testsOnlyShape);
        } else if (condition instanceof Not not) {
            return testsOnlyShape(not.part());
        } else if (condition instanceof Some some) {
            return some.path().origin() == PathOrigin.HERE && testsOnlyShape(some.then());
        }
        return condition instanceof Constant;
    }

    private static @Nullable Prefilter restate(Some some, boolean negated) {
        Path path = some.path();
        if (path.hasSubscripts()) {
            return null;
        } else if (some.then() == Constant.TRUE) {
            return new Prefilter.Present(path);
        } else if (some.then() instanceof Passes passes) {
            return Implications.isPlain(path) && Atoms.areExact(passes.test()) ? Atoms.of(path, passes.test()) : null;
        } else if (!reachesOneNode(path) || isShape(some)) {
            return null;
        }
        Condition lifted = lift(path, some.then());
        if (lifted == null) {
            return null;
        }
        // Under the root element, splitting pays only if it leaves no residual condition.
        Prefilter prefilter = both(new Prefilter.Present(path), of(lifted, negated));
        return path.steps().isEmpty() || Conjunction.cost(prefilter) == 0 ? prefilter : null;
    }

    /** Restates a condition on the one node at a path so that it needs no context, or returns null. */
    private static @Nullable Condition lift(Path path, Condition condition) {
        if (condition instanceof And and) {
            List<Condition> parts = liftEach(path, and.parts());
            return parts == null ? null : Condition.and(parts);
        } else if (condition instanceof Or or) {
            List<Condition> parts = liftEach(path, or.parts());
            return parts == null ? null : Condition.or(parts);
        } else if (condition instanceof Not not) {
            Condition part = lift(path, not.part());
            return part == null ? null : Condition.not(part);
        } else if (condition instanceof Some some) {
            return some.path().origin() == PathOrigin.HERE ? Condition.some(path, some) : some;
        } else if (condition instanceof Passes) {
            return Condition.some(path, condition);
        }
        return condition instanceof Delegated ? condition : null;
    }

    private static @Nullable List<Condition> liftEach(Path path, List<Condition> parts) {
        List<Condition> lifted = new ArrayList<>(parts.size());
        for (Condition part : parts) {
            Condition one = lift(path, part);
            if (one == null) {
                return null;
            }
            lifted.add(one);
        }
        return lifted;
    }

    private static boolean reachesOneNode(Path path) {
        List<Step> steps = path.steps();
        return steps.isEmpty()
                || (path.origin() == PathOrigin.DOCUMENT
                        && steps.size() == 1
                        && steps.get(0).axis() == Step.Axis.CHILD);
    }

    private static List<Prefilter> ofEach(List<Condition> conditions, boolean negated) {
        List<Prefilter> prefilters = new ArrayList<>(conditions.size());
        for (Condition condition : conditions) {
            prefilters.add(of(condition, negated));
        }
        return prefilters;
    }

    private static Prefilter both(Prefilter first, Prefilter second) {
        return new Conjunction(2).add(first).add(second).ordered();
    }
}
