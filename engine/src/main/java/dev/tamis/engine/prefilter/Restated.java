package dev.tamis.engine.prefilter;

import java.util.List;

/** Terms and ranges that hold whenever some condition does. */
record Restated(Prefilter prefilter, Fit fit) {
    static final Restated NOTHING = implied(Prefilter.TRUE);

    /** How much of the converse is true. */
    enum Fit {
        IMPLIED,
        /** A row of the index can settle the condition, but a program needs a {@link Prefilter.Proof}. */
        EXACT_AS_ROW,
        EXACT;

        static Fit exactIf(boolean exact) {
            return exact ? EXACT : IMPLIED;
        }

        Fit and(Fit other) {
            return compareTo(other) <= 0 ? this : other;
        }
    }

    static Restated implied(Prefilter prefilter) {
        return new Restated(prefilter, Fit.IMPLIED);
    }

    static Restated exactIf(boolean exact, Prefilter prefilter) {
        return new Restated(prefilter, Fit.exactIf(exact));
    }

    /** Returns a prefilter that means the condition, given one that does wherever this one holds. */
    Prefilter completedBy(Prefilter rest) {
        return fit == Fit.EXACT
                ? prefilter
                : Prefilters.allOf(List.of(prefilter, fit == Fit.IMPLIED ? rest : new Prefilter.Proof(rest)));
    }
}
