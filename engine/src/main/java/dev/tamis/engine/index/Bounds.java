package dev.tamis.engine.index;

import dev.tamis.engine.program.PrefilterCode;
import dev.tamis.engine.terms.Numbers;

/** Which bounds the rows of a bucket put on its scale. */
enum Bounds {
    NONE,
    /** Some number must be at least the row's. */
    LOW,
    /** Some number must be at most the row's, which is stored negated so that it sorts like a lower bound. */
    HIGH,
    /** Both, each by any number. */
    BOTH,
    /** Both, by one number. */
    BETWEEN;

    static Bounds of(int[] program, int range) {
        if (range == Posting.NO_RANGE) {
            return NONE;
        } else if (PrefilterCode.high(program, range) == Double.POSITIVE_INFINITY) {
            return LOW;
        } else if (PrefilterCode.low(program, range) == Double.NEGATIVE_INFINITY) {
            return HIGH;
        }
        return PrefilterCode.sameNumber(program, range) ? BETWEEN : BOTH;
    }

    /** Returns the greatest threshold, as it is stored, that some of the numbers meet. */
    double reach(Numbers numbers) {
        return this == NONE ? 0 : this == LOW ? numbers.max() : -numbers.min();
    }

    boolean isTwoSided() {
        return this == BOTH || this == BETWEEN;
    }
}
