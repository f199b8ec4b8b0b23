package dev.tamis.engine.context;

import dev.tamis.engine.condition.Condition;
import dev.tamis.engine.condition.EvaluationFailure;
import dev.tamis.engine.condition.Path;
import dev.tamis.engine.condition.ValueTest.Given;
import dev.tamis.engine.condition.Variables;
import dev.tamis.engine.prefilter.Prefilter;
import dev.tamis.engine.prefilter.Prefilters;
import java.util.List;

/**
 * The other half of a {@link Cover}, for what stands under a {@code NOT}: terms that are enough for a condition to hold,
 * under any context of a region. Finding too few costs false positives; finding too many would lose a match.
 */
record Exclusions(RegionBuilder region, ContextGates gates) {
    Prefilter enoughFor(Condition condition) {
        if (ContextGates.isGate(condition)) {
            return region.isShut(Condition.not(condition), gates) ? Prefilter.TRUE : Prefilter.FALSE;
        } else if (condition instanceof Condition.And and) {
            return Prefilter.all(and.parts().stream().map(this::enoughFor).toList());
        } else if (condition instanceof Condition.Or or) {
            return Prefilter.any(or.parts().stream().map(this::enoughFor).toList());
        } else if (condition instanceof Condition.Some some
                && some.then() instanceof Condition.Passes passes
                && passes.test() instanceof Given given) {
            // A bound that moves would leave its region at every step.
            return given.use().between(0, 0) == null ? listed(some.path(), given) : Prefilter.FALSE;
        }
        return Variables.occurIn(condition) ? Prefilter.FALSE : terms(condition);
    }

    private Prefilter listed(Path path, Given given) {
        List<Object> kept = region.kept(given.variable());
        try {
            return Prefilter.any(given.use().tests(kept).stream()
                    .map(test -> terms(Condition.some(path, Condition.passes(test))))
                    .toList());
        } catch (EvaluationFailure overLimit) {
            return Prefilter.FALSE;
        }
    }

    private static Prefilter terms(Condition condition) {
        Prefilter exact = Prefilters.of(condition);
        return hasOnlyTerms(exact) ? exact : Prefilter.FALSE;
    }

    private static boolean hasOnlyTerms(Prefilter prefilter) {
        if (prefilter instanceof Prefilter.Any any) {
            return any.parts().stream().allMatch(Exclusions::hasOnlyTerms);
        }
        return prefilter instanceof Prefilter.HasText
                || prefilter instanceof Prefilter.HasNumber
                || prefilter instanceof Prefilter.Present;
    }
}
