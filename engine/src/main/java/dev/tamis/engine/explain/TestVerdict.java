package dev.tamis.engine.explain;

/** How a test came out. */
public enum TestVerdict {
    PASSED,
    FAILED,
    /** It raised a dynamic error. */
    ERROR,
    /** It cannot be evaluated apart from the query around it. */
    UNKNOWN;

    static TestVerdict of(boolean passed) {
        return passed ? PASSED : FAILED;
    }
}
