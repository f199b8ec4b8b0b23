package dev.tamis.toolkit.extract;

/** What a predicate comes to. */
enum Truth {
    /** Not known yet. */
    OPEN,
    TRUE,
    FALSE,
    /** A function that takes one string was given several nodes. It yields to a part that settles an operator. */
    ERROR,
    /** No node was found for such a function. It occurs only within that search. */
    NOTHING;

    static Truth of(boolean holds) {
        return holds ? TRUE : FALSE;
    }

    Truth negated() {
        return this == TRUE ? FALSE : this == FALSE ? TRUE : this;
    }
}
