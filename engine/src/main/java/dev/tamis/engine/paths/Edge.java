package dev.tamis.engine.paths;

import dev.tamis.engine.condition.Step;

/**
 * An axis and a name test, shared by all the paths that take such a step. Matching needs only its <em>test</em>, which
 * is one long: a {@linkplain NodeLabels label} with wildcards, and the sign for the descendant axis.
 */
public final class Edge {
    static final long DESCENDANT = Long.MIN_VALUE;

    final Step step;
    final long test;
    private final int id;
    int holders;

    Edge(int id, Step step, long test) {
        this.id = id;
        this.step = step;
        this.test = test;
    }

    public int id() {
        return id;
    }

    public static boolean isDescendant(long test) {
        return test < 0;
    }

    /** Returns the bits in which a label must agree with the test. */
    public static long maskOf(long test) {
        long name = (test & NodeLabels.ANY_NAME) == NodeLabels.ANY_NAME ? NodeLabels.ANY_NAME : 0;
        long namespace = (test & NodeLabels.ANY_NAMESPACE) == NodeLabels.ANY_NAMESPACE ? NodeLabels.ANY_NAMESPACE : 0;
        return ~(DESCENDANT | name | namespace);
    }

    public static boolean entersJson(long test) {
        return fits(test, NodeLabels.JSON);
    }

    public static boolean fits(long test, long label) {
        return ((test ^ label) & maskOf(test)) == 0;
    }

    /** Returns this edge's bit in a node's filter of the edges that leave it. */
    long filterBit() {
        return 1L << id;
    }
}
