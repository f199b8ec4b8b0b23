package dev.tamis.engine.prefilter;

import dev.tamis.engine.condition.Condition;
import dev.tamis.engine.condition.Path;
import dev.tamis.engine.condition.PathOrigin;
import dev.tamis.engine.condition.Rereading;
import dev.tamis.engine.condition.ValueTest;
import dev.tamis.engine.prefilter.Restated.Fit;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Restates what one and the same node must pass. In {@code ANY items (sku = 'pen' AND qty > 5)} the term and the range
 * are those of {@code items.sku} and {@code items.qty}, but the index looks for them within one item at a time.
 */
final class Items {
    private final Path item;

    private Items(Path item) {
        this.item = item;
    }

    /**
     * Returns null unless the path is a simple one, and something is gained over what each part implies alone. Terms on
     * whole XPaths are shared less, so there that takes a formula, or the prospect of a row that needs no verifying.
     *
     * @param outermost whether the path lies within no other
     */
    static @Nullable Restated of(Path path, Condition condition, boolean outermost) {
        boolean mustBeExact = path.origin() == PathOrigin.DOCUMENT && !computes(condition);
        // The objects of a pattern are seldom in arrays, so reading them again would only cost time.
        boolean suits = path.origin() != PathOrigin.HERE && path.origin() != PathOrigin.EVENT;
        boolean isOneInexactTest = condition instanceof Condition.Passes passes && !Atoms.areExact(passes.test());
        if (!suits || isOneInexactTest || (mustBeExact && !outermost) || !fitsFew(path)) {
            return null;
        }
        Items items = new Items(path.withoutSubscripts());
        List<Prefilter> within = new ArrayList<>(2);
        List<Condition> others = new ArrayList<>(0);
        Fit fit = Fit.exactIf(!path.hasSubscripts());
        for (Condition part : condition instanceof Condition.And and ? and.parts() : List.of(condition)) {
            Restated restated = items.restate(part, items.item);
            fit = fit.and(restated.fit());
            if (restated.prefilter() != Prefilter.TRUE) {
                within.add(restated.prefilter());
            } else if (restated.fit() == Fit.IMPLIED) {
                others.add(part);
            }
        }
        Prefilter part = Prefilters.allOf(within);
        if (part == Prefilter.TRUE || (mustBeExact && fit == Fit.IMPLIED)) {
            return null;
        } else if (within.size() < 2 && !joinsTests(condition) && fit != Fit.EXACT_AS_ROW) {
            return fit == Fit.EXACT ? new Restated(part, fit) : null;
        }
        return new Restated(
                Prefilter.all(List.of(
                        new Prefilter.Item(items.item, part), Implications.implied(Condition.and(others), path))),
                fit.and(Fit.EXACT_AS_ROW));
    }

    private static boolean computes(Condition condition) {
        return condition instanceof Condition.Computed
                || condition.children().stream().anyMatch(Items::computes);
    }

    /** Returns whether the path is of a kind of which a node fits few: named children, or {@code //a} and one more. */
    static boolean fitsFew(Path path) {
        return Implications.isPlain(path)
                || (Implications.isPlain(new Path(
                                path.origin(),
                                path.steps().subList(1, path.steps().size())))
                        && Implications.isNamed(path.steps().get(0))
                        && path.steps().size() <= 2);
    }

    /** Returns whether some branch of the condition asks two things of the node. */
    private static boolean joinsTests(Condition condition) {
        if (condition instanceof Condition.And and) {
            return and.parts().stream().anyMatch(part -> part instanceof Condition.Or && joinsTests(part));
        }
        return condition instanceof Condition.Or or
                && or.parts().stream().anyMatch(part -> part instanceof Condition.And || joinsTests(part));
    }

    /** Takes the path of the node that the condition is about: the item, or one that child steps lead to from there. */
    private Restated restate(Condition condition, Path at) {
        if (condition instanceof Condition.And and) {
            return joined(and.parts(), at, Prefilters::allOf);
        } else if (condition instanceof Condition.Or or) {
            Restated any = joined(or.parts(), at, Prefilter::any);
            return any.prefilter() == Prefilter.TRUE ? Restated.NOTHING : any;
        } else if (condition instanceof Condition.Passes passes) {
            // A node that has a term or a number in it is an item.
            return passes.test() == ValueTest.Holds.ITEM
                    ? Restated.exactIf(at == item, Prefilter.TRUE)
                    : Restated.exactIf(Atoms.areExact(passes.test()), Atoms.of(at, passes.test()));
        } else if (condition instanceof Condition.Some some && staysWithin(some.path())) {
            Restated then = restate(some.then(), some.path().from(at));
            boolean exact =
                    some.then() instanceof Condition.Passes && !some.path().hasSubscripts();
            return new Restated(then.prefilter(), then.fit().and(Fit.exactIf(exact)));
        } else if (condition instanceof Condition.Sole sole && staysWithin(sole.path())) {
            return Restated.implied(restate(sole.then(), sole.path().from(at)).prefilter());
        } else if (condition instanceof Condition.Not not) {
            return Restated.implied(
                    new Negations(at, holding -> restate(holding, at).prefilter()).of(not.part()));
        } else if (condition instanceof Condition.Computed computed) {
            Condition direct = Rereading.of(computed);
            if (direct != null) {
                return restate(direct, at);
            }
            return Implications.boundingBox(computed, at) == Prefilter.TRUE
                    ? Formulas.of(condition, at)
                    : Restated.NOTHING;
        }
        return condition instanceof Condition.Compared ? Formulas.of(condition, at) : Restated.NOTHING;
    }

    private Restated joined(List<Condition> parts, Path at, Function<List<Prefilter>, Prefilter> join) {
        List<Restated> each = parts.stream().map(part -> restate(part, at)).toList();
        return new Restated(
                join.apply(each.stream().map(Restated::prefilter).toList()),
                each.stream().map(Restated::fit).reduce(Fit.EXACT, Fit::and));
    }

    /** The JSON in a text lies elsewhere on the tape. */
    private static boolean staysWithin(Path path) {
        return path.origin() == PathOrigin.HERE && Implications.isPlain(path) && path.firstJsonStep() < 0;
    }
}
