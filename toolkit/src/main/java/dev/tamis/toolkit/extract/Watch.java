package dev.tamis.toolkit.extract;

import dev.tamis.engine.condition.Step;
import org.jspecify.annotations.Nullable;

/**
 * One search, under way below one open node. The watches of a search form a stack, and only the innermost is told of a
 * node: on the descendant axis it answers for the outer ones, so a node costs the same at any depth.
 */
final class Watch {
    final Rule.Search search;
    final int depth;
    final @Nullable Watch outer;

    /** On a spine, whether the predicates so far hold. In a predicate, the findings. */
    final PendingTruth verdict;

    /** Null on a spine. */
    final @Nullable Findings findings;

    private boolean ended;

    private Watch(
            Rule.Search search, int depth, @Nullable Watch outer, PendingTruth verdict, @Nullable Findings findings) {
        this.search = search;
        this.depth = depth;
        this.outer = outer;
        this.verdict = verdict;
        this.findings = findings;
    }

    static Watch onSpine(Rule.Search search, int depth, @Nullable Watch outer, PendingTruth guard) {
        boolean joins = search.step().axis() == Step.Axis.DESCENDANT;
        return new Watch(
                search, depth, outer, joins && outer != null ? PendingTruth.or(outer.verdict, guard) : guard, null);
    }

    static Watch inPredicate(Rule.Search search, int depth, @Nullable Watch outer) {
        Findings findings = new Findings(search.purpose() == Rule.Purpose.ONE);
        if (outer != null && outer.findings != null && outer.goesDeep() && outer.isLive()) {
            outer.findings.add(findings);
        }
        return new Watch(search, depth, outer, findings, findings);
    }

    boolean goesDeep() {
        return search.step().axis() == Step.Axis.DESCENDANT;
    }

    /** Returns whether another node could change anything. */
    boolean isLive() {
        return !ended && (findings != null ? verdict.isOpen() : verdict.truth() != Truth.FALSE);
    }

    /** Ends a search among children as soon as this one's filter makes it the last that can be in range. */
    void endWhenPast(Siblings siblings, PendingTruth filter) {
        if (!goesDeep()) {
            filter.listen(truth -> {
                if (siblings.isPast()) {
                    end();
                }
            });
        }
    }

    /** Says that the search will find no more. */
    void end() {
        if (!ended && findings != null) {
            findings.end();
        }
        ended = true;
    }
}
