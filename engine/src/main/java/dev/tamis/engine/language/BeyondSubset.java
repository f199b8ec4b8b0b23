package dev.tamis.engine.language;

/** Says that an expression is not in the native subset, or not XPath at all. Saxon tells which. */
public final class BeyondSubset extends RuntimeException {
    public BeyondSubset() {
        super(null, null, false, false);
    }

    public static void require(boolean isInSubset) {
        if (!isInSubset) {
            throw new BeyondSubset();
        }
    }
}
