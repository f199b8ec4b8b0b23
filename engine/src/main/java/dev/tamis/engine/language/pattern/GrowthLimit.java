package dev.tamis.engine.language.pattern;

import dev.tamis.engine.condition.Condition;
import dev.tamis.engine.condition.ValueTest;

/** Bounds how much larger than its text a pattern grows as its alternatives are multiplied out. */
final class GrowthLimit {
    private static final int ALLOWED = 100_000;

    private final PatternSyntax pattern;
    private long left;

    GrowthLimit(PatternSyntax pattern) {
        this.pattern = pattern;
        this.left = ALLOWED + 4L * pattern.source().length();
    }

    void add(int parts) {
        left -= parts;
        if (left < 0) {
            throw pattern.error(("its alternatives multiply out to more than the limit of %,d further tests; "
                            + "split it into several subscriptions")
                    .formatted(ALLOWED));
        }
    }

    /** Counts a shared subtree each time that it is met, as the index will. */
    void add(Condition condition) {
        if (condition instanceof Condition.And and) {
            and.parts().forEach(this::add);
        } else if (condition instanceof Condition.Or or) {
            or.parts().forEach(this::add);
        } else if (condition instanceof Condition.Not not) {
            add(not.part());
        } else if (condition instanceof Condition.Some some) {
            add(some.then());
        } else if (condition instanceof Condition.Passes passes && passes.test() instanceof ValueTest.TextIn in) {
            add(in.texts().size());
        } else if (condition instanceof Condition.Passes passes && passes.test() instanceof ValueTest.NumberIn in) {
            add(in.numbers().size());
        } else {
            add(1);
        }
    }
}
