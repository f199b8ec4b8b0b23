package dev.tamis.engine.explain;

import dev.tamis.engine.Compiled;
import dev.tamis.engine.condition.Condition;
import dev.tamis.engine.condition.TapeTransform;
import dev.tamis.engine.context.Cover;
import dev.tamis.engine.index.Anchors;
import dev.tamis.engine.language.Language;
import dev.tamis.engine.prefilter.Narrowing;
import dev.tamis.engine.prefilter.Prefilter;
import dev.tamis.engine.prefilter.Prefilters;
import dev.tamis.engine.variables.Context;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * How the matcher runs a subscription, whatever the message.
 *
 * @param prefilter what a message must have for Saxon to be asked; empty if nothing is required, or Saxon never is
 * @param indexed false if every message that has its paths is checked against it
 * @param anchors the index's ways in to it, of which a message must come by one; a bounded number of them
 */
public record Execution(Evaluator evaluator, String prefilter, boolean indexed, List<String> anchors) {
    private static final int ANCHORS_SHOWN = 8;
    private static final int LONGEST_PREFILTER = 400;

    /** What decides whether a candidate matches. */
    public enum Evaluator {
        NATIVE,
        /** Saxon is asked only where there may be an error, as when a cast fails. */
        NATIVE_WITH_FALLBACK,
        SAXON
    }

    static Execution of(Compiled compiled, Language language, Context context, int maxNumberLength) {
        Condition condition = compiled.condition();
        Prefilter filed =
                compiled.readsContext() ? Cover.sharp(condition, context, maxNumberLength) : Prefilters.of(condition);
        boolean indexed = compiled.readsContext() ? Narrowing.narrowsByValue(filed) : Narrowing.narrows(filed);
        List<String> anchors = new ArrayList<>();
        if (indexed) {
            Anchors plan = Anchors.of(filed);
            plan.postings().stream()
                    .limit(ANCHORS_SHOWN)
                    .forEach(atoms -> anchors.add(PrefilterText.of(Prefilter.all(atoms))));
            if (plan.postings().size() > ANCHORS_SHOWN) {
                anchors.add((plan.postings().size() - ANCHORS_SHOWN) + " more");
            }
        }
        // What a filter or a pattern delegates is its select, which is no work for Saxon.
        Evaluator evaluator = language.isXml() ? evaluatorOf(condition) : Evaluator.NATIVE;
        String prefilter = evaluator == Evaluator.SAXON ? Wording.cut(PrefilterText.of(filed), LONGEST_PREFILTER) : "";
        return new Execution(evaluator, prefilter, indexed, List.copyOf(anchors));
    }

    private static Evaluator evaluatorOf(Condition condition) {
        if (condition instanceof Condition.And and) {
            return and.parts().stream()
                    .map(Execution::evaluatorOf)
                    .max(Comparator.naturalOrder())
                    .orElseThrow();
        } else if (condition instanceof Condition.Some some) {
            return evaluatorOf(some.then());
        }
        return condition instanceof Condition.Delegated delegated
                ? delegated.evaluator() instanceof TapeTransform ? Evaluator.NATIVE_WITH_FALLBACK : Evaluator.SAXON
                : condition instanceof Condition.Fallback ? Evaluator.NATIVE_WITH_FALLBACK : Evaluator.NATIVE;
    }
}
